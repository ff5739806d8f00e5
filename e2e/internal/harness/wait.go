//go:build linux

package harness

import (
	"testing"
	"time"
)

// The limits only end a test that is already lost, so they allow for a cold compiler cache
// under the race detector on a busy machine.
const (
	runLimit  = 5 * time.Minute
	waitLimit = 2 * time.Minute
)

// Eventually polls cond until it holds, and fails the test if it never does.
func Eventually(t testing.TB, what string, cond func() bool) {
	t.Helper()
	deadline := time.Now().Add(waitLimit)
	for pause := 5 * time.Millisecond; !cond(); pause = min(2*pause, 100*time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited %v for %s", waitLimit, what)
		}
		time.Sleep(pause)
	}
}
