//go:build linux

package layers

import (
	"fmt"
	"math"
	"testing"
)

// The kernel trace draws a red ball. It measures from the eye, as the manual advises far from the origin.
const tracer = `program.code = """
#include <tandem/camera.h>
kernel void trace(global float4 *screen, global float4 *origins, global float4 *directions, float16 lens, int2 window, float3 centre, float radius) {
    int x = get_global_id(0), y = get_global_id(1), i = y * window.x + x;
    float2 pixel = (float2)(x, y) + 0.5f;
    float3 to = centre - camera_ray_offset(lens, window, pixel), direction = camera_ray_direction(lens, window, pixel);
    screen[i] = (float4)(length(cross(to, direction)) < radius, 0, 0, 1);
    origins[i] = (float4)(camera_ray_origin(lens, window, pixel), 0);
    directions[i] = (float4)(direction, 0);
}"""
params = { ball = %s, radius = %v }
buffers.ball_at = { type = "double4", size = 1, fill = ["ball", 0] }
buffers.screen = { type = "float4", size = "window" }
buffers.origins = { type = "float4", size = "window" }
buffers.directions = { type = "float4", size = "window" }
derive = [{ kernel = "trace", over = "screen", args = { centre = "ball - eye" } }]
`

const (
	tracedBall = "type = 'image'; source = 'screen'"
	drawnBall  = "type = 'spheres'; position = 'ball_at'; radius = 'radius'; color = '#ff0000'"
)

func tracing(centre vec, radius float64) string { return fmt.Sprintf(tracer, list(centre[:]), radius) }

func (c pinhole) movedBy(shift vec) pinhole {
	c.eye, c.target = c.eye.Add(shift), c.target.Add(shift)
	return c
}

func TestRaysAreThoseOfATextbookCamera(t *testing.T) {
	b := newBox(t)
	far := vec{3e9, -1e9, 2e9}
	telescope := pinhole{eye: vec{1.5e5, 2e5, 5e5}, fov: 4e-4, w: 96, h: 64}
	for _, c := range []pinhole{oblique, parallel, paper(96, 64), telescope, oblique.movedBy(far), parallel.movedBy(far)} {
		b.compose(tracing(c.target, 1), see(c, tracedBall))
		b.must("render scene.toml -o out.png --save origins=origins.npy --save directions=directions.npy")
		origins, directions := b.Array("origins.npy").Values, b.Array("directions.npy").Values
		atZero := c.movedBy(c.target.Mul(-1)) // The textbook's own formula would lose digits far away.
		for i := range c.w * c.h {
			want := atZero.ray(float64(i%c.w)+0.5, float64(i/c.w)+0.5)
			want.from = want.from.Add(c.target)
			got := ray{vec(origins[4*i:]), vec(directions[4*i:])}
			if !(got.way.Sub(want.way).Len() < 4e-7 && got.from.Sub(want.from).Len() < 4e-7*c.eye.Len()) {
				t.Fatalf("%s: the ray of pixel %d is %v, want %v", c.toml(), i, got, want)
			}
		}
	}
}

func TestATracedSphereLiesOnADrawnOne(t *testing.T) {
	b := newBox(t)
	for _, c := range []struct {
		shift vec
		flags string
	}{{vec{}, ""}, {vec{}, "--supersample 3"}, {vec{3e9, -1e9, 2e9}, ""}} {
		centre := vec{0.5, 0.25, 0}
		cameras := []pinhole{oblique, parallel, {eye: vec{0, 0, 5}, fov: 40, w: 96, h: 64}}
		var views []view
		for _, camera := range cameras {
			views = append(views, see(camera.movedBy(c.shift), tracedBall), see(camera.movedBy(c.shift), drawnBall))
		}
		for i, s := range b.draw(tracing(centre.Add(c.shift), 1.25), c.flags, views...) {
			s.regions(0, func(x, y float64) hue { return nearest(cameras[i/2].ray(x, y).sphere(centre, 1.25)) })
		}
	}
}

func TestRaysGoOnAcrossTiles(t *testing.T) {
	b := newBox(t)
	camera := paper(9000, 20)
	centre := vec{2000, 10, -100}
	s := b.draw(tracing(centre, 80), "", see(camera, tracedBall))[0]
	s.regions(0, func(x, y float64) hue { return when(math.Hypot(x-centre[0], y-centre[1]) < 80, red, black) })
}

// Axes move the middle of a fitted view away from that of the picture. The ball must cover the cell of its place.
func TestRaysFollowAFittedViewThatIsOffCentre(t *testing.T) {
	b := newBox(t)
	head := tracing(vec{5.5, 0.5, 0}, 0.5) + `buffers.field = { type = "uchar4", size = [8, 4], values = [` + oneRedCell(8*4, 8+6) + "] }\n"
	const field, axes = "type = 'image'; source = 'field'; bounds = [[-1, -1], [7, 3]]", "type = 'axes'; color = '#000000'"
	camera := flatAndParallel{fitted{320, 200}}
	shots := b.draw(head, "", see(camera, field, axes), see(camera, field+"; opacity = 0", tracedBall, axes))
	_, cellX, cellY := shots[0].weigh(0, 0, 320, 200)
	_, ballX, ballY := shots[1].weigh(0, 0, 320, 200)
	b.near("the ball's x", ballX, cellX, 0.6)
	b.near("the ball's y", ballY, cellY, 0.6)
}

type flatAndParallel struct{ fitted }

func (flatAndParallel) toml() string { return "projection = 'orthographic'" }

func oneRedCell(cells, which int) (values string) {
	for i := range cells {
		values += fmt.Sprintf("[%d, 0, 0, 255], ", map[bool]int{true: 255}[i == which])
	}
	return values
}

func TestAUsersOwnEyeHidesTheCameras(t *testing.T) {
	b := newBox(t)
	b.Write("own.glsl", "uniform vec3 eye = vec3(0, 1, 0); out vec4 color; void main() { color = vec4(eye, 1); }")
	b.Write("bound.glsl", "uniform vec3 eye; out vec4 color; void main() { color = vec4(eye / 5, 1); }")
	views := []view{see(oblique, "type = 'shader'; fragment = 'own.glsl'"), see(oblique, "type = 'shader'; fragment = 'bound.glsl'")}
	for head, want := range map[string][]rgb{
		"":                       {{0, 255, 0}, oblique.eye.Mul(255 / 5)},
		"params.eye = [1, 0, 1]": {{255, 0, 255}, {51, 0, 51}},
	} {
		for i, s := range b.draw(head, "", views...) {
			s.colors(rounding, func(_, _ float64) (rgb, bool) { return want[i], true })
		}
	}
}
