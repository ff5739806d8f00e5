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

func TestADefineHasOneValueInAFunctionOfDoubles(t *testing.T) {
	b := newBox(t)
	b.render(`buffers.o = { type = "double", size = 5 }
		init = [{ kernel = "k", over = 1 }]
		program.defines = { MASS = 1.67e-27, END = 0.9, DT = 0.3 }
		program.code = '''
		constant int fixed = END / DT;
		int steps(void) { return END / DT; }
		kernel void k(global double *o) {
			if (MASS * MASS > 0) o[0] = 1;
			int n = (int)(END / DT);
			float two = 2 * MASS * MASS / (MASS * MASS);
			o[1] = n; o[2] = fixed; o[3] = steps(); o[4] = two;
		}'''`, "--save o=o.npy")
	b.holds("o.npy", 1, 3, 3, 3, 2)
}

func TestADefineThatIsWholeByChanceIsNotTruncated(t *testing.T) {
	b := newBox(t)
	const scene = `params = { Bz = { value = 5, min = 0.0, max = 10.0 }, L = 16, n = 8, twice = "2 * Bz" }
		buffers.o = { type = "float", size = 10 }
		init = [{ kernel = "k", over = 1 }]
		program.defines = { B = "Bz", B2 = "twice", DX = "L / n", HALF = "n / 2", FLOOR = "floor(n / 2)", N = "n" }
		program.code = '''
		kernel void k(global float *o) {
			int i = 7, row = i / HALF;
			float t[HALF] = {0, 9};
			o[0] = B / 2; o[1] = i / B2 > 0.5f; o[2] = 1 / (DX * DX); o[3] = 3 / (DX * DX) / 2; o[4] = HALF / 2;
			o[5] = row; o[6] = t[i / HALF]; o[7] = i / FLOOR + i / N;
			o[8] = (i + 2) % HALF; o[9] = (i + 2) / HALF;
		`
	b.render(scene+"}'''", "--save o=o.npy")
	b.holds("o.npy", 2.5, 1, 0.25, 0.375, 2, 1, 9, 1, 1, 2)
	b.Write("scene.toml", scene+"o[0] = i / DX; }'''")
	b.fails(2, "check scene.toml", "scene.toml:12: DX is 2, a whole number only by chance", "floor(...)", "16.0")
	b.must("render scene.toml --set L=16.0 --save o=real.npy")
	if got := b.Array("real.npy").Values[0]; got != 3.5 {
		t.Errorf("7 / 2.0 is %v", got)
	}
}

func TestUniformThatAFloatCannotHoldIsRefused(t *testing.T) {
	b := newBox(t)
	b.Write("s.frag", "uniform vec2 q;\nout vec4 color;\nvoid main() { color = vec4(q, 0, 1); }\n")
	b.Write("scene.toml", `params.q = [1, 1e-30]
		layers = [{ type = "shader", fragment = "s.frag" }]`)
	b.must("render scene.toml --size 8x8 -o a.png")
	b.fails(2, "render scene.toml --size 8x8 -o a.png --set q=[1,1e-50]", "s.frag:1: q is a vec2, and 1e-50 is too small for float")
	b.fails(2, "render scene.toml --size 8x8 -o a.png --set q=[1,1e40]", "s.frag:1: q is a vec2, and 1e+40 does not fit in float")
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
