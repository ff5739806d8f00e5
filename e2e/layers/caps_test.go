//go:build linux

package layers

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
)

const cutAtHalf = "; clip = { normal = 'z', at = 0.5 }"

// boxMesh declares the corners of a box, in the order of cubeMesh.
func (b box) boxMesh(name string, low, high vec) string {
	var corners []vec
	for i := range 8 {
		corner := low
		for axis := range 3 {
			if i>>axis&1 == 1 {
				corner[axis] = high[axis]
			}
		}
		corners = append(corners, corner)
	}
	return b.positions(name, corners...)
}

// A cube that is cut looks as the smaller box does that is left of it, whatever else the view does with it.
func TestACutCubeIsASmallerBox(t *testing.T) {
	const lit = "light = { shadows = 0.8, occlusion = 0.8, direction = [0.3, 1, 1], floor = { height = -1.5 } }\n"
	inside := pinhole{eye: vec{0.2, 0.3, 0.9}, fov: 130, w: 96, h: 64}
	for name, light := range map[string]string{"plain": "", "shaded": lit} {
		t.Run(name, func(t *testing.T) {
			b := newBox(t)
			head := light + cubeMesh + b.boxMesh("half", vec{-1, -1, -1}, vec{1, 1, 0.5}) + b.boxMesh("part", vec{-0.5, -1, -0.7}, vec{0.6, 0.4, 0.5})
			const boxed = "; clip = { bounds = [[-0.5, -2, -0.7], [0.6, 0.4, 2]], normal = 'z', at = 0.5 }"
			var views []view
			for _, c := range []struct {
				camera           pinhole
				left, keys, clip string
			}{
				{oblique, "half", "", cutAtHalf}, {parallel, "part", "", boxed}, {inside, "half", "", cutAtHalf},
				{oblique, "part", "; opacity = 0.5", boxed}, {parallel, "part", "; opacity = 0.3; blend = 'add'", boxed},
			} {
				layer := "type = 'mesh'; indices = 'faces'; shading = 'flat'; color = '#e08040'" + c.keys
				views = append(views, see(c.camera, layer+"; position = 'corners'"+c.clip), see(c.camera, layer+"; position = '"+c.left+"'"))
			}
			if light != "" { // The light's maps are fitted to the data, so both views of a pair get the same.
				for i := range views {
					views[i].layers = append(views[i].layers, "type = 'points'; position = 'corners'; size = 0")
				}
			}
			shots := b.draw(head, "", views...)
			for i := 0; i < len(shots); i += 2 {
				shots[i].resembles(shots[i+1], 2*rounding)
			}
		})
	}
}

func TestOnlyClosedMeshesAreCappedAndOnlyIfAsked(t *testing.T) {
	b := newBox(t)
	// The green sheet lies inside the cube, just behind the cut, so it shows only where there is no cap.
	head := cubeMesh + b.field("sheet", "float3", []int{2, 2}, func(p vec) []float64 { return is(p[0], p[1], 0.4) })
	const sheet, cube = "type = 'mesh'; position = 'sheet'; color = '#00ff00'", cubeLayer + "color = '#ff0000'"
	shots := b.draw(head, "", see(oblique, sheet, cube+cutAtHalf), see(oblique, sheet, cube+"; clip = { normal = 'z', at = 0.5, caps = false }"),
		see(oblique, sheet, cube+"; count = 2"+cutAtHalf))
	half := placement{vec{0, 0, -0.25}, vec{1, 1, 0.75}, mgl64.QuatIdent()}
	shots[0].regions(0.1, func(x, y float64) hue { return nearest(half.cube(oblique.ray(x, y))) })
	shots[1].regions(0.1, func(x, y float64) hue {
		r := oblique.ray(x, y)
		return when(r.square(0.4, 0.5) < miss, green, nearest(half.cube(r)))
	})
	shots[2].regions(0.1, func(x, y float64) hue {
		r := oblique.ray(x, y)
		return nearest(r.square(-1, 1), r.square(0.4, 0.5))
	})
}

// The first two cubes overlap. Each cap is flat, so without perspective it has one shade.
func TestCutInstancesHaveCapsOfTheirOwnColours(t *testing.T) {
	b := newBox(t)
	places := []vec{{-1.3, 0, 0.3}, {-1, 0.4, 0.2}, {1.2, 0, 0}}
	head := cubeMesh + b.positions("p", places...) + "buffers.own = { type = 'float4', values = [[1, 0, 0, 1], [1, 0, 0, 1], [0, 0, 1, 1]] }\n" +
		b.field("sheet", "float3", []int{2, 2}, func(p vec) []float64 { return is(20*p[0], 20*p[1], 0.5) })
	const sheet = "type = 'mesh'; position = 'sheet'; color = "
	views := []view{see(parallel, cubeLayer+"color = 'own'; instances = { position = 'p', scale = 0.8 }"+cutAtHalf), see(parallel, sheet+"'#ff0000'"), see(parallel, sheet+"'#0000ff'")}
	for _, config := range []string{"", "--supersample 2"} {
		shots := b.draw(head, config, views...)
		shots[0].colors(rounding, func(x, y float64) (rgb, bool) {
			r := parallel.ray(x, y)
			on := r.at(r.plane(vec{0, 0, 1}, 0.5))
			for i, p := range places {
				if max(math.Abs(on[0]-p[0]), math.Abs(on[1]-p[1])) < 0.72 {
					return shots[1+i/2].rgb(int(x), int(y)), true
				}
			}
			return rgb{}, false
		})
	}
}

