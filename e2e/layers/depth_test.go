//go:build linux

package layers

import (
	"fmt"
	"math"
	"os"
	"testing"

	"tandem/e2e/internal/standin"
)

// solid is an opaque layer that cuts through the others, and the distance to it along a ray.
type solid struct {
	layer string
	hit   func(x, y float64) float64
}

func solids(b box, c pinhole) (head string, all []solid) {
	ball, blob, dot, tilt := vec{0.5, 0, -0.1}, vec{-0.2, 0.1, 0}, vec{0.1, -0.2, 0.4}, vec{1, 0, 1}.Normalize()
	head = b.positions("ball", ball) + b.positions("dot", dot) +
		b.field("square", "float4", []int{2, 2}, func(p vec) []float64 { return is(3*p[0], 3*p[1], 0.3, 7) }) +
		b.field("u", "float", []int{32, 32, 32}, func(p vec) []float64 { return is(p.Sub(blob).Len()) })
	disc := func(x, y float64) float64 {
		if px, py := c.project(dot); math.Hypot(x-px, y-py) > 14 {
			return miss
		}
		_, _, ahead := c.axes()
		return c.ray(x, y).plane(ahead, ahead.Dot(dot))
	}
	return head, []solid{
		{"type = 'mesh'; position = 'square'", func(x, y float64) float64 { return c.ray(x, y).square(0.3, 1.5) }},
		{"type = 'spheres'; position = 'ball'; radius = 0.8", func(x, y float64) float64 { return c.ray(x, y).sphere(ball, 0.8) }},
		{"type = 'isosurface'; source = 'u'; level = 0.7" + inCube, func(x, y float64) float64 { return c.ray(x, y).sphere(blob, 0.7) }},
		{"type = 'slice'; source = 'u'; normal = [1, 0, 1]; at = 0.3" + inCube, func(x, y float64) float64 {
			r := c.ray(x, y)
			if in, out := r.cube(); in < r.plane(tilt, 0.3) && r.plane(tilt, 0.3) < out {
				return r.plane(tilt, 0.3)
			}
			return miss
		}},
		{"type = 'points'; position = 'dot'; size = 28; blend = 'opaque'; method = 'splat'", disc},
		{"type = 'points'; position = 'dot'; size = 28; blend = 'opaque'; method = 'raster'", disc},
	}
}

// inBothModes runs a test on a driver that copies, and on a strict one that shares.
func inBothModes(t *testing.T, test func(b box, flags string)) {
	t.Parallel()
	t.Run("copy", func(t *testing.T) { test(newBox(t), "--interop copy") })
	if os.Getenv("TANDEM_TEST_DISPLAY") != "" { // whose own driver may share
		t.Run("auto", func(t *testing.T) { test(newBox(t), "") })
	}
	t.Run("shared", func(t *testing.T) {
		b := newBox(t)
		b.Software()
		log := standin.Use(t, b)
		test(b, "--interop shared --report report.json")
		if interop, bytes := b.traffic(); interop != "shared" || bytes != 0 {
			t.Errorf("interop is %s, and %v bytes a frame cross the host", interop, bytes)
		}
		if l := standin.ReadLog(t, log); l.Acquires == 0 || l.Acquires != l.Releases || len(l.Open) > 0 {
			t.Errorf("the stand-in saw %+v", l)
		}
	})
}

func TestTheNearerOfTwoOpaqueLayersHidesTheFarther(t *testing.T) {
	test := func(b box, flags string) {
		var head string
		var views []view
		var pairs [][2]solid
		for _, c := range []pinhole{oblique, parallel} {
			var all []solid
			c.fov = 30
			head, all = solids(b, c)
			for i, first := range all {
				for j, second := range all {
					if i != j && min(i, j) < 4 && (!c.orthographic || i < j) { // the two discs are one
						views, pairs = append(views, see(c, first.layer+"; color = '#ff0000'", second.layer+"; color = '#00ff00'")), append(pairs, [2]solid{first, second})
					}
				}
			}
		}
		for i, s := range b.draw(head, flags, views...) {
			// A pixel of a kernel's picture has one depth, that of its nearest part.
			s.regions(0.5, func(x, y float64) hue { return nearest(pairs[i][0].hit(x, y), pairs[i][1].hit(x, y)) })
		}
	}
	inBothModes(t, test)
}

