//go:build linux

package runs

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"

	"tandem/e2e/internal/harness"
)

// family lists a process and all its descendants.
func family(pid int) []int {
	pids := []int{pid}
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid)) // The pattern is valid.
	for _, list := range lists {
		children, _ := os.ReadFile(list) // The thread may have ended.
		for word := range strings.FieldsSeq(string(children)) {
			child, _ := strconv.Atoi(word)
			pids = append(pids, family(child)...)
		}
	}
	return pids
}

// nameOf is the name of a process's program, or "" once it has ended.
func nameOf(pid int) string {
	program, err := os.Readlink(fmt.Sprintf("/proc/%d/exe", pid))
	if err != nil {
		return ""
	}
	return filepath.Base(program)
}

// hasEnded reports whether all threads of a process have closed their files. It loses its name before that.
func hasEnded(pid int) bool {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/status", pid)) // The pattern is valid.
	for _, thread := range threads {
		status, err := os.ReadFile(thread)
		if err == nil && !strings.Contains(string(status), "State:\tZ") {
			return false
		}
	}
	return true
}

// reach says which processes of a job get a signal.
type reach string

const (
	toParent reach = "the parent"    // This is what kill does.
	toGroup  reach = "the group"     // This is what a terminal does. It leaves out ffmpeg.
	toAll    reach = "every process" // This is what Slurm does.
)

// stop signals a run, and waits until all of its processes have ended.
func (f folder) stop(p *harness.Process, signal syscall.Signal, to reach) harness.Result {
	f.t.Helper()
	pids := family(p.Pid())
	switch to {
	case toParent:
		p.Signal(signal)
	case toGroup:
		f.check(syscall.Kill(-p.Pid(), signal))
	case toAll:
		for _, pid := range pids {
			_ = syscall.Kill(pid, signal) // It may have ended meanwhile.
		}
	}
	result := p.Wait()
	for _, pid := range pids {
		harness.Eventually(f.t, "the end of the run's children", func() bool { return hasEnded(pid) })
	}
	return result
}

var interruption = regexp.MustCompile(`(?m)^interrupted at step (\d+)$`)

// interruptedAt wants a run that has stopped in order, and gives the step that it names.
func (f folder) interruptedAt(r harness.Result) int {
	f.t.Helper()
	r.Expect(f.t, 1, interruption.String())
	return f.integer(interruption.FindStringSubmatch(r.Stderr)[1])
}
