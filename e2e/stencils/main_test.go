//go:build linux

// Package stencils tests the stencil pass: its results against plain Go, its refusals, and that fusing never shows.
//
// On a CPU, steps are fused only where a scene says so. To test the tiles that a GPU chooses, run this
// package on that GPU.
package stencils

import (
	"bytes"
	"fmt"
	"testing"

	"tandem/e2e/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// folder is a sandbox with some of the files of testdata in it.
type folder struct {
	*harness.Sandbox
	t *testing.T
}

func newFolder(t *testing.T, fixtures ...string) folder {
	t.Parallel()
	f := folder{harness.New(t), t}
	for _, name := range fixtures {
		f.Write(name, string(f.Read(f.Fixture(name))))
	}
	return f
}

// shell runs a script that must succeed.
func (f folder) shell(format string, args ...any) harness.Result {
	f.t.Helper()
	r := f.Shell("set -e\n" + fmt.Sprintf(format, args...))
	r.Expect(f.t, 0)
	return r
}

func (f folder) expectSame(a, b string) {
	f.t.Helper()
	if !bytes.Equal(f.Read(a), f.Read(b)) {
		f.t.Errorf("%s and %s differ", a, b)
	}
}
