//go:build linux

package stencils

import (
	"cmp"
	"fmt"
	"regexp"
	"testing"

	"tandem/e2e/internal/standin"
)

const smallScene = `step = [{ stencil = { function = "f", %s } }]
params.rate = 0.5
images.map = { format = "r32f", size = [8, 6], fill = 2 }
probes.sum = { of = "u", reduce = "sum" }
[buffers]
u = { type = "float", size = [8, 6], fill = 1 }
v = { type = "float4", size = "u" }
h = { type = "half", size = "u" }
table = { type = "float", values = [3, 4, 5] }
[program]
sources = ["f.cl"]
%s`

func (f folder) writeSmall(keys, code, more string) {
	f.Write("f.toml", fmt.Sprintf(smallScene, cmp.Or(keys, `writes = "u", radius = 1, boundary = "periodic"`), more))
	f.Write("f.cl", "#include \"tandem/stencil.h\"\n"+cmp.Or(code, "void f(float *u) { *u = at(u, 1, 0); }"))
}

func TestMistakesAreNamedWithTheirRemedy(t *testing.T) {
	f := newFolder(t)
	for _, c := range []struct{ keys, code, more, says string }{
		{keys: `radius = 0`, says: "f.toml:1: .*writes"},
		{keys: `writes = []`, says: "writes nothing"},
		{keys: `writes = "u", radius = 1`, says: `no boundary for the face x_low.*"periodic"`},
		{keys: `writes = "u", radius = 1, boundary = { x = 0 }`, says: "no boundary for the face y_low"},
		{keys: `writes = "u", radius = 1, boundary = { x = 0, y = 0, z = 0 }`, says: `unknown key "z"`},
		{keys: `writes = "u", radius = 1, boundary = "wrap"`, says: `unknown boundary "wrap".*mirrored`},
		{keys: `writes = "u", radius = 1, boundary = { x_low = "periodic", x_high = 0, y = 0 }`, says: "only one face of the axis x"},
		{keys: `writes = "u", radius = 1, boundary = [1, 2]`, says: "boundary has 2 components, and u is a float buffer"},
		{keys: `writes = "u", radius = 0.5, boundary = 0`, says: "the radius"},
		{keys: `writes = "u", radius = 65, boundary = 0`, says: "64 at most"},
		{keys: `writes = "u", fuse = 17`, says: "fuse is 17"},
		{keys: `writes = ["u", "table"]`, says: "table is a float buffer of 3.*global const float \\*table"},
		{keys: `writes = "map"`, says: "map is an image"},
		{keys: `writes = "h"`, says: "h is a buffer of half"},
		{keys: `writes = ["u", "v"]`, says: "writes names v, and f does not take it"},
		{keys: `writes = "u", fields.v.radius = 0`, says: "fields names v"},
		{keys: `writes = "u", fields.w.radius = 0`, says: `unknown buffer "w"`},
		{keys: `writes = "u", radius = 1, boundary = 0, fuse = 2`, more: `options = "-cl-fast-relaxed-math"`, says: "cannot be fused, since .* -cl-fast-relaxed-math"},
		{code: "void f(float *u) {\n *u = at(u, 1, 0) + lost;\n}", says: "f.cl:3: .*'lost'"},
		{code: "void ff(float *u) {}", says: `unknown function "f".*ff`},
		{code: "kernel void f(global float *u) {}", says: "f is a kernel"},
		{code: "float f(float *u) { return 1; }", says: "f returns a value"},
		{code: "void f(float u[1]) {}", says: "cannot be told from its text"},
		{code: "void f(int *u) {}", says: "`int \\*u` of f is given u, a 2D float buffer"},
		{code: "void f(float *u, float3 v) {}", says: "v` of f is given v, a 2D float4 buffer"},
		{code: "void f(const float *u) {}", says: "cannot change u"},
		{code: "void f(float *u, float4 *v) {}", says: "is not const, and writes does not name v"},
		{code: "void f(global float *u) {}", says: "leave out global"},
		{code: "void f(global const float *u) {}", says: "reads all of a buffer that this pass writes"},
		{code: "void f(float *u, float *rate) {}", says: "rate is no buffer"},
		{code: "void f(float *u, int x) {}", says: `nothing to bind to the argument "x".*cell_centre`},
		{code: "void f(float *u, int cell) {}", says: "declare it as int2 cell"},
		{code: "void f(float *u) { *u = u[-1]; }", says: `indexes its field u.*at\(u, 1, 0\)`},
		{code: "void f(float *u) { *u = *(u + 1); }", says: "indexes its field u"},
		{code: "float left(const float *p) { return p[-1]; }\nvoid f(float *u) { *u = left(u); }", says: "left indexes its field p"},
		{code: "#define LEFT(p) (p)[-1]\nvoid f(float *u) { const float *q = u; *u = LEFT(q); }", says: "f indexes its field q"},
		{code: "float dx(const float *p) { return at(p, 1); }\nvoid f(float *u) { float h = dx(u); *u = dx(&h); }", says: `dx gives at\(\) p, which is not a field's`},
		{code: "void f(float *u, float4 v) { *u = at(&v, 1).x; }", says: `gives at\(\) &v`},
		{code: "void f(float *u, float4 v) { *u = at(v, 1).x; }", says: `f.cl:2: .*const float \*u`},
		{code: "void f(float *u) { *u = at(u, -0.5f); }", says: "offset -0.5f, and offsets are whole cells"},
		{keys: `writes = "u", radius = 1, boundary = ["periodic", "clamped"]`, says: "write a table"},
		{code: "int x(void) { return get_global_id(0); }\nvoid f(float *u) { *u = x(); }", says: "calls get_global_id.*int2 cell"},
	} {
		f.writeSmall(c.keys, c.code, c.more)
		if err := f.Run("check", "f.toml").Check(2, "(?s)"+c.says); err != nil {
			t.Errorf("%s%s: %v", c.keys, c.code, err)
		}
	}
}

