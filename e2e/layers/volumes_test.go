//go:build linux

package layers

import (
	"fmt"
	"math"
	"testing"

	"tandem/e2e/internal/standin"
	"tandem/internal/files/picture"
)

func TestASliceShowsItsValuesAndMoves(t *testing.T) {
	b := newBox(t)
	slope := vec{0.1, 0.15, 0.25}
	head := b.field("u", "float", []int{20, 16, 10}, func(p vec) []float64 { return is(0.5 + slope.Dot(p)) })
	for key, normal := range map[string]vec{"'z'": {0, 0, 1}, "[1, 2, 2]": vec{1, 2, 2}.Normalize()} {
		layer := "type = 'slice'; source = 'u'; at = 'step / 2 - 0.5'; color = { map = 'grey', range = [0, 1] }; normal = " + key + inCube
		for step, s := range b.series(head, 2, 1, see(oblique, layer)) {
			s.colors(rounding, func(x, y float64) (rgb, bool) {
				r := oblique.ray(x, y)
				p := r.at(r.plane(normal, float64(step)/2-0.5))
				if out := max(math.Abs(p[0]), math.Abs(p[1]), math.Abs(p[2])); out > 0.9 {
					return rgb{}, out > 1.1
				}
				return grey(0.5 + slope.Dot(p)), true
			})
		}
	}
}

func TestAUniformSlabAbsorbsByBeerLambert(t *testing.T) {
	b := newBox(t)
	inside := oblique
	inside.eye = vec{0.2, 0.3, 0.5}
	const layer = "type = 'volume'; source = 'u'; color = '#0000ff'; density = 1.6" + inCube
	cameras := []pinhole{oblique, parallel, oblique, inside}
	for i, s := range b.draw("background = '#ff0000'\nbuffers.u = { type = 'float', size = [9, 7, 5], fill = 0.5 }", "",
		see(oblique, layer), see(parallel, layer), see(oblique, layer+"; sampling = 0.1"), see(inside, layer)) {
		s.colors(rounding, func(x, y float64) (rgb, bool) {
			in, out := cameras[i].ray(x, y).cube()
			through := math.Exp(-0.8 * max(out-in, 0))
			return levels(vec{through, 0, 1 - through}), true
		})
	}
}

// A GPU's rays wait for each other, for longest where the cells are smaller than the pixels and the view is along x.
// The field is linear, so its mean along a ray is its value half way.
func TestAGPUsRaysTakeEverySampleFromAnySide(t *testing.T) {
	b := newBox(t)
	b.Software()
	standin.Use(t, b, standin.GPU)
	const lastMiddle = 1 - 1.0/150 // The field is level beyond the middles of its outermost cells.
	value := func(p vec) float64 { return 0.5 + 0.4*min(max(p[1], -lastMiddle), lastMiddle) }
	head := "background = '#ff0000'\n" + b.field("u", "float", []int{200, 150, 3}, func(p vec) []float64 { return is(value(p)) })
	var views []view
	for _, eye := range []vec{{5, 0, 0}, {-4, 1.5, 0.5}, {3, 2, 3}, {0.5, 5, 0.2}, {0.2, 0.3, 0.5}} {
		for _, orthographic := range []bool{false, true} {
			camera := pinhole{eye: eye, fov: 40, w: 75, h: 51, orthographic: orthographic} // The last groups are not full.
			views = append(views, see(camera, "type = 'volume'; source = 'u'; color = '#0000ff'; density = 1.6"+inCube))
		}
	}
	for i, s := range b.draw(head, "", views...) {
		s.colors(rounding, func(x, y float64) (rgb, bool) {
			r := views[i].camera.(pinhole).ray(x, y)
			in, out := r.cube()
			through := 1.0
			if in < out {
				through = math.Exp(-1.6 * value(r.at((in+out)/2)) * (out - in))
			}
			return levels(vec{through, 0, 1 - through}), true
		})
	}
}

