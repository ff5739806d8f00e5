//go:build linux

package format

import "testing"

func TestDefinesKeepTheirDigitsAmongDoubles(t *testing.T) {
	b := newBox(t)
	const scene = `params.h = 0.123456789012345
		buffers = { a = { type = "double", size = 6 }, sizes = { type = "int", size = 2 } }
		init = [{ kernel = "doubles", over = 1 }, { kernel = "floats", over = 1 }]
		program.defines = { H = "h", TAU = -0.1, TINY = 1e-50, THREE = 3.0 }
		program.options = "-DWIDE"
		program.code = '''
		#pragma OPENCL EXTENSION cl_khr_fp64 : enable
		#ifdef WIDE
		typedef double real;
		#else
		typedef float real;
		#endif
		#define THIRD (1 / THREE)
		kernel void doubles(global real *a, real h) {
			float4 v = (float4)(2) * THREE;
			a[0] = H; a[1] = fmax(h, H); a[2] = TAU; a[3] = TINY; a[4] = THIRD;
			a[5] = v.x;
		}
		kernel void floats(global int *sizes) {
			sizes[0] = sizeof(H * THIRD);
			sizes[1] = sizeof((float4)(1) * TAU);
		`
	b.render(scene+"}'''", "--save a=a.npy --save sizes=sizes.npy")
	b.holds("a.npy", 0.123456789012345, 0.123456789012345, -0.1, 1e-50, 1.0/3, 6)
	b.holds("sizes.npy", 4, 16)
	b.must("render scene.toml --check-bounds --save a=checked.npy")
	b.holds("checked.npy", b.Array("a.npy").Values...)
	b.Write("scene.toml", scene+"sizes[0] = TINY > 0; }'''")
	b.fails(2, "check scene.toml", "scene.toml:22: TINY is a float here, and 1e-50 is too small for float")
	b.Write("scene.toml", scene+"double wrong = ((float4)(1) * H).x; }'''")
	b.fails(2, "check scene.toml", "scene.toml:22: ", "(float)")
}

func TestDefineThatAFloatCannotHoldIsRefused(t *testing.T) {
	b := newBox(t)
	b.Write("scene.toml", `program.defines = { BIG = 1e40, UNUSED = 1e-50 }
		program.code = "kernel void k(global float *u) { u[0] = 1 / BIG; }"`)
	b.fails(2, "check scene.toml", "scene.toml:2: BIG is a float here, and 1e+40 does not fit in float")
}

func TestBreakLeavesTheWalkOfAGrid(t *testing.T) {
	b := newBox(t)
	b.render(`buffers.pos = { type = "float4", values = [[0.5, 0.9, 0.5], [0.5, 1.1, 0.5], [0.5, 0.9, 1.1]] }
		buffers.met = { type = "int4", size = 1 }
		init = [{ grid = { position = "pos", radius = 1, into = "grid" } }, { kernel = "k", over = 1 }]
		program.code = '''#include "tandem/grid.h"
		kernel void k(global const float4 *pos, global const uint *grid, global int4 *met) {
			GRID_NEAR(j, grid, pos[0].xyz) { met->x++; break; }
			GRID_NEAR_SLOTS(slot, grid, pos[0].xyz) { met->y++; break; }
			GRID_NEAR(j, grid, pos[0].xyz) { met->z++; continue; }
			GRID_NEAR_SLOTS(slot, grid, pos[0].xyz) { met->w++; continue; }
		}'''`, "--save met=met.npy")
	b.holds("met.npy", 1, 1, 3, 3)
}
