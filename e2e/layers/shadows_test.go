//go:build linux

package layers

import (
	"fmt"
	"math"
	"strings"
	"testing"
)

// On a white background the floor is clear, and a full shadow leaves a fifth of the light.
const (
	onWhite     = "background = '#ffffff'\n"
	floorHeight = -1.2
	umbra       = 0.2
)

var (
	sunward   = vec{-0.5, 1, 0.6}.Normalize()
	upward    = vec{0, 1, 0}
	fromAbove = pinhole{eye: vec{3, 5, 4}, target: vec{0.5, -0.8, -0.5}, fov: 40, w: 192, h: 128}
)

// sunlit is a [light] with a floor, a point of light, and no occlusion.
func sunlit() string {
	return fmt.Sprintf("light = { direction = %s, floor = %v, occlusion = 0, softness = 0 }\n", list(sunward[:]), floorHeight)
}

// steady returns the value that f has all round a place. It reports false near an edge.
func steady[T comparable](x, y, reach float64, f func(x, y float64) T) (T, bool) {
	middle := f(x, y)
	for i := range 25 {
		if f(x+reach*float64(i%5-2)/2, y+reach*float64(i/5-2)/2) != middle {
			return middle, false
		}
	}
	return middle, true
}

// caster is an opaque layer, and the distance to it along any ray.
type caster struct {
	layer string
	hit   func(ray) float64
}

func casters(b box) (head string, all []caster) {
	head = b.positions("ball", vec{0, 0, 0}) +
		b.field("square", "float4", []int{2, 2}, func(p vec) []float64 { return is(1.6*p[0], 1.6*p[1], 0, 1) }) +
		b.field("u", "float", []int{48, 48, 48}, func(p vec) []float64 { return is(p.Len()) })
	b.Write("square.vert", "uniform mat4 camera; void main() { gl_Position = camera * vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2 - 1, 0, 1); }")
	b.Write("red.frag", "out vec4 c; void main() { c = vec4(1, 0, 0, 1); }")
	ball := func(r ray) float64 { return r.sphere(vec{}, 0.8) }
	return head, []caster{
		{"type = 'spheres'; position = 'ball'; radius = 0.8", ball},
		{"type = 'isosurface'; source = 'u'; level = 0.8" + inCube, ball},
		{"type = 'mesh'; position = 'square'", func(r ray) float64 { return r.square(0, 0.8) }},
		{"type = 'slice'; source = 'u'" + inCube, func(r ray) float64 { return r.square(0, 1) }},
		{"type = 'image'; source = 'square'; bounds = [[-1, -1], [1, 1]]; color = '#ff0000'", func(r ray) float64 { return r.square(0, 1) }},
		{"type = 'shader'; vertex = 'square.vert'; fragment = 'red.frag'; primitive = 'triangle_strip'; count = 4; blend = 'opaque'", func(r ray) float64 { return r.square(0, 1) }},
	}
}

// hasShadowOf holds the floor to the shadow of a thing, except near its edge and behind the thing.
func (s shot) hasShadowOf(c pinhole, hit func(ray) float64) {
	s.t.Helper()
	shaded := 0
	s.colors(rounding, func(x, y float64) (rgb, bool) {
		light, sure := steady(x, y, 3.5, func(x, y float64) float64 {
			r := c.ray(x, y)
			if hit(r) < miss {
				return -1
			}
			if hit(ray{r.at(r.plane(upward, floorHeight)), sunward}) < miss {
				return umbra
			}
			return 1
		})
		if sure && light == umbra {
			shaded++
		}
		return levels(vec{light, light, light}), sure && light > 0
	})
	if shaded < 40 {
		s.t.Errorf("%s: the test is sure of only %d pixels of shadow", s.name, shaded)
	}
}

func TestEachOpaqueLayerCastsItsShadowOnTheFloor(t *testing.T) {
	inBothModes(t, func(b box, flags string) {
		head, all := casters(b)
		flat := fromAbove
		flat.orthographic = true
		var views []view
		for _, c := range all {
			views = append(views, see(fromAbove, c.layer), see(flat, c.layer))
		}
		for i, s := range b.draw(onWhite+sunlit()+head, flags, views...) {
			s.hasShadowOf(views[i].camera.(pinhole), all[i/2].hit)
		}
	})
}

