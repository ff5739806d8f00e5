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
	Open       []Context // created and not released, as a process that crashed leaves them
	WatchedGL  bool      // the library could see GL calls, which takes Mesa's libglapi

	Contexts, SharedContexts int // created
	Buffers, Textures        int // wrapped
	Acquires, Releases       int // calls that succeeded

	Delay time.Duration // This is how long LeakedEventsSlow held commands up.
}

// Violation is one breach of a rule.
type Violation struct {
	Pid  int
	Rule Rule
	Text string // the call, and what was wrong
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
		if all := ReadLog(t, path).Violations; len(all) > 0 {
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
		if line, whole := strings.CutSuffix(line, "\n"); whole && !log.add(line) {
			t.Fatalf("%s has a strange line: %q", path, line)
		}
	}
	return log
}

func (l *Log) add(line string) bool {
	var fields [4]string
	copy(fields[:], strings.SplitN(line, " ", len(fields)))
	pid, err := strconv.Atoi(fields[0])
	switch subject, rest := fields[2], fields[3]; fields[1] {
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
	case "delay":
		delay, err := time.ParseDuration(subject + "ms")
		if err != nil {
			return false
		}
		l.Delay += delay
	case "watching-gl":
		l.WatchedGL = true
	default:
		return false
	}
	return err == nil
}
