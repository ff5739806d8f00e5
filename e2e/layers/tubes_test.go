//go:build linux

package layers

import (
	"fmt"
	"math"
	"testing"
)

// ball is a sphere, or one position of a tube.
type ball struct {
	centre vec
	radius float64
}

// tube is the nearest hit among many balls along a path, which together are a tube.
func (r ray) tube(path ...ball) float64 {
	hit := miss
	for i := 1; i < len(path); i++ {
		from, to := path[i-1], path[i]
		steps := 1 + int(to.centre.Sub(from.centre).Len()/0.04)
		for k := range steps + 1 {
			share := float64(k) / float64(steps)
			hit = min(hit, r.sphere(from.centre.Add(to.centre.Sub(from.centre).Mul(share)), from.radius+share*(to.radius-from.radius)))
		}
	}
	return hit
}

// balls declares a float4 buffer whose w is the radius.
func (b box) balls(name string, balls ...ball) string {
	var values []float64
	for _, one := range balls {
		values = append(values, one.centre[0], one.centre[1], one.centre[2], one.radius)
	}
	b.npy(name, []int{len(balls), 4}, values)
	return declare(name, "float4")
}

const (
	clearBackground = "background = [0, 0, 0, 0]\n"
	redTube         = "type = 'lines'; position = 'p'; color = '#ff0000'; radius = { component = 'w' }"
)

// alphas holds the picture's alpha to a function, wherever that is the same a pixel away on every side.
func (s shot) alphas(want func(x, y float64) float64) {
	s.t.Helper()
	covered, wrong := 0, 0
	want = remembered(want)
	for i, j := range s.pixels {
		x, y := float64(i)+0.5, float64(j)+0.5
		alpha := want(x, y)
		sure := true
		for k := 0; k < 9 && sure; k++ {
			sure = want(x+float64(k%3-1), y+float64(k/3-1)) == alpha
		}
		if !sure {
			continue
		}
		if alpha > 0 {
			covered++
		}
		if got := float64(s.NRGBAAt(i, s.Rect.Dy()-1-j).A); !(math.Abs(got-255*alpha) <= rounding) {
			wrong++
			if wrong <= 3 {
				s.t.Errorf("%s: pixel %d, %d has an alpha of %v, want %.1f", s.name, i, j, got, 255*alpha)
			}
		}
	}
	if wrong > 3 || covered == 0 {
		s.t.Errorf("%s: %d pixels are wrong, and %d are covered", s.name, wrong, covered)
	}
}

// remembered computes a slow function once for each place.
func remembered[T any](f func(x, y float64) T) func(x, y float64) T {
	known := map[[2]float64]T{}
	return func(x, y float64) T {
		place := [2]float64{x, y}
		if _, found := known[place]; !found {
			known[place] = f(x, y)
		}
		return known[place]
	}
}

// area is the sum of the picture's alpha.
func (s shot) area() (pixels float64) {
	for x, y := range s.pixels {
		pixels += float64(s.NRGBAAt(x, y).A) / 255
	}
	return pixels
}

func ifHit(distance, alpha float64) float64 {
	if distance < miss {
		return alpha
	}
	return 0
}

