//go:build linux

package layers

import (
	"fmt"
	"image"
	"image/draw"
	"math"
	"testing"
)

// A picture of this length has a seam through its middle.
const seamed = 11648

// widened returns the camera of a larger picture, whose middle is c's picture.
func (c pinhole) widened(w, h int) pinhole {
	c.fov = math.Atan(math.Tan(c.fov*math.Pi/360)*float64(h)/float64(c.h)) * 360 / math.Pi
	c.w, c.h = w, h
	return c
}

// part cuts out as much as another shot has. A place of 0.5 is the middle, and 1 the right or the bottom.
func (s shot) part(like shot, place float64) shot {
	spare := s.Rect.Size().Sub(like.Rect.Size())
	cut := image.NewNRGBA(like.Rect)
	draw.Draw(cut, cut.Rect, s.NRGBA, image.Pt(int(place*float64(spare.X)), int(place*float64(spare.Y))), draw.Src)
	s.NRGBA = cut
	return s
}

// resembles is like matches, but spares the few pixels in which rounding moves an edge past a sample.
func (s shot) resembles(other shot, tolerance float64) {
	s.t.Helper()
	lit, wrong := 0, 0
	for x, y := range s.pixels {
		if other.rgb(x, y) != (rgb{}) {
			lit++
		}
		if d := s.rgb(x, y).Sub(other.rgb(x, y)); max(math.Abs(d[0]), math.Abs(d[1]), math.Abs(d[2])) > tolerance {
			wrong++
		}
	}
	if lit < 50 || wrong > lit/100 {
		s.t.Errorf("%s: %d pixels differ from the %d that are lit in %s", s.name, wrong, lit, other.name)
	}
}

func TestEveryLayerIsTheSameInTiles(t *testing.T) {
	b := newBox(t)
	head := cubeMesh + b.positions("p", vec{-1, -1, 0}, vec{1, -0.6, 0.3}, vec{-0.05, 0.9, 0}, vec{0.02, 0.01, 0.5}) +
		b.positions("comets", vec{-0.3, -0.2, 0}, vec{0.1, 0.6, 0}) + moving("comets", "[0.1, 0.05, 0, 0]") +
		"buffers.channel = { type = 'uchar', size = 4, fill = 1 }\n" +
		b.field("flat", "float2", []int{8, 8}, func(p vec) []float64 { return is(p[1]+0.3, -p[0]) }) +
		b.field("ball", "float", []int{8, 8, 8}, func(p vec) []float64 { return is(p.Len()) })
	const square, cube = "; source = 'flat'; bounds = [[-1, -1], [1, 1]]", "; source = 'ball'; bounds = [[-1, -1, -1], [1, 1, 1]]"
	small := pinhole{eye: vec{1.5, 2, 5}, fov: 35, w: 128, h: 64}
	var views []view
	for _, layers := range [][]string{
		{"type = 'points'; position = 'comets'; size = 15; trails = 3" + methods[0]},
		{"type = 'points'; position = 'p'; size = 15; shape = 'soft'" + methods[1]},
		{"type = 'spheres'; position = 'p'; radius = 0.5; occlusion = 0"}, // Its reach would differ with the picture's height.
		{"type = 'lines'; position = 'p'; strip = true; width = 3"},
		{"type = 'mesh'; position = 'p'"},
		{"type = 'image'; filter = 'smooth'" + square, "type = 'contours'; levels = 3" + square},
		{"type = 'surface'" + square},
		{"type = 'arrows'; count = 3" + square, "type = 'streamlines'; seeds = 5" + square},
		{"type = 'slice'" + cube, "type = 'volume'" + cube},
		{"type = 'isosurface'; level = 0.8" + cube, "type = 'volume'; resolution = 0.5" + cube},
		{"type = 'shader'; vertex = 'corners.glsl'; fragment = 'tinted.glsl'; primitive = 'triangle_strip'"},
		{"type = 'lines'; position = 'p'; strip = true; radius = 0.2", "type = 'spheres'; position = 'p'; radius = 0.5; opacity = 0.5"},
		{"type = 'mesh'; file = 'square.ply'; instances = { position = 'p', direction = 'p', scale = 0.5 }"},
		{cubeLayer + "color = { component = 'x' }" + cutAtHalf},
		{"type = 'axes'; ticks = false; bounds = [[-1, -1, -1], [1, 1, 1]]", "type = 'text'; text = 'a seam'; at = 'centre'"},
	} {
		views = append(views, see(small, layers...), see(small.widened(seamed, small.h), layers...))
	}
	// The rows of tiles meet too.
	tall := pinhole{eye: vec{1.5, 2, 5}, fov: 35, w: 64, h: 64, orthographic: true}
	for _, v := range []view{views[2], views[4], views[10]} {
		views = append(views, see(tall, v.layers...), see(tall.widened(tall.w, seamed), v.layers...))
	}
	shots := b.draw(head, "--steps 3", views...)
	for i := 0; i < len(shots); i += 2 {
		shots[i+1].part(shots[i], 0.5).resembles(shots[i], 2)
	}
}

