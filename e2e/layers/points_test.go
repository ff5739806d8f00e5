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

// With more points than pixels the sums are stored in another order. The picture has two whole runs of it, and a rest.
func TestACrowdOfPointsKeepsItsPixels(t *testing.T) {
	b := newBox(t)
	const width, height = 61, 37
	colorAt := func(x, y float64) rgb { return rgb{4 * math.Floor(x), 6 * math.Floor(y), 100} }
	var points []vec
	var colors []float64
	for i := range 2 * width * height {
		x, y := float64(i%width)+0.5, float64(i/width%height)+0.5
		c := colorAt(x, y).Mul(1.0 / 255)
		points, colors = append(points, vec{x, y, 0}), append(colors, c[0], c[1], c[2], 1)
	}
	b.npy("colors", []int{len(points), 4}, colors)
	layer := "type = 'points'; position = 'p'; method = 'splat'; color = 'colors'; opacity = 0.5"
	for _, s := range b.draw(b.positions("p", points...)+declare("colors", "float4"), "", see(paper(width, height), layer)) {
		s.colors(rounding, func(x, y float64) (rgb, bool) { return colorAt(x, y), true })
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

func TestDarkFaintAndBrightPointsAddUpByEitherMethod(t *testing.T) {
	b := newBox(t)
	const count = 4000
	head := fmt.Sprintf(`buffers.p = { type = 'float4', size = %d, fill = [3.5, 4.5, 0, 0] }
buffers.dark = { type = 'float4', size = %[1]d, fill = [0.001, 0.001, 0.001, 1] }
buffers.bright = { type = 'float4', size = %[1]d, fill = [40, 40, 40, 1] }
buffers.nothing = { type = 'float4', size = 3 }`, count)
	dark, bright := count*0.001/12.92, count*linear(40*255)
	cases := []struct {
		keys string
		want float64
	}{
		{"color = [0.001, 0.001, 0.001]", dark},
		{"color = [40, 40, 40]; opacity = 1e-8", bright * 1e-8},
		{"color = '#ffffff'; size = 0.01", count * 1e-4},
		{"color = 'dark'", dark},
		{"color = 'dark'; opacity = 2", dark * 2},
		{"color = 'bright'; opacity = 1e-8", bright * 1e-8},
		{"color = { component = 'w', map = ['#010101', '#020202'], range = [0, 1] }; opacity = 0.5", count * linear(1) / 2},
		{"color = '#ffffff'; blend = 'alpha'; opacity = 1e-4", 1 - math.Pow(1-1e-4, count)},
		{"color = [2, 2, 2]; blend = 'alpha'; opacity = 2e-5", linear(2*255) * (1 - math.Pow(1-2e-5, count))},
	}
	var views []view
	for _, c := range cases {
		for _, method := range methods { // A mesh, though it has no area, has the view multisampled.
			views = append(views, see(paper(8, 8), "type = 'mesh'; position = 'nothing'", "type = 'points'; position = 'p'; "+c.keys+method))
		}
	}
	for i, s := range b.draw(head, "", views...) {
		b.near(s.name, s.rgb(3, 4)[1], level(cases[i/2].want), rounding)
	}
}

func TestAnExposureShowsLightBeyondTheRangeOfHalves(t *testing.T) {
	b := newBox(t)
	for _, exposure := range is(1e-7, 1e9) {
		layer := fmt.Sprintf("type = 'points'; position = 'p'; opacity = %g", 0.3/exposure)
		for _, s := range b.draw(b.positions("p", vec{3.5, 4.5, 0})+fmt.Sprintf("light.exposure = %g", exposure), "", see(paper(8, 8), layer+methods[0]), see(paper(8, 8), layer+methods[1])) {
			b.near(s.name, s.rgb(3, 4)[1], level(0.3), rounding)
		}
	}
}

// The discs are wider than any driver's own points, and the middle of one is outside the picture.
func TestPointsHaveNoLargestSize(t *testing.T) {
	b := newBox(t)
	head := b.positions("near", vec{60, 55, 0}) + b.positions("far", vec{-1440, 55, 0}) + "buffers.sizes = { type = 'float', values = [3000] }"
	var views []view
	for _, method := range methods {
		const layer = "type = 'points'; color = '#ff0000'; "
		views = append(views, see(paper(120, 110), layer+"position = 'near'; size = 100"+method),
			see(paper(120, 110), layer+"position = 'far'; size = 'sizes'"+method))
	}
	for i, s := range b.draw(head, "--supersample 4", views...) {
		s.strokes(is(100, 3000)[i%2], func(x, y float64) float64 { return math.Hypot(x-is(60, -1440)[i%2], y-55) })
	}
}
