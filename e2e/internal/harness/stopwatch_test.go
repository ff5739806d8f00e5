//go:build linux

package harness

import (
	"os/exec"
	"runtime"
	"slices"
	"testing"
	"time"
)

func TestStopwatchCountsNeitherLoadNorCompilations(t *testing.T) {
	watch := startStopwatch()
	now := watch.sampled
	for _, c := range []struct {
		what      string
		share     float64
		libraries []string
		want      time.Duration
	}{
		{"an idle machine", 1, nil, time.Minute},
		{"a busy machine", 0.25, nil, 75 * time.Second},
		{"a new kernel", 1, []string{"a.so"}, 0},
		{"the process has ended", 1, nil, time.Minute},
		{"the same kernel again", 1, []string{"a.so"}, 2 * time.Minute},
		{"another kernel", 1, []string{"a.so", "b.so"}, 0},
	} {
		watch.coreShare = func() float64 { return c.share }
		watch.libraries = func() []string { return c.libraries }
		now = now.Add(time.Minute)
		if got := watch.read(now); got != c.want {
			t.Errorf("after a minute with %s the stopwatch reads %v, want %v", c.what, got, c.want)
		}
	}
}

func TestCoreShareFallsUnderLoad(t *testing.T) {
	for range 2 * runtime.NumCPU() {
		spinner := exec.CommandContext(t.Context(), "sh", "-c", "while :; do :; done")
		if err := spinner.Start(); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = spinner.Wait() }) // The end of the test kills it.
	}
	Eventually(t, "half a core or less", func() bool { return coreShare() <= 0.5 })
}

func TestLoadedLibrariesAreThoseOfTheBinary(t *testing.T) {
	s := New(t)
	kernel := s.Write("a kernel.so", "code")
	loaded := func() bool { return slices.Contains(loadedLibraries(), kernel) }
	p := s.Start("map", kernel)
	Eventually(t, "the library to be listed", loaded)
	p.kill()
	if loaded() {
		t.Error("the library is listed after its process has ended")
	}
}

func TestAWaitWithoutProgressEnds(t *testing.T) {
	if closesWithin(make(chan struct{}), time.Millisecond) {
		t.Error("a channel that stays open was reported as closed")
	}
}
