//go:build linux

package standin

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// Log sums up what all the processes that wrote to one file have done.
type Log struct {
	Violations []Violation
	Open       []Context // These were created and not released, as happens when a process crashes.
	WatchedGL  bool      // This is true if the library could see GL calls, which needs Mesa's libglapi.

	Contexts, SharedContexts int // These count the contexts that were created.
	Buffers, Textures        int // These count the GL objects that were wrapped.
	Acquires, Releases       int // These count the calls that succeeded.
	Resets                   int // This counts how often Watchdog has reset the display.
	Flushes                  int // This counts how often AcquireFlushes has reached into another thread's context.

	Delay time.Duration // This is how long LeakedEventsSlow held commands up.
}

// Violation is one breach of a rule.
type Violation struct {
	Pid  int
	Rule Rule
	Text string // This names the call, and says what was wrong.
}

// Context identifies an OpenCL context.
type Context struct {
	Pid int
	ID  string
}

// Use makes the processes of env, such as a harness.Sandbox, load the stand-in with these faults.
// It returns the path of a fresh log. Any violation in that fails the test when it ends.
func Use(t testing.TB, env interface{ Setenv(name, value string) }, faults ...Fault) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "standin.log")
	env.Setenv("TANDEM_OPENCL_LIBRARY", Build(t))
	env.Setenv("STANDIN_LOG", path)
	env.Setenv("STANDIN_FAULT", strings.Join(faults, ","))
	t.Cleanup(func() {
		all := ReadLog(t, path).Violations
		if len(all) > 0 {
			t.Errorf("the stand-in saw %d violations, starting with %+v", len(all), all[:min(len(all), 5)])
		}
	})
	return path
}

// ReadLog reads a log, which may still be growing. A missing file is an empty log.
func ReadLog(t testing.TB, path string) Log {
	t.Helper()
	text, err := os.ReadFile(path)
	if !errors.Is(err, fs.ErrNotExist) {
		check(t, err)
	}
	var log Log
	for line := range strings.Lines(string(text)) {
		line, whole := strings.CutSuffix(line, "\n")
		if !whole {
			break // The last line is still being written.
		}
		if err := log.add(line); err != nil {
			t.Fatalf("%s has the strange line %q: %v", path, line, err)
		}
	}
	return log
}

// add counts one line of the form "PID EVENT SUBJECT REST".
func (l *Log) add(line string) error {
	var fields [4]string
	copy(fields[:], strings.SplitN(line, " ", len(fields)))
	pid, err := strconv.Atoi(fields[0])
	if err != nil {
		return err
	}
	event, subject, rest := fields[1], fields[2], fields[3]
	switch event {
	case "violation":
		l.Violations = append(l.Violations, Violation{pid, Rule(subject), rest})
	case "context-created":
		l.Open = append(l.Open, Context{pid, subject})
		l.Contexts++
		if rest == "shared" {
			l.SharedContexts++
		}
	case "context-released":
		l.Open = slices.DeleteFunc(l.Open, func(c Context) bool { return c == Context{pid, subject} })
	case "wrap":
		if subject == "buffer" {
			l.Buffers++
		} else {
			l.Textures++
		}
	case "acquire":
		l.Acquires++
	case "release":
		l.Releases++
	case "reset":
		l.Resets++
	case "flush":
		l.Flushes++
	case "delay":
		delay, err := time.ParseDuration(subject + "ms")
		if err != nil {
			return err
		}
		l.Delay += delay
	case "watching-gl":
		l.WatchedGL = true
	default:
		return errors.New("unknown event")
	}
	return nil
}
