//go:build linux

package layers

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
)

// particlesIn fills the box between two corners with particles, one in the middle of each cube of that side.
func particlesIn(low, high vec, spacing float64) (points []vec) {
	for z := low[2] + spacing/2; z < high[2]; z += spacing {
		for y := low[1] + spacing/2; y < high[1]; y += spacing {
			for x := low[0] + spacing/2; x < high[0]; x += spacing {
				points = append(points, vec{x, y, z})
			}
		}
	}
	return points
}

func eachMoved(points []vec, move func(vec) vec) (result []vec) {
	for _, p := range points {
		result = append(result, move(p))
	}
	return result
}

// ontoSlab looks down the z axis at a square from -0.5 to 0.5.
var ontoSlab = pinhole{eye: vec{0, 0, 5}, fov: 2 * math.Atan(0.1) * 180 / math.Pi, w: 16, h: 16, orthographic: true}

// slab is 1 thick, and fills the picture of ontoSlab. Its radius is 0.05. It is not in step with the liquid's grid.
func (b box) slab() string {
	return b.positions("slab", particlesIn(vec{-1.03, -1.01, -0.48}, vec{0.97, 0.99, 0.52}, 0.1)...)
}

const (
	inSlab = "type = 'liquid'; position = 'slab'; radius = 0.05"
	// straight neither bends, reflects nor scatters light.
	straight = "; refraction = 1; murk = 0"
)

func (s shot) uniform(tolerance float64, light vec) {
	s.t.Helper()
	s.colors(tolerance, func(_, _ float64) (rgb, bool) { return levels(light), true })
}

// tinted is what Beer and Lambert's law leaves of white light, after so many times the thickness that gives an sRGB colour.
func tinted(color rgb, times float64) (light vec) {
	for i := range light {
		light[i] = math.Pow(linear(color[i]), times)
	}
	return light
}

func TestALiquidAbsorbsByItsThickness(t *testing.T) {
	b := newBox(t)
	const tea = inSlab + straight + "; color = '#e0a060'"
	color := rgb{0xe0, 0xa0, 0x60}
	head := b.slab() + "buffers.white = { type = 'float4', size = [2, 2], fill = 1 }\n"
	wall := func(z float64) string {
		return fmt.Sprintf("type = 'image'; source = 'white'; bounds = [[-9, -9, %v], [9, 9, %[1]v]]", z)
	}
	cases := []struct {
		layers []string
		times  float64
	}{
		{[]string{tea + "; thickness = 1"}, 1},
		{[]string{tea + "; thickness = 0.5"}, 2},
		{[]string{tea + "; thickness = 4; resolution = 0.5"}, 0.25},
		{[]string{tea}, 1 / (0.05 * math.Cbrt(4000))},
		{[]string{tea + "; thickness = 1; count = 2000"}, 0.5},
		{[]string{tea + "; thickness = 1", wall(-2)}, 1},
		{[]string{tea + "; thickness = 1", wall(0.22)}, 0.3},
		{[]string{tea + "; thickness = 1", wall(0.7)}, 0},
		{[]string{tea + "; thickness = 1; clip = { normal = 'z', at = 0.22 }"}, 0.7},
		{[]string{tea + "; thickness = 1; clip = { bounds = [[-9, -9, -0.1], [9, 9, 0.3]] }"}, 0.4},
	}
	var views []view
	for _, c := range cases {
		views = append(views, see(ontoSlab, c.layers...))
	}
	// The exposure touches neither the background nor a field, so it does not touch what is left of them.
	for _, light := range []string{"", "light = { exposure = 3, tonemap = 'filmic' }\n"} {
		for i, s := range b.draw("background = '#ffffff'\n"+light+head, "", views...) {
			s.uniform(rounding, tinted(color, cases[i].times))
		}
	}
}