func TestPointsCastShadowsAsLargeAsTheyLook(t *testing.T) {
	b := newBox(t)
	c := fromAbove
	c.orthographic = true
	const size = 36
	layer := fmt.Sprint("type = 'points'; position = 'p'; blend = 'opaque'; size = ", size)
	for _, s := range b.draw(onWhite+sunlit()+b.positions("p", vec{}), "", see(c, layer+methods[0]), see(c, layer+methods[1])) {
		s.hasShadowOf(c, func(r ray) float64 { return r.sphere(vec{}, size/2*c.pixel(0)) })
	}
}

// The thing is outside the picture, and its shadow far from the target, where only the coarse map reaches.
func TestAShadowFallsFromOutsideThePictureAndFarFromItsTarget(t *testing.T) {
	b := newBox(t)
	c := pinhole{eye: vec{0, 1.5, 4}, target: vec{0, 0.4, 2}, fov: 40, w: 768, h: 512}
	centre := vec{0, floorHeight, -2.5}.Add(sunward.Mul(9))
	b.draw(onWhite+sunlit()+b.positions("p", centre), "", see(c, "type = 'spheres'; position = 'p'; radius = 1"))[0].
		colors(rounding, func(x, y float64) (rgb, bool) {
			r := c.ray(x, y)
			ground := ray{r.at(r.plane(upward, floorHeight)), sunward}
			if ground.sphere(centre, 0.85) < miss {
				return levels(vec{umbra, umbra, umbra}), true
			}
			return rgb{255, 255, 255}, ground.sphere(centre, 1.2) == miss
		})
}

func TestEachLitLayerTakesAShadowAndHasNoAcne(t *testing.T) {
	b := newBox(t)
	head, all := casters(b)
	blocker := sunward.Mul(2.5)
	head += b.positions("blocker", blocker)
	c := pinhole{eye: vec{0.5, 1.5, 5}, fov: 25, w: 160, h: 128}
	all = append(all[:3], caster{all[1].layer + "; resolution = 0.5", all[1].hit})
	var views []view
	for _, receiver := range all {
		views = append(views, see(c, receiver.layer, "type = 'spheres'; position = 'blocker'; radius = 0.3"))
	}
	light := "light = { direction = " + list(sunward[:]) + ", occlusion = 0, softness = 0, shadows = %v }\n"
	without := b.draw(fmt.Sprintf(light, false)+head, "", views...)
	for i, s := range b.draw(fmt.Sprintf(light, true)+head, "", views...) {
		// It gives 1 in the light, 2 in the shadow, and 0 elsewhere.
		zone := func(x, y float64) int {
			r := c.ray(x, y)
			switch hit := all[i].hit(r); {
			case hit == miss || i != 2 && r.at(hit).Normalize().Dot(sunward) < 0.25:
				return 0
			case ray{r.at(hit), sunward}.sphere(blocker, 0.3) < miss:
				return 2
			}
			return 1
		}
		s.colors(rounding, func(x, y float64) (rgb, bool) {
			z, sure := steady(x, y, 5, zone)
			return without[i].rgb(int(x), int(y)), sure && z == 1
		})
		shaded := 0
		for x, y := range s.pixels {
			if z, sure := steady(float64(x)+0.5, float64(y)+0.5, 4, zone); sure && z == 2 {
				shaded++
				if share := s.light(x, y) / without[i].light(x, y); share < 0.15 || share > 0.45 {
					t.Fatalf("%s: the shadow leaves %.2f of the light at %d, %d", s.name, share, x, y)
				}
			}
		}
		if shaded < 50 {
			t.Errorf("%s: the test is sure of only %d pixels of shadow", s.name, shaded)
		}
	}
}