func TestATransferFunctionSetsOpacityByValue(t *testing.T) {
	b := newBox(t)
	head := b.field("u", "float", []int{96, 2, 4}, func(p vec) []float64 { return is(p[0]) })
	s := b.draw(head, "", see(above, "type = 'volume'; source = 'u'; density = 1; transfer = [[-0.5, 0.1], [0, 0.9], [0.5, 0]]; color = { map = 'grey', range = [-2, 1] }"+inCube))[0]
	s.colors(rounding, func(x, _ float64) (rgb, bool) {
		v := x/48 - 1
		opacity := min(max(0.1, 0.9+1.6*v), max(0, 0.9-1.8*v))
		return grey(level(linear(255*(v+2)/3)*(1-math.Exp(-2*opacity))) / 255), true
	})
}

func TestASpheresIsosurfaceHasItsOutline(t *testing.T) {
	b := newBox(t)
	centre := vec{0.1, -0.1, 0.05}
	distance := func(p vec) []float64 { return is(p.Sub(centre).Len()) }
	head := b.field("u", "float", []int{32, 28, 24}, distance) + b.field("image", "r32f", []int{32, 28, 24}, distance)
	var views []view
	for _, c := range []pinhole{oblique, parallel} {
		c.fov = 24
		for _, source := range []string{"u", "image"} {
			views = append(views, see(c, fmt.Sprintf("type = 'isosurface'; source = %q; level = 0.8; color = '#ff0000'%s", source, inCube)))
		}
	}
	for i, s := range b.draw(head, "", views...) {
		// Interpolation shrinks it by at most cell² / 4r, a twentieth of a pixel; a grazing ray may step over as much.
		s.regions(0.1, func(x, y float64) hue { return nearest(views[i].camera.(pinhole).ray(x, y).sphere(centre, 0.8)) })
	}
}

// A red ball is seen only where it stands out of thick green fog.
func TestFewerRaysKeepOutlinesAndDepth(t *testing.T) {
	b := newBox(t)
	centre := vec{0.2, -0.1, 0.1}
	head := b.field("u", "float", []int{32, 28, 24}, func(p vec) []float64 { return is(p.Sub(centre).Len()) })
	const fog = "type = 'volume'; source = 'u'; color = '#00ff00'; density = 1e5; resolution = 0.4; bounds = [[-1, -1, -1], [1, 1, 0.5]]"
	s := b.draw(head, "", see(above, "type = 'isosurface'; source = 'u'; level = 0.7; color = '#ff0000'; resolution = 0.5"+inCube, fog))[0]
	s.regions(2.5, func(x, y float64) hue { // the width of one of the fog's rays
		r := above.ray(x, y)
		return nearest(r.sphere(centre, 0.7), r.plane(vec{0, 0, 1}, 0.5))
	})
}

func TestA3DFieldNeverCrossesTheHost(t *testing.T) {
	b := newBox(t)
	var crossed []float64
	for _, n := range []int{8, 64} {
		const field = "; color = '#ff0000'" + inCube
		head := fmt.Sprintf("buffers.u = { type = 'float', size = [%d, %[1]d, %[1]d], fill = 0.5 }\nbuffers.v = { type = 'float4', size = [%[1]d, %[1]d, %[1]d], fill = 1 }\n", n)
		b.draw(head+b.positions("seeds", vec{}), "--interop copy --report report.json", see(oblique,
			"type = 'volume'; source = 'u'"+field, "type = 'isosurface'; source = 'u'; level = 1"+field, "type = 'slice'; source = 'u'; color = { range = [0, 1] }"+inCube,
			"type = 'arrows'; source = 'v'; scale = 0.1"+field, "type = 'streamlines'; source = 'v'; seeds = 'seeds'"+field))
		_, bytes := b.traffic()
		crossed = append(crossed, bytes)
	}
	if crossed[0] == 0 || crossed[0] != crossed[1] {
		t.Errorf("%v bytes a frame cross the host for fields of 8³ and 64³", crossed)
	}
}