func TestALiquidTakesItsParticlesColoursAndRadii(t *testing.T) {
	b := newBox(t)
	var values []float64
	for _, p := range particlesIn(vec{-1, -1, -0.5}, vec{1, 1, 0.5}, 0.1) {
		values = append(values, p[0], p[1], p[2], max(0, math.Copysign(1, p[0])))
	}
	b.npy("halves", []int{len(values) / 4, 4}, values)
	head := "background = '#ffffff'\nbuffers.radii = { type = 'float', size = 4000, fill = 0.05 }\n" + declare("halves", "float4")
	const layer = "type = 'liquid'; position = 'halves'; radius = 'radii'; thickness = 0.5" + straight + "; color = { by = 'halves', component = 'w', range = [0, 1], map = "
	shots := b.draw(head, "", see(ontoSlab, layer+"['#e0a060', '#80c0f0'] }"))
	shots[0].colors(rounding, func(x, _ float64) (rgb, bool) {
		if x < 8 {
			return levels(tinted(rgb{0xe0, 0xa0, 0x60}, 2)), x < 4
		}
		return levels(tinted(rgb{0x80, 0xc0, 0xf0}, 2)), x > 12
	})
	// Foam hides the background where the liquid is white, and nowhere else.
	shots = b.draw(strings.Replace(head, "#ffffff", "#000000", 1), "", see(ontoSlab, layer+"['#004080', '#ffffff'] }; foam = 1"))
	if water, foam := shots[0].rgb(1, 8), shots[0].rgb(14, 8); water != (rgb{}) || foam[0] < 150 || foam[0] != foam[2] {
		t.Errorf("the clear half is %v, and the foam %v", water, foam)
	}
}

func TestMurkHidesItsShareOfWhatIsBehind(t *testing.T) {
	b := newBox(t)
	const layer = inSlab + "; refraction = 1; color = '#ffffff'; murk = 0.4; thickness = "
	for i, s := range b.draw("background = [0, 0, 0, 0]\n"+b.slab(), "", see(ontoSlab, layer+"1"), see(ontoSlab, layer+"0.5")) {
		b.near("the opacity", float64(s.NRGBAAt(8, 8).A), 255*(1-math.Pow(0.6, float64(i+1))), rounding)
	}
}

func TestALiquidReflectsByFresnelsEquations(t *testing.T) {
	b := newBox(t)
	headOnShare := func(index float64) float64 { return (index - 1) * (index - 1) / ((index + 1) * (index + 1)) }
	indices := []float64{1.33, 2, 3}
	var glass, ink []view
	for _, index := range indices {
		layer := fmt.Sprint(inSlab, "; murk = 0; refraction = ", index)
		glass = append(glass, see(ontoSlab, layer+"; color = '#ffffff'"))
		ink = append(ink, see(ontoSlab, layer+"; color = '#000000'; thickness = 0.01"))
	}
	// Each of two faces takes its share of the background, which shows in the alpha. For water that is 2%.
	for i, s := range b.draw("background = [0, 0, 0, 0]\nlight.exposure = 0\n"+b.slab(), "", glass...) {
		b.near("the opacity", float64(s.NRGBAAt(8, 8).A), 255*(1-math.Pow(1-headOnShare(indices[i]), 2)), rounding)
	}
	// A cut is a face like any other, unless it has no caps.
	const cut = inSlab + "; murk = 0; refraction = 3; color = '#ffffff'; clip = { normal = 'z', at = 0, caps = "
	for i, s := range b.draw("background = [0, 0, 0, 0]\nlight.exposure = 0\n"+b.slab(), "", see(ontoSlab, cut+"false }"), see(ontoSlab, cut+"true }")) {
		b.near("the opacity", float64(s.NRGBAAt(8, 8).A), 255*(1-math.Pow(1-headOnShare(3), float64(i+1))), rounding)
	}
	// Ink shows only what its front reflects, which is the same piece of sky for any index.
	shots := b.draw(b.slab(), "", ink...)
	for i, s := range shots[:2] {
		sky := shots[2].light(8, 8) / headOnShare(indices[2])
		b.near("the reflection", level(s.light(8, 8)), level(sky*headOnShare(indices[i])), rounding)
	}
	if shots[2].light(8, 8) < 0.05 {
		t.Error("the liquid reflects too little to tell")
	}
}

// snell bends a direction at a surface whose normal faces it. The ratio is the index before over that beyond.
func snell(way, normal vec, ratio float64) vec {
	sideways := way.Sub(normal.Mul(way.Dot(normal))).Mul(ratio)
	return sideways.Sub(normal.Mul(math.Sqrt(1 - sideways.Dot(sideways))))
}

