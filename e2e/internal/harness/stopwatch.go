//go:build linux

package harness

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

// sampleInterval is the least time between two looks at /proc.
const sampleInterval = 500 * time.Millisecond

// stopwatch measures how long tandem has had the use of a core without making progress. It slows
// down while threads queue for the cores, and goes back to zero when a compilation finishes.
// It belongs to one goroutine.
type stopwatch struct {
	coreShare func() float64
	libraries func() []string

	seen    map[string]bool // These are the libraries that have already counted as progress.
	sampled time.Time
	elapsed time.Duration
}

func startStopwatch() *stopwatch {
	return &stopwatch{coreShare: coreShare, libraries: loadedLibraries, seen: map[string]bool{}, sampled: time.Now()}
}

// read returns the time on the stopwatch.
func (w *stopwatch) read(now time.Time) time.Duration {
	passed := now.Sub(w.sampled)
	if passed < sampleInterval {
		return w.elapsed
	}
	w.sampled = now
	w.elapsed += time.Duration(float64(passed) * w.coreShare())
	for _, path := range w.libraries() {
		if !w.seen[path] {
			w.seen[path] = true
			w.elapsed = 0
		}
	}
	return w.elapsed
}

// coreShare is the part of a core that a runnable thread gets at this moment, from 0 to 1.
func coreShare() float64 {
	// Without the file the count stays 0, and the machine is taken to be idle.
	text, _ := os.ReadFile("/proc/loadavg")
	var average float64
	var runnable int
	_, _ = fmt.Sscanf(string(text), "%f %f %f %d/", &average, &average, &average, &runnable)
	cores := runtime.NumCPU()
	return float64(cores) / float64(max(cores, runnable))
}

// loadedLibraries lists the shared libraries of every process that runs the binary under test.
// PoCL loads each kernel as a library once it has compiled it, so a new path shows progress.
// Unlike output or CPU time, new paths run out when a process is stuck in a loop.
func loadedLibraries() []string {
	binary, err := os.Stat(program)
	if err != nil {
		return nil
	}
	var paths []string
	processes, _ := filepath.Glob("/proc/[0-9]*") // The pattern is valid.
	for _, process := range processes {
		running, err := os.Stat(process + "/exe")
		if err != nil || !os.SameFile(running, binary) {
			continue
		}
		mappings, _ := os.ReadFile(process + "/maps") // A process that has just ended has none.
		for line := range strings.SplitSeq(string(mappings), "\n") {
			start := strings.IndexByte(line, '/')
			if start >= 0 && strings.HasSuffix(line, ".so") {
				paths = append(paths, line[start:])
			}
		}
	}
	return paths
}