func TestOpaqueLayersHideAndCutTranslucentOnes(t *testing.T) {
	inBothModes(t, func(b box, flags string) {
		c := oblique
		c.fov = 30
		head, all := solids(b, c)
		head += "buffers.fog = { type = 'float', size = [4, 4, 4], fill = 1 }\n"
		// Lit things shine in every channel, so each pair is compared with the solid alone.
		const fog = "type = 'volume'; source = 'fog'; density = 0.5; color = '#000000'" + inCube
		const veil = "type = 'points'; position = 'dot'; size = 28; blend = 'alpha'; opacity = 0.5; color = '#000000'"
		var views []view
		for _, s := range all[:4] {
			layer := s.layer + "; color = '#d00000'" // whose highlight does not clip
			views = append(views, see(c, layer))
			for _, other := range []string{fog, veil + methods[0], veil + methods[1]} {
				views = append(views, see(c, layer, other), see(c, other, layer))
			}
		}
		shots := b.draw(head, flags, views...)
		for i, s := range shots {
			if i%7 == 0 {
				continue
			}
			hit, alone := all[i/7].hit, shots[i/7*7]
			through := func(x, y float64) float64 {
				if i%7 > 2 {
					return map[bool]float64{true: 0.5, false: 1}[all[4].hit(x, y) < hit(x, y)]
				}
				in, out := c.ray(x, y).cube()
				return math.Exp(-0.5 * max(min(out, hit(x, y))-in, 0))
			}
			for x, y := range s.pixels {
				// The depth may be that of any part of the pixel, and a disc's edge fades over one more.
				least, most, inside := 1.0, 0.0, true
				for k := range 9 {
					px, py := float64(x)+0.5+float64(k%3-1), float64(y)+0.5+float64(k/3-1)
					least, most, inside = min(least, through(px, py)), max(most, through(px, py)), inside && hit(px, py) < miss
				}
				low, high := level(least*linear(alone.rgb(x, y)[0])), level(most*linear(alone.rgb(x, y)[0]))
				if inside && !b.t.Failed() {
					b.near(fmt.Sprint(s.name, " at ", x, y), s.rgb(x, y)[0], (low+high)/2, (high-low)/2+2*rounding)
				}
			}
		}
	})
}

func TestAFlatViewKeepsTheFilesOrder(t *testing.T) {
	b := newBox(t)
	head := "buffers.u = { type = 'float', size = [2, 2] }\nbuffers.p = { type = 'float2', values = [[0, 0]] }"
	const sheet = "type = 'image'; source = 'u'; color = '#ff0000'; bounds = [[-0.8, -0.8], [0, 0.8]]"
	const ball = "type = 'spheres'; position = 'p'; radius = 0.5; color = '#00ff00'"
	for last, s := range b.draw(head, "", see(above, ball, sheet), see(above, sheet, ball)) {
		s.regions(0, func(x, y float64) hue {
			onSheet, onBall := x > 9.6 && x < 48 && math.Abs(y-48) < 38.4, math.Hypot(x-48, y-48) < 24
			return when(onBall && (last == 1 || !onSheet), green, when(onSheet, red, black))
		})
	}
}

func TestLinesThatLieInAFieldShowFromAnyAngle(t *testing.T) {
	b := newBox(t)
	ends := []vec{{-0.8, -0.5, 0}, {0.8, 0.6, 0}}
	head := b.positions("p", ends...) + b.field("u", "float", []int{16, 16}, func(p vec) []float64 { return is(1.1*p[0] - 1.6*p[1]) }) +
		"buffers.deep = { type = 'float', size = [2, 2, 2] }"
	var views []view
	for _, c := range []pinhole{oblique, parallel, {eye: vec{1, -3, 3}, fov: 30, w: 96, h: 64}} {
		for _, field := range []string{"type = 'image'; source = 'u'" + inSquare, "type = 'slice'; source = 'deep'" + inCube} {
			for _, line := range []string{"type = 'lines'; position = 'p'", "type = 'contours'; source = 'u'; levels = [-0.08]" + inSquare} {
				views = append(views, see(c, field+"; color = '#0000ff'", line+"; width = 4; color = '#ff0000'"))
			}
		}
	}
	for i, s := range b.draw(head, "", views...) {
		distance := views[i].camera.(pinhole).fromPath(ends...)
		s.colors(rounding, func(x, y float64) (rgb, bool) { return rgb{255, 0, 0}, distance(x, y) < 1.2 })
	}
}

// The target is a million times as far away as what is drawn, or a ten-thousandth as far.
func TestTheNearAndFarPlanesCutNothingOff(t *testing.T) {
	b := newBox(t)
	head := b.positions("p", vec{-1, 0, 0}, vec{1, 0, 0}, vec{0, 1, 0}, vec{3, 4, 12}) +
		b.field("u", "float", []int{4, 4, 4}, func(p vec) []float64 { return is(p.Len()) })
	var views []view
	for _, layer := range []string{
		"type = 'points'; position = 'p'; size = 7" + methods[0], "type = 'points'; position = 'p'; size = 7" + methods[1],
		"type = 'spheres'; position = 'p'; radius = 0.4", "type = 'lines'; position = 'p'; width = 3", "type = 'mesh'; position = 'p'",
		"type = 'isosurface'; source = 'u'; level = 0.8" + inCube,
	} {
		for _, distance := range is(1, 1e6, 1e-4) {
			c := oblique
			c.target = c.eye.Mul(1 - distance)
			views = append(views, see(c, layer+"; color = '#ff0000'"))
		}
	}
	shots := b.draw(head, "", views...)
	for i, s := range shots {
		s.resembles(shots[i/3*3], rounding)
	}
}

// The floor runs on behind the eye, which is closer to it than the near plane is.
func TestAFloorReachesUnderTheCamera(t *testing.T) {
	b := newBox(t)
	c := pinhole{eye: vec{0, 0.01, 0}, target: vec{0, 0.01, -1000}, fov: 60, w: 64, h: 48}
	head := b.positions("floor", vec{-1, 0, 1}, vec{1, 0, 1}, vec{0, 0, -0.2})
	b.draw(head, "", see(c, "type = 'mesh'; position = 'floor'; color = '#ff0000'"))[0].regions(0.1, func(x, y float64) hue {
		r := c.ray(x, y)
		p := r.at(r.plane(vec{0, 1, 0}, 0))
		return when(math.Abs(p[0]) < (p[2]+0.2)/1.2, red, black)
	})
}
