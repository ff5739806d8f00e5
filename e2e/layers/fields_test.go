//go:build linux

package layers

import (
	"fmt"
	"math"
	"testing"
)

// above shows the square from -1 to 1 in 96 by 96 pixels.
var above = pinhole{eye: vec{0, 0, 4}, fov: 360 / math.Pi * math.Atan(0.25), w: 96, h: 96, orthographic: true}

func TestContoursOfAConeAreCircles(t *testing.T) {
	b := newBox(t)
	head := b.field("u", "float", []int{81, 61}, func(p vec) []float64 { return is(min(p.Len(), 0.9)) })
	const layer = "type = 'contours'; source = 'u'; width = 3; color = '#ff0000'" + inSquare
	radii := [][]float64{{0.25, 0.4, 0.8}, {0.3, 0.6}, {0.5}}
	for i, s := range b.draw(head, "", see(fitted{96, 96}, layer+"; levels = [0.25, 0.4, 0.8]"), see(above, layer+"; levels = 2"), see(above, layer+"; levels = [0.5]")) {
		s.strokes(3, func(x, y float64) float64 {
			least := miss
			for _, r := range radii[i] {
				least = min(least, math.Abs(math.Hypot(x-48, y-48)-48*r))
			}
			return least
		})
	}
}

func TestArrowsPointAlongTheField(t *testing.T) {
	b := newBox(t)
	flow := func(p vec) vec { return vec{0.3 - p[1], p[0] + 0.2*p[1], 0.5 * p[0]} }
	head := b.field("flat", "float2", []int{16, 12}, func(p vec) []float64 { v := flow(p); return v[:2] }) +
		b.field("deep", "float4", []int{8, 6, 4}, func(p vec) []float64 { v := flow(p); return append(v[:], 7) })
	large, slanted := above, oblique
	large.w, large.h, slanted.w, slanted.h = 192, 192, 384, 384
	const layer = "type = 'arrows'; count = 2; scale = 0.6; width = 2; color = '#ff0000'; source = "
	shots := b.draw(head, "", see(large, layer+"'flat'"+inSquare), see(slanted, layer+"'deep'"+inCube))
	for k, c := range []pinhole{large, slanted} {
		var distances []func(x, y float64) float64
		for i := range 4 << k {
			at := vec{float64(i&1) - 0.5, float64(i>>1&1) - 0.5, float64(k) * (float64(i>>2) - 0.5)}
			reach := flow(at).Mul(0.3)
			reach[2] *= float64(k)
			distances = append(distances, c.fromPath(at.Sub(reach), at.Add(reach)))
			x0, y0 := c.project(at.Sub(reach))
			x1, y1 := c.project(at.Add(reach))
			// The head is 9 pixels long, and 2.5 to each side 6 from its tip, where the shaft is 1.
			way := vec{x1 - x0, y1 - y0, 0}.Normalize()
			across := func(p vec) (sum float64) {
				for d := -4.0; d <= 4; d += 0.25 {
					sum += shots[k].light(int(p[0]-d*way[1]), int(p[1]+d*way[0])) / 4
				}
				return sum
			}
			b.near(fmt.Sprint("the shaft at ", at), across(vec{x0, y0, 0}.Add(way.Mul(3))), 2, 0.75)
			b.near(fmt.Sprint("the head at ", at), across(vec{x1, y1, 0}.Sub(way.Mul(6))), 5, 1.25)
		}
		shots[k].colors(0, func(x, y float64) (rgb, bool) {
			for _, distance := range distances {
				if distance(x, y) < 4.6 {
					return rgb{}, false
				}
			}
			return rgb{}, true
		})
	}
}

