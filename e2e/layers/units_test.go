//go:build linux

package layers

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

// affine takes a number near 1 to other units.
type affine struct{ scale, shift float64 }

func (a affine) of(v float64) float64 { return a.shift + a.scale*v }

// units are those of one version of a scene, whose buffers hold one type of number.
type units struct {
	number       string
	place, value affine
	speed        float64 // Vectors have no origin.
}

// exactly writes numbers as TOML floats with all their digits.
func exactly(values ...float64) string {
	var words []string
	for _, v := range values {
		words = append(words, fmt.Sprintf("%.17e", v))
	}
	return strings.Join(words, ", ")
}

// scene returns the buffers and a view of each kind of layer. In its own units all its data are small
// whole numbers, so that every type holds them.
func (u units) scene(b box) (head string, views []view) {
	at, value, size := u.place.of, u.value.of, u.place.scale
	bump := func(p vec) float64 { return math.Round(40 * p.Sub(vec{0.1, -0.2, 0.15}).Len()) }
	swirl := func(p vec) []float64 {
		return is(u.speed*math.Round(20-40*p[1]*p[1]), u.speed*math.Round(40*p[0]), u.speed*math.Round(30*p[0]*p[2]), 0)
	}
	head = b.field("u", u.number, []int{7, 6, 5}, func(p vec) []float64 { return is(value(bump(p))) }) +
		b.field("sheet", u.number, []int{7, 6}, func(p vec) []float64 { return is(value(bump(p))) }) +
		b.field("tint", u.number, []int{3, 3}, func(p vec) []float64 { return is(value(bump(p))) }) +
		b.field("radii", u.number, []int{3, 3}, func(p vec) []float64 { return is(size * math.Round(5+3*p[0])) }) +
		b.field("flow", u.number+"4", []int{7, 6, 5}, swirl) +
		b.field("shape", u.number+"4", []int{2, 2}, func(p vec) []float64 { return is(size*20*p[0], size*12*p[1], size*8*p[0], 7) }) +
		b.cells("p", u.number+"4", []int{3, 3}, func(c vec) []float64 { return is(at(9+20*c[0]), at(7+19*c[1]+3*c[0]), at(8+2*c[0]*c[1]+5*c[0]), 7) })
	square := fmt.Sprintf("; bounds = [[%s], [%s]]", exactly(at(0), at(0)), exactly(at(61), at(53)))
	cube := fmt.Sprintf("; bounds = [[%s], [%s]]", exactly(at(0), at(0), at(0)), exactly(at(61), at(53), at(57)))
	automatic, stated := "; color = { by = 'tint' }", "; color = { by = 'tint', range = ["+exactly(value(50), value(5))+"] }"
	for _, layer := range []string{
		"type = 'points'; position = 'p'; size = 5; method = 'raster'" + stated,
		"type = 'points'; position = 'p'; method = 'splat'; size = { by = 'radii', scale = " + exactly(1/size) + " }" + automatic,
		"type = 'spheres'; position = 'p'; radius = 'radii'" + stated,
		"type = 'lines'; position = 'p'; strip = true; width = 3" + automatic,
		"type = 'lines'; position = 'p'; strip = true; radius = 'radii'" + automatic,
		"type = 'spheres'; position = 'p'; radius = 'radii'; opacity = 0.5" + stated,
		"type = 'mesh'; position = 'p'" + automatic,
		"type = 'mesh'; file = 'square.ply'; instances = { position = 'p', scale = 'radii' }" + automatic,
		"type = 'mesh'; position = 'shape'; instances = { position = 'p', scale = 0.5 }" + stated,
		"type = 'image'; source = 'sheet'; filter = 'smooth'" + square,
		"type = 'contours'; source = 'sheet'; levels = 4" + square,
		"type = 'contours'; source = 'sheet'; levels = [" + exactly(value(20.5), value(33.5)) + "]" + square,
		"type = 'surface'; source = 'sheet'" + square,
		"type = 'surface'; source = 'sheet'; height = " + exactly(0.5*size/u.value.scale) + square,
		"type = 'arrows'; source = 'flow'; count = 3" + cube,
		"type = 'streamlines'; source = 'flow'; seeds = 'p'; segments = 20; color = { quantity = 'q' }" + cube,
		"type = 'slice'; source = 'u'; normal = 'x'; at = " + exactly(at(20)) + cube,
		"type = 'volume'; source = 'u'; transfer = [[" + exactly(value(10), 1) + "], [" + exactly(value(40), 0) + "]]" + cube,
		"type = 'isosurface'; source = 'u'; color = { quantity = 'gradient' }; level = " + exactly(value(30.5)) + cube,
	} {
		views = append(views, see(fitted{48, 48}, layer))
	}
	return head, views
}

