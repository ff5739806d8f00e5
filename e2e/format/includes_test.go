//go:build linux

package format

import (
	"fmt"
	"testing"
)

func TestHeadersAreFoundInFoldersWithBlanks(t *testing.T) {
	b := newBox(t)
	b.Write("my scene/my headers/seven.h", "#define V 7")
	b.Write("my scene/six.h", "#define V 6")
	for _, c := range []struct {
		options, head string
		want          float64
	}{
		{`["-I", "my headers"]`, `#include "seven.h"`, 7},
		{`'-I "my headers" -D X'`, `#include <seven.h>`, 7},
		{`[]`, "#define HEADER \"six.h\"\n#include HEADER // This is a comment.", 6},
		{`["-Imy headers", "-DNAME=seven"]`, "#define TEXT(x) #x\n#define FILE_OF(x) TEXT(x.h)\n#include FILE_OF(NAME)", 7},
		{`"-I."`, "#ifdef __OPENCL_VERSION__\n#define H \"six.h\"\n#else\n#define H \"my headers/seven.h\"\n#endif\n#include H", 6},
		{`"-I."`, "#ifndef __OPENCL_VERSION__\n#define H \"six.h\"\n#else\n#define H \"my headers/seven.h\"\n#endif\n#include H", 7},
	} {
		b.Write("my scene/k.cl", c.head+"\nkernel void k(global int *o) { o[0] = V; }")
		b.Write("my scene/s.toml", fmt.Sprintf(`program = { sources = ["k.cl"], options = %s }
buffers.o = { type = "int", size = 1 }
init = [{ kernel = "k", over = 1 }]`, c.options))
		b.MustRun("render", "my scene/s.toml", "--save", "o=o.npy")
		b.holds("o.npy", c.want)
	}
}

func TestTheBuiltInHeadersTakeNoNamesFromASource(t *testing.T) {
	b := newBox(t)
	b.Write("k.cl", `#include "tandem/boundary.h"
#include "tandem/grid.h"
#include "tandem/interpolate.h"
#include "tandem/noise.h"
#include "tandem/random.h"
#define first 100
typedef int GridWalk;
int noise_mix(int a) { return a + 1; }
kernel void k(global const float4 *pos, global const uint *grid, global int *o) {
    GridWalk j_walk = 0;
    GRID_NEAR(j, grid, pos[0].xyz) j_walk += 10;
    o[0] = j_walk + first;
    o[1] = noise_mix(n) + boundary_cell(-1, size, BOUNDARY_WRAP);
    o[2] = random_bits(0, 0, 0, 0).s0 == 0x6627e8d5;
    o[3] = x + seed + end;
}`)
	b.Write("s.toml", `program = { sources = ["k.cl"], defines = { n = 2, size = 8, x = 1, end = 4, low = 0, h = 0.5 }, options = "-Dseed=2" }
buffers = { pos = { type = "float4", size = 3 }, o = { type = "int", size = 4 } }
init = [{ grid = { position = "pos", radius = 1, into = "grid" } }, { kernel = "k", over = 1 }]`)
	for _, flag := range []string{"", " --check-bounds"} {
		b.must("render s.toml --save o=o.npy" + flag)
		b.holds("o.npy", 130, 10, 1, 7)
	}
}
