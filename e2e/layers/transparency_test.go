//go:build linux

package layers

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// film is a translucent thing on a ray.
type film struct {
	distance float64
	color    vec // It is linear light.
	alpha    float64
}

// blended sorts films, and lays them over black from the back to the front.
func blended(films ...film) rgb {
	slices.SortFunc(films, func(a, b film) int { return cmp.Compare(b.distance, a.distance) })
	var light vec
	for _, f := range films {
		if f.distance < miss {
			light = light.Mul(1 - f.alpha).Add(f.color.Mul(f.alpha))
		}
	}
	return levels(light)
}

var (
	headOn    = pinhole{eye: vec{0, 0, 5}, fov: 30, w: 48, h: 48, orthographic: true}
	primaries = []vec{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}
)

// pane is a translucent layer that covers the middle of the picture at a z.
type pane func(z float64, color string) (buffers, layer string)

func panes(b box) []pane {
	name := func(kind string, z float64) string { return fmt.Sprint(kind, int(1000*(z+9))) }
	points := func(kind, method string) pane {
		return func(z float64, color string) (string, string) {
			return b.positions(name(kind, z), vec{0, 0, z}), fmt.Sprintf("type = 'points'; position = '%s'; size = 30; blend = 'alpha'; opacity = 0.6; color = '%s'%s", name(kind, z), color, method)
		}
	}
	return []pane{
		points("p", methods[0]), points("q", methods[1]),
		func(z float64, color string) (string, string) {
			return b.field(name("m", z), "float4", []int{2, 2}, func(p vec) []float64 { return is(2*p[0], 2*p[1], z, 1) }),
				fmt.Sprintf("type = 'mesh'; position = '%s'; opacity = 0.6; color = '%s'", name("m", z), color)
		},
		func(z float64, color string) (string, string) {
			return b.field(name("u", z), "float", []int{4, 4, 4}, func(p vec) []float64 { return is(p[2]) }),
				fmt.Sprintf("type = 'isosurface'; source = '%s'; level = %v; opacity = 0.6; color = '%s'%s", name("u", z), z, color, inCube)
		},
		func(z float64, color string) (string, string) {
			return b.field(name("i", z), "float", []int{2, 2}, func(vec) []float64 { return is(0) }),
				fmt.Sprintf("type = 'image'; source = '%s'; bounds = [[-1, -1, %v], [1, 1, %[2]v]]; opacity = 0.6; color = '%s'", name("i", z), z, color)
		},
		func(z float64, color string) (string, string) {
			return b.positions(name("l", z), vec{-1, 0, z}, vec{1, 0, z}), fmt.Sprintf("type = 'lines'; position = '%s'; width = 6; opacity = 0.6; color = '%s'", name("l", z), color)
		},
		func(z float64, color string) (string, string) {
			file := name("pane", z)
			b.Write(file+".vert", fmt.Sprintf("uniform mat4 camera; void main() { gl_Position = camera * vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2 - 1, %v, 1); }", z))
			b.Write(file+".frag", fmt.Sprintf("out vec4 c; void main() { c = vec4((ivec3(0x%s) >> ivec3(16, 8, 0) & 255) / 255.0, 0.6); }", color[1:]))
			return "", fmt.Sprintf("type = 'shader'; vertex = '%s.vert'; fragment = '%[1]s.frag'; primitive = 'triangle_strip'; count = 4", file)
		},
	}
}

func (s shot) linearAt(x, y int) vec {
	c := s.rgb(x, y)
	return vec{linear(c[0]), linear(c[1]), linear(c[2])}
}

// Each layer is also drawn alone, which gives the light that it adds however it is lit.
func TestTwoPanesBlendByDepthInEitherOrder(t *testing.T) {
	inBothModes(t, func(b box, flags string) {
		var head string
		var views []view
		var near, far []string
		for _, p := range panes(b) {
			nearBuffers, nearLayer := p(0.5, "#ff0000")
			farBuffers, farLayer := p(-0.25, "#0000ff")
			head += nearBuffers + farBuffers
			near, far = append(near, nearLayer), append(far, farLayer)
			views = append(views, see(headOn, nearLayer), see(headOn, farLayer))
		}
		alone := len(views)
		for i := range near {
			for j := range far {
				layers := []string{near[i], far[j]}
				if (i+j)%3 == 2 {
					slices.Reverse(layers)
				}
				views = append(views, see(headOn, layers...))
			}
		}
		shots := b.draw(head, flags, views...)
		for k, s := range shots[alone:] {
			front, back := shots[2*(k/len(far))], shots[2*(k%len(far))+1]
			s.colors(2*rounding, func(x, y float64) (rgb, bool) {
				return levels(front.linearAt(int(x), int(y)).Add(back.linearAt(int(x), int(y)).Mul(0.4))), math.Hypot(x-24, y-24) < 2.5
			})
		}
	})
}

