//go:build linux

package layers

import (
	"slices"
	"testing"
)

// The surface is red, and rises from a plane to three times its width. Its box is white.
func TestTheBoxOfAxesGrowsWithASurface(t *testing.T) {
	b := newBox(t)
	const head = `program.code = "kernel void rise(global float *u) { u[4] += 3; }"
buffers.u = { type = "float", size = [3, 3] }
step = [{ kernel = "rise", over = 1 }]`
	for _, height := range []string{"1", "-1"} {
		last := b.series(head, 3, 1, see(fitted{64, 64}, "type = 'surface'; source = 'u'; color = '#ff0000'; height = "+height, "type = 'axes'; ticks = false"))[3]
		var red, white []int
		for x, y := range last.pixels {
			switch c := last.rgb(x, y); {
			case c[0] > c[1]+40:
				red = append(red, y)
			case c[1] > 60:
				white = append(white, y)
			}
		}
		if len(red) == 0 || len(white) == 0 || slices.Min(red) <= slices.Min(white) || slices.Max(red) >= slices.Max(white) {
			t.Errorf("with a height of %s, the surface is not inside its box", height)
		}
	}
}