func TestTheHeaderIsSuggested(t *testing.T) {
	f := newFolder(t)
	f.writeSmall("", "", "")
	f.Write("f.cl", "void f(float *u) { *u = at(u, 1, 0); }")
	f.Run("check", "f.toml").Expect(t, 2, "f.cl:1: ", regexp.QuoteMeta(`#include "tandem/stencil.h"`))
}

func TestReadingBeyondTheRadiusStopsTheRun(t *testing.T) {
	f := newFolder(t)
	for _, fuse := range []string{"0", "2"} {
		f.writeSmall(`writes = "u", radius = 1, boundary = 0, fuse = `+fuse, "void f(float *u, int2 cell) { *u = at(u, 0, cell.x == 5 ? 2 : 1); }", "")
		f.Run("render", "f.toml", "--steps=4", "--save=u=u.npy").Expect(t, 1, `f.toml:1: f has asked at\(\) for a cell of u beyond its radius`, "from -1 to 1")
		f.shell("test ! -e u.npy")
	}
	f.edit("f.toml", "step = ", `layers = [{ type = "image", source = "u" }]`+"\nderive = ")
	f.edit("f.toml", ", fuse = 2", "")
	f.Run("render", "f.toml", "--size=8x8", "-o", "u.png").Expect(t, 1, "beyond its radius")
	f.shell("test ! -e u.png")
}

func TestPassesThatCannotDoWhatTheySayAreRefused(t *testing.T) {
	f := newFolder(t)
	const (
		common = `buffers = { a = { type = "float", size = 9 }, b = { type = "float", size = 9 } }
			program.code = "void f(float *a) { *a += 1; } void g(float *b, float a) { *b = a; }"
			`
		fill = `{ fill = { buffer = "b" } }`
	)
	pass := func(function, keys string) string {
		return fmt.Sprintf(`{ stencil = { function = %q, writes = %q%s } }`, function, map[string]string{"f": "a", "g": "b"}[function], keys)
	}
	for passes, says := range map[string]string{
		"init = [" + pass("f", ", fuse = 2") + "]":                                      "never follow one another",
		"step = [" + pass("f", ", fuse = 2") + ", " + fill + "]":                        "never follow one another",
		"step = [{ passes = [" + pass("f", ", fuse = 2") + "] }, " + fill + "]":         "never follow one another",
		"step = [" + pass("f", ", fuse = 2") + ", " + pass("g", "") + ", " + fill + "]": "another pass runs between them",
		"step = [" + pass("f", ", fuse = 2") + ", " + pass("g", ", fuse = 0") + "]":     "fuse is 0 here, and 2",
		"derive = [" + pass("g", "") + ", " + pass("f", "") + "]":                       "reads a before",
	} {
		f.Write("s.toml", common+passes)
		if err := f.Run("check", "s.toml").Check(2, says); err != nil {
			t.Errorf("%s: %v", passes, err)
		}
	}
}

func TestCheckBoundsSeesAStencilsTables(t *testing.T) {
	f := newFolder(t)
	f.writeSmall("", "void f(float *u, global const float *table, int step) {\n *u = at(u, 1, 1) + table[step];\n}", "")
	f.MustRun("render", "f.toml", "--steps=3", "--check-bounds")
	f.Run("render", "f.toml", "--steps=4", "--check-bounds").Expect(t, 1, "f.cl:3: .* read past the end of table")
}

// The names of the source are those of Tandem's own code round it, and its defines meet both floats and doubles.
func TestAnyNamesAndArgumentsServe(t *testing.T) {
	f := newFolder(t)
	const code = `
#define NEXT(p) (at((p), 1) + *(p) - (p)[0])
typedef REAL coordinate;
float index(float a) { return a; }
constant int flags = 0, place = 0, centre = 0, outside = 0, strayed = 0;
double unused(const double *d) { return at(d, 1) * own; }
void f(coordinate *u, float4 v, constant float *table, read_only image2d_t map, float rate, long3 cell) {
    const float *alias = rate > 0 ? u : (u);
    float2 scaled = (float2)(at(u, 0, 0, 1), NEXT(alias)) * own;
    { float u = 1; scaled *= u + 0; }
    *u = index(scaled.x + scaled.y) + v.x + table[march] + read_imagef(map, convert_int2(cell.xy)).x * rate + flags + place;
}`
	for _, fuse := range []string{"0", "2"} {
		f.writeSmall(`writes = "u", radius = 1, boundary = "mirrored", fuse = `+fuse, code,
			"defines = { REAL = 'float', own = 0.25, march = 1, GROUP_X = 1, item = 1 }\n[[tests]]\nsteps = 2\nexpect.sum = 372")
		f.MustRun("test", "f.toml") // Each of 48 cells goes from 1 to 1 / 2 + 4 + 1, and then to 7.75.
	}
}

// NVIDIA's driver crashes when it is asked for the kernels of a program that has none.
func TestASourceNeedsNoKernel(t *testing.T) {
	f := newFolder(t)
	standin.Use(t, f, standin.NVIDIA)
	f.writeSmall("", "", "[[tests]]\nsteps = 1\nexpect.sum = 48")
	f.MustRun("test", "f.toml")
}