// A roof at the height h covers x < 0, under a light that is straight above. The floor at x sees the
// part of the light's disc that lies beyond a chord at x / (h tan softness).
func TestAPenumbraIsAsWideAsTheLightMakesIt(t *testing.T) {
	b := newBox(t)
	const softness = 6.0
	head := fmt.Sprintf("light = { direction = [0, 1, 0], floor = 0, softness = %v }\n", softness)
	c := pinhole{eye: vec{0, 0.6, 4}, fov: 30, w: 256, h: 128, orthographic: true}
	heights := []float64{1.5, 3}
	var views []view
	for i, h := range heights {
		head += b.field(fmt.Sprint("roof", i), "float4", []int{2, 2}, func(p vec) []float64 { return is(4*p[0]-2, h, 8*p[1], 1) })
		views = append(views, see(c, fmt.Sprintf("type = 'mesh'; position = 'roof%d'", i)))
	}
	for i, s := range b.draw(onWhite+head, "", views...) {
		for x := 64; x < 192; x++ {
			chord := max(-1, min(1, c.point(float64(x)+0.5, 64, 0)[0]/(heights[i]*math.Tan(softness*math.Pi/180))))
			seen := 0.5 + (math.Asin(chord)+chord*math.Sqrt(1-chord*chord))/math.Pi
			b.near(fmt.Sprint("the light at x = ", x, " under a roof at ", heights[i]), s.light(x, 64), umbra+(1-umbra)*seen, 0.07)
		}
	}
}

func TestAShadowStandsStillAsTheCameraTurns(t *testing.T) {
	b := newBox(t)
	// The scene states no direction, so the light must stay where the camera's first pose puts it.
	head := onWhite + fmt.Sprintf("light = { floor = %v, occlusion = 0 }\n", floorHeight) + b.positions("p", vec{0, 1, 0})
	turning := turntable{pinhole{eye: vec{0, 9, 3}, target: vec{0, floorHeight, 0}, fov: 50, w: 200, h: 200, orthographic: true}, 12}
	var firstArea float64
	var firstMiddle vec
	for step, s := range b.series(head, 5, 1, see(turning, "type = 'spheres'; position = 'p'; radius = 0.6; color = '#ff0000'")) {
		c, area, middle := turning.at(step), 0.0, vec{}
		for x, y := range s.pixels {
			if color := s.rgb(x, y); color[0] == color[1] {
				r := c.ray(float64(x)+0.5, float64(y)+0.5)
				area += 1 - s.light(x, y)
				middle = middle.Add(r.at(r.plane(upward, floorHeight)).Mul(1 - s.light(x, y)))
			}
		}
		middle = middle.Mul(1 / area)
		if step == 0 {
			firstArea, firstMiddle = area, middle
		}
		b.near(s.name+": the shadow's area", area/firstArea, 1, 0.02)
		b.near(s.name+": the shadow's move, in pixels", middle.Sub(firstMiddle).Len()/c.pixel(0), 0, 0.25)
	}
}

// turntable is a camera that goes round its target in so many steps.
type turntable struct {
	pinhole
	steps int
}

func (c turntable) toml() string { return fmt.Sprint(c.pinhole.toml(), ", turntable = ", c.steps) }

func (c turntable) at(step int) pinhole {
	sin, cos := math.Sincos(2 * math.Pi * float64(step) / float64(c.steps))
	back := c.eye.Sub(c.target)
	c.eye = c.target.Add(vec{cos*back[0] + sin*back[2], back[1], cos*back[2] - sin*back[0]})
	return c.pinhole
}

// At the foot of a wall, the floor sees half of the sky. In the open it sees all.
func TestAWallHidesHalfTheSkyFromTheFloorAtItsFoot(t *testing.T) {
	b := newBox(t)
	head := onWhite + "light = { floor = 0, shadows = false, occlusion = 1 }\n" +
		b.field("wall", "float4", []int{2, 2}, func(p vec) []float64 { return is(40*p[0], 4*p[1]+2, 0, 1) }) +
		b.field("u", "float", []int{4, 4, 4}, func(p vec) []float64 { return is(p[2]) })
	c := pinhole{eye: vec{0, 4, 4}, fov: 30, w: 128, h: 512}
	views := []view{see(c, "type = 'mesh'; position = 'wall'"), see(c, "type = 'isosurface'; source = 'u'; level = 0; bounds = [[-9, 0, -1], [9, 4, 1]]")}
	for _, s := range b.draw(head, "", views...) {
		// With half of the sky, the direct light keeps 3/4, and the rest 1/4. The last pixels feel a little less.
		b.near(s.name+": the light at the foot", s.light(64, 253), 9.0/13*0.75+4.0/13*0.25, 0.08)
		s.colors(rounding, func(_, y float64) (rgb, bool) { return rgb{255, 255, 255}, y < 256-0.15*512-4 })
	}
}

