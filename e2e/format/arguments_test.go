//go:build linux

package format

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"
)

const mixed = `args.m = { struct = [
  { type = "char", value = -3 }, { type = "double", value = 0.1 }, { type = "short", value = "step * 100" },
  { type = "float3", value = [1, 2, "step"] }, { type = "uchar", value = true }, { type = "float", value = "time" } ] }`

// Each case is the keys of one [[step]], and then any other tables.
func TestArguments(t *testing.T) {
	twoSteps := []float64{-3, 0.1, 0, 1, 2, 0, 1, 0, -3, 0.1, 100, 1, 2, 1, 1, 0.25}
	for name, c := range map[string]struct {
		kernel, pass string
		steps        int
		want         []float64
	}{
		"local by expression": {"group_sums", `over = "in"
			group = "tile"
			args.tile = { local = "tile * 4" }
			[params]
			tile = 4`, 1, []float64{1 + 2 + 3 + 4, 5 + 6 + 7 + 8}},
		"local that changes": {"group_sums", `over = "in"
			group = "step == 0 ? 4 : 8"
			args.tile = { local = "16 * (step + 1)" }`, 2, []float64{10 + 36, 26}},
		"constant buffer": {"weigh", `over = 3
			[buffers.weights]
			type = "float"
			values = [10, -1]`, 1, []float64{10, -2, 30}},
		"struct by value":            {"by_value", "over = 1\n" + mixed, 2, twoSteps},
		"struct in constant memory":  {"by_constant", "over = 1\n" + mixed, 2, twoSteps},
		"struct in global memory":    {"by_global", "over = 1\n" + mixed, 2, twoSteps},
		"struct that kernels change": {"by_writable", "over = 1\n" + mixed, 2, twoSteps},
		"struct that is written again although it is the same": {"by_writable", "over = 1\n" + strings.NewReplacer("step", "1", "time", "0").Replace(mixed), 2,
			[]float64{-3, 0.1, 100, 1, 2, 1, 1, 0, -3, 0.1, 100, 1, 2, 1, 1, 0}},
		"nested and packed structs": {"layouts", `over = 1
			args.n = { struct = [{ type = "char", value = 1 }, { struct = [{ type = "uchar", value = 2 }, { type = "int", value = 3 }] },
			  { type = "short", count = 3, value = [4, 5, 6] }, { type = "float", value = 7 }] }
			args.info = { struct = [{ type = "int", count = 2, value = 8 }] }
			args.p = { packed = true, struct = [{ type = "char", value = 9 }, { type = "int", value = 10 }, { type = "short", value = 11 }, { type = "double", value = 12 }] }`,
			1, counting(13)[1:]},
		"large struct and a number by pointer": {"large", `over = 1
			args.l = { struct = [{ type = "float", count = 70, value = 0.5 }, { type = "int", value = "step" }] }
			args.gain = { type = "float", value = "10 ^ step" }`, 3, []float64{1, 20, 300}},
		"scalars and vectors": {"plain", `over = 1
			[params]
			c = -128
			uc = 255
			s = "-2 ^ 15"
			u = 4294967295
			big = 9223372036854775807
			d = "1 / 3"
			v = [1, 2, 3]
			pair = "[c, uc] * 2"
			all = 0.5`, 1, []float64{-128, 255, -32768, 4294967295, 807, 1.0 / 3, 1, 3, -256, 510, 0.5, 0.5}},
		"typedefs": {"aliases", `over = 1
			args = { r = 1.5, i = 65535, p = 2 }
			[buffers.bodies]
			type = "float4"
			values = [[1, 2, 3, 4], [5, 6, 7, 8]]`, 1, []float64{1.5, 65535, 8, 2}},
		"typedef of a pointer": {"hidden_pointer", "over = 1", 1, []float64{8}},
		"by position, and a buffer seen as another type": {"aliases", `over = 1
			args = [{ type = "float", value = "dt" }, 7, { type = "float4", value = "in" }, 1, "out"]`, 1, []float64{0.25, 7, 8, 1}},
		"names of built-in functions": {"mix", `over = 1
			args = { dot = "out", min = "step" }
			[params]
			length = 10`, 2, []float64{10, 11}},
		"a param wins over a built-in value": {"mix", `over = 1
			args = { dot = "out", min = 0, length = "time" }
			[params]
			time = 5
			step = 1`, 1, []float64{0, 5}},
		"exact range":    {"sizes", "over = [7, 3]\ngroup = 7", 1, []float64{7, 3, 7, 2}},
		"padded range":   {"sizes", "over = [7, 3]\ngroup = [4, 2]\npad = true", 1, []float64{8, 4, 4, 2}},
		"required group": {"in_fours", "over = 4", 1, []float64{4, 4, 4, 4}},
		"over ignores planes": {"sizes", `over = "f"
			group = 5
			[buffers.f]
			type = "float"
			size = [5, 2]
			planes = 9`, 1, []float64{5, 2, 5, 2}},
		"3D image": {"unpack", `over = "volume"
			[images]
			volume = { format = "r8ui", values = [[[0, 1, 2], [3, 4, 5]], [[6, 7, 8], [9, 10, 11]]] }`, 1, counting(12)},
		"half and vectors of three": {"widen", `over = 2
			args.in = "halves"
			[buffers.halves]
			type = "half"
			values = [0.5, -2]
			[buffers.three]
			type = "float3"
			values = [1, 2, 30, 4, 5, 60]`, 1, []float64{30.5, 58}},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBox(t)
			b.render(using("arguments.cl")+fmt.Sprintf(`dt = 0.25
				buffers.in = { type = "float", values = [1, 2, 3, 4, 5, 6, 7, 8] }
				buffers.out = { type = "double", size = %d }
				[[step]]
				kernel = %q
				%s`, len(c.want), c.kernel, c.pass), fmt.Sprint("--save out=out.npy --steps ", c.steps))
			b.holds("out.npy", c.want...)
		})
	}
}