func TestTubesHaveTrueOutlinesAndDepth(t *testing.T) {
	b := newBox(t)
	wide := oblique
	wide.fov = 110
	sight := oblique.eye.Normalize()
	paths := [][]ball{
		{{vec{-2, -1, 0}, 0.3}, {vec{-1.5, 1, -1}, 0.3}, {vec{-1, -1, 1}, 0.3}, {vec{0.5, 0, 0.5}, 0.7}, {vec{2, 1, -2}, 0.1}},
		{{sight.Mul(1.5), 0.2}, {sight.Mul(-1), 0.9}, {vec{2, 0, 0}, 0.2}, {vec{2.1, 0, 0}, 0.6}}, // It is seen end on, and the last ball holds another.
		{{sight.Mul(-1), 0.2}, {sight.Mul(1.5), 0.5}},
		{{vec{-1, 0, -1}, 0.4}, {vec{2, 0.6, 7}, 0.4}}, // It passes the camera.
	}
	head := b.positions("wall", vec{-1.5, -1.5, 0}, vec{1.5, -1.5, 0}, vec{-1.5, 1.5, 0}, vec{-1.5, 1.5, 0}, vec{1.5, -1.5, 0}, vec{1.5, 1.5, 0})
	cameras := []pinhole{oblique, parallel, wide}
	var views []view
	for i, path := range paths {
		head += b.balls(fmt.Sprint("p", i), path...)
		for _, c := range cameras {
			views = append(views, see(c, fmt.Sprintf("type = 'lines'; position = 'p%d'; strip = true; color = '#ff0000'; radius = { component = 'w' }", i),
				"type = 'mesh'; position = 'wall'; color = '#00ff00'"))
		}
	}
	for i, s := range b.draw(head, "", views...) {
		s.regions(0, remembered(func(x, y float64) hue {
			r := cameras[i%len(cameras)].ray(x, y)
			hit := r.tube(paths[i/len(cameras)]...)
			return when(hit < 0.05, unsure, nearest(hit, r.square(0, 1.5))) // A ray may start inside the tube.
		}))
	}
}

func TestATubeCoversItsWidth(t *testing.T) {
	b := newBox(t)
	head := clearBackground + b.positions("p", vec{-20, 9.2, 0}, vec{90, 41.7, 0}) + "buffers.flat = { type = 'float2', values = [[-20, 9.2], [90, 41.7]] }\n"
	var views []view
	radii := is(0.2, 1.3, 6)
	for _, radius := range radii {
		for _, keys := range []string{"position = 'p'", "position = 'flat'", "position = 'p'; opacity = 1"} {
			views = append(views, see(paper(64, 64), fmt.Sprintf("type = 'lines'; %s; radius = %v", keys, radius)))
		}
	}
	length := 64 * math.Hypot(1, 32.5/110)
	for i, s := range b.draw(head, "", views...) {
		b.near("the width of "+s.name, s.area()/length, 2*radii[i/3], 0.03) // One sample more or less is 0.004.
	}
}

// Across a tube that faces the camera, the normals are those along a sphere's meridian.
func TestATubeIsLitAsASphereIs(t *testing.T) {
	b := newBox(t)
	head := b.balls("p", ball{vec{8.5, 16, 0}, 12}, ball{vec{30, 16, 0}, 12}, ball{vec{31, 16, 0}, 12}, ball{vec{90, 16, 0}, 12}) + b.positions("centre", vec{8.5, 16, 0})
	const sphere = "type = 'spheres'; position = 'centre'; radius = 12; color = '#ff0000'; "
	c := paper(48, 32)
	shots := b.draw(head, "", see(c, sphere+"occlusion = 0; antialias = false"), see(c, sphere+"opacity = 1"),
		see(c, redTube+"; strip = true"), see(c, redTube+"; strip = true; opacity = 1"))
	shots[1].colors(2*rounding, func(x, y float64) (rgb, bool) { return shots[0].rgb(int(x), int(y)), math.Hypot(x-8.5, y-16) < 11 })
	for _, s := range shots[2:] {
		s.colors(2*rounding, func(x, y float64) (rgb, bool) {
			x = min(x, 8.5)
			return shots[0].rgb(int(x), int(y)), math.Hypot(x-8.5, y-16) < 11
		})
	}
}

// A ring of 24 sides is lit as one of 600 is, where the two have the same outline. Its bare facets would be 7 degrees off.
func TestGentleJointsAreShadedAsACurve(t *testing.T) {
	b := newBox(t)
	ring := func(name string, sides int, radius float64) string {
		var points []vec
		for i := range sides + 1 {
			sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(sides))
			points = append(points, vec{32 + radius*cos, 32 + radius*sin, 0})
		}
		return b.positions(name, points...)
	}
	const layer = "type = 'lines'; strip = true; radius = 14; color = '#ff0000'; position = "
	shots := b.draw(ring("coarse", 24, 16.07)+ring("fine", 600, 16), "", see(paper(64, 64), layer+"'coarse'"), see(paper(64, 64), layer+"'fine'"))
	for x, y := range shots[0].pixels {
		if math.Abs(math.Hypot(float64(x)-31.5, float64(y)-31.5)-21) < 5 {
			b.near(fmt.Sprint("the red of pixel ", x, ", ", y), shots[0].rgb(x, y)[0], shots[1].rgb(x, y)[0], 2*rounding)
		}
	}
}

