//go:build linux

package layers

import (
	"fmt"
	"math"
	"testing"
)

// cellAt is the cell of a 4 by 3 field, fitted to 64 by 36 or 48 by 60 pixels, under a place.
func cellAt(s shot, x, y float64) (c vec, inside bool) {
	c = vec{(x-float64(s.Rect.Dx())/2)/12 + 2, (y-float64(s.Rect.Dy())/2)/12 + 1.5, 0}
	return c, c[0] > 0 && c[0] < 4 && c[1] > 0 && c[1] < 3
}

// showsCells holds such a picture to a colour for each cell, by its index.
func (s shot) showsCells(tolerance float64, color func(i float64) rgb) {
	s.t.Helper()
	s.colors(tolerance, func(x, y float64) (rgb, bool) {
		if c, inside := cellAt(s, x, y); inside {
			return color(math.Floor(c[0]) + 4*math.Floor(c[1])), true
		}
		return rgb{}, true
	})
}

func index(c vec) float64 { return c[0] + 4*c[1] }

func TestImagesOfEveryTypeAreUprightAndKeepTheirAspect(t *testing.T) {
	b := newBox(t)
	head := ""
	var views []view
	for i, c := range []struct {
		kind       string
		first, gap float64
	}{
		{"float", -1, 0.25}, {"half", -1, 0.25}, {"double", -1, 0.25}, {"char", -100, 20}, {"uchar", 10, 20}, {"short", -30000, 5000},
		{"ushort", 0, 5000}, {"int", -2e9, 3e8}, {"uint", 0, 3.8e8}, {"long", -5e12, 1e12}, {"ulong", 0, 1e12},
		{"r32f", -1, 0.25}, {"r16f", -1, 0.25}, {"r8", 0, 0.2 / 3}, {"r16", 0, 0.2 / 3}, {"r8ui", 10, 20}, {"r16i", -30000, 5000}, {"r32ui", 0, 3.8e8},
	} {
		head += b.cells(fmt.Sprint("u", i), c.kind, []int{4, 3}, func(at vec) []float64 { return is(c.first + c.gap*index(at)) })
		layer := fmt.Sprintf("type = 'image'; source = 'u%d'; color = { map = 'grey', range = %s } # %s", i, list(is(c.first, c.first+11*c.gap)), c.kind)
		views = append(views, see([]fitted{{64, 36}, {48, 60}}[i%2], layer))
	}
	for _, s := range b.draw(head, "", views...) {
		s.showsCells(rounding, func(i float64) rgb { return grey(i / 11) })
	}
}

func TestImagesShowRGBAAsItIs(t *testing.T) {
	b := newBox(t)
	color := func(i float64) rgb { return rgb{20 * i, 250 - 15*i, 7 * i} }
	head := b.cells("packed", "uint", []int{4, 3}, func(at vec) []float64 {
		return is(color(index(at)).Dot(vec{1, 1 << 8, 1 << 16}) + 255<<24)
	})
	views := []view{see(fitted{64, 36}, "type = 'image'; source = 'packed'; color = 'packed'")}
	for kind, full := range map[string]float64{"uchar4": 255, "uchar3": 255, "ushort4": 65535, "float3": 1, "float4": 1, "half4": 1, "double4": 1, "rgba8": 1, "rgba16f": 1, "rgba32f": 1, "rgba8ui": 255} {
		head += b.cells("u_"+kind, kind, []int{4, 3}, func(at vec) []float64 {
			c := color(index(at)).Mul(full / 255)
			if kind[len(kind)-1] == '3' {
				return c[:]
			}
			return append(c[:], full)
		})
		views = append(views, see(fitted{64, 36}, "type = 'image'; source = 'u_"+kind+"'"))
	}
	for _, s := range b.draw(head, "", views...) {
		s.showsCells(0, color)
	}
}

func TestSmoothImagesInterpolateBetweenCellMiddles(t *testing.T) {
	b := newBox(t)
	head := b.cells("u", "float", []int{4, 3}, func(c vec) []float64 { return is(c[0] * c[1]) })
	s := b.draw(head, "", see(fitted{48, 36}, "type = 'image'; source = 'u'; filter = 'smooth'; color = { map = 'grey', range = [0, 6] }"))[0]
	s.colors(rounding, func(x, y float64) (rgb, bool) {
		return grey(min(max(x/12-0.5, 0), 3) * min(max(y/12-0.5, 0), 2) / 6), true
	})
}