func TestStreamlinesOfARigidRotationAreCircles(t *testing.T) {
	b := newBox(t)
	axis := vec{1, 2, 2}.Normalize()
	seeds := []vec{{0.8, 0, 0}, {0.1, -0.35, 0}}
	head := b.positions("seeds", seeds...) +
		b.field("flat", "float2", []int{16, 12}, func(p vec) []float64 { return is(-p[1], p[0]) }) +
		b.field("deep", "float4", []int{12, 10, 14}, func(p vec) []float64 { v := axis.Cross(p); return append(v[:], 7) })
	const layer = "type = 'streamlines'; seeds = 'seeds'; length = 12; segments = 400; width = 3; color = '#ff0000'; source = "
	shots := b.draw(head, "", see(above, layer+"'flat'"+inSquare), see(oblique, layer+"'deep'"+inCube))
	for k, c := range []pinhole{above, oblique} {
		axis := []vec{{0, 0, 1}, axis}[k]
		circle := func(seed vec) func(x, y float64) float64 {
			centre := axis.Mul(axis.Dot(seed))
			var points []vec
			for i := range 65 {
				sin, cos := math.Sincos(float64(i) * math.Pi / 32)
				points = append(points, centre.Add(seed.Sub(centre).Mul(cos)).Add(axis.Cross(seed).Mul(sin)))
			}
			return c.fromPath(points...)
		}
		outer, inner := circle(seeds[0]), circle(seeds[1])
		shots[k].strokes(3, func(x, y float64) float64 { return min(outer(x, y), inner(x, y)) })
	}
}

func TestStreamlinesAreAsLongAsAskedAndEndAtWalls(t *testing.T) {
	b := newBox(t)
	head := b.positions("seeds", vec{0, 0.5, 0}, vec{0.4, -0.3, 0}, vec{0.8, 0, 0}) + "buffers.flat = { type = 'float2', size = [4, 4], fill = [30, 0] }"
	s := b.draw(head, "", see(above, "type = 'streamlines'; source = 'flat'; seeds = 'seeds'; length = 0.8; width = 3; color = '#ff0000'; bounds = [[-1, -1], [0.501, 1]]"))[0]
	free, stopped := above.fromPath(vec{-0.4, 0.5, 0}, vec{0.4, 0.5, 0}), above.fromPath(vec{0, -0.3, 0}, vec{0.5, -0.3, 0})
	s.strokes(3, func(x, y float64) float64 { return min(free(x, y), stopped(x, y)) })
}

func TestASurfaceStandsAtItsHeights(t *testing.T) {
	b := newBox(t)
	head := b.field("u", "float", []int{10, 5}, func(p vec) []float64 { return is(1 + p[0] - 2*p[1]) })
	const layer = "type = 'surface'; source = 'u'; color = '#ff0000'" + inSquare
	// Fitted, the values from -1.5 to 3.5 rise by a fifth of the longest side.
	heights := [][2]float64{{0.3, 0}, {0.3, 0}, {0.08, 0.12}}
	for i, s := range b.draw(head, "", see(oblique, layer+"; height = 0.3"), see(oblique, layer+"; height = 0.3; detail = 2"), see(oblique, layer)) {
		scale, lift := heights[i][0], heights[i][1]
		s.regions(0.1, func(x, y float64) hue {
			r := oblique.ray(x, y)
			p := r.at(r.plane(vec{-scale, 2 * scale, 1}, scale+lift))
			return when(math.Abs(p[0]) < 0.9 && math.Abs(p[1]) < 0.8, red, black) // it joins the cells' middles
		})
	}
}

func TestDerivedQuantitiesOfLinearFields(t *testing.T) {
	b := newBox(t)
	// The cells are not square, and the bounds are not the cells'.
	head := b.field("flat", "float2", []int{7, 5}, func(p vec) []float64 { return is(3*p[0]-4*p[1], 2*p[0]-p[1]) }) +
		b.field("deep", "float4", []int{7, 5, 3}, func(p vec) []float64 { return is(p[0]-2*p[1]+2*p[2], 4*p[0]+2*p[1]-p[2], -p[0]+p[1]-2*p[2], 7) })
	cases := []struct {
		source, keys string
		want         float64
	}{
		{"flat", "'vorticity'", 6}, {"flat", "'divergence'", 2}, {"flat", "'gradient', component = 'x'", 5},
		{"deep", "'vorticity'", 7}, {"deep", "'vorticity', component = 'y'", 3}, {"deep", "'divergence'", 1},
		{"deep", "'gradient', component = 'x'", 3}, {"deep", "'q'", (49.0/2 - (9 + (4+1+0)/2.0)) / 2},
	}
	var views []view
	for _, c := range cases {
		kind := map[string]string{"flat": "type = 'image'" + inSquare, "deep": "type = 'slice'; at = 0.9" + inCube}[c.source]
		views = append(views, see(above, fmt.Sprintf("%s; source = %q; color = { map = 'grey', range = %s, quantity = %s }", kind, c.source, list(is(c.want-0.2, c.want+0.3)), c.keys)))
	}
	for _, s := range b.draw(head, "", views...) {
		s.colors(rounding, func(_, _ float64) (rgb, bool) { return grey(0.4), true })
	}
}

