//go:build linux

package layers

import (
	"fmt"
	"math"
	"strings"
	"testing"
)

// cut is a layer's clip, and the part of a ray that it keeps.
type cut struct {
	keys string
	kept func(ray) (in, out float64)
}

func cuts() []cut {
	normal := vec{1, 0.5, 2}.Normalize()
	behindPlane := func(r ray) (float64, float64) { return r.plane(normal, 0.2), miss }
	// The box reaches half as far as the cube, and lies round the point 0.3, 0, 0.
	inBox := func(r ray) (float64, float64) {
		in, out := ray{r.from.Sub(vec{0.3, 0, 0}).Mul(2), r.way}.cube()
		return in / 2, out / 2
	}
	const plane, bounds = "normal = [1, 0.5, 2], at = 0.2", "bounds = [[-0.2, -0.5, -0.5], [0.8, 0.5, 0.5]]"
	return []cut{{plane, behindPlane}, {bounds, inBox}, {plane + ", " + bounds, func(r ray) (float64, float64) {
		first, _ := behindPlane(r)
		in, out := inBox(r)
		return max(in, first), out
	}}}
}

var closeUp = pinhole{eye: vec{1.5, 2, 5}, fov: 22, w: 96, h: 96}

// throughBall is where a ray enters and leaves a ball of radius 0.7 round the origin.
func throughBall(r ray) (in, out float64) {
	in = r.sphere(vec{}, 0.7)
	return in, -2*r.from.Dot(r.way) - in
}

func TestAClipKeepsWhatIsBehindItsPlaneAndInItsBox(t *testing.T) {
	b := newBox(t)
	head, _ := casters(b)
	flats := []string{
		"type = 'mesh'; position = 'square'",
		"type = 'mesh'; position = 'square'; opacity = 0.5",
		"type = 'slice'; source = 'u'; bounds = [[-0.8, -0.8, -1], [0.8, 0.8, 1]]",
		"type = 'image'; source = 'square'; bounds = [[-0.8, -0.8], [0.8, 0.8]]",
		"type = 'surface'; source = 'square'; height = 0; bounds = [[-1.6, -1.6], [1.6, 1.6]]",
	}
	var views []view
	for _, c := range cuts() {
		for _, layer := range flats {
			views = append(views, see(closeUp, layer+"; color = '#ff0000'; clip = { "+c.keys+" }"))
		}
	}
	for i, s := range b.draw(head, "", views...) {
		s.regions(0.5, func(x, y float64) hue {
			r := closeUp.ray(x, y)
			in, out := cuts()[i/len(flats)].kept(r)
			hit := r.square(0, 0.8)
			return when(in < hit && hit < out, red, black)
		})
	}
}

func TestACutThroughABodyIsClosedByAFlatCap(t *testing.T) {
	b := newBox(t)
	head, _ := casters(b)
	head += b.field("inverse", "float", []int{48, 48, 48}, func(p vec) []float64 { return is(-p.Len()) })
	bodies := []string{
		"type = 'spheres'; position = 'ball'; radius = 0.7; occlusion = 0",
		"type = 'isosurface'; source = 'u'; level = 0.7" + inCube,
		"type = 'isosurface'; source = 'inverse'; level = -0.7" + inCube,
	}
	// A slab whose face is the cut shows how a flat thing is lit there.
	head += b.field("ramp", "float", []int{48, 48, 48}, func(p vec) []float64 { return is(p.Dot(vec{1, 0.5, 2}.Normalize())) })
	views := []view{see(closeUp, "type = 'isosurface'; source = 'ramp'; level = 0.2; color = '#ff0000'"+inCube)}
	for _, c := range cuts() {
		for _, layer := range bodies {
			views = append(views, see(closeUp, layer+"; color = '#ff0000'; clip = { "+c.keys+" }"))
		}
	}
	shots := b.draw(head, "", views...)
	for i, s := range shots[1:] {
		s.regions(0.5, func(x, y float64) hue {
			in, out := cuts()[i/len(bodies)].kept(closeUp.ray(x, y))
			enters, leaves := throughBall(closeUp.ray(x, y))
			return when(max(in, enters) < min(out, leaves), red, black)
		})
	}
	for _, s := range shots[1:][:len(bodies)] {
		s.colors(rounding, func(x, y float64) (rgb, bool) {
			in, _ := cuts()[0].kept(closeUp.ray(x, y))
			return shots[0].rgb(int(x), int(y)), closeUp.ray(x, y).at(in).Len() < 0.6
		})
	}
}

func TestOfCapsOnOneCutTheFirstLayersIsSeen(t *testing.T) {
	b := newBox(t)
	head, _ := casters(b)
	head += b.positions("rod", vec{0, 0, -0.3}, vec{0, 0, 0.3})
	const clip = "; clip = { normal = 'z', at = 0 }"
	bodies := func(radius float64, color string) []string {
		return []string{
			fmt.Sprint("type = 'spheres'; position = 'ball'; radius = ", radius, color, clip),
			fmt.Sprint("type = 'isosurface'; source = 'u'; level = ", radius, color, clip, inCube),
			fmt.Sprint("type = 'lines'; position = 'rod'; radius = ", radius, color, clip),
		}
	}
	var views []view
	for _, first := range bodies(0.4, "; color = '#00ff00'") {
		for _, second := range bodies(0.7, "; color = '#ff0000'") {
			// The comment makes a layer of its own, which comes after the first in the file.
			views = append(views, see(closeUp, first, fmt.Sprint(second, "; # ", len(views))))
		}
	}
	for _, s := range b.draw(head, "", views...) {
		s.regions(1, func(x, y float64) hue {
			r := closeUp.ray(x, y)
			apart := r.at(r.plane(vec{0, 0, 1}, 0)).Len()
			return when(apart < 0.4, green, when(apart < 0.7, red, unsure))
		})
	}
}