// The two squares of one mesh cross in the middle of the picture, so no order of its triangles is right.
func TestCrossingPanesOfOneMeshBlendByDepth(t *testing.T) {
	b := newBox(t)
	var corners []vec
	for _, slope := range []float64{0.5, -0.5} {
		for _, c := range [][2]float64{{-1, -1}, {1, -1}, {1, 1}, {-1, -1}, {1, 1}, {-1, 1}} {
			corners = append(corners, vec{c[0], c[1], slope * c[0]})
		}
	}
	head := b.positions("p", corners...) + b.positions("a", corners[:6]...) + b.positions("c", corners[6:]...) +
		"buffers.tint = { type = 'float3', values = [" + strings.Repeat("[1, 0, 0], ", 6) + strings.Repeat("[0, 0, 1], ", 6) + "] }\n"
	const mesh = "type = 'mesh'; opacity = 0.7; position = "
	c := pinhole{eye: vec{0, 1, 5}, fov: 25, w: 64, h: 64}
	shots := b.draw(head, "", see(c, mesh+"'p'; color = 'tint'"), see(c, mesh+"'a'; color = '#ff0000'"), see(c, mesh+"'c'; color = '#0000ff'"))
	shots[0].colors(2*rounding, func(x, y float64) (rgb, bool) {
		front, back := shots[1], shots[2]
		if x < 32 {
			front, back = back, front
		}
		return levels(front.linearAt(int(x), int(y)).Add(back.linearAt(int(x), int(y)).Mul(0.3))), math.Abs(x-32) > 1 && math.Hypot(x-32, y-32) < 20
	})
}

// stacks has a pile of points on the middle of each square of 8 pixels, in no order of depth.
func stacks(b box, height int, alpha float64, depthOf func(r *rand.Rand, i int) float64, colorOf func(r *rand.Rand, z float64) vec) (head string, piles [][]film) {
	random := rand.New(rand.NewPCG(1, 2))
	var places []vec
	var colors []string
	for pile := range 36 {
		var films []film
		for _, i := range random.Perm(height) {
			z := depthOf(random, i)
			color := colorOf(random, z)
			places = append(places, headOn.point(float64(pile%6*8)+4.5, float64(pile/6*8)+4.5, 5-z))
			colors = append(colors, list(color[:]))
			films = append(films, film{5 - z, color, alpha})
		}
		piles = append(piles, films)
	}
	return b.positions("p", places...) + "buffers.tint = { type = 'float3', values = [" + strings.Join(colors, ", ") + "] }\n", piles
}

func TestThePointsOfOneBufferBlendByDepth(t *testing.T) {
	anywhere := func(r *rand.Rand, _ int) float64 { return 2*r.Float64() - 1 }
	evenly := func(_ *rand.Rand, i int) float64 { return float64(i) / 8 }
	anyPrimary := func(r *rand.Rand, _ float64) vec { return primaries[r.IntN(3)] }
	redInFront := func(_ *rand.Rand, z float64) vec { return primaries[map[bool]int{true: 0, false: 2}[z > 0]] }
	for _, c := range []struct {
		name             string
		height           int
		alpha, tolerance float64
		depthOf          func(*rand.Rand, int) float64
		colorOf          func(*rand.Rand, float64) vec
	}{
		{"two", 2, 0.5, rounding, anywhere, anyPrimary},
		{"three", 3, 0.5, rounding, anywhere, anyPrimary},
		{"nine evenly spaced", 9, 0.4, rounding, evenly, anyPrimary},
		{"twenty that hide all", 20, 1, 2 * rounding, evenly, anyPrimary},
		{"a cloud", 300, 0.01, 2 * rounding, anywhere, redInFront},
		{"a dense cloud", 300, 0.5, 2 * rounding, anywhere, redInFront},
		// Where several share a bin, their order is estimated. The manual gives these bounds.
		{"six anywhere", 6, 0.5, 5, anywhere, anyPrimary},
		{"twenty anywhere", 20, 0.3, 15, anywhere, anyPrimary},
		{"three hundred anywhere", 300, 0.5, 60, anywhere, anyPrimary},
	} {
		t.Run(c.name, func(t *testing.T) {
			b := newBox(t)
			head, piles := stacks(b, c.height, c.alpha, c.depthOf, c.colorOf)
			layer := fmt.Sprint("type = 'points'; position = 'p'; color = 'tint'; size = 5; blend = 'alpha'; opacity = ", c.alpha)
			for _, s := range b.draw(head, "", see(headOn, layer+methods[0]), see(headOn, layer+methods[1])) {
				worst := 0.0
				for i, pile := range piles {
					d := s.rgb(i%6*8+4, i/6*8+4).Sub(blended(pile...))
					worst = max(worst, math.Abs(d[0]), math.Abs(d[1]), math.Abs(d[2]))
				}
				b.near(s.name+": the worst error", worst, 0, c.tolerance)
			}
		})
	}
}

