//go:build linux

package fft

import (
	"bytes"
	"testing"

	"tandem/e2e/internal/harness"
	"tandem/e2e/internal/standin"
)

func newHeatFolder(t *testing.T) folder {
	f := newFolder(t)
	for _, name := range []string{"heat.toml", "heat.cl"} {
		f.Write(name, string(f.Read(f.Fixture(name))))
	}
	return f
}

func TestEveryStageTakesAnFFT(t *testing.T) {
	f := newHeatFolder(t)
	f.must("test heat.toml")
	f.must("test heat.toml --check-bounds")
}

func TestResumedRunHasTheSameBytes(t *testing.T) {
	f := newHeatFolder(t)
	f.must("render heat.toml --steps 5 --save shown=whole.npy")
	f.must("render heat.toml --steps 2 --checkpoint c")
	f.must("render heat.toml --steps 3 --resume c --save shown=resumed.npy")
	if !bytes.Equal(f.Read("whole.npy"), f.Read("resumed.npy")) {
		t.Error("the resumed run differs")
	}
}

// The migration has tables of its own, and shares others with the steps.
func TestMigrationTakesAnFFT(t *testing.T) {
	f := newFolder(t)
	f.Write("scene.toml", `buffers.u = { type = "float", size = [6, 4], fill = 2 }`)
	f.must("render scene.toml --steps 1 --checkpoint c")
	f.Write("scene.toml", `
buffers.spectrum = { type = "float2", size = [4, 4] }
step = [{ fft = { of = "spectrum", into = "spectrum", inverse = true } }]
migrate = [{ buffers.u = { type = "float", size = [6, 4] }, passes = [{ fft = { of = "u", into = "spectrum" } }] }]`)
	f.must("render scene.toml --steps 1 --resume c --save spectrum=s.npy")
	for i, got := range f.Array("s.npy").Values {
		want := [2]float64{2 * 24 / 16.0, 0}[i%2]
		if !harness.Near(got, want, 1e-6) {
			t.Fatalf("number %d is %v, want %v", i, got, want)
		}
	}
}

func TestCheckCountsTheWorkingMemory(t *testing.T) {
	f := newFolder(t)
	f.Write("scene.toml", `buffers.z = { type = "float2", size = "2 ^ 24" }
step = [{ fft = { of = "z", into = "z" } }, { fft = { of = "z", into = "z", inverse = true } }]`)
	f.must("check scene.toml").Expect(t, 0, `needs 26\d\.\d MiB`, `128\.\d MiB  for the fft on line 2`)

	f.Write("scene.toml", `buffers.z = { type = "float2", size = [4e6, 4e6, 4e6] }
step = [{ fft = { of = "z", into = "z" } }]`)
	f.Run("check", "scene.toml").Expect(t, 3, `the scene needs .* of memory`)
}

func TestDoublesAreRefusedOnADeviceWithoutThem(t *testing.T) {
	f := newFolder(t)
	standin.Use(t, f, standin.NoDoubles)
	f.Write("scene.toml", `buffers.z = { type = "double2", size = 8 }
step = [{ fft = { of = "z", into = "z" } }]`)
	f.Run("check", "scene.toml").Expect(t, 3, `scene.toml:1: z is a buffer of double2, and .* has no doubles`)
}
