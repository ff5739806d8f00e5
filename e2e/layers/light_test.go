//go:build linux

package layers

import (
	"fmt"
	"math"
	"slices"
	"testing"
)

func TestADenseCoreDoesNotClipWithToneMapping(t *testing.T) {
	b := newBox(t)
	var points []vec
	for i := range 7 {
		points = append(points, slices.Repeat([]vec{{float64(i) + 0.5, 0.5, 0}}, 1<<i)...)
	}
	const layer = "type = 'points'; position = 'p'; color = '#ff8040'; opacity = 0.25"
	head, views := b.positions("p", points...), []view{see(paper(7, 1), layer+methods[0]), see(paper(7, 1), layer+methods[1])}
	for _, s := range b.draw(head+"light.exposure = 0.5", "", views...) {
		s.colors(rounding, func(x, _ float64) (rgb, bool) {
			return levels(vec{1, linear(128), linear(64)}.Mul(math.Exp2(x-0.5) / 8)), true
		})
	}
	for _, s := range b.draw(head+"light.tonemap = 'filmic'", "", views...) {
		for x := 1; x < 7; x++ {
			if c := s.rgb(x, 0); !(s.rgb(x-1, 0)[0] < c[0] && c[0] < 255 && c[0] > c[1] && c[1] > c[2]) {
				t.Errorf("%s: %d points give %v, and half as many %v", s.name, 1<<x, c, s.rgb(x-1, 0))
			}
		}
	}
}

func TestATransparentBackgroundKeepsStraightColour(t *testing.T) {
	b := newBox(t)
	alphas := is(0, 2, 5, 20, 128, 255)
	head := "background = '#00000000'\n" + b.cells("u", "uchar4", []int{6, 1}, func(c vec) []float64 { return is(200, 100, 30, alphas[int(c[0])]) })
	for _, flags := range []string{"", "--supersample 2"} {
		s := b.draw(head, flags, see(fitted{6, 1}, "type = 'image'; source = 'u'"))[0]
		for x, alpha := range alphas {
			b.near(fmt.Sprint("alpha ", x, " ", flags), float64(s.NRGBAAt(x, 0).A), alpha, 0)
			for i, want := range is(200, 100, 30) {
				b.near(fmt.Sprint("what pixel ", x, " adds to a page ", flags), s.rgb(x, 0)[i]*alpha/255, want*alpha/255, rounding)
			}
		}
	}
}

func TestSupersamplingAveragesLightAndKeepsSizes(t *testing.T) {
	b := newBox(t)
	head := b.positions("p", vec{16.3, 15.8, 0}) + b.positions("ends", vec{-5, 9.2, 0}, vec{40, 21, 0}) + "buffers.u = { type = 'float', size = [1, 1] }"
	const dot = "type = 'points'; position = 'p'; color = '#ff8040'; opacity = 0.5"
	c := paper(32, 32)
	shots := b.draw(head, "--supersample 4",
		see(c, "type = 'image'; source = 'u'; color = '#ffffff'; bounds = [[4.25, 4], [20.5, 20]]"),
		see(c, "type = 'lines'; position = 'ends'; width = 3"), see(c, dot+"; size = 10"+methods[0]), see(c, dot+"; size = 10"+methods[1]), see(c, dot+methods[0]), see(c, dot+methods[1]))
	shots[0].colors(rounding, func(x, y float64) (rgb, bool) {
		return grey(level(max(0, min(x+0.5, 20.5)-max(x-0.5, 4.25))) / 255), y > 4 && y < 20
	})
	for i, area := range is(3*32*math.Hypot(1, 11.8/45), 12.5*math.Pi, 12.5*math.Pi, 0.5, 0.5) {
		b.near("the light of "+shots[i+1].name, shots[i+1].total()/area, 1, 0.04) // a soft edge adds 2% to the smallest disc
	}
}