func TestATiltedSlabShiftsWhatIsBehindBySnellsLaw(t *testing.T) {
	b := newBox(t)
	const thickness, wall = 0.4, -3
	tilt := mgl64.QuatRotate(0.7, vec{0.3, 1, 0}.Normalize())
	normal := tilt.Rotate(vec{0, 0, 1})
	head := b.positions("slab", eachMoved(particlesIn(vec{-2, -3, -thickness / 2}, vec{2, 3, thickness / 2}, 0.1), tilt.Rotate)...) +
		b.field("stripes", "float4", []int{8, 8}, func(p vec) []float64 {
			odd := float64(int(math.Floor(4*p[0])+math.Floor(4*p[1])) & 1)
			return is(odd, 1-odd, 0, 1)
		})
	const stripes = "type = 'image'; source = 'stripes'; bounds = [[-4, -4, -3], [4, 4, -3]]"
	// The shift is 4 to 5 pixels. It may be twice 4% of the height, of which the first half is exact.
	cameras := []pinhole{{eye: vec{0, 0, 10}, fov: 18, w: 80, h: 200, orthographic: true}, {eye: vec{0, 0, 10}, fov: 18, w: 80, h: 200}}
	const water = inSlab + "; murk = 0; color = '#ffffff'"
	for i, s := range b.draw(head, "", see(cameras[0], stripes, water), see(cameras[1], water, stripes)) {
		s.regions(0.6, func(x, y float64) hue {
			if x < 14 || x > 66 || y < 14 || y > 186 { // Shifts grow less towards the picture's edges.
				return unsure
			}
			r := cameras[i].ray(x, y)
			inside := ray{r.at(r.plane(normal, thickness/2)), snell(r.way, normal, 1/1.33)}
			beyond := ray{inside.at(inside.plane(normal, -thickness/2)), r.way}
			p := beyond.at(beyond.plane(vec{0, 0, 1}, wall))
			return when(int(math.Floor(p[0])+math.Floor(p[1]))&1 == 1, red, green)
		})
	}
}

func TestACalmPoolIsAFlatMirror(t *testing.T) {
	b := newBox(t)
	const ink = "type = 'liquid'; position = 'pool'; color = '#000000'; thickness = 0.01; murk = 0; radius = "
	turn := mgl64.QuatRotate(0.4, vec{0, 1, 0})
	head := "light = { direction = [0, 1, -1], exposure = 0.2 }\n" + b.positions("pool", eachMoved(particlesIn(vec{-2, -0.6, -2}, vec{2, 0, 2}, 0.1), turn.Rotate)...)
	// From 3 degrees beside the sun's image, a normal that is a tenth of a degree off changes the picture by 5 levels.
	beside := pinhole{eye: vec{0, 5 * math.Tan(48*math.Pi/180), 5}, fov: 10, w: 48, h: 48, orthographic: true}
	onto := pinhole{eye: vec{0.3, 3, 3.2}, fov: 25, w: 64, h: 64}
	shots := b.draw(head, "", see(beside, ink+"0.05"), see(beside, ink+"0.047"), see(beside, ink+"0.055"), see(onto, ink+"0.05"))
	for _, s := range shots[:3] {
		s.colors(5, func(_, _ float64) (rgb, bool) { return s.rgb(24, 24), true })
		if c := s.rgb(24, 24); c[0] < 100 || c[0] > 220 {
			t.Errorf("%s is %v, which is not the flank of the glint", s.name, c)
		}
	}
	// The glint is where the line from the eye's mirror image towards the sun meets the pool.
	x, y := onto.project(vec{0.3, 0, 0.2})
	_, foundX, foundY := shots[3].weigh(int(x)-8, int(y)-8, int(x)+9, int(y)+9)
	b.near("the glint's x", foundX, x, 0.5)
	b.near("the glint's y", foundY, y, 0.5)
	if shots[3].light(int(x), int(y)) < 4*shots[3].light(int(x)+20, int(y)) {
		t.Error("there is no glint")
	}
}

func TestTheSkyFollowsTheCamerasUp(t *testing.T) {
	b := newBox(t)
	head := "light.direction = [0, 0, -1]\n" + b.positions("drop", vec{})
	b.compose(head, see(ontoSlab, "type = 'liquid'; position = 'drop'; radius = 0.45; color = '#000000'; thickness = 0.01; refraction = 4"))
	var shots []shot
	for _, up := range []string{"[0, 1, 0]", "[0, 1, 30]"} { // Both give the camera the same axes.
		b.Write("turned.toml", strings.Replace(string(b.Read("scene.toml")), "up = [0, 1, 0]", "up = "+up, 1))
		b.must("render turned.toml -o up.png")
		shots = append(shots, b.shot("up.png", view{}))
	}
	if above, below, overhead := shots[0].light(8, 9), shots[0].light(8, 6), shots[1].light(8, 6); above < 5*below || overhead < 5*below {
		t.Errorf("a drop mirrors %.2g above its middle and %.2g below, and %.2g there when it is seen from above", above, below, overhead)
	}
}

