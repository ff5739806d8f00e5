//go:build linux

package windows

import (
	"image/color"
	"testing"

	"tandem/e2e/internal/harness"
)

// The plan gives an fft its tables, so they must reach the device when a reload adds the pass, and stay through the next.
func TestReloadAddsAnFFT(t *testing.T) {
	b := openBench(t)
	b.paint()
	b.edit("bench.toml", "[buffers]\n", "[buffers]\nspectrum = { type = 'float2', size = [5, 8] }\nback = { type = 'float', size = [8, 8] }\n")
	b.edit("bench.toml", "[probes]\n", `[[derive]]
passes = [{ fft = { of = "paper", into = "spectrum" } }, { fft = { of = "spectrum", into = "back", inverse = true } }]

[probes]
returned = { of = "back", reduce = "max" }
`)
	b.edit("bench.toml", "value = 0.25", "value = 1.0")
	b.awaitCell(1, 2, color.NRGBA{255, 255, 0, 255})
	b.edit("shade.h", "0.0f", "1.0f")
	b.awaitCell(1, 2, color.NRGBA{255, 255, 255, 255})
	if r := b.close(); !harness.Near(float64(r.Probes["returned"]), 1, 1e-6) {
		t.Errorf("the one inked cell came back as %v", r.Probes["returned"])
	}
}
