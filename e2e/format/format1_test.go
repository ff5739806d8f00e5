//go:build linux

package format

import "testing"

func TestFormat1StillRuns(t *testing.T) {
	b := newBox(t)
	b.says(b.must("test format1").Stdout, "5 passed, 0 failed")
}