func TestASignedVolumeIsClearAtZero(t *testing.T) {
	b := newBox(t)
	head := b.field("u", "float", []int{96, 2, 4}, func(p vec) []float64 { return is(p[0]) })
	const layer = "type = 'volume'; source = 'u'; density = 1; color = { map = 'coolwarm', range = [-1, 1] }" + inCube
	shots := b.draw(head, "", see(above, layer), see(above, layer+"; transfer = [[-1, 1], [0, 0], [1, 1]]"))
	if !picture.Compare(shots[1].NRGBA, shots[0].NRGBA).Same {
		t.Error("by default, its opacity is not the size of the value")
	}
}

func TestAnIsosurfaceMissesNoCell(t *testing.T) {
	b := newBox(t)
	spike := func(c vec) []float64 { return is(map[bool]float64{true: 1}[c == vec{2, 2, 2}]) }
	sheet := func(c vec) []float64 { return is(map[bool]float64{true: 1}[c[2] == 2]) }
	slab := func(c vec) []float64 { return is(map[bool]float64{true: 1}[c[2] < 2]) }
	head := b.cells("spike", "float", []int{5, 5, 5}, spike) + b.cells("sheet", "float", []int{5, 5, 5}, sheet) + b.cells("slab", "float", []int{4, 4, 4}, slab)
	// This field only reaches its level, which a float rounds down.
	head += b.cells("clamped", "float", []int{4, 4, 4}, func(c vec) []float64 { return is(0.7 * slab(c)[0]) })
	const layer = "type = 'isosurface'; color = '#ff0000'" + inCube + "; source = "
	shots := b.draw(head, "", see(above, layer+"'spike'; level = 0.5"), see(oblique, layer+"'sheet'; level = 0.999"),
		see(oblique, layer+"'slab'; level = 0.5; solid = 'above'"), see(oblique, layer+"'slab'; level = 0.5; solid = 'below'"),
		see(oblique, layer+"'clamped'; level = 0.7"))
	shots[4].regions(0.1, func(x, y float64) hue { return nearest(oblique.ray(x, y).square(-0.25, 1)) })
	// A cell is 19.2 pixels wide, and the field is the product of a tent along each axis.
	shots[0].regions(0, func(x, y float64) hue {
		return when(max(1-math.Abs(x-48)/19.2, 0)*max(1-math.Abs(y-48)/19.2, 0) > 0.5, red, black)
	})
	shots[1].regions(0.1, func(x, y float64) hue { return nearest(oblique.ray(x, y).square(0, 1)) })
	for i, side := range is(-1, 1) {
		shots[2+i].regions(0.1, func(x, y float64) hue {
			r := oblique.ray(x, y)
			in, out := r.cube()
			return when(in < out && max(side*r.at(in)[2], side*r.at(out)[2]) > 0, red, black)
		})
	}
}

// Each column of cells has one value, and is 2 deep. The default density is 8 / 6.
func TestAVolumeInOneColourFollowsItsRange(t *testing.T) {
	b := newBox(t)
	cases := []struct{ values, opacities []float64 }{
		{is(0, 0.1, 0.2, 0.4), is(0, 0.1, 0.2, 0.4)},
		{is(0, 1e-22, 2e-22, 1e-21), is(0, 0.1, 0.2, 1)},
		{is(-1e27, 1e27, 2e27, 1e28), is(0, 0.1, 0.2, 1)},
		{is(1000, 1001, 1002, 1010), is(0, 0.1, 0.2, 1)},
		{is(0, 0, 0, 0), is(0, 0, 0, 0)},
	}
	head, views := "", []view{}
	for i, c := range cases {
		head += b.cells(fmt.Sprint("u", i), "float", []int{2, 6, 2}, func(p vec) []float64 { return is(c.values[min(int(p[1]), 3)]) })
		views = append(views, see(overhead(1), fmt.Sprintf("type = 'volume'; source = 'u%d'; color = '#ffffff'", i)))
	}
	for i, s := range b.draw(head, "", views...) {
		s.colors(rounding, func(_, y float64) (rgb, bool) {
			return levels(vec{1, 1, 1}.Mul(1 - math.Exp(-8.0/6*2*cases[i].opacities[min(int(y), 3)]))), true
		})
	}
}