func TestSamplers(t *testing.T) {
	b := newBox(t)
	scene := using("arguments.cl") + `buffers.out = { type = "double", size = 6 }
		images.picture = { format = "r32f", values = [[10, 20, 30, 40]] }`
	for i, args := range []string{
		`at = [1.9, 0.5], how.sampler = {}`,
		`at = [2, 0.5], how.sampler = { filter = "linear" }`,
		`at = [9, 0.5], how.sampler = { address = "edge" }`,
		`at = [9, 0.5], how.sampler = { address = "border" }`,
		`at = [1.125, 0.5], how.sampler = { address = "repeat", normalized = true }`,
		`at = [1.375, 0.5], how.sampler = { address = "mirror", normalized = true }`,
	} {
		scene += fmt.Sprintf("\n[[init]]\nkernel = 'sample'\nover = 1\nargs = { i = %d, %s }", i, args)
	}
	b.render(scene, "--save out=out.npy")
	b.holds("out.npy", 20, 25, 40, 0, 10, 30)
}

func TestKernelWritesAnImage(t *testing.T) {
	b := newBox(t)
	b.render(using("arguments.cl")+`images.picture = { format = "rgba8", size = [3, 2] }
		buffers.bytes = { type = "uchar4", size = [3, 2] }
		init = [{ kernel = "paint", over = "picture" }, { copy = ["picture", "bytes"] }]`, "--save picture=picture.npy --save bytes=bytes.npy")
	var want []float64
	for i := range 6 {
		want = append(want, float64(i%3), float64(i/3), 7, 255)
	}
	b.shaped("picture.npy", "u1", "2, 3, 4")
	b.holds("picture.npy", want...)
	b.holds("bytes.npy", want...)
}

func TestOneBufferInTwoArgumentsAndSeveralSwaps(t *testing.T) {
	b := newBox(t)
	b.render(using("arguments.cl")+`step = [
		  { kernel = "add", over = 1, args = ["older", "newer", "older"] }, { swap = ["older", "newer"] },
		  { kernel = "add", over = 1, args = ["power", "power", "spare"] }, { swap = ["power", "spare"] } ]
		[buffers]
		older = { type = "float", size = 1 }
		newer = { type = "float", size = 1, fill = 1 }
		power = { type = "float", size = 1, fill = 1 }
		spare = { type = "float", size = 1 }`, "--steps 11 --save older=fibonacci.npy --save power=power.npy")
	b.holds("fibonacci.npy", 89)
	b.holds("power.npy", 2048)
}