func TestATranslucentTubeIsDrawnOnceAtItsJoints(t *testing.T) {
	b := newBox(t)
	var ring []ball
	for i := range 81 { // Its segments are much shorter than its radius, and it closes.
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / 80)
		ring = append(ring, ball{vec{1.2 * cos, 1.2 * sin, 0}, 0.35})
	}
	zigzag := []ball{{vec{-2.5, -0.5, 0}, 0.3}, {vec{-1, 1, 0}, 0.5}, {vec{-1, 1, 0}, 0.5}, {vec{0.5, -0.5, 0.5}, 0.2}, {vec{1.5, -0.7, 0}, 0.3}, {vec{2, 1, 0}, 0.3}}
	head := clearBackground + b.balls("ring", ring...) + b.balls("zigzag", zigzag...) + "buffers.chain = { type = 'uint2', values = [[0, 1], [1, 3], [3, 4], [4, 5]] }\n"
	const layer = "type = 'lines'; radius = { component = 'w' }; opacity = 0.4; "
	paths := [][]ball{ring, zigzag, zigzag}
	for _, c := range []pinhole{oblique, parallel} {
		for i, s := range b.draw(head, "", see(c, layer+"position = 'ring'; strip = true"), see(c, layer+"position = 'zigzag'; strip = true; color = { component = 'x', map = ['#000080', '#008000'] }"),
			see(c, layer+"position = 'zigzag'; indices = 'chain'")) {
			s.alphas(func(x, y float64) float64 { return ifHit(c.ray(x, y).tube(paths[i]...), 0.4) })
		}
	}
}

func TestNaNEndsATubeAndColoursRunAlongIt(t *testing.T) {
	b := newBox(t)
	path := []ball{{vec{-2, 0, 0}, 0.4}, {vec{-1, 1, 0}, 0.4}, {vec{math.NaN(), 0, 0}, 0.4}, {vec{0.5, -1, 0}, 0.4}, {vec{2, 0, 0}, 0.4}, {vec{0, 0, 0}, math.NaN()}}
	head := b.balls("p", path...) + b.positions("level", vec{4, 8, 0}, vec{60, 8, 0})
	shots := b.draw(head, "", see(oblique, redTube+"; strip = true"),
		see(paper(64, 16), "type = 'lines'; position = 'level'; radius = 5; color = { component = 'x', map = ['#ff0000', '#00ff00'], range = [10, 30] }"))
	shots[0].regions(0.1, func(x, y float64) hue {
		r := oblique.ray(x, y)
		return nearest(min(r.tube(path[:2]...), r.tube(path[3:5]...)))
	})
	shots[1].regions(0.1, func(x, y float64) hue {
		return when(math.Hypot(x-min(max(x, 4), 60), y-8) > 5, black, when(x < 20, red, green))
	})
}

func TestStreamlinesAndTrailsAsTubes(t *testing.T) {
	b := newBox(t)
	head := clearBackground + b.positions("p", vec{-2, -0.5, 0}) + b.positions("start", vec{0, 0.2, 0.1}) + moving("p", "[0.5, 0.125, 0, 0]") +
		b.field("wind", "float4", []int{2, 2, 2}, func(vec) []float64 { return is(1, 0, 0, 0) })
	const trail = "type = 'points'; position = 'p'; size = 0; blend = 'alpha'; color = '#800000'; trails = { steps = 6, radius = 0.6"
	shots := b.draw(head, "--steps 8", see(oblique, "type = 'streamlines'; source = 'wind'; seeds = 'start'; length = 1.5; radius = 0.4"+inCube),
		see(oblique, trail+" }"), see(oblique, trail+", opacity = 0.5 }"), see(oblique, trail+", longest = 0.1 }"))
	shots[0].alphas(func(x, y float64) float64 {
		return ifHit(oblique.ray(x, y).tube(ball{vec{-0.75, 0.2, 0.1}, 0.4}, ball{vec{0.75, 0.2, 0.1}, 0.4}), 1)
	})
	for i, alpha := range is(1, 0.5) {
		shots[1+i].alphas(func(x, y float64) float64 {
			r := oblique.ray(x, y)
			if r.sphere(vec{-1, -0.25, 0}, 0.6) < miss { // The tip is finer than a pixel, and NaN equals nothing.
				return math.NaN()
			}
			return ifHit(r.tube(ball{vec{2, 0.5, 0}, 0.6}, ball{vec{-1, -0.25, 0}, 0}), alpha)
		})
	}
	b.near("the area of a trail of jumps", shots[3].area(), 0, 0)
}