// Neither cell lies at a vertex of the mesh. Seen from the side, a unit of height is 20 pixels.
func TestACoarseSurfaceKeepsItsPeaksAndPits(t *testing.T) {
	b := newBox(t)
	head := b.cells("u", "float", []int{65, 65}, func(c vec) []float64 { return is(map[vec]float64{{19, 27}: 2, {45, 35}: -1.5}[c]) })
	side := viewFrom{"eye = [0, -2.4, 0], target = [0, 0, 0], up = [0, 0, 1], fov = 90, projection = 'orthographic'", fitted{96, 96}}
	s := b.draw(head, "", see(side, "type = 'surface'; source = 'u'; height = 1; detail = 8; color = '#ff0000'; bounds = [[-2, -2], [2, 2]]"))[0]
	top, bottom := 0, 96
	for x, y := range s.pixels {
		if s.light(x, y) > 0 {
			top, bottom = max(top, y+1), min(bottom, y)
		}
	}
	b.near("the peak", float64(top), 48+40, 1.5)
	b.near("the pit", float64(bottom), 48-30, 1.5)
}

// viewFrom is a camera's keys, with a picture's size.
type viewFrom struct {
	keys string
	fitted
}

func (v viewFrom) toml() string { return v.keys }

// The axes of a surface must be those of a box whose z is the field's values.
func TestASurfacesAxisShowsItsValues(t *testing.T) {
	b := newBox(t)
	const head = "buffers.u = { type = 'float', values = [[1000, 1000, 1000], [1000, 1500, 1000], [1000, 1000, 1000]] }\n"
	const surface, axes = "type = 'surface'; source = 'u'; color = '#ff0000'; bounds = [[0, 0], [2500, 2500]]", "type = 'axes'; color = '#0000ff'"
	from := func(z float64) viewFrom {
		return viewFrom{fmt.Sprintf("eye = [5000, -4000, %v], target = [1250, 1250, %v], up = [0, 0, 1]", z+1500, z), fitted{400, 300}}
	}
	// A mesh, though it has no area, has the last view multisampled as the others are.
	shots := b.draw(head+b.positions("nothing", vec{}), "", see(from(0), surface, axes), see(from(1000), surface+"; height = 1", axes+"; bounds = [[0, 0, 1000], [2500, 2500, 1500]]"),
		see(from(1000), "type = 'mesh'; position = 'nothing'", axes+"; bounds = [[0, 0, 1000], [2500, 2500, 1500]]"))
	for _, s := range shots[:2] {
		shots[2].colors(2*rounding, func(x, y float64) (rgb, bool) {
			c := s.rgb(int(x), int(y))
			return c, c[0] == 0
		})
	}
}

func TestACountOfContoursFollowsALogarithmicScale(t *testing.T) {
	b := newBox(t)
	head := b.cells("u", "float", []int{41, 2}, func(c vec) []float64 { return is(math.Pow(10, 20+c[0]/10)) })
	s := b.draw(head, "", see(fitted{41, 2}, "type = 'contours'; source = 'u'; levels = 3; color = { map = ['#ffffff', '#ffffff'], log = true }"))[0]
	s.colors(rounding, func(x, _ float64) (rgb, bool) {
		if column := int(x); column == 10 || column == 20 || column == 30 {
			return grey(1), true
		}
		return grey(0), int(x)%10 != 1 && int(x)%10 != 9
	})
}