func TestAColourBarIsTheSameInTiles(t *testing.T) {
	b := newBox(t)
	head := b.field("u", "float", []int{4, 4}, func(p vec) []float64 { return is(p[0]) })
	layers := []string{"type = 'image'; source = 'u'; bounds = [[-9, -9], [-8, -8]]", "type = 'colorbar'"}
	shots := b.draw(head, "", see(paper(200, 120), layers...), see(paper(seamed, 120), layers...))
	shots[1].part(shots[0], 1).matches(shots[0], 0)
}

func TestBloomIsTheSameInTilesAndSupersampled(t *testing.T) {
	b := newBox(t)
	head := "light.bloom = 1\n" + b.positions("p", vec{0.3, 0, 0})
	const layer = "type = 'points'; position = 'p'; size = 20"
	small := pinhole{eye: vec{0, 0, 5}, fov: 40, w: 256, h: 128}
	shots := b.draw(head, "", see(small, layer), see(small.widened(seamed, small.h), layer))
	shots[1].part(shots[0], 0.5).matches(shots[0], 1)

	x0, y0 := small.project(vec{0.3, 0, 0})
	b.draw(head, "--supersample 4", see(small, layer))[0].colors(2, func(x, y float64) (rgb, bool) {
		return shots[0].rgb(int(x), int(y)), math.Hypot(x-x0, y-y0) > 16
	})
}

// Each kernel would show a seam: ramp if it saw a tile's size or camera, mirror if a buffer held only
// a tile, and count if it ran once for each tile.
const wholePicture = `program.code = """
#include <tandem/camera.h>
kernel void ramp(global float2 *ramps, int2 window, float16 camera) {
    int x = get_global_id(0), y = get_global_id(1);
    ramps[y * window.x + x] = (float2)((x + 0.5f) / window.x, camera_plane_point(camera, window, (float2)(x, y) + 0.5f).x / %d);
}
kernel void count(global float *runs, int2 window) { runs[0] += 1; }
kernel void mirror(global const float2 *ramps, global const float *runs, global float4 *screen, int2 window) {
    int x = get_global_id(0), y = get_global_id(1);
    screen[y * window.x + x] = (float4)(ramps[y * window.x + window.x - 1 - x].x, ramps[y * window.x + x].y, runs[0] / 5, 1);
}"""
buffers.ramps = { type = "float2", size = "window" }
buffers.screen = { type = "float4", size = "window" }
buffers.runs = { type = "float", size = 1 }
derive = [{ kernel = "ramp", over = "ramps" }, { kernel = "count", over = 1 }, { kernel = "mirror", over = "screen" }]
`

func TestAKernelSeesTheWholePicture(t *testing.T) {
	b := newBox(t)
	b.Write("screen.glsl", `uniform samplerBuffer screen; uniform ivec2 window; out vec4 color;
		void main() { color = texelFetch(screen, int(gl_FragCoord.y) * window.x + int(gl_FragCoord.x)); }`)
	for _, c := range []struct {
		width int
		flags string
	}{{9000, ""}, {2100, "--supersample 4"}} {
		for _, layer := range []string{"type = 'image'; source = 'screen'", "type = 'shader'; fragment = 'screen.glsl'"} {
			s := b.draw(fmt.Sprintf(wholePicture, c.width), c.flags, see(paper(c.width, 20), layer))[0]
			s.colors(rounding+0.5, func(x, _ float64) (rgb, bool) {
				share := x / float64(c.width)
				return rgb{1 - share, share, 0.2}.Mul(255), true
			})
		}
	}
}

func TestAWindowSizedImageThatCannotFitIsRefused(t *testing.T) {
	b := newBox(t)
	b.compose("images.screen = { format = 'rgba8', size = 'window' }", see(fitted{40000, 2}, "type = 'image'; source = 'screen'"))
	b.Run("render", "scene.toml", "-o", "out.png", "--supersample", "8").Expect(t, 3, `screen is \[320000 16\]`, "whole picture, which includes --supersample")
}