func TestScalingOrShiftingTheDataChangesNoPicture(t *testing.T) {
	random := rand.New(rand.NewPCG(14, 35))
	power := func(from, to float64) float64 { return math.Pow(10, from+(to-from)*random.Float64()) }
	// A shift is a whole number of steps, so that it leaves the data's differences as they are.
	shifted := func(scale, steps float64) affine {
		return affine{scale, scale * math.Round(steps*(0.5+random.Float64()/2))}
	}
	for number, cases := range map[string][]units{
		"float": {
			{place: affine{scale: power(-35, -33)}, value: affine{scale: power(-35, -33)}, speed: power(-35, -33)},
			{place: affine{scale: power(31, 33)}, value: affine{scale: power(31, 33)}, speed: power(31, 33)},
			{place: affine{scale: power(-20, -10)}, value: affine{scale: power(5, 12)}, speed: power(-8, -6)},
			{place: shifted(1, 1.6e7), value: shifted(1, -1.6e7), speed: 1},
		},
		"double": {
			{place: shifted(power(-9, 9), -1e11), value: shifted(power(-9, 9), 1e11), speed: power(-9, 9)},
			{place: shifted(power(40, 60), 1e9), value: shifted(power(-60, -40), 1e9), speed: power(40, 60)},
		},
		"int": {{place: shifted(1, -2e9), value: shifted(1, 2e9), speed: 1e6}},
	} {
		t.Run(number, func(t *testing.T) {
			b := newBox(t)
			draw := func(u units) []shot {
				head, views := u.scene(b)
				return b.draw(head, "", views...)
			}
			want := draw(units{"float", affine{1, 0}, affine{1, 0}, 1})
			for _, u := range cases {
				u.number = number
				for i, s := range draw(u) {
					s.name = fmt.Sprintf("%s in %+v", s.name, u)
					s.resembles(want[i], 2*rounding)
				}
			}
		})
	}
}

func TestExtremeValuesGetTheirOwnColours(t *testing.T) {
	b := newBox(t)
	cases := []struct{ number, values, keys string }{
		{"double", "1e40, 2e40, 3e40, 4e40", ""},
		{"double", "1e-300, 1e-200, 1e-100, 1", ", log = true"},
		{"double", "1e-300, 1e-200, 1e-100, 1", ", log = true, range = [1e-300, 1]"},
		{"double", "1.000000001, 1.000000002, 1.000000003, 1.000000004", ", log = true"},
		{"float", "1e-33, 1e-11, 1e11, 1e33", ", log = true"},
		{"int", "100000000, 100000001, 100000002, 100000003", ""},
		{"int", "-2147483648, -715827883, 715827882, 2147483647", ""},
		{"int", "1, 100, 10000, 1000000", ", log = true"},
		{"uint", "4294967292, 4294967293, 4294967294, 4294967295", ", range = [4294967292, 4294967295]"},
		{"long", "-1700000000000000004, -1700000000000000003, -1700000000000000002, -1700000000000000001", ""},
		{"ulong", "9007199254740993, 9007199254740994, 9007199254740995, 9007199254740996", ""},
	}
	head := "images.picture = { format = 'r32i', values = [[-100000003, -100000002, -100000001, -100000000]] }\n"
	views := []view{see(fitted{4, 1}, "type = 'image'; source = 'picture'; color = { map = 'grey' }")}
	for i, c := range cases {
		head += fmt.Sprintf("buffers.u%d = { type = %q, values = [[%s]] }\n", i, c.number, c.values)
		views = append(views, see(fitted{4, 1}, fmt.Sprintf("type = 'image'; source = 'u%d'; color = { map = 'grey'%s }", i, c.keys)))
	}
	for _, s := range b.draw(head, "", views...) {
		s.colors(rounding, func(x, _ float64) (rgb, bool) { return grey(math.Floor(x) / 3), true })
	}
}

func TestInfinityAndWhatHasNoLogarithm(t *testing.T) {
	b := newBox(t)
	values := is(0.5, 0.5, miss, 0.5, 0.5, -miss, 0.5, 0.5)
	head := b.cells("u", "float", []int{8, 2}, func(c vec) []float64 { return is(values[int(c[0])]) }) +
		b.cells("deep", "float", []int{8, 2, 2}, func(c vec) []float64 { return is(values[int(c[0])]) }) +
		"buffers.negative = { type = 'float', values = [[-1, -10], [-100, 0]] }\n"
	const linear, logarithmic = "; filter = 'smooth'; color = { map = 'grey', range = [0, 1] }", "; filter = 'nearest'; color = { map = 'grey', range = [0.25, 1], log = true }"
	camera := paper(8, 2)
	camera.w, camera.h = 24, 6 // The middle of every third pixel is that of a cell.
	camera.eye[2] = 5
	camera.fov = 360 / math.Pi * math.Atan(1.0/5)
	shots := b.draw(head, "", see(camera, "type = 'image'; source = 'u'"+linear), see(camera, "type = 'slice'; source = 'deep'"+linear),
		see(camera, "type = 'image'; source = 'u'"+logarithmic), see(camera, "type = 'slice'; source = 'deep'"+logarithmic),
		see(fitted{4, 4}, "type = 'image'; source = 'negative'; color = { log = true }"))
	magenta := rgb{255, 0, 255}
	for _, s := range shots[:2] {
		for x, y := range s.pixels {
			if c := s.rgb(x, y); c[0] != c[1] {
				t.Fatalf("%s: pixel %d, %d is %v, which is not in the map", s.name, x, y, c)
			}
		}
		s.colors(rounding, func(x, _ float64) (rgb, bool) {
			up, down := math.Abs(x/3-2.5), math.Abs(x/3-5.5)
			switch {
			case up < 0.9:
				return grey(1), true
			case down < 0.9:
				return grey(0), true
			}
			return grey(0.5), min(up, down) > 1.1
		})
	}
	for _, s := range shots[2:4] {
		s.colors(rounding, func(x, _ float64) (rgb, bool) {
			return map[float64]rgb{0.5: grey(0.5), miss: grey(1), -miss: magenta}[values[int(x/3)]], true
		})
	}
	shots[4].colors(0, func(_, _ float64) (rgb, bool) { return magenta, true })
}

