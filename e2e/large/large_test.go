//go:build linux

// Package large runs scenes with more elements than 32-bit indices reach. Each needs a little over
// 2 GiB, so no test here is a parallel one.
package large

import (
	"image/color"
	"strings"
	"testing"

	"tandem/e2e/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// expectProbes compares the probes of report.json with their exact values.
func expectProbes(t *testing.T, s *harness.Sandbox, want map[string]float64) {
	t.Helper()
	var report struct {
		Scenes [1]struct{ Probes map[string]float64 }
	}
	s.JSON("report.json", &report)
	for name, value := range want {
		if got, known := report.Scenes[0].Probes[name]; !known || got != value {
			t.Errorf("%s is %.0f, want %.0f", name, got, value)
		}
	}
}

// The field is one cell thick, so even its rows are more than 2^31. Its cells are 3, but for those of
// the last 100 values of z, which are 5. The slice shows the last 200, from the left to the right.
const thinField = `
buffers.u = { type = "uchar", size = [1, 32768, 65800], fill = 3 }
buffers.total = { type = "ulong", size = 1 }
program.code = "kernel void mark(global uchar *u) { u[65700UL * 32768 + get_global_id(0)] = 5; }"
init = [{ kernel = "mark", over = "100 * 32768" }, { reduce = { of = "u", by = "sum", into = "total" } }]
probes.sum = { of = "total", at = 0 }
probes.last = { of = "u", at = [0, 32767, 65799] }
layers = [{ type = "slice", source = "u", normal = "x", color = { map = ["#0000ff", "#ff0000"], range = [3, 5] } }]
camera = { eye = [-100, 1000, 65700], target = [0, 1000, 65700], up = [0, 1, 0], fov = 90, projection = "orthographic" }`

func TestAFieldOfOver2To31CellsIsSummedAndDrawn(t *testing.T) {
	s := harness.New(t)
	s.Write("thin.toml", thinField)
	s.MustRun("render", "thin.toml", "--size=16x16", "-o", "out.png", "--report=report.json")
	expectProbes(t, s, map[string]float64{"sum": 32768 * (3*65700 + 5*100), "last": 5})
	picture := s.Picture("out.png")
	for x, want := range map[int]color.NRGBA{4: {B: 255, A: 255}, 12: {R: 255, A: 255}} {
		if got := picture.NRGBAAt(x, 8); got != want {
			t.Errorf("column %d is %v, want %v", x, got, want)
		}
	}
}

// The watch searches u in two spans. The small buffers lie beside those in its results, and were given
// NaN, which must not be taken for u's.
const lateBlowUp = `
buffers.before = { type = "float", size = 2, fill = nan }
buffers.u = { type = "half", size = [32768, 32769] }
buffers.after = { type = "float", size = 2, fill = nan }
step = [{ kernel = "spoil", over = 1 }]
program.code = """kernel void spoil(global float *before, global half *u, global float *after) {
    vstore_half(INFINITY, (1UL << 30) + 7, u);
    vstore_half(NAN, (1UL << 30) + 9, u);
}"""`

func TestTheWatchNamesAnElementBeyondItsFirstSpan(t *testing.T) {
	s := harness.New(t)
	s.Write("late.toml", lateBlowUp)
	s.Run("render", "late.toml", "--steps=1", "--report=report.json").Expect(t, 1, `u turned infinite in step 1.*first at u\[7, 32768\] = \+?Inf`)
}

// Each cell is 1 if its coordinate and its index are the same number beyond 2^31, and 0 before that.
const longStencil = `
buffers.u = { type = "uchar", size = "2^31 + 3000", fill = 9 }
program.code = "void mark(uchar *u, long cell, ulong cell_index) { *u = cell == cell_index && cell >> 31; }"
init = [{ stencil = { function = "mark", writes = "u" } }]
probes.sum = { of = "u", reduce = "sum" }
probes.last = { of = "u", at = "2^31 + 2999" }`

func TestAStencilCountsBeyond2To31Cells(t *testing.T) {
	s := harness.New(t)
	s.Write("long.toml", longStencil)
	s.MustRun("render", "long.toml", "--report=report.json")
	expectProbes(t, s, map[string]float64{"sum": 3000, "last": 1})
	s.Write("short.toml", strings.Replace(longStencil, "long cell", "int cell", 1))
	s.Run("check", "short.toml").Expect(t, 2, "cannot count 2147486648 cells", "long cell")
}
