//go:build linux

package format

import (
	"os/exec"
	"strings"
	"testing"
)

// againstNumPy runs suites of testdata/against_numpy.py in one scene.
func againstNumPy(suites string) func(*batch) {
	return func(b *batch) {
		script := func(action string) string {
			// This is Debian's Python, which has its NumPy whatever else is on the PATH.
			cmd := exec.Command("/usr/bin/python3", strings.Fields("against_numpy.py "+action+" "+suites)...)
			cmd.Dir = b.Path(".")
			out, err := cmd.CombinedOutput()
			if err != nil {
				b.t.Fatalf("against_numpy.py %s: %v\n%s", action, err, out)
			}
			return string(out)
		}
		b.must("render scene.toml --steps 1 " + script("make"))
		script("check")
	}
}

func TestHistogramIsNumPys(t *testing.T) {
	onDevices(t, againstNumPy("plain many_bins ranges weights"), "own", "gpu")
}

// These differ only in code that all devices share.
func TestHistogramOfEveryTypeIsNumPys(t *testing.T) {
	onDevices(t, againstNumPy("doubles integers halves_and_vectors"), "own")
}

func TestHistogramFollowsItsRangeInEveryStage(t *testing.T) {
	b := newBox(t)
	b.render(`
init = [{ histogram = { of = "u", into = "first", range = [0, 4] } }]
prepare = [{ histogram = { of = "u", into = "prepared", range = [0, "2 * value(u, 5)"] } }]
step = [{ histogram = { of = "u", into = "stepped", range = [0, "2 * step + 2"] } }]
derive = [{ histogram = { of = "u", into = "derived", range = ["-step", "step"] } }, { histogram = { of = "shades", into = "pixels" } }]
images.shades = { format = "r8", size = [2, 2], values = [0, 0.2, 0.4, 1] }
[buffers]
u = { type = "float", values = [0, 1, 2, 3, 5, 8] }
first = { type = "uint", size = 2 }
prepared = { type = "uint", size = 2 }
stepped = { type = "uint", size = 2 }
derived = { type = "uint", size = 2 }
pixels = { type = "uint", size = 2 }`,
		"--steps 3 --save first=first.npy --save prepared=prepared.npy --save stepped=stepped.npy --save derived=derived.npy --save pixels=pixels.npy")
	b.holds("first.npy", 2, 2)
	b.holds("prepared.npy", 5, 1)
	b.holds("stepped.npy", 3, 2)
	b.holds("derived.npy", 0, 4)
	b.holds("pixels.npy", 3, 1)
}

func TestHistogramStopsTheRunRatherThanBeWrong(t *testing.T) {
	b := newBox(t)
	b.Write("scene.toml", `step = [
  { histogram = { of = "u", into = "sums", range = [0, 1], weights = "large" } },
  { histogram = { of = "u", into = "sums", range = [0, 1], weights = "fitting" } },
  { histogram = { of = "u", into = "floats", range = [0, 1], weights = "huge" } },
  { histogram = { of = "u", into = "floats", range = [0, 1], weights = "tiny" } },
  { histogram = { of = "u", into = "counts", range = ["step + 1", 0] } },
  { histogram = { of = "u", into = "counts", range = [0, "1 / step"] } },
  { histogram = { of = "u", into = "counts", range = ["sqrt(step - 1)", 1] } },
  { histogram = { of = "u", into = "counts", range = ["step", 0] } },
]
[buffers]
u = { type = "float", size = 3 }
large = { type = "int", values = [2147483647, 1, 0] }
fitting = { type = "int", values = [2147483647, 1, -1] }
huge = { type = "double", values = [3e38, 3e38, 0] }
tiny = { type = "double", values = [1e-60, 0, 0] }
sums = { type = "int", size = 2 }
counts = { type = "uint", size = 2 }
floats = { type = "float", size = 2 }`)
	const badRange = ": the range of this histogram has become reversed, infinite or NaN"
	r := b.fails(1, "render scene.toml --steps 1 --save sums=sums.npy", ":2: a result of this histogram does not fit in sums", "such as long or double",
		":4: a result of this histogram does not fit in floats", ":5: a result", ":6"+badRange, ":7"+badRange, ":8"+badRange, "the lower one first")
	if strings.Contains(r.Stderr, ":3:") || strings.Contains(r.Stderr, ":9:") || b.exists("sums.npy") {
		t.Error("a sound histogram was reported, or a wrong one was saved")
	}
}

func TestWrongHistograms(t *testing.T) {
	b := newBox(t)
	b.Write("scene.toml", `step = [
  { histogram = { of = "u", into = "pos" } },
  { histogram = { of = "u", into = "u" } },
  { histogram = { of = "u", into = "counts", range = [2, 1] } },
  { histogram = { of = "u", into = "counts", range = 1 } },
  { histogram = { of = "u", into = "counts", weights = "u" } },
  { histogram = { of = "u", into = "counts", weights = "pos" } },
  { histogram = { of = "pos", into = "u", weights = "counts" } },
  { histogram = { of = "pos", into = "counts", component = "z" } },
  { histogram = { of = "u" } },
]
[buffers]
u = { type = "float", size = 5 }
pos = { type = "float2", size = 5 }
counts = { type = "int", size = 3 }`)
	b.fails(2, "check scene.toml", ":2: pos is a float2 buffer", ":3: the histogram would replace u", ":4: the range is from 2 to 1", "the lower one first",
		":5: range has 1 component", ":6: counts cannot hold the fractions of u", ":7: pos is a float2 buffer",
		":8: counts, an int buffer of 3, does not go with pos", ":9: pos is a float2 buffer, and has no component z", ":10: ")
}

func TestCheckCountsTheMemoryOfHistogramAndCompact(t *testing.T) {
	b := newBox(t)
	const buffers = `
[buffers]
u = { type = "float", size = 1_000_000 }
sums = { type = "float", size = 1_000_000 }
kept = { type = "uint", size = 1 }`
	total := func(passes string) float64 {
		b.Write("scene.toml", passes+buffers)
		b.must("check scene.toml --report report.json")
		return float64(b.report().Memory.Total) / 1e6
	}
	alone := total("")
	b.near("a bin's bytes", total(`step = [{ histogram = { of = "u", into = "sums", weights = "u" } }]`)-alone, 8+44, 0.1)
	b.near("an element's bytes", total(`step = [{ compact = { keep = "u", values = "sums", count = "kept" } }]`)-alone, 8+4, 0.1)
}
