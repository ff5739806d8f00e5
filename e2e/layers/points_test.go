//go:build linux

package layers

import (
	"fmt"
	"math"
	"testing"
)

var methods = []string{"; method = 'raster'", "; method = 'splat'"}

func TestPointsLandOnThePinholesPixel(t *testing.T) {
	b := newBox(t)
	head, cameras := b.positions("nothing", vec{}), []pinhole{oblique, parallel}
	var views []view
	lit := map[[2]int]bool{}
	for i, c := range cameras {
		var points []vec
		// The first four are just inside the picture's corners, and the next four just outside it.
		for k, at := range [][2]float64{{0.05, 0.05}, {95.95, 0.05}, {0.05, 63.95}, {95.95, 63.95}, {-0.05, 9}, {96.05, 9}, {9, -0.05}, {9, 64.05}, {20.05, 30.95}, {48.5, 32.5}, {70.95, 11.05}} {
			points, lit[[2]int{int(math.Floor(at[0])), int(math.Floor(at[1]))}] = append(points, c.point(at[0], at[1], 1+float64(k))), true
		}
		head += b.positions(fmt.Sprint("p", i), append(points, c.point(30, 30, -2), vec{math.NaN(), 0, 0}, vec{0, miss, 0}, vec{0, 0, -miss})...)
		for _, method := range methods {
			for _, blend := range []string{"add", "opaque"} {
				layer := fmt.Sprintf("type = 'points'; position = 'p%d'; color = '#ff8040'; blend = %q%s", i, blend, method)
				// A mesh, though it has no area, has the view multisampled.
				views = append(views, see(c, layer), see(c, layer, "type = 'mesh'; position = 'nothing'"))
			}
		}
	}
	for _, s := range b.draw(head, "", views...) {
		s.colors(rounding, func(x, y float64) (rgb, bool) {
			if lit[[2]int{int(x), int(y)}] {
				return rgb{255, 128, 64}, true
			}
			return rgb{}, true
		})
	}
}

func TestSplatAndRasterDrawTheSame(t *testing.T) {
	b := newBox(t)
	var points []vec
	var sizes, colors, packed []float64
	for i := range 35 { // none overlap, and the outer ones straddle the picture's edge
		k := float64(i)
		points = append(points, oblique.point(float64(i%7)*16.37-1.23, float64(i/7)*16.53-1.11, 3+k/10))
		sizes, colors = append(sizes, 0.4+float64(i*11%35)/3), append(colors, k/35, 1-k/35, 0.5, 0.4+k/60)
		packed = append(packed, float64(7*i|(255-5*i)<<8|90<<16|(100+4*i)<<24))
	}
	sizes[16], sizes[17], sizes[18] = math.NaN(), -4, 0
	b.npy("sizes", []int{35}, sizes)
	b.npy("colors", []int{35, 4}, colors)
	b.npy("packed", []int{35}, packed)
	var views []view
	for _, keys := range []string{
		"blend = 'add'; size = 7; color = '#ff8040'; opacity = 0.5",
		"blend = 'add'; shape = 'soft'; size = 'sizes'; color = 'colors'",
		"blend = 'alpha'; size = { by = 'sizes', scale = 0.8 }; color = 'packed'; opacity = 0.8",
		"blend = 'alpha'; shape = 'soft'; size = 9; color = { by = 'sizes', log = true }",
		"blend = 'opaque'; size = 'sizes'; color = { component = 'y', map = 'turbo', range = [-1, 2] }",
		"blend = 'opaque'; size = 6; color = '#4080ff'",
	} {
		for _, method := range methods {
			views = append(views, see(oblique, "type = 'points'; position = 'p'; "+keys+method))
		}
	}
	shots := b.draw(b.positions("p", points...)+declare("sizes", "float")+declare("colors", "float4")+declare("packed", "uint"), "", views...)
	for i := 0; i < len(shots); i += 2 {
		shots[i+1].matches(shots[i], 2*rounding)
	}
	shots[len(shots)-1].regions(0, func(x, y float64) hue {
		for _, p := range points {
			if px, py := oblique.project(p); math.Hypot(x-px, y-py) < 3 {
				return blue
			}
		}
		return black
	})
}

func TestAMillionPointsOnOnePixelSumExactly(t *testing.T) {
	for name, flags := range map[string]string{"64-bit atomics": "", "32-bit atomics": "-DTANDEM_NO_64_BIT_ATOMICS"} {
		t.Run(name, func(t *testing.T) {
			b := newBox(t)
			if flags != "" {
				b.Software()
				b.Setenv("POCL_EXTRA_BUILD_FLAGS", flags)
			}
			// Each channel overflows 62,000 times, which at full opacity would show in the next.
			colors := []vec{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 0, 1}, {1, 1, 1}}
			var views []view
			for _, c := range colors {
				for _, opacity := range is(1, linear(200)/1e6) {
					views = append(views, see(paper(8, 8), fmt.Sprintf("type = 'points'; position = 'p'; method = 'splat'; color = %s; opacity = %v", list(c), opacity)))
				}
			}
			for i, s := range b.draw("buffers.p = { type = 'float4', size = 1000000, fill = [3.5, 4.5, 0, 1] }", "", views...) {
				s.colors(0, func(x, y float64) (rgb, bool) {
					if x == 3.5 && y == 4.5 {
						return colors[i/2].Mul(is(255, 200)[i%2]), true
					}
					return rgb{}, true
				})
			}
		})
	}
}

func TestTrailsFollowThePathAndFade(t *testing.T) {
	b := newBox(t)
	for _, every := range []int{1, 4} {
		layer := fmt.Sprintf("type = 'points'; position = 'p'; size = 0; color = '#ff0000'; trails = { steps = 20, every = %d, width = 3, opacity = 1 }", every)
		for i, s := range b.series(b.positions("p", vec{4, 8.5, 0})+moving("p", "[2, 0, 0, 0]"), 36, 12, see(paper(96, 16), layer)) {
			head := 4 + 24*float64(i)
			// The fade is a square, drawn as chords.
			s.colors(rounding, func(x, y float64) (rgb, bool) {
				return rgb{}, x < max(4, head-40) || x > head || math.Abs(y-8.5) > 1.5
			})
			for x := int(max(4, head-40)); x < int(head); x++ {
				left, chord := 1-(head-float64(x)-0.5)/40, float64(every)/20
				b.near(fmt.Sprint(s.name, " at ", x), s.light(x, 8), left*left, chord*chord/4+0.01)
			}
		}
	}
}
