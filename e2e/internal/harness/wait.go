//go:build linux

package harness

import (
	"testing"
	"time"
)

// The limits only end a test that can no longer pass. They are read from a stopwatch, so neither
// a busy machine nor the number of compilations counts towards them.
const (
	runLimit  = 5 * time.Minute // This is for a process to end.
	waitLimit = 2 * time.Minute // This is for anything else.
)

// Eventually polls cond until it holds, and fails the test if it never does.
func Eventually(t testing.TB, what string, cond func() bool) {
	t.Helper()
	watch := startStopwatch()
	pause := 5 * time.Millisecond
	for !cond() {
		if watch.read(time.Now()) > waitLimit {
			t.Fatalf("waited for %s, and gave up after %v without progress", what, waitLimit)
		}
		time.Sleep(pause)
		pause = min(2*pause, 100*time.Millisecond)
	}
}

// Sleep gives tandem as much chance to act as the duration would on an idle machine.
// It is for showing that something does not happen. To wait for something, use Eventually.
func Sleep(duration time.Duration) { closesWithin(nil, duration) }

// closesWithin waits for done to be closed. It returns false if a stopwatch passes the limit first.
func closesWithin(done <-chan struct{}, limit time.Duration) bool {
	watch := startStopwatch()
	ticker := time.NewTicker(sampleInterval)
	defer ticker.Stop()
	for {
		select {
		case <-done:
			return true
		case <-ticker.C:
			if watch.read(time.Now()) > limit {
				return false
			}
		}
	}
}
