//go:build linux

package layers

import (
	"fmt"
	"math"
	"testing"
)

// No driver need hold this width, so it is drawn in tiles.
var banner = paper(20000, 24)

// every256 has points at the joins of tiles of any likely size, and between them.
func every256(y, z float64) (points []vec) {
	for x := 256.0; x < 19900; x += 256 {
		points = append(points, vec{x, y, z})
	}
	return points
}

func TestGeometryCrossesTiles(t *testing.T) {
	b := newBox(t)
	head := b.positions("p", every256(12, -5)...) + b.positions("ends", vec{-10, 4, 0}, vec{20010, 20, 0})
	const dots = "type = 'points'; position = 'p'; size = 12; color = '#ff0000'; blend = 'opaque'"
	shots := b.draw(head, "", see(banner, "type = 'lines'; position = 'ends'; width = 4; color = '#ff0000'"),
		see(banner, dots+methods[0]), see(banner, dots+methods[1]), see(banner, "type = 'spheres'; position = 'p'; radius = 6; color = '#ff0000'"))
	shots[0].strokes(4, func(x, y float64) float64 { return math.Abs(y - 4 - 16*(x+10)/20020) })
	for _, s := range shots[1:] {
		for x, y := range s.pixels {
			d := math.Hypot(float64(x)+0.5-256*min(max(math.Round(float64(x)/256), 1), 77), float64(y)-11.5)
			if math.Abs(d-6) > 0.71 && (d < 6) != (s.rgb(x, y) != rgb{}) {
				t.Fatalf("%s: pixel %d, %d is %v, at %.1f from a centre", s.name, x, y, s.rgb(x, y), d)
			}
		}
	}
}

func TestAShaderSeesTheWholePictureInEveryTile(t *testing.T) {
	b := newBox(t)
	head := b.positions("p", vec{1000, 4, 0}, vec{15000, 4, 0}, vec{1000, 20, 0}, vec{15000, 20, 0}) + "buffers.channel = { type = 'uchar', size = 4, fill = 1 }"
	shots := b.draw(head, "", see(banner, "type = 'shader'; fragment = 'place.glsl'"),
		see(banner, "type = 'shader'; vertex = 'corners.glsl'; fragment = 'tinted.glsl'; primitive = 'triangle_strip'"))
	shots[0].colors(rounding, func(x, y float64) (rgb, bool) { return grey(x / 20000), y == 12.5 })
	shots[1].colors(0, func(x, y float64) (rgb, bool) {
		if x > 1000 && x < 15000 {
			return rgb{0, 255, 0}, y == 12.5
		}
		return rgb{}, y == 12.5
	})
}

func TestBloomCrossesTiles(t *testing.T) {
	b := newBox(t)
	// Bloom spreads light and loses none, so a strength of 1 doubles each disc's and keeps its centre.
	head := "light.bloom = 1\n"
	for i := range 2 {
		points := every256(32, 0)
		for k := range points {
			points[k][0] += float64(12*i - 6) // to one side of the join
		}
		head += b.positions(fmt.Sprint("p", i), points...)
	}
	const layer = "type = 'points'; size = 10; opacity = 0.4; position = "
	for i, s := range b.draw(head, "", see(paper(20000, 64), layer+"'p0'"), see(paper(20000, 64), layer+"'p1'")) {
		for join := 1024; join < 19000 && !t.Failed(); join += 1024 {
			sum, x, _ := s.weigh(join-32, 0, join+32, 64)
			across, _, _ := s.weigh(join-32*i, 0, join+32-32*i, 64)
			b.near(fmt.Sprint("the light at ", join), sum/(0.4*25*math.Pi), 2, 0.1)
			b.near(fmt.Sprint("its centre at ", join), x, float64(join+12*i-6), 0.25)
			if !(across >= sum/50) {
				t.Errorf("%.2g of the light crosses x = %d", across/sum, join)
			}
		}
	}
}
