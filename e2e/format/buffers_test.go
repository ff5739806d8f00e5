//go:build linux

package format

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestEveryScalarType(t *testing.T) {
	b := newBox(t)
	types := []struct {
		name, kind string
		low, high  float64
	}{
		{"char", "i1", -128, 127}, {"uchar", "u1", 0, 255}, {"short", "i2", -32768, 32767}, {"ushort", "u2", 0, 65535},
		{"int", "i4", -1 << 31, 1<<31 - 1}, {"uint", "u4", 0, 1<<32 - 1}, {"long", "i8", -1 << 53, 1 << 53}, {"ulong", "u8", 0, 1 << 53},
		{"half", "f2", -0.25, 65504}, {"float", "f4", -0.25, 1 << 100}, {"double", "f8", -0.1, 1e300},
	}
	scene, flags := "[buffers]\n", ""
	for _, c := range types {
		b.WriteArray(c.name+".npy", "2", c.low, c.high)
		scene += fmt.Sprintf(`%s_values = { type = "%[1]s", values = [%[2]g, %[3]g] }
			%[1]s_file = { type = "%[1]s", file = "%[1]s.npy" }
			%[1]s_three = { type = "%[1]s3", size = 2, fill = [%[2]g, 1, %[3]g] }
			%[1]s_wide = { type = "%[1]s16", size = 1, fill = %[3]g }
			`, c.name, c.low, c.high)
		for _, form := range []string{"values", "file", "three", "wide"} {
			flags += fmt.Sprintf(" --save %s_%s=%[1]s_%[2]s.npy", c.name, form)
		}
	}
	b.render(scene, flags)
	for _, c := range types {
		b.shaped(c.name+"_values.npy", c.kind, "2")
		b.shaped(c.name+"_three.npy", c.kind, "2, 3")
		b.holds(c.name+"_values.npy", c.low, c.high)
		b.holds(c.name+"_file.npy", c.low, c.high)
		b.holds(c.name+"_three.npy", c.low, 1, c.high, c.low, 1, c.high)
		b.holds(c.name+"_wide.npy", slices.Repeat([]float64{c.high}, 16)...)
	}
}

func TestStartingContents(t *testing.T) {
	b := newBox(t)
	b.WriteArray("table.npy", "2, 3", counting(6)...)
	b.WriteArray("cube.npy", "2, 3, 2", counting(12)...)
	b.WriteArray("unit.npy", "1, 3", 0, 0.2, 1)
	cases := []struct {
		name, table, entry, shape string
		want                      []float64
	}{
		{"zero", "buffers", `type = "float2", size = [2, 1]`, "1, 2, 2", []float64{0, 0, 0, 0}},
		{"rows", "buffers", `type = "int", values = [[1, 2, 3], [4, 5, "2 * 3"]]`, "2, 3", []float64{1, 2, 3, 4, 5, 6}},
		{"flat", "buffers", `type = "int", size = [3, 2], values = [0, 1, 2, 3, 4, 5]`, "2, 3", counting(6)},
		{"short", "buffers", `type = "float3", fill = 9, values = [[1, 2], [3]]`, "2, 3", []float64{1, 2, 9, 3, 9, 9}},
		{"grid", "buffers", `type = "float", file = "table.npy"`, "2, 3", counting(6)},
		{"points", "buffers", `type = "float4", file = "table.npy", fill = [0, 0, 0, "1 / 2"]`, "2, 4", []float64{0, 1, 2, 0.5, 3, 4, 5, 0.5}},
		{"picked", "buffers", `type = "float2", file = "table.npy", columns = [2, 0]`, "2, 2", []float64{2, 0, 5, 3}},
		{"column", "buffers", `type = "float", file = "table.npy", columns = [1]`, "2", []float64{1, 4}},
		{"field", "buffers", `type = "float2", size = [3, 2], file = "cube.npy"`, "2, 3, 2", counting(12)},
		{"planes", "buffers", `type = "float", size = [2, 3], planes = 2, file = "cube.npy"`, "2, 3, 2", counting(12)},
		{"sized", "buffers", `type = "int", size = "size(grid).y", fill = "len(planes)"`, "2", []float64{12, 12}},
		{"orange", "buffers", `type = "uchar4", size = 1, fill = "#ff8001"`, "1, 4", []float64{255, 128, 1, 255}},
		{"grey", "images", `format = "r8", file = "unit.npy"`, "1, 3", []float64{0, 51, 255}},
		{"colour", "images", `format = "rgba8", size = [1, 1], fill = "#ff8001"`, "1, 1, 4", []float64{255, 128, 1, 255}},
		{"halves", "images", `format = "rgba16f", size = [1, 1], fill = [1, -2, 0.5, 4]`, "1, 1, 4", []float64{1, -2, 0.5, 4}},
		{"signed", "images", `format = "r32i", size = [1, 2], fill = -7`, "2, 1", []float64{-7, -7}},
		{"volume", "images", `format = "r32f", file = "cube.npy"`, "2, 3, 2", counting(12)},
	}
	scene, flags := `buffers.exact = { type = "long", values = [9007199254740993] }`+"\n", "--save exact=exact.npy"
	for _, c := range cases {
		scene += fmt.Sprintf("%s.%s = { %s }\n", c.table, c.name, c.entry)
		flags += fmt.Sprintf(" --save %s=%[1]s.npy", c.name)
	}
	b.render(scene, flags)
	for _, c := range cases {
		b.shaped(c.name+".npy", b.Array(c.name+".npy").Kind, c.shape)
		b.holds(c.name+".npy", c.want...)
	}
	if got := binary.LittleEndian.Uint64(b.Array("exact.npy").Raw); got != 1<<53+1 {
		t.Errorf("2^53 + 1 became %d", got)
	}
}