func TestIncludesDefinesAndOptions(t *testing.T) {
	for name, program := range map[string]string{
		"table": `options = "-I vendor -DOPTION=6 -cl-fast-relaxed-math"
			defines = { HEADER = "<computed.h>", COUNT = "n + 2", HALF = 7.0, NEGATIVE = -1, TYPE = "unsigned short", FLAG = true }`,
		"list": `options = ["-Ivendor", "-D OPTION=6", "-cl-fast-relaxed-math"]
			defines = ["HEADER=<computed.h>", "COUNT=7", "HALF=7.000000f", "NEGATIVE=(-1)", "TYPE=unsigned short", "FLAG"]`,
	} {
		t.Run(name, func(t *testing.T) {
			b := newBox(t)
			b.render(`params.n = 5
				buffers.out = { type = "float", size = 11 }
				init = [{ kernel = "report", over = 1 }]
				[program]
				sources = ["includes.cl"]
				`+program, "--save out=out.npy")
			b.holds("out.npy", 1, 2, 3, 4, 3, 3.5, 2, 2, 1, 6, 1)
		})
	}
}

func TestKernelOfTwoSourcesFromAnotherFolder(t *testing.T) {
	b := newBox(t)
	scene := `program.sources = ["../one/first.cl", "../two/second.cl"]
		buffers.out = { type = "float", size = 2 }
		init = [{ kernel = "first.cl:put", over = 1 }, { kernel = "../two/second.cl:put", over = 1 }]`
	b.Write("my scenes/both.toml", scene)
	b.MustRun("render", "my scenes/both.toml", "--save", "out=out.npy")
	b.holds("out.npy", 1, 2)

	b.Write("scenes/vague.toml", strings.Replace(scene, "first.cl:put", "put", 1))
	b.fails(2, "check scenes/vague.toml", "vague.toml:3: 2 sources define", "first.cl:put", "second.cl:put")
}

func TestSourcesAsWindowsSavesThem(t *testing.T) {
	b := newBox(t)
	wide := "\xff\xfe"
	for _, c := range b.Read("two/second.cl") {
		wide += string([]byte{c, 0})
	}
	b.Write("wide.cl", wide)
	b.Write("marked.cl", "\uFEFF#include \"latin.h\"\r\n")
	b.Write("latin.h", "// \xe9t\xe9\r\n#include \"one/first.cl\"\r\n")
	b.render(`program.sources = ["marked.cl", "wide.cl"]
		buffers.out = { type = "float", size = 2 }
		init = [{ kernel = "marked.cl:put", over = 1 }, { kernel = "wide.cl:put", over = 1 }]`, "--save out=out.npy")
	b.holds("out.npy", 1, 2)
}

func TestInlineCode(t *testing.T) {
	b := newBox(t)
	scene := `buffers.out = { type = "float", size = 2 }
		init = [{ kernel = "put", over = 1 }]
		program.code = '''
		#include "one/first.cl"
		%s
		'''`
	b.render(fmt.Sprintf(scene, ""), "--save out=out.npy")
	b.holds("out.npy", 1, 0)
	b.Write("wrong.toml", fmt.Sprintf(scene, "#error no good"))
	b.fails(2, "check wrong.toml", "wrong.toml:5: no good")
}

func TestPrecompiledBinary(t *testing.T) {
	b := newBox(t)
	if out, err := exec.Command("gcc", "-o", b.Path("precompile"), b.Path("precompile.c"), "-l:libOpenCL.so.1").CombinedOutput(); err != nil {
		t.Fatalf("gcc: %v\n%s", err, out)
	}
	precompile := exec.Command(b.Path("precompile"), string(b.Read("journal.cl")))
	precompile.Env = append(precompile.Environ(), "POCL_CACHE_DIR="+t.TempDir())
	binary, err := precompile.Output()
	if err != nil {
		t.Fatal(err)
	}
	b.Write("journal.bin", string(binary))
	scene := `program.binary = "journal.bin"
		buffers.u = { type = "float", values = [1, 2] }
		step = [{ kernel = "scale", over = "u", args = ["u", "u", { type = "float", value = 3 }] }]`
	b.render(scene, "--steps 2 --device 0 --save u=u.npy")
	b.holds("u.npy", 9, 18)

	b.Write("journal.bin", "this is no program")
	b.fails(2, "check scene.toml", "scene.toml:1: journal.bin is not a program for")
}
