//go:build linux

package layers

import (
	"fmt"
	"math"
	"testing"
)

// In cells, with y counted from the second row, the flow is (-y²/2, x, 0). Its q is y, and its vorticity is 1 + y.
func TestQuantitiesBeyondTheRangeOfAFloat(t *testing.T) {
	b := newBox(t)
	for _, c := range []struct{ speed, length float64 }{{1, 1}, {3e33, 2e-35}, {1e-35, 1e34}} {
		rate := c.speed / c.length
		flow := func(p vec) []float64 { return is(-c.speed*(p[1]-1)*(p[1]-1)/2, c.speed*p[0], 0, 0) }
		head := b.cells("flow", "float4", []int{2, 6, 2}, flow) + b.cells("sheet", "float4", []int{2, 6}, flow)
		field := func(kind, source string) string {
			return fmt.Sprintf("type = '%s'; source = '%s'; bounds = [[0, 0, 0], [%s]]; ", kind, source, exactly(2*c.length, 6*c.length, 2*c.length))
		}
		slice := field("slice", "flow") + "filter = 'nearest'; color = { map = 'grey', quantity = 'q'"
		image := field("image", "sheet") + "color = { map = 'grey', quantity = 'vorticity'"
		above := overhead(c.length)
		shots := b.draw(head, "", see(above, slice+" }"), see(above, slice+", range = ["+exactly(-2*rate*rate, 6*rate*rate)+"] }"),
			see(above, slice+", log = true }"), see(above, image+" }"), see(above, image+", log = true, range = ["+exactly(rate/2, 8*rate)+"] }"))
		q := is(-0.5, 0, 1, 2, 3, 3.5) // The differences at the faces are one-sided.
		for i, share := range []func(q float64) float64{
			func(q float64) float64 { return (q + 0.5) / 4 },
			func(q float64) float64 { return (q + 2) / 8 },
			func(q float64) float64 { return math.Log(q) / math.Log(3.5) },
			func(q float64) float64 { return (q + 0.5) / 4 },
			func(q float64) float64 { return math.Log2(2*(1+q)) / 4 },
		} {
			shots[i].colors(rounding, func(_, y float64) (rgb, bool) {
				want := share(q[int(y)])
				return grey(want), want >= 0
			})
		}
	}
}

// overhead sees the 2 x 6 cells of a field, each of this size, as a pixel each.
type overhead float64

func (o overhead) size() (int, int) { return 2, 6 }

func (o overhead) toml() string {
	cell := float64(o)
	return fmt.Sprintf("eye = [%s], target = [%s], fov = 90, projection = 'orthographic'", exactly(cell, 3*cell, 4*cell), exactly(cell, 3*cell, cell))
}

func TestLayersOfAQuantityAreAlikeInAnyUnits(t *testing.T) {
	b := newBox(t)
	draw := func(speed, length float64) []shot {
		rate := speed / length
		vortex := func(p vec) []float64 {
			spin := speed * math.Exp(-2*p.LenSqr())
			return is(-spin*p[1], spin*p[0], 0, 0)
		}
		head := b.field("flow", "float4", []int{8, 8, 8}, vortex) + b.field("sheet", "float4", []int{8, 8}, vortex)
		box := "; bounds = [[0, 0, 0], [" + exactly(2*length, 2*length, 2*length) + "]]"
		return b.draw(head, "", see(fitted{32, 32}, "type = 'isosurface'; source = 'flow'; quantity = 'q'; level = 0"+box),
			see(fitted{32, 32}, "type = 'isosurface'; source = 'flow'; quantity = 'q'; level = "+exactly(0.05*rate*rate)+box),
			see(fitted{32, 32}, "type = 'surface'; source = 'sheet'; quantity = 'vorticity'; height = "+exactly(length/rate)+box))
	}
	want := draw(1, 1)
	for _, shots := range [][]shot{draw(1e30, 1e-10), draw(1e-24, 1e21)} {
		for i, s := range shots {
			s.resembles(want[i], 2*rounding)
		}
	}
}
