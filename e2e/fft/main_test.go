//go:build linux

// Package fft tests the fft pass: its results against NumPy's, its place in a run, and its refusals.
//
// On a GPU, run it with -full.
package fft

import (
	"flag"
	"strings"
	"testing"

	"tandem/e2e/internal/harness"
)

var (
	full = flag.Bool("full", false, "also compare many more sizes, and long ones, which suits a GPU")
	// The default is Debian's, which has its NumPy whatever else is on the PATH.
	python = flag.String("python", "/usr/bin/python3", "a Python that has NumPy")
)

func TestMain(m *testing.M) { harness.Main(m) }

type folder struct {
	*harness.Sandbox
	t *testing.T
}

// newFolder also makes the test a parallel one.
func newFolder(t *testing.T) folder {
	t.Parallel()
	f := folder{harness.New(t), t}
	f.Setenv("POCL_WORK_GROUP_SPECIALIZATION", "0") // Otherwise each size of range costs a compilation.
	return f
}

// must runs a command whose words are separated by blanks.
func (f folder) must(command string) harness.Result {
	f.t.Helper()
	return f.MustRun(strings.Fields(command)...)
}