func TestCutTubesAndTranslucentSpheresAreSolid(t *testing.T) {
	b := newBox(t)
	var path []ball
	for i := range 21 {
		path = append(path, ball{vec{0, 0, 0.2*float64(i) - 2}, 1})
	}
	head := clearBackground + b.balls("p", path...) + b.positions("centre", vec{}) +
		b.field("sheet", "float3", []int{2, 2}, func(p vec) []float64 { return is(20*p[0], 20*p[1], 0.5) })
	const tube, sheet = redTube + "; strip = true", "type = 'mesh'; position = 'sheet'; color = '#ff0000'"
	for _, c := range []pinhole{oblique, parallel} {
		shots := b.draw(head, "", see(c, sheet), see(c, tube+cutAtHalf), see(c, tube+"; opacity = 1"+cutAtHalf),
			see(c, "type = 'spheres'; position = 'centre'; radius = 1; color = '#ff0000'; opacity = 1"+cutAtHalf), see(c, tube+"; opacity = 0.4"+cutAtHalf),
			see(c, tube+"; clip = { normal = 'z', at = 0.5, caps = false }"))
		onCut := func(x, y float64) float64 {
			r := c.ray(x, y)
			return r.at(r.plane(vec{0, 0, 1}, 0.5)).Vec2().Len()
		}
		for i, radius := range is(1, 1, math.Sqrt(0.75)) {
			shots[1+i].colors(rounding, func(x, y float64) (rgb, bool) { return shots[0].rgb(int(x), int(y)), onCut(x, y) < radius-0.08 })
		}
		for i, alpha := range map[int]float64{1: 1, 4: 0.4, 5: 1} {
			shots[i].alphas(func(x, y float64) float64 {
				r := c.ray(x, y)
				hit := r.tube(path[0], path[20])
				if onCut(x, y) < 1 || (hit < miss && r.at(hit)[2] < 0.5) {
					return alpha
				}
				return 0
			})
		}
		if open, flat := shots[5].rgb(46, 40), shots[0].rgb(46, 40); math.Abs(open[0]-flat[0]) < 10 {
			t.Errorf("%s is %v under its roof, and a cap would be %v", shots[5].name, open, flat)
		}
	}
}

// The light falls along -z on a wall. A cut cube casts the shadow of its cap, since both its open ends would let light through.
func TestTubesInstancesAndCapsCastShadows(t *testing.T) {
	b := newBox(t)
	head := "light = { shadows = 1, softness = 0, direction = [0, 0, 1] }\n" + cubeMesh + b.positions("ends", vec{-1.5, -0.5, 2}, vec{-1.5, 0.5, 2}) + b.positions("p", vec{-1.5, 0, 2}) +
		b.field("wall", "float3", []int{2, 2}, func(p vec) []float64 { return is(8*p[0], 8*p[1], 0) })
	c := pinhole{eye: vec{2, 0, 3}, target: vec{-1.5, 0, 0}, fov: 30, w: 96, h: 64, orthographic: true}
	const wall = "type = 'mesh'; position = 'wall'"
	shots := b.draw(head, "", see(c, wall), see(c, wall, "type = 'lines'; position = 'ends'; radius = 0.4"),
		see(c, wall, cubeLayer+"instances = { position = 'p', scale = 0.6 }; clip = { bounds = [[-9, -9, 1.9], [9, 9, 2.1]] }"))
	outside := []func(p vec) float64{
		func(p vec) float64 { return math.Hypot(p[0]+1.5, max(math.Abs(p[1])-0.5, 0)) - 0.4 },
		func(p vec) float64 { return max(math.Abs(p[0]+1.5), math.Abs(p[1])) - 0.6 },
	}
	for i, s := range shots[1:] {
		for x, y := range s.pixels {
			r := c.ray(float64(x)+0.5, float64(y)+0.5)
			p := r.at(r.plane(vec{0, 0, 1}, 0))
			gap, dark := outside[i](p), s.light(x, y) < 0.6*shots[0].light(x, y)
			if p[0] > -2.5 && math.Abs(gap) > 0.12 && dark != (gap < 0) {
				t.Fatalf("%s: pixel %d, %d is %v, and lies %.2f outside the shadow", s.name, x, y, s.rgb(x, y), gap)
			}
		}
	}
}