// fogOn returns a stretch of even fog as thin films.
func fogOn(from, to float64, color vec, density float64) (films []film) {
	const steps = 400
	for i := range steps {
		films = append(films, film{from + (float64(i)+0.5)*(to-from)/steps, color, 1 - math.Exp(-density*(to-from)/steps)})
	}
	return films
}

func TestVolumesBlendByDepthWithPanesAndEachOther(t *testing.T) {
	inBothModes(t, func(b box, flags string) {
		head := "buffers.fog = { type = 'float', size = [32, 32, 32], fill = 1 }\n"
		const fog = "type = 'volume'; source = 'fog'; density = 0.8; color = "
		blue := fog + "'#0000ff'" + inCube
		blueFilms := fogOn(4, 6, primaries[2], 0.8)
		var views []view
		var want []rgb
		all := panes(b)
		for _, z := range []float64{1.5, 0.7, -0.3, -1.5} {
			for _, p := range []pane{all[0], all[1], all[4]} {
				buffers, layer := p(z, "#ff0000")
				head += buffers
				views = append(views, see(headOn, layer, blue))
				want = append(want, blended(append(slices.Clone(blueFilms), film{5 - z, primaries[0], 0.6})...))
			}
		}
		views, want = append(views, see(headOn, blue+"; resolution = 0.5", views[3].layers[0])), append(want, want[3])
		for _, z := range []float64{2, 0.5, 0, -1} {
			views = append(views, see(headOn, fmt.Sprintf("%s'#ff0000'; bounds = [[-1, -1, %v], [1, 1, %v]]", fog, z-1, z+1), blue))
			want = append(want, blended(append(fogOn(4-z, 6-z, primaries[0], 0.8), blueFilms...)...))
		}
		for i, s := range b.draw(head, flags, views...) {
			s.colors(2*rounding, func(x, y float64) (rgb, bool) { return want[i], math.Hypot(x-24, y-24) < 8 })
		}
	})
}

func TestTranslucentLayersDimOnlyTheLightBehindThem(t *testing.T) {
	b := newBox(t)
	buffers, veil := panes(b)[4](0, "#000000")
	head := buffers + "buffers.fog = { type = 'float', size = [8, 8, 8], fill = 1 }\n" + b.positions("p", vec{-0.5, 0, 1.5}, vec{0.5, 0, -1.5})
	fog := fmt.Sprint("type = 'volume'; source = 'fog'; color = '#000000'; density = ", -math.Log(0.4)/2, inCube)
	const glow = "type = 'points'; position = 'p'; size = 8; blend = 'add'"
	views := []view{see(headOn, glow+methods[0], veil), see(headOn, veil, glow+methods[1]), see(headOn, fog, glow+methods[0]), see(headOn, glow+methods[1], fog)}
	for _, s := range b.draw(head, "", views...) {
		b.near(s.name+": the light in front", s.light(15, 24), 1, 0.01)
		b.near(s.name+": the light behind", s.light(33, 24), 0.4, 0.01)
	}
}

// Its front is red and its back blue. A ray through the ball meets both, and one beside it neither.
func TestATranslucentIsosurfaceShowsEachOfItsSheets(t *testing.T) {
	b := newBox(t)
	head := b.field("u", "float", []int{48, 48, 48}, func(p vec) []float64 { return is(p.Len()) }) +
		b.field("side", "float", []int{48, 48, 48}, func(p vec) []float64 { return is(p[2]) })
	const ball = "type = 'isosurface'; source = 'u'; level = 0.8; color = { by = 'side', map = ['#0000c0', '#c00000'], range = [-0.1, 0.1] }" + inCube
	shots := b.draw(head, "", see(headOn, ball+"; opacity = 0.5"), see(headOn, ball), see(headOn, ball+"; clip = { normal = 'z', at = 0, caps = false }"))
	shots[0].colors(2*rounding, func(x, y float64) (rgb, bool) {
		apart := headOn.point(x, y, 5).Len()
		return levels(shots[1].linearAt(int(x), int(y)).Mul(0.5).Add(shots[2].linearAt(int(x), int(y)).Mul(0.25))), apart < 0.7 || apart > 0.9
	})
}

func TestOrderedLayersHaveNoSeams(t *testing.T) {
	b := newBox(t)
	head := "buffers.fog = { type = 'float', size = [8, 8, 8], fill = 1 }\n"
	layers := []string{"type = 'volume'; source = 'fog'; density = 0.5; color = '#00ff00'" + inCube}
	for i, p := range panes(b)[:4] {
		buffers, layer := p(0.6-0.4*float64(i), []string{"#ff0000", "#0000ff"}[i%2])
		head += buffers
		layers = append(layers, layer)
	}
	small := pinhole{eye: vec{1.5, 2, 5}, fov: 35, w: 96, h: 48, orthographic: true}
	shots := b.draw(head, "", see(small, layers...), see(small.widened(seamed, small.h), layers...))
	shots[1].part(shots[0], 0.5).resembles(shots[0], 2)
}
