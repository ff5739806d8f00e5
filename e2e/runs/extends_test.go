//go:build linux

package runs

import (
	"bytes"
	"testing"

	"tandem/e2e/internal/harness"
)

// The parent's kernel add counts up by its rate, which it has from a header.
func withParent(t *testing.T) *harness.Sandbox {
	t.Parallel()
	s := harness.New(t)
	s.Write("base/inc/step.h", "#define STEP(rate) (rate)\n")
	s.Write("base/base.toml", `title = "Count"
program = { code = '''
#include "step.h"
kernel void add(global int *u, int rate) { *u += STEP(rate); }''', options = "-I inc" }
params.rate = { value = 1, min = 0, max = 9 }
buffers.u = { type = "int", file = "start.csv" }
step = [{ kernel = "add", over = 1 }]
`)
	s.Write("base/start.csv", "100\n")
	return s
}

func TestEachSceneLaunchesItsOwnKernelOfAName(t *testing.T) {
	s := withParent(t)
	s.Write("child.toml", `extends = "base"
program.code = "kernel void add(global int *u) { *u *= 2; }"
step = [{ kernel = "add", over = 1, before = "add" }]
`)
	s.MustRun("render", "child.toml", "--steps=2", "--set=rate=3", "--save=u=u.npy")
	if got := s.Array("u.npy").Values[0]; got != (100*2+3)*2+3 {
		t.Errorf("u is %v", got)
	}
	s.MustRun("new", "copy", "--from", "child.toml")
	s.Shell("rm -r base child.toml").Expect(t, 0)
	s.MustRun("render", "copy", "--steps=2", "--set=rate=3", "--save=u=copied.npy")
	if !bytes.Equal(s.Read("u.npy"), s.Read("copied.npy")) {
		t.Error("the copy gives another result")
	}
}

func TestAChildResumesItsOwnAndItsParentsCheckpoints(t *testing.T) {
	s := withParent(t)
	s.Write("child.toml", "extends = 'base'\nprobes.count = { of = 'u', at = 0 }\n")
	s.MustRun("render", "base", "--steps=2", "--set=rate=3", "--checkpoint=first")
	s.MustRun("render", "child.toml", "--resume=first", "--steps=2", "--checkpoint=second")
	s.Shell("sed -i 's/value = 1/value = 5/' base/base.toml").Expect(t, 0)
	s.MustRun("render", "child.toml", "--resume=second", "--steps=2", "--save=u=u.npy").Expect(t, 0, "rate has been edited")
	if got := s.Array("u.npy").Values[0]; got != 100+4*3+2*5 {
		t.Errorf("u is %v", got)
	}
}

func TestNoOutputReplacesAParent(t *testing.T) {
	s := withParent(t)
	parent := s.Read("base/base.toml")
	s.Write("child.toml", "extends = 'base'\n")
	s.Run("render", "child.toml", "--checkpoint=base/base.toml").Expect(t, 2, "base.toml")
	s.Run("render", "child.toml", "--save=u=base/start.csv").Expect(t, 2, "start.csv")
	// A report is written of a scene that cannot be read, too.
	s.Write("grandchild.toml", "extends = 'broken.toml'\n")
	s.Write("broken.toml", "extends = ")
	s.Run("render", "grandchild.toml", "--report=broken.toml").Expect(t, 2, "broken.toml")
	if !bytes.Equal(s.Read("base/base.toml"), parent) || string(s.Read("base/start.csv")) != "100\n" || string(s.Read("broken.toml")) != "extends = " {
		t.Error("an input has been replaced")
	}
}

// The resumed run has no --load, so its sizes, its mesh and its matrices all come from the checkpoint.
func TestALoadedMeshResumesToTheSameBytes(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	s.Write("roof.stl", `solid
facet normal 0 0 0 outer loop vertex 0 0 0 vertex 3 0 0 vertex 0 2 1 endloop endfacet
facet normal 0 0 0 outer loop vertex 3 0 0 vertex 3 4 0 vertex 0 2 1 endloop endfacet
endsolid`)
	s.MustRun("render", "mesh-heat", "--load=mesh=roof.stl", "--steps=6", "--save=temperature=whole.npy")
	s.MustRun("render", "mesh-heat", "--load=mesh=roof.stl", "--steps=3", "--checkpoint=half")
	s.MustRun("render", "mesh-heat", "--resume=half", "--steps=3", "--save=temperature=resumed.npy")
	if whole := s.Array("whole.npy").Values; len(whole) != 4 || whole[0] <= 0 || !bytes.Equal(s.Read("whole.npy"), s.Read("resumed.npy")) {
		t.Errorf("the whole run gives %v, and the resumed one %v", whole, s.Array("resumed.npy").Values)
	}
}
