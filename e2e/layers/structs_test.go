//go:build linux

package layers

import (
	"strings"
	"testing"
)

// The kernels keep the same values in a buffer of structs and in plain buffers.
const twins = `program.code = """
typedef struct __attribute__((packed)) { uchar kind; float pos[3]; float radius; uchar4 color; } Ball;
typedef struct { short wall; float2 flow; float heat; } Cell;
kernel void move(global Ball *balls, global float3 *pos, global float *radius, global uchar4 *color, int step) {
    int i = get_global_id(0);
    pos[i] = (float3)(i - 2, 0.3f * step - 0.5f, 0.2f * i);
    radius[i] = 0.1f + 0.05f * i;
    color[i] = (uchar4)(255, 60 * i, 40 * step, 255);
    balls[i] = (Ball){1, {pos[i].x, pos[i].y, pos[i].z}, radius[i], color[i]};
}
kernel void warm(global Cell *cells, global float2 *flow, global float *heat, int step) {
    int x = get_global_id(0), y = get_global_id(1), i = y * 8 + x;
    flow[i] = (float2)(y - 3, step - x);
    heat[i] = x * y + step * x;
    cells[i] = (Cell){1, flow[i], heat[i]};
}"""
buffers.balls = { type = "Ball", size = 5 }
buffers.pos = { type = "float3", size = 5 }
buffers.radius = { type = "float", size = 5 }
buffers.color = { type = "uchar4", size = 5 }
buffers.cells = { type = "Cell", size = [8, 6] }
buffers.flow = { type = "float2", size = [8, 6] }
buffers.heat = { type = "float", size = [8, 6] }
init = [{ kernel = "move", over = "balls" }]
step = [{ kernel = "move", over = "balls" }, { kernel = "warm", over = "cells" }]
`

func TestLayersDrawFieldsAsTheyDrawPlainBuffers(t *testing.T) {
	b := newBox(t)
	var views []view
	for _, layer := range []string{
		"type = 'spheres'; position = 'balls.pos'; radius = 'balls.radius'; color = 'balls.color'",
		"type = 'points'; position = 'balls.pos'; size = 5; color = { by = 'balls.radius' }; trails = { steps = 4, count = 3 }",
		"type = 'image'; source = 'cells.heat'",
		"type = 'arrows'; source = 'cells.flow'",
		"type = 'plot'; series = [{ x = 'balls.pos', x_component = 'x', y = 'balls.radius' }]",
	} {
		plain := strings.NewReplacer("balls.", "", "cells.", "").Replace(layer)
		views = append(views, see(fitted{96, 64}, layer), see(fitted{96, 64}, plain))
	}
	shots := b.draw(twins, "--steps 4", views...)
	for i := 0; i < len(shots); i += 2 {
		shots[i].matches(shots[i+1], 0)
	}
}