// A green ball lies inside the red one, just behind the cut.
func TestWithoutCapsACutShowsTheInside(t *testing.T) {
	b := newBox(t)
	head, _ := casters(b)
	inner := vec{0, 0, -0.2}
	head += b.positions("inner", inner)
	var views []view
	for _, layer := range []string{"type = 'spheres'; position = 'ball'; radius = 0.7", "type = 'isosurface'; source = 'u'; level = 0.7" + inCube} {
		views = append(views, see(closeUp, layer+"; color = '#ff0000'; clip = { caps = false, "+cuts()[0].keys+" }", "type = 'spheres'; position = 'inner'; radius = 0.2; color = '#00ff00'"))
	}
	for _, s := range b.draw(head, "", views...) {
		s.regions(0.5, func(x, y float64) hue {
			r := closeUp.ray(x, y)
			return when(r.sphere(inner, 0.2) < miss, green, when(r.sphere(vec{}, 0.64) < miss, red, when(r.sphere(vec{}, 0.7) < miss, unsure, black)))
		})
	}
}

func TestAClippedVolumeAbsorbsOnlyWhereItIsKept(t *testing.T) {
	b := newBox(t)
	var views []view
	for _, c := range cuts() {
		views = append(views, see(closeUp, "type = 'volume'; source = 'fog'; color = '#ffffff'; density = 0.6; clip = { "+c.keys+" }"+inCube))
	}
	for i, s := range b.draw("buffers.fog = { type = 'float', size = [4, 4, 4], fill = 1 }\n", "", views...) {
		s.colors(rounding, func(x, y float64) (rgb, bool) {
			in, out := cuts()[i].kept(closeUp.ray(x, y))
			enters, leaves := closeUp.ray(x, y).cube()
			light := 1 - math.Exp(-0.6*max(min(out, leaves)-max(in, enters), 0))
			return levels(vec{light, light, light}), true
		})
	}
}

func TestAClipKeepsOrDropsAPointWhole(t *testing.T) {
	b := newBox(t)
	head := b.positions("both", vec{0.02, 0.5, 0}, vec{-0.02, -0.5, 0}) + b.positions("kept", vec{0.02, 0.5, 0})
	var views []view
	for _, method := range methods {
		for _, blend := range []string{"add", "opaque"} {
			points := "type = 'points'; size = 12; blend = '" + blend + "'" + method
			views = append(views, see(closeUp, points+"; position = 'both'; clip = { normal = '-x', at = 0 }"), see(closeUp, points+"; position = 'kept'"))
		}
	}
	shots := b.draw(head, "", views...)
	for i := 0; i < len(shots); i += 2 {
		shots[i].matches(shots[i+1], 0)
	}
}

func TestAClippedLayerCastsTheShadowOfWhatIsLeft(t *testing.T) {
	b := newBox(t)
	head, all := casters(b)
	const clip = "; clip = { normal = '-x', at = 0.1 }"
	half := func(r ray) float64 {
		if hit := r.square(0, 0.8); r.at(hit)[0] > -0.1 {
			return hit
		}
		return miss
	}
	slice := "type = 'slice'; source = 'u'; bounds = [[-0.8, -0.8, -1], [0.8, 0.8, 1]]"
	for _, s := range b.draw(onWhite+sunlit()+head, "", see(fromAbove, all[2].layer+clip), see(fromAbove, slice+clip)) {
		s.hasShadowOf(fromAbove, half)
	}
}

func TestAWrongClipOrLightNamesItsLineAndTheRemedy(t *testing.T) {
	b := newBox(t)
	const layer = "[[layers]]\ntype = 'points'\nposition = 'p'\n"
	for text, want := range map[string]string{
		layer + "clip = 'x'":                                  "scene.toml:5: clip must be a table",
		layer + "clip = { caps = false }":                     "scene.toml:5: clip has neither a plane nor bounds",
		layer + "clip = { normal = 'x' }":                     "at = 0",
		layer + "clip = { bounds = [[1, 0, 0], [0, 1, 1]] }":  "Give the lower corner first",
		layer + "clip = { normal = [0, 0, 0], at = 1 }":       "scene.toml:5: normal has no direction",
		"[light]\ndirection = [0, 0, 0]":                      "scene.toml:3: direction is zero",
		"[light]\nfloor = '#cccccc'":                          `floor = { color = "#cccccc" }`,
		"background = 'white'":                                `"#ffffff"`,
		"[camera]\nup = 'z'":                                  "[0, 0, 1]",
		"[[layers]]\ntype = 'tubes'":                          "give them a radius",
		"[light]\nshadows = 2":                                "scene.toml:3: shadows is 2",
		"[light]\nfloor = { height = 0, colour = '#ffffff' }": "color",
	} {
		b.Write("scene.toml", "buffers.p = { type = 'float4', size = 1 }\n"+text+"\n")
		if got := b.Run("check", "scene.toml"); got.Code != 2 || !strings.Contains(got.Stderr, want) {
			t.Errorf("%q gives code %d and %q, want %q", text, got.Code, got.Stderr, want)
		}
	}
}