const blackInk = straight + "; color = '#000000'; thickness = 1e-4"

func TestALoneParticleIsADropOfItsRadius(t *testing.T) {
	b := newBox(t)
	centres := []vec{{-1.3, 0.2, 0.1}, {1.1, -0.3, 0.4}}
	const layer = "type = 'liquid'; position = 'drops'; radius = 0.3" + blackInk
	cameras := []pinhole{oblique, parallel}
	for i, s := range b.draw("background = '#ff0000'\n"+b.positions("drops", centres...), "", see(oblique, layer), see(parallel, layer)) {
		s.regions(0, func(x, y float64) hue {
			r := cameras[i].ray(x, y)
			within := func(radius float64) bool {
				return min(r.sphere(centres[0], radius), r.sphere(centres[1], radius)) < miss
			}
			return when(within(0.3*0.75), black, when(within(0.3*1.25), unsure, red))
		})
	}
}

func TestAFlatViewDrawsALiquidInTheFilesOrder(t *testing.T) {
	b := newBox(t)
	head := b.cells("sheet", "float2", []int{20, 20}, func(c vec) []float64 { return is(c[0]/10-0.95, c[1]/10-0.95) }) +
		"buffers.white = { type = 'float4', size = [2, 2], fill = 1 }\n"
	const ink, paper = "type = 'liquid'; position = 'sheet'; radius = 0.05" + blackInk, "type = 'image'; source = 'white'" + inSquare
	shots := b.draw(head, "", see(ontoSlab, paper, ink), see(ontoSlab, ink, paper))
	shots[0].blank()
	shots[1].colors(0, func(_, _ float64) (rgb, bool) { return rgb{255, 255, 255}, true })
}

// blob is a ball of particles with some drops round it, whose radius is 0.1.
func blob() (points []vec) {
	for _, p := range particlesIn(vec{-1, -1, -1}, vec{1, 1, 1}, 0.2) {
		if p.Len() < 1 {
			points = append(points, p)
		}
	}
	return append(points, vec{1.6, 0.3, 0}, vec{-1.5, -0.4, 0.5}, vec{0.2, 1.25, 0.3})
}

func TestStrayParticlesDoNotHarmALiquid(t *testing.T) {
	b := newBox(t)
	strays := append(blob(), vec{300, 200, 900}, vec{-2e5, 1e5, 3e4}, vec{1e30, 0, 0}, vec{math.NaN(), 0, 0}, vec{0, -miss, 0})
	const layer = "type = 'liquid'; radius = 0.1; thickness = 1; position = "
	shots := b.draw(b.positions("plain", blob()...)+b.positions("strays", strays...), "",
		see(oblique, layer+"'plain'"), see(oblique, layer+"'strays'"), see(oblique, layer+"'plain'; count = 0"))
	shots[1].matches(shots[0], rounding)
	shots[2].blank()
}

func TestALiquidIsTheSameInAnyUnits(t *testing.T) {
	b := newBox(t)
	var head string
	var views []view
	for i, units := range []struct{ scale, origin float64 }{{1, 0}, {0x1p-100, 0}, {0x1p100, 0}, {1, 0x1p20 + 2.25}} {
		convert := func(p vec) vec { return p.Mul(1.25).Add(vec{units.origin, 0, 0}).Mul(units.scale) }
		name, camera := fmt.Sprint("p", i), oblique
		b.positions(name, eachMoved(blob(), convert)...)
		head += declare(name, "double4")
		camera.eye, camera.target = convert(camera.eye), convert(camera.target)
		views = append(views, see(camera, fmt.Sprintf("type = 'liquid'; position = '%s'; radius = %v", name, 0.125*units.scale)))
	}
	shots := b.draw(head, "", views...)
	for _, s := range shots[1:] {
		s.matches(shots[0], rounding)
	}
}