func TestTheFloorLiesUnderTheDataByDefault(t *testing.T) {
	b := newBox(t)
	head := onWhite + fmt.Sprintf("light = { direction = %s, floor = true, occlusion = 0, softness = 0 }\n", list(sunward[:]))
	b.draw(head+b.positions("p", vec{}), "", see(fromAbove, fmt.Sprint("type = 'spheres'; position = 'p'; radius = ", -floorHeight)))[0].
		hasShadowOf(fromAbove, func(r ray) float64 { return r.sphere(vec{}, -floorHeight) })
}

func TestTheFloorStaysLevelUnderACameraThatLooksStraightDown(t *testing.T) {
	b := newBox(t)
	c := straightDown{pinhole{eye: vec{0, 8, 1e-7}, fov: 40, w: 192, h: 128}}
	b.draw(onWhite+sunlit()+b.positions("p", vec{}), "", see(c, "type = 'spheres'; position = 'p'; radius = 0.8"))[0].
		hasShadowOf(c.pinhole, func(r ray) float64 { return r.sphere(vec{}, 0.8) })
}

// straightDown is a camera that looks along its own up.
type straightDown struct{ pinhole }

func (c straightDown) toml() string { return "eye = [0, 8, 0], target = [0, 0, 0], fov = 40" }

func TestABackdropShowsThroughAClearFloorAndAViewOfTextHasNone(t *testing.T) {
	b := newBox(t)
	head := sunlit() + b.positions("p", vec{}) + "buffers.sky = { type = 'float4', size = 'window', fill = [0, 1, 0, 1] }\n"
	ball := "type = 'spheres'; position = 'p'; radius = 0.8"
	s := b.draw(onWhite+head, "", see(fromAbove, ball, "type = 'image'; source = 'sky'"))[0]
	s.colors(rounding, func(x, _ float64) (rgb, bool) { return rgb{0, 255, 0}, x < 20 })
	b.draw(head, "", see(fromAbove, "type = 'text'; text = ' '"))[0].blank()
}

func TestTheFloorHidesWhatIsBelowItAndNothingThatLiesOnIt(t *testing.T) {
	b := newBox(t)
	head := "light = { floor = { height = 0, color = '#0000ff' } }\n" + b.positions("below", vec{0, 0, -0.9}) + "buffers.u = { type = 'float', size = [2, 2] }\n"
	c := zUp{pinhole{eye: vec{0, -5, 3}, fov: 40, w: 192, h: 128}}
	s := b.draw(head, "", see(c, "type = 'spheres'; position = 'below'; radius = 0.4; color = '#00ff00'", "type = 'image'; source = 'u'; bounds = [[-0.6, -0.3], [0.6, 0.3]]; color = '#ff0000'"))[0]
	seen := map[hue]int{}
	for x, y := range s.pixels {
		seen[s.hue(x, y)]++
	}
	// The image is 1.2 wide and 0.6 deep, and is foreshortened by the sine of the camera's elevation.
	pixel := c.pixel(c.eye.Len())
	b.near("the image's area", float64(seen[red])*pixel*pixel, 1.2*0.6*3/c.eye.Len(), 0.05)
	b.near("the pixels of the sphere", float64(seen[green]), 0, 0)
}

// zUp is a camera whose up is z.
type zUp struct{ pinhole }

func (c zUp) toml() string {
	return strings.Replace(c.pinhole.toml(), "up = [0, 1, 0]", "up = [0, 0, 1]", 1)
}

func TestOnATransparentBackgroundTheFloorLeavesOnlyItsShadows(t *testing.T) {
	b := newBox(t)
	s := b.draw("background = '#00000000'\n"+sunlit()+b.positions("p", vec{}), "", see(fromAbove, "type = 'spheres'; position = 'p'; radius = 0.8"))[0]
	x, y := fromAbove.project(sunward.Mul(floorHeight / sunward[1]))
	b.near("the shadow on a white page", 255-float64(s.NRGBAAt(int(x), fromAbove.h-1-int(y)).A), level(umbra), rounding)
	b.near("the open floor's alpha", float64(s.NRGBAAt(5, 120).A), 0, 0)
}