func TestTranslucentSpheresShowOnlyTheirFronts(t *testing.T) {
	b := newBox(t)
	balls := []ball{{vec{-0.7, 0, 0}, 1.2}, {vec{0.9, 0.2, 0.3}, 0.9}, {vec{0, 0, 0}, math.NaN()}, {oblique.eye, 1}}
	var dust []vec
	for i := range 400 {
		dust = append(dust, vec{2 + float64(i%20)*3.05, 2 + float64(i/20)*3.05, 0})
	}
	const layer = "type = 'spheres'; position = 'p'; radius = { component = 'w' }; opacity = 0.4"
	shots := b.draw(clearBackground+b.balls("p", balls...)+b.positions("dust", dust...), "", see(oblique, layer), see(parallel, layer+"; count = 2"),
		see(paper(64, 64), "type = 'spheres'; position = 'dust'; radius = 0.3; opacity = 1"), see(paper(64, 64), "type = 'spheres'; position = 'dust'; radius = 1; opacity = 1"))
	for i, c := range []pinhole{oblique, parallel} {
		shots[i].alphas(func(x, y float64) float64 {
			r := c.ray(x, y)
			return 1 - (1-ifHit(r.sphere(balls[0].centre, 1.2), 0.4))*(1-ifHit(r.sphere(balls[1].centre, 0.9), 0.4))
		})
	}
	for i, radius := range is(0.3, 1) {
		b.near("the area of "+shots[2+i].name, shots[2+i].area()/(400*math.Pi*radius*radius), 1, 0.01)
	}
}

func TestWrongSolidsAreClearErrors(t *testing.T) {
	b := newBox(t)
	const mesh = "type = 'mesh'; position = 'p'; instances = "
	for layer, message := range map[string]string{
		"type = 'lines'; position = 'p'; width = 2; radius = 1":                          "both a radius and a width",
		"type = 'streamlines'; source = 'flow'; width = 2; radius = 1":                   "both a radius and a width",
		"type = 'points'; position = 'p'; trails = { steps = 3, width = 2, radius = 1 }": "both a radius and a width",
		"type = 'lines'; position = 'p'; radius = -1":                                    "radius is -1",
		"type = 'lines'; position = 'p'; radius = 'few'":                                 "does not go with p",
		"type = 'arrows'; source = 'flow'; radius = 1":                                   `unknown key "radius"`,
		"type = 'spheres'; position = 'p'; radius = 1; opacity = 0.5; antialias = true":  "antialias is for opaque spheres",
		mesh + "'few'":         "instances takes a table",
		mesh + "{ scale = 2 }": "position",
		mesh + "{ position = 'few', rotation = 'p' }":                          "does not go with few",
		mesh + "{ position = 'p', rotation = 'row' }":                          "quaternions",
		mesh + "{ position = 'p', rotation = 'p', direction = 'p' }":           "both a rotation and a direction",
		mesh + "{ position = 'p', scale = [1, 2] }":                            "scale has two components",
		mesh + "{ position = 'p', scale = { by = 'row', component = 'xyz' } }": "no component for each axis",
		mesh + "{ position = 'p', size = 2 }":                                  `unknown key "size"`,
		mesh + "{ position = 'few' }; color = { by = 'p' }":                    "does not go with few",
	} {
		b.compose(assorted, see(oblique, layer))
		b.Run("check", "scene.toml").Expect(t, 2, `scene.toml:\d+: (?s:.*)`+message)
	}
}