func TestLoad(t *testing.T) {
	b := newBox(t)
	b.WriteArray("table.npy", "3, 5", counting(15)...)
	b.WriteArray("wide.npy", "2, 3", counting(6)...)
	b.render(`params = { n = 100, w = 1, h = 1 }
		[buffers]
		pos = { type = "float4", size = "n" }
		twice = { type = "int", size = "2 * n", fill = "n" }
		grid = { type = "float", size = ["w", "h"] }`,
		"--load pos=table.npy --columns pos=2,3,4,1 --load grid=table.npy --load grid=wide.npy --save pos=pos.npy --save twice=twice.npy --save grid=grid.npy")
	b.holds("pos.npy", 2, 3, 4, 1, 7, 8, 9, 6, 12, 13, 14, 11)
	b.holds("twice.npy", 3, 3, 3, 3, 3, 3)
	b.shaped("grid.npy", "f4", "2, 3")

	b.WriteArray("five.npy", "5", 1, 2, 3, 4.5, 5)
	b.WriteArray("four.npy", "4", 1, 2, 3, 4.5)
	b.Write("text.npy", "1 2 3\n")
	b.Write("cut.npy", string(b.Read("five.npy")[:140]))
	for flags, words := range map[string][]string{
		"--load twice=five.npy":                  {"--load twice=five.npy: ", "size 5", "200"},
		"--load pos=five.npy --set n=4":          {"size 5", "of 4"},
		"--load pos=table.npy":                   {"5 components", "--columns pos="},
		"--load pos=table.npy --columns pos=0,5": {"no column 5", "0 to 4"},
		"--load twice=four.npy --set n=2":        {"four.npy: element 3", "4.5"},
		"--columns pos=0":                        {"nothing is loaded", "--load pos=FILE"},
		"--load pso=five.npy":                    {`Did you mean "pos"?`},
		"--load pos=absent.npy":                  {"there is no file absent.npy"},
		"--load pos=text.npy":                    {"text.npy: "},
		"--load pos=cut.npy":                     {"cut.npy: "},
	} {
		b.fails(2, "render scene.toml "+flags, words...)
	}
}

func TestColumnsByName(t *testing.T) {
	b := newBox(t)
	b.Write("two.ply", "ply\nformat ascii 1.0\nelement vertex 2\nproperty float x\nproperty float y\nproperty float z\nproperty uchar red\nend_header\n1 2 3 4\n5 6 7 8\n")
	b.render(`buffers.u = { type = "float2", file = "two.ply", columns = ["Red", "x"] }
		buffers.pos = { type = "float4", file = "two.ply", fill = 9 }`, "--save u=u.npy --save pos=pos.npy")
	b.holds("pos.npy", 1, 2, 3, 9, 5, 6, 7, 9)
	b.holds("u.npy", 4, 1, 8, 5)
	b.fails(2, "render scene.toml --load u=two.ply --columns u=y,rde", "no column rde", `Did you mean "red"?`)
}

func TestSet(t *testing.T) {
	b := newBox(t)
	b.render(`params = { n = { value = 1, min = 0, max = 2, cpu = 1 }, on = false, wind = [0, 0], derived = "n + 1", kept = { value = 4, cpu = 5 } }
		buffers.out = { type = "double8", size = 1, fill = ["derived", "on", "wind", "dt", "seed", "steps_per_frame", "kept"] }`,
		"--set n=5 --set n=2^4 --set on=true --set wind=-1,.5 --set dt=1e-3 --set seed=010 --set steps_per_frame=n/2 --save out=out.npy")
	b.holds("out.npy", 17, 1, -1, 0.5, 1e-3, 10, 8, 4)
	b.must("render scene.toml --set n=000 --set wind=-010,0100 --save out=padded.npy")
	b.holds("padded.npy", 1, 0, -10, 100, 1, 0, 1, 4)
	b.fails(2, "check scene.toml --set n=010+1", "octal")
}

func TestRealHalo(t *testing.T) {
	path, err := filepath.Abs("../../../shared/data/halo_low_res.npy")
	if _, missing := os.Stat(path); err != nil || missing != nil {
		t.Skipf("the sample %s is not ours to distribute, and is absent", path)
	}
	b := newBox(t)
	b.Write("halo.toml", `params.n = 1
		buffers.pos = { type = "float4", size = "n", fill = [0, 0, 0, "1 / n"] }`)
	b.MustRun("render", "halo.toml", "--load", "pos="+path, "--save", "pos=pos.npy")
	b.shaped("pos.npy", "f4", "32314, 4")
	var want []float64
	for point := range slices.Chunk(b.Array(path).Values, 3) {
		want = append(want, point[0], point[1], point[2], float64(float32(1.0/32314)))
	}
	b.allNear("pos", b.Array("pos.npy").Values, want, 0)
}

func TestASizeMayBeAnotherBuffers(t *testing.T) {
	b := newBox(t)
	b.render(`buffers.named = { type = "float", size = "u" }
		buffers.called = { type = "float", size = "size(u)" }
		buffers.u = { type = "float", values = [[1, 2, 3], [4, 5, 6]] }
		step = [{ swap = ["u", "named"] }, { swap = ["named", "called"] }]`, "--steps 1 --save called=called.npy")
	b.holds("called.npy", 1, 2, 3, 4, 5, 6)
	b.Write("circle.toml", `buffers = { a = { type = "float", size = "b" }, b = { type = "float", size = "a" } }`)
	b.fails(2, "check circle.toml", "circle.toml:1: ", "a cycle")
}
