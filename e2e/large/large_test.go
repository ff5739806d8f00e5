//go:build linux

// Package large runs scenes with more elements than 32-bit indices reach. Each needs a little over
// 2 GiB, so no test here is a parallel one.
package large

import (
	"image/color"
	"testing"

	"tandem/e2e/internal/harness"
	"tandem/kernels"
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

// Life's buffers would take 20 GiB at this size, so this sows only the first column of its cells.
// That lies outside the starting disc, and is left dead.
const lifeColumn = `
params = { n = 46400, density = 1.0, symmetric = true }
buffers.cells = { type = "uchar", size = ["n", "n"], fill = 1 }
program.sources = ["life.cl"]
init = [{ kernel = "sow", over = [1, "n"] }]
probes.sown = { of = "cells", at = [0, "n - 1"] }
probes.beside = { of = "cells", at = [1, "n - 1"] }`

func TestLifeSowsItsLastRow(t *testing.T) {
	source, err := kernels.FS.ReadFile("life.cl")
	if err != nil {
		t.Fatal(err)
	}
	s := harness.New(t)
	s.Write("life.cl", string(source))
	s.Write("column.toml", lifeColumn)
	s.MustRun("render", "column.toml", "--report=report.json")
	expectProbes(t, s, map[string]float64{"sown": 0, "beside": 1})
}
