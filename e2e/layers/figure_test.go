//go:build linux

package layers

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"tandem/e2e/internal/harness"
)

// marks are the middles of the red pixels among n, which at gives.
func (s shot) marks(n int, at func(i int) (x, y int)) (found []float64) {
	for i := range n {
		if s.rgb(at(i)) == (rgb{255, 0, 0}) {
			found = append(found, float64(i)+0.5)
		}
	}
	return found
}

// evenly holds marks to the pixels in which shares of the way between two ends lie.
func (b box) evenly(what string, marks []float64, from, to float64, shares ...float64) {
	b.t.Helper()
	if !slices.EqualFunc(marks, shares, func(mark, share float64) bool { return math.Abs(mark-from-share*(to-from)) <= 1 }) {
		b.t.Errorf("%s are at %v, want at %.3f of the way from %v to %v", what, marks, shares, from, to)
	}
}

func TestAColourBarShowsTheMapAndItsTicks(t *testing.T) {
	b := newBox(t)
	cases := []struct {
		color string
		ticks []float64
	}{
		{"range = [-0.5, 3.5]", is(1.0/8, 3.0/8, 5.0/8, 7.0/8)},
		{"range = [3.2, -0.8]", is(0.05, 0.3, 0.55, 0.8)},
		{"", is(0.125, 0.375, 0.625, 0.875)},
		{"log = true, range = [0.1, 1000]", is(0, 0.25, 0.5, 0.75, 1)},
	}
	var views []view
	for i, c := range cases {
		views = append(views, see(fitted{240, 300}, "type = 'image'; source = 'u'; opacity = 0; color = { "+c.color+" }", fmt.Sprintf("type = 'colorbar'; color = '#ff0000'; of = 'l%d'", 2*i)))
	}
	for i, s := range b.draw("buffers.u = { type = 'float', values = [[15, 55]] }", "", views...) {
		sides := s.marks(240, func(x int) (int, int) { return x, 60 })
		if len(sides) < 2 {
			t.Fatalf("%s has no frame", s.name)
		}
		left, right := int(sides[0]), int(sides[1])
		ends := s.marks(300, func(y int) (int, int) { return left + 3, y })
		bottom, top := ends[0]+0.5, ends[1]-0.5
		for y := int(bottom); y < int(top); y++ {
			at := 255 * (float64(y) + 0.5 - bottom) / (top - bottom)
			if !slices.ContainsFunc(is(at-0.5, at+0.5), func(k float64) bool { return s.rgb(left+3, y).Sub(entry(int(k))).Len() < 3 }) {
				t.Errorf("%s: row %d is %v, want entry %.1f", s.name, y, s.rgb(left+3, y), at)
			}
		}
		b.evenly("the ticks of "+s.name, s.marks(300, func(y int) (int, int) { return right + 3, y }), bottom, top, cases[i].ticks...)
	}
}

func TestAxesFrameTheDataAndMarkRoundNumbers(t *testing.T) {
	b := newBox(t)
	s := b.draw("buffers.u = { type = 'float', size = [2, 2] }", "",
		see(fitted{420, 290}, "type = 'image'; source = 'u'; color = '#0000ff'; bounds = [[-0.5, 5], [3.5, 7.5]]", "type = 'axes'; color = '#ff0000'"))[0]
	sides, ends := s.marks(420, func(x int) (int, int) { return x, 160 }), s.marks(290, func(y int) (int, int) { return 230, y })
	left, right, bottom, top := sides[len(sides)-2], sides[len(sides)-1], ends[len(ends)-2], ends[len(ends)-1]
	b.near("the frame's aspect", (right-left)/(top-bottom), 1.6, 0.015)
	s.colors(0, func(x, y float64) (rgb, bool) { return rgb{0, 0, 255}, x > left && x < right && y > bottom && y < top })
	b.evenly("the ticks of x", s.marks(420, func(x int) (int, int) { return x, int(bottom) - 3 }), left, right, 0.125, 0.375, 0.625, 0.875)
	b.evenly("the ticks of y", s.marks(290, func(y int) (int, int) { return int(left) - 3, y }), bottom, top, 0, 0.4, 0.8)
}

func TestABoundingBoxHasTwelveEdges(t *testing.T) {
	b := newBox(t)
	s := b.draw(b.positions("p", vec{-1, -0.5, 1}, vec{1, 1, -1}), "", see(oblique, "type = 'points'; position = 'p'; size = 0", "type = 'axes'; ticks = false"))[0]
	corner := func(i int) vec { return vec{float64(i&1)*2 - 1, float64(i>>1&1)*1.5 - 0.5, float64(i>>2)*2 - 1} }
	var path []vec
	for _, i := range []int{0, 1, 3, 2, 0, 4, 5, 1, 5, 7, 3, 7, 6, 2, 6, 4} {
		path = append(path, corner(i))
	}
	distance := oblique.fromPath(path...)
	for x, y := range s.pixels {
		atCorner := slices.ContainsFunc(path, func(p vec) bool { // where the edges end square
			px, py := oblique.project(p)
			return math.Hypot(float64(x)+0.5-px, float64(y)+0.5-py) < 0.5
		})
		if d := distance(float64(x)+0.5, float64(y)+0.5); d < 0.5 && !atCorner && s.light(x, y) < 0.3 || d > 1.01 && s.light(x, y) > 0 {
			t.Fatalf("pixel %d, %d is %v, at %.2f from an edge", x, y, s.rgb(x, y), d)
		}
	}
}

func TestTextShowsTimeParamsAndProbes(t *testing.T) {
	b := newBox(t)
	head := b.positions("p", vec{1, 0, 0}, vec{2, 0, 0}) + moving("p", "[1.5, 0, 0, 0]") + `dt = 0.25
params.k = -3
probes.total = { of = 'p', component = 'x', reduce = 'sum' }
probes.gain = 'total - first(total)'`
	text := func(text string) view { return see(fitted{240, 48}, "type = 'text'; text = '"+text+"'") }
	live := b.series(head, 2, 1, text("{time:.2f} {k} {total} {gain:.1e} {{}}"))
	for i, s := range b.draw("", "", text("0.00 −3 3 0.0e0 {{}}"), text("0.25 −3 6 3.0e0 {{}}"), text("0.50 −3 9 6.0e0 {{}}")) {
		live[i].matches(s, 0)
		if i > 0 && harness.Same(s.NRGBA, live[0].NRGBA) {
			t.Errorf("%s looks like the first", s.name)
		}
	}
}

func TestTextGoesWhereItIsPut(t *testing.T) {
	b := newBox(t)
	var views []view
	for _, at := range []string{"bottom left", "bottom", "bottom right", "left", "center", "right", "top left", "top", "top right"} {
		views = append(views, see(fitted{150, 150}, "type = 'text'; text = 'HH'; at = '"+at+"'"))
	}
	for i, s := range b.draw("", "", views...) {
		if sum, _, _ := s.weigh(i%3*50, i/3*50, i%3*50+50, i/3*50+50); sum == 0 || sum != s.total() {
			t.Errorf("%s has %v of its %v ink in its ninth of the picture", s.name, sum, s.total())
		}
	}
}