func TestScatteredParticlesAreAllDrawn(t *testing.T) {
	b := newBox(t)
	// These need several times the bricks that there is room for. The last ones lie in the picture.
	random := rand.New(rand.NewPCG(1, 2))
	var points []vec
	for range 6000 {
		points = append(points, vec{100 + 600*random.Float64(), 600 * random.Float64(), -600 * random.Float64()})
	}
	points = append(points, particlesIn(vec{-40, -40, -40}, vec{40, 40, -20}, 2)...)
	b.draw("background = '#ffffff'\n"+b.positions("p", points...), "", see(ontoSlab, "type = 'liquid'; position = 'p'; radius = 1; color = '#808080'; thickness = 20"+straight))[0].
		uniform(5, tinted(rgb{128, 128, 128}, 1))
}

func TestALiquidIsOrderedAmongTranslucentLayers(t *testing.T) {
	b := newBox(t)
	head := b.slab() + "buffers.white = { type = 'float4', size = [2, 2], fill = 1 }\n"
	pane := func(z int) string {
		return fmt.Sprintf("type = 'image'; source = 'white'; opacity = 0.5; bounds = [[-9, -9, %d], [9, 9, %[1]d]]", z)
	}
	const smoke = inSlab + straight + "; color = '#808080'; thickness = 1"
	shots := b.draw(head, "", see(ontoSlab, pane(2), smoke), see(ontoSlab, smoke, pane(-2)))
	shots[0].uniform(rounding, vec{0.5, 0.5, 0.5})
	shots[1].uniform(rounding, tinted(rgb{128, 128, 128}, 1).Mul(0.5))
}

func TestALiquidCastsATintedShadow(t *testing.T) {
	b := newBox(t)
	// The light crosses the slab at 45 degrees, and lands to the right of it.
	head := "background = '#ffffff'\nlight = { direction = [-1, 1, 0], floor = -3 }\n" + b.positions("slab", particlesIn(vec{-4, 0, -1}, vec{-1, 0.5, 1}, 0.1)...)
	camera := pinhole{eye: vec{0.5, 2, 3}, target: vec{0.5, -3, 0}, fov: 40, w: 96, h: 64, orthographic: true}
	through := tinted(rgb{0xe0, 0xa0, 0x60}, 0.5*math.Sqrt2)
	s := b.draw(head, "", see(camera, inSlab+"; murk = 0; color = '#e0a060'; thickness = 1"))[0]
	s.colors(rounding, func(x, y float64) (rgb, bool) {
		r := camera.ray(x, y)
		p := r.at(r.plane(vec{0, 1, 0}, -3))
		if p[0] > -0.1 && p[0] < 1.6 && math.Abs(p[2]) < 0.6 { // The light is 80% of all that falls on the floor.
			return levels(through.Mul(0.8).Add(vec{0.2, 0.2, 0.2})), true
		}
		return rgb{255, 255, 255}, p[0] > 2.6 || p[0] > -0.5 && math.Abs(p[2]) > 1.1
	})
}

func TestALiquidCrossesTiles(t *testing.T) {
	b := newBox(t)
	// Balls of liquid lie over stripes. All repeats after 256 pixels, and so does the grid.
	var points []vec
	for _, centre := range every256(100, -150) {
		points = append(points, eachMoved(blob()[:len(blob())-3], func(p vec) vec { return p.Mul(80).Add(centre) })...)
	}
	head := b.positions("balls", points...) + b.cells("ramps", "float", []int{9216, 1}, func(c vec) []float64 { return is(math.Cos(c[0] * math.Pi / 32)) })
	s := b.draw(head, "", see(paper(9216, 200), "type = 'image'; source = 'ramps'; filter = 'smooth'; bounds = [[0, -900, -300], [9216, 900, -300]]",
		"type = 'liquid'; position = 'balls'; radius = 8; antialias = false"))[0]
	s.colors(3, func(x, y float64) (rgb, bool) {
		inBall := math.Hypot(math.Remainder(x, 256), y-100) < 50
		return s.rgb(512+int(x)%256, int(y)), inBall && x > 400 && x < 9000
	})
}

func TestALiquidsWrongNumbersAreClearErrors(t *testing.T) {
	b := newBox(t)
	for _, key := range []string{"thickness = 0", "refraction = 0.5", "murk = 2", "foam = -1", "smoothing = 0"} {
		b.compose(assorted, see(oblique, "type = 'liquid'; position = 'p'; radius = 1; "+key))
		b.Run("render", "scene.toml", "-o", "out.png").Expect(t, 2, fmt.Sprintf(`\Ascene.toml:%d: %s\n\s+Give .*\n\z`, strings.Count(assorted, "\n")+7, strings.Replace(key, "=", "is", 1)))
	}
}
