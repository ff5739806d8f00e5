//go:build linux

package layers

import (
	"fmt"
	"math"
	"testing"
)

func TestLinesJoinTheRightPoints(t *testing.T) {
	b := newBox(t)
	p := []vec{{-2, -1, 0}, {-1, 1, 1}, {0, -1, -1}, {1, 1, 0}, {2, -1, 0.5}, {2.5, 1, -1}, {0, 0, 0}}
	head := b.positions("p", p...) + `buffers.pairs = { type = 'uint2', values = [[0, 5], [3, 2], [1, 7], [4000000000, 0]] }
buffers.flat = { type = 'short', values = [4, 1, -1, 2, 6] }`
	cases := []struct {
		keys  string
		paths [][]vec
	}{
		{"", [][]vec{p[0:2], p[2:4], p[4:6]}},
		{"; strip = true", [][]vec{p}},
		{"; strip = 4", [][]vec{p[:4], p[4:]}},
		{"; indices = 'pairs'", [][]vec{{p[0], p[5]}, p[2:4]}},
		{"; indices = 'flat'", [][]vec{{p[4], p[1]}}},
	}
	var views []view
	for _, c := range cases {
		views = append(views, see(oblique, "type = 'lines'; position = 'p'; width = 4; color = '#ff0000'"+c.keys))
	}
	for i, s := range b.draw(head, "", views...) {
		var distances []func(x, y float64) float64
		for _, path := range cases[i].paths {
			distances = append(distances, oblique.fromPath(path...))
		}
		s.strokes(4, func(x, y float64) float64 {
			least := miss
			for _, distance := range distances {
				least = min(least, distance(x, y))
			}
			return least
		})
	}
}

func TestLinesAreAsWideAsAsked(t *testing.T) {
	b := newBox(t)
	widths := is(0.5, 1, 2.5, 8)
	var views []view
	for _, width := range widths {
		for _, keys := range []string{"position = 'flat'", "position = 'deep'", "position = 'deep'; blend = 'add'"} {
			views = append(views, see(paper(96, 64), fmt.Sprintf("type = 'lines'; %s; width = %v", keys, width)))
		}
	}
	head := b.positions("deep", vec{-10, 10, -5}, vec{110, 47, 5}) + "buffers.flat = { type = 'float2', values = [[-10, 10], [110, 47]] }"
	for i, s := range b.draw(head, "", views...) {
		sum, x, y := s.weigh(0, 0, 96, 64)
		b.near("the width of "+s.name, sum/(96*math.Hypot(1, 37.0/120)), widths[i/3], 0.05)
		b.near("the middle of "+s.name, y, 10+(x+10)*37/120, 0.05)
	}
}

func TestALineIsCutWhereItPassesTheCamera(t *testing.T) {
	b := newBox(t)
	from, to := oblique.point(40, 30, 6), oblique.point(90, 20, 1)
	head := b.positions("p", from, from.Add(to.Sub(from).Mul(3)))
	s := b.draw(head, "", see(oblique, "type = 'lines'; position = 'p'; width = 4; color = '#ff0000'"))[0]
	s.strokes(4, oblique.fromPath(from, from.Add(to.Sub(from).Mul(1.1))))
}

func TestALinesValuesAreInterpolatedAndThenMapped(t *testing.T) {
	b := newBox(t)
	from, to := oblique.point(8, 32.5, 3), oblique.point(88, 32.5, 9)
	head := b.positions("p", from, to) + "buffers.s = { type = 'float', values = [0, 1] }"
	const layer = "type = 'lines'; position = 'p'; width = 20; color = { by = 's', map = ['#0000ff', '#00ff00', '#ff0000'], range = [0, 1] }"
	for _, s := range b.draw(head, "", see(oblique, layer), see(oblique, layer+"; opacity = 1")) {
		s.colors(3*rounding, func(x, y float64) (rgb, bool) { // The map's 256 entries cut its corner at green.
			seen := (x - 8) / 80
			value := seen / (seen + 3*(1-seen)) // The far end is three times as far away.
			up, down := max(2*value-1, 0), max(1-2*value, 0)
			return rgb{up, 1 - up - down, down}.Mul(255), x > 9 && x < 87 && math.Abs(y-32.5) < 8
		})
	}
}