func TestAVolumeShadesItselfAndTheFloorByBeersLaw(t *testing.T) {
	inBothModes(t, func(b box, flags string) {
		const density = 0.7
		c := fromAbove
		c.w, c.h = 384, 256
		head := onWhite + sunlit() + "buffers.fog = { type = 'float', size = [64, 64, 64], fill = 1 }\n"
		s := b.draw(head, flags, see(c, fmt.Sprint("type = 'volume'; source = 'fog'; color = '#ffffff'; density = ", density, inCube)))[0]
		through := func(point vec) float64 {
			in, out := ray{point, sunward}.cube()
			return math.Exp(-density * max(out-in, 0))
		}
		inShadow := func(x, y float64) bool {
			r := c.ray(x, y)
			return through(r.at(r.plane(upward, floorHeight))) < 1
		}
		// The grid of light and the blur of the shade round off the shadow's kinks, above all its outline.
		s.colors(4, func(x, y float64) (rgb, bool) {
			_, sure := steady(x, y, 2, inShadow)
			r := c.ray(x, y)
			in, out := r.cube()
			const steps = 100
			light, left, step := 0.0, 1.0, max(out-in, 0)/steps
			for i := range steps {
				absorbed := left * (1 - math.Exp(-density*step))
				light += absorbed * (0.25 + 0.75*through(r.at(in+(float64(i)+0.5)*step)))
				left -= absorbed
			}
			light += left * (umbra + (1-umbra)*through(r.at(r.plane(upward, floorHeight))))
			return levels(vec{light, light, light}), sure
		})
	})
}

func TestAnOpaqueLayerShadesAVolume(t *testing.T) {
	b := newBox(t)
	head := "light = { direction = [0, 1, 0], shadows = true }\nbuffers.fog = { type = 'float', size = [32, 32, 32], fill = 1 }\n" +
		b.field("roof", "float4", []int{2, 2}, func(p vec) []float64 { return is(4*p[0]-2, 3, 8*p[1], 1) })
	c := pinhole{eye: vec{0, 0, 5}, fov: 25, w: 64, h: 64, orthographic: true}
	s := b.draw(head, "", see(c, "type = 'mesh'; position = 'roof'", "type = 'volume'; source = 'fog'; color = '#ffffff'; density = 0.2"+inCube))[0]
	b.near("the fog under the roof, beside that in the open", s.light(16, 58)/s.light(48, 58), 0.25, 0.015)
}

// Both pictures are so wide that their shadow maps are alike, but only the second is drawn in tiles. The things lie
// across its first seam, and darken each other from further away than tiles overlap without occlusion.
func TestShadowsAndOcclusionHaveNoSeams(t *testing.T) {
	b := newBox(t)
	head, all := casters(b)
	head += onWhite + fmt.Sprintf("light = { direction = %s, floor = -0.8, occlusion = 1 }\n", list(sunward[:]))
	c := pinhole{eye: vec{3, 5, 4}, fov: 20, w: 8192, h: 640, orthographic: true}
	right, _, _ := c.axes()
	shift := right.Mul((4100 - 1880) * c.pixel(0))
	c.eye, c.target = c.eye.Add(shift), c.target.Add(shift)
	layers := []string{all[0].layer, all[2].layer}
	shots := b.draw(head, "", see(c, layers...), see(c.widened(8200, c.h), layers...))
	tiled, wrong := shots[1].part(shots[0], 0.5), 0
	for x, y := range tiled.pixels {
		if d := tiled.rgb(x, y).Sub(shots[0].rgb(x, y)); max(math.Abs(d[0]), math.Abs(d[1]), math.Abs(d[2])) > 2 {
			wrong++
		}
	}
	// Rounding may move the line where the things meet past a few samples. A seam is hundreds of pixels long.
	b.near("the number of pixels that differ", float64(wrong), 0, 10)
}

func TestShadowsAreTheSameInAnyUnits(t *testing.T) {
	b := newBox(t)
	for _, unit := range []float64{1e-20, 1e20} {
		c := fromAbove
		c.eye, c.target, c.orthographic = c.eye.Mul(unit), c.target.Mul(unit), true
		head := onWhite + fmt.Sprintf("light = { direction = %s, floor = %v, occlusion = 0, softness = 0 }\n", list(sunward[:]), floorHeight*unit)
		s := b.draw(head+b.positions("p", vec{}), "", see(c, fmt.Sprint("type = 'spheres'; position = 'p'; radius = ", 0.8*unit)))[0]
		c.eye, c.target = fromAbove.eye, fromAbove.target
		s.hasShadowOf(c, func(r ray) float64 { return r.sphere(vec{}, 0.8) })
	}
}