func TestTrailsKeepTheDigitsOfTheirPositions(t *testing.T) {
	b := newBox(t)
	for number, far := range map[string]float64{"double": 1e12, "long": -1e13} {
		head := fmt.Sprintf(`program.code = "kernel void move(global %s2 *p) { p[0].x += 2; }"
buffers.p = { type = "%[1]s2", values = [[%s]] }
step = [{ kernel = "move", over = "p" }]`, number, exactly(far+4, far+8))
		camera := paper(48, 16)
		camera.eye, camera.target = camera.eye.Add(vec{far, far, 0}), camera.target.Add(vec{far, far, 0})
		s := b.draw(head, "--steps 12", see(camera, "type = 'points'; position = 'p'; size = 0; trails = { steps = 20, width = 2, opacity = 1 }"))[0]
		for x, y := range s.pixels {
			if want := x >= 4 && x < 28 && (y == 7 || y == 8); want != (s.light(x, y) > 0.1) {
				t.Fatalf("%s of %s: pixel %d, %d is %v", s.name, number, x, y, s.rgb(x, y))
			}
		}
	}
}

// The greatest value jumps up and falls back, so the range first widens and then narrows.
func TestAnAutomaticRangeMovesAlikeInAnyUnits(t *testing.T) {
	b := newBox(t)
	var want []shot
	for _, u := range []units{
		{number: "float", value: affine{1, 0}}, {number: "float", value: affine{1e-33, 0}},
		{number: "double", value: affine{1e50, 1e61}}, {number: "int", value: affine{1, -2e9}},
	} {
		head := fmt.Sprintf(`program.code = "kernel void move(global %s *u, %[1]s by) { u[3] += by; }"
buffers.u = { type = %[1]q, values = [[%s]] }
step = [{ kernel = "move", over = 1, args = { by = "(step == 0 ? 40 : step == 1 ? -40 : 0) * %g" } }]`,
			u.number, exactly(u.value.of(100), u.value.of(104), u.value.of(107), u.value.of(110)), u.value.scale)
		shots := b.series(head, 4, 1, see(fitted{4, 1}, "type = 'image'; source = 'u'; color = { map = 'grey' }"))
		if want == nil {
			want = shots
			b.near("the top once it has jumped", shots[1].rgb(3, 0)[0], 255*50.0/55, rounding)
		}
		for i, s := range shots {
			s.matches(want[i], rounding)
		}
	}
}

func TestViewShowsPointsAndMasksInAnyUnits(t *testing.T) {
	b := newBox(t)
	// Unlike the axes and their labels, the data has strong colours.
	colored := func(name string) (count float64) {
		b.must("view " + name + ".npy -o view.png --size 240x180")
		s := b.shot("view.png", view{})
		for x, y := range s.pixels {
			if c := s.rgb(x, y); c[0] > c[2]+20 || c[1] > c[2]+20 {
				count++
			}
		}
		return count
	}
	var want float64
	for _, a := range []affine{{1, 0}, {1e19, 0}, {3e20, -3e20}, {1e-30, 0}, {1e45, 0}, {1e-9, 1}} {
		var points []float64
		for i := range 27 {
			points = append(points, a.of(float64(i%3)), a.of(float64(i/3%3)), a.of(float64(i/9)))
		}
		b.npy("points", []int{27, 3}, points)
		got := colored("points")
		if want == 0 {
			want = max(got, 100)
		}
		b.near(fmt.Sprintf("the spheres' area in %+v", a), got, want, want/20)
	}
	// A slab that fills all but the top of the box has far more to show than a slab at its bottom.
	area := func(layers float64) float64 {
		b.cells("mask", "float", []int{12, 12, 12}, func(c vec) []float64 { return is(map[bool]float64{true: 1}[c[2] < layers]) })
		return colored("mask")
	}
	if thin, thick := area(1), area(11); thick < 2*thin {
		t.Errorf("a thin slab covers %v pixels, and a thick one %v", thin, thick)
	}
}