func TestAMapsColoursAreExactInAnyLight(t *testing.T) {
	b := newBox(t)
	head := b.cells("u", "float", []int{256, 2}, func(c vec) []float64 { return is(c[0]) }) +
		b.cells("deep", "float", []int{256, 2, 2}, func(c vec) []float64 { return is(c[0]) })
	for _, light := range []string{"", "light = { exposure = 3, tonemap = 'filmic', bloom = 0.5 }"} {
		for _, s := range b.draw(head+light, "",
			see(fitted{256, 2}, "type = 'image'; source = 'u'; color = { range = [0, 255] }"),
			see(pinhole{eye: vec{128, 1, 5}, target: vec{128, 1, 4}, fov: 90, w: 256, h: 2, orthographic: true}, "type = 'slice'; source = 'deep'; color = { range = [0, 255] }")) {
			s.colors(0, func(x, _ float64) (rgb, bool) { return entry(int(x)), true })
		}
	}
}

func TestLogReversedAndAutomaticRanges(t *testing.T) {
	b := newBox(t)
	values := is(math.NaN(), miss, -miss, 0, -5, 0.001, 0.01, 0.1, 1, 10, 100, 1000)
	head := b.cells("u", "float", []int{4, 3}, func(c vec) []float64 { return is(values[int(index(c))]) })
	log := func(v float64) float64 { // Zero has no logarithm either.
		if v == 0 {
			return math.NaN()
		}
		return math.Log10(v)
	}
	cases := []struct {
		keys  string
		share func(float64) float64
		nan   rgb
	}{
		{"log = true, range = [0.01, 100]", func(v float64) float64 { return (log(v) + 2) / 4 }, rgb{255, 0, 255}},
		{"log = true", func(v float64) float64 { return (log(v) + 3) / 6 }, rgb{255, 0, 255}},
		{"range = [100, -5], nan = '#123456'", func(v float64) float64 { return (100 - v) / 105 }, rgb{0x12, 0x34, 0x56}},
		{"nan = '#00000000'", func(v float64) float64 { return (v + 5) / 1005 }, rgb{}},
	}
	var views []view
	for _, c := range cases {
		views = append(views, see(fitted{64, 36}, "type = 'image'; source = 'u'; color = { map = 'grey', "+c.keys+" }"))
	}
	for k, s := range b.draw(head, "", views...) {
		s.showsCells(rounding, func(i float64) rgb {
			share := cases[k].share(values[int(i)])
			if math.IsNaN(share) {
				return cases[k].nan
			}
			return grey(share)
		})
	}
}

func TestAnAutomaticRangeIsSteady(t *testing.T) {
	b := newBox(t)
	// The first two cells stay at 0 and 1, so their colours show the range. The third wobbles round 2.
	head := `program.sources = ['move.cl']
buffers.u = { type = 'float4', values = [[[2, 0, 0, 0], [0, 0, 0, 0], [1, 0, 0, 0]]] }
step = [{ kernel = 'move', over = 1, args = { p = 'u', by = ['step % 2 == 0 ? 0.1 : -0.1', 0, 0, 0] } }]`
	shots := b.series(head, 6, 1, see(fitted{3, 1}, "type = 'image'; source = 'u'; color = { map = 'grey', component = 'x' }"))
	b.near("the first picture's middle", shots[0].rgb(2, 0)[0], 127.5, rounding)
	for i, s := range shots[1:] {
		one := s.rgb(2, 0)[0]
		b.near(s.name+": a value that stays", one, shots[1].rgb(2, 0)[0], 0)
		b.near(s.name+": the greatest value", s.rgb(0, 0)[0], one*(2.1-0.1*float64(i%2)), 3*rounding)
	}
}

func TestAMapMayBeAListOfColours(t *testing.T) {
	b := newBox(t)
	head := "params.top = '#0000ff'\n" + b.cells("u", "float", []int{4, 3}, func(at vec) []float64 { return is(index(at)) })
	s := b.draw(head, "", see(fitted{64, 36}, "type = 'image'; source = 'u'; color = { map = ['#c80000', [0, 1, 0], 'top'], range = [0, 11] }"))[0]
	s.showsCells(rounding, func(i float64) rgb {
		up, down := max(i/5.5-1, 0), max(1-i/5.5, 0)
		return rgb{200 * down, 255 * (1 - up - down), 255 * up}
	})
}
