//go:build linux

package format

import (
	"bytes"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// garage has the buffers of structs.cl on its lines 3 to 5. What a test adds starts on line 8.
const garage = `params.n = 50
program = { sources = ["structs.cl"], defines = { REAL = "float", STEPS = "len(cars) - 47" } }
buffers.cars = { type = "Car", size = "n" }
buffers.tight = { type = "Tight", size = [10, 5] }
buffers.roomy = { type = "Roomy", size = "n" }
buffers.plain = { type = "float", size = "n" }
init = [{ kernel = "make", over = "cars" }]
`

// each gives a number for each of the garage's cars.
func each(value func(i float64) float64) []float64 {
	values := counting(50)
	for i, v := range values {
		values[i] = value(v)
	}
	return values
}

func massOf(i float64) float64 { return float64(int(i)*37%50) + 0.25 }

func TestNumPyReadsSavedStructs(t *testing.T) {
	b := newBox(t)
	flags := "--save cars=cars.npy --save tight=tight.npy --save roomy=roomy.npy --save cars.wheels[1].angle=angle.npy --save cars=cars.csv --save cars.vel,cars=cars.vtp"
	for name := range strings.FieldsSeq("pos vel engine wheels history") {
		flags += strings.ReplaceAll(" --save cars.@=@.npy", "@", name)
	}
	b.render(garage, flags)
	check := exec.Command("/usr/bin/python3", "check_structs.py") // Debian's has NumPy and VTK, whatever else is on the PATH.
	check.Dir = b.Path(".")
	if said, err := check.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, said)
	}
}

func TestCheckCountsStructsAsTheCompilerLaysThemOut(t *testing.T) {
	b := newBox(t)
	b.Write("scene.toml", garage+`probes.far = { of = "cars.pos", reduce = "max" }`)
	b.must("check scene.toml --report report.json")
	got := map[string]int64{}
	for _, item := range b.report().Memory.Items {
		got[item.Name] = item.Bytes
	}
	// By OpenCL's rules the members of a Car end at byte 116, and its float3 makes that a multiple of 16.
	for name, size := range map[string]int64{"cars": 128, "tight": 15, "roomy": 64, "for the field cars.pos": 16} {
		if got[name] != 50*size {
			t.Errorf("%s takes %d bytes, want 50 times %d", name, got[name], size)
		}
	}
}

func TestProbesAndPassesReadFields(t *testing.T) {
	b := newBox(t)
	b.render(garage+`buffers.before = { type = "float3", size = 1 }
buffers.after = { type = "float3", size = 1 }
buffers.sums = { type = "uint", size = "n" }
buffers.copied = { type = "float3", size = "n" }
buffers.shown = { type = "Roomy", size = "n" }
step = [
  { reduce = { of = "cars.pos", by = "max", into = "before" } },
  { kernel = "drive", over = "cars.pos" },
  { reduce = { of = "cars.pos", by = "max", into = "after" } },
  { scan = { of = "tight.count", into = "sums" } },
  { copy = ["cars.vel", "copied"] },
  { kernel = "twice", over = "plain", args = { from = "tight.weight" } },
]
derive = [{ kernel = "weigh", over = "cars" }]
[probes]
far = { of = "cars.pos", reduce = "max", component = "y" }
same = { of = "cars.pos.y", reduce = "max" }
gear = { of = "cars.engine.gear", reduce = "sum" }
angle = { of = "cars.wheels[1].angle", at = [9] }
low = { of = "tight.at", at = [3, 2], component = "y" }
heaviest = { of = "shown.key", reduce = "max" }
`, "--steps 2 --report report.json --save before=before.npy --save after=after.npy --save sums=sums.npy --save copied=copied.npy --save plain=plain.npy")
	b.holds("before.npy", 49+49, 98+149, 200+24.5)
	b.holds("after.npy", 49+2*49, 98+2*149, 400+1.5*49)
	b.holds("sums.npy", each(func(i float64) float64 { return 150 * i * (i - 1) })...)
	b.holds("plain.npy", each(func(i float64) float64 { return 3 * i })...)
	b.allNear("the last velocity", b.Array("copied.npy").Values[3*49:], []float64{49, 149, 249}, 0)
	r := b.report()
	for name, want := range map[string]float64{"far": 396, "same": 396, "gear": -150, "angle": 3.5, "low": -23, "heaviest": 3 * 49.25} {
		b.near(name, r.probe(name), want, 0)
	}
}

func TestPassesMoveWholeStructs(t *testing.T) {
	b := newBox(t)
	b.render(garage+`buffers.spare = { type = "Car", size = "n" }
buffers.old = { type = "Car", size = "n", fill = 0 }
step = [
  { copy = ["cars", "old"] },
  { sort = { keys = "cars.mass", values = ["cars", "tight", "roomy"] } },
  { swap = ["cars", "spare"] },
  { copy = ["old", "cars"] },
  { fill = { buffer = "old" } },
]`, "--steps 1 --save cars.mass=unsorted.npy --save spare.mass=mass.npy --save spare.history=history.npy --save tight.at.y=y.npy --save roomy.key=key.npy --save old.history=zero.npy")
	b.holds("unsorted.npy", each(massOf)...)
	b.holds("mass.npy", each(func(i float64) float64 { return i + 0.25 })...)
	b.holds("key.npy", counting(50)...)
	var history, y []float64
	for place := range 50 {
		car := float64(place * 23 % 50) // 23 undoes the factor 37.
		y = append(y, -car)
		for k := range 6 {
			history = append(history, 1000*car+float64(k))
		}
	}
	b.holds("history.npy", history...)
	b.holds("y.npy", y...)
	b.holds("zero.npy", make([]float64, 300)...)
}

func TestFieldsSteerCountAndCompact(t *testing.T) {
	b := newBox(t)
	b.render(`dt = "value(cars.mass, 1)"
`+garage+`buffers.sold = { type = "uint", size = 1 }
buffers.gears = { type = "uint", size = 5 }
buffers.modes = { type = "float2", size = [10, 5] }
step = [
  { histogram = { of = "cars.engine.gear", into = "gears", range = [-5.5, -0.5] } },
  { fft = { of = "tight.at", into = "modes" } },
  { compact = { keep = "cars.sold", values = "cars", count = "sold" } },
]
probes = { clock = "time", count = "value(sold)", mean = "value(modes).x / n", second = "value(cars.pos, 1).y" }
`, "--steps 2 --report report.json --save gears=gears.npy")
	b.holds("gears.npy", 10, 10, 10, 10, 10)
	// Every third car is sold, so the first step makes car 3 the second.
	r := b.report()
	for name, want := range map[string]float64{"clock": massOf(1) + massOf(3), "count": 17, "mean": 24.5, "second": 6} {
		b.near(name, r.probe(name), want, 1e-5)
	}
}

func TestTheWatchNamesTheField(t *testing.T) {
	b := newBox(t)
	b.Write("scene.toml", garage+`step = [{ kernel = "drive", over = "cars" }, { kernel = "crash", over = "cars" }]`)
	b.must("render scene.toml --steps 2") // The NaN in the union is no blow-up.
	b.fails(1, "render scene.toml --steps 9", "scene.toml:8: cars.wheels[1].angle turned NaN in step 3, in the pass crash: first at cars.wheels[1].angle[7] = NaN", "give cars watch = false")
	b.Write("scene.toml", garage+`step = [{ kernel = "overload", over = "n" }]`)
	b.fails(1, "render scene.toml --steps 1", "tight.at turned infinite in step 1", "tight.at[9, 0] = (9, +Inf)")
}

func TestStructsOutOfBounds(t *testing.T) {
	b := newBox(t)
	b.Write("scene.toml", garage+`step = [{ kernel = "overtake", over = "cars" }]`)
	b.fails(1, "render scene.toml --steps 1", "overtake wrote past the end of cars in step 1: at offset 50, where the valid ones are 0 to 49")
	b.Write("scene.toml", garage+`step = [{ kernel = "peek", over = "cars" }]`)
	b.fails(1, "render scene.toml --steps 1 --check-bounds", "structs.cl:", "peek read past the end of cars", "offset 50")
}

func TestCheckpointsOfStructs(t *testing.T) {
	b := newBox(t)
	const drives = garage + `step = [{ kernel = "drive", over = "cars" }]` + "\n"
	b.render(drives, "--steps 5 --save cars=whole.npy")
	b.must("render scene.toml --steps 2 --checkpoint c")
	b.must("render scene.toml --steps 3 --resume c --save cars=resumed.npy")
	if !bytes.Equal(b.Read("whole.npy"), b.Read("resumed.npy")) {
		t.Error("the resumed run has other bytes")
	}

	// The members trade places, and the struct keeps its size.
	header := string(b.Read("structs.h"))
	b.Write("structs.h", strings.Replace(header, "float weight; ushort count;", "ushort count; float weight;", 1)+`
struct __attribute__((packed)) Old { uchar flag; float weight; ushort count; float2 at; };
kernel void convert(global const struct Old *old_tight, global struct Tight *tight) { tight[get_global_id(0)].weight = old_tight[get_global_id(0)].weight; }`)
	b.fails(2, "render scene.toml --steps 3 --resume c", "the checkpoint does not fit the scene: tight is 10 x 5 structs { uchar flag at 0, float weight at 1,",
		"ushort count at 1, float weight at 3, float2 at at 7 } of 15 bytes here", `buffers.old_tight = { was = "tight", type = "OldStruct"`)
	b.render(drives+`[[migrate]]
buffers.old_tight = { was = "tight", type = "Old", size = "tight" }
passes = [{ fill = { buffer = "tight" } }, { kernel = "convert", over = "n" }]`, "--steps 3 --resume c --save tight.weight=weight.npy")
	b.holds("weight.npy", each(func(i float64) float64 { return 1.5 * i })...)
}

func TestTestsOfASceneWithStructs(t *testing.T) {
	b := newBox(t)
	const tested = garage + `probes.mass = { of = "cars.mass", reduce = "sum" }
tests = [{ expect = { mass = "len(cars) * 24.75" } }]`
	b.Write("scene.toml", tested)
	b.says(b.must("test scene.toml").Stdout, "1 passed")
	b.Write("scene.toml", strings.Replace(tested, "24.75", "24", 1))
	b.fails(1, "test scene.toml", "mass is 1237.5, and should be exactly 1200")
	b.Write("scene.toml", garage+`probes.mass = { of = "cars.mas", reduce = "sum" }`)
	b.fails(2, "test scene.toml", `cars has no field "mas"`)
}

func TestStructsLoadBack(t *testing.T) {
	b := newBox(t)
	b.Write("scene.toml", garage)
	// The fields of a Car depend on the number of cars, which here only the file gives.
	b.Write("empty.toml", strings.NewReplacer("n = 50", "n = 7", "init =", "# init =").Replace(garage))
	b.MustRun(strings.Fields("render scene.toml --save cars,tight,roomy=want.npz --save cars,roomy=c.csv --save tight=t.csv --save cars,roomy=c.vti --save tight=t.vti")...)
	for _, files := range [][2]string{{"want.npz", "want.npz"}, {"c.csv", "t.csv"}, {"c.vti", "t.vti"}} {
		b.MustRun("render", "empty.toml", "--load", "cars="+files[0], "--load", "roomy="+files[0], "--load", "tight="+files[1], "--save", "cars,tight,roomy=got.npz")
		if !bytes.Equal(b.Read("got.npz"), b.Read("want.npz")) {
			t.Errorf("%s give other structs", files)
		}
	}
}

func TestMistakesWithStructs(t *testing.T) {
	b := newBox(t)
	mistakes := [][]string{
		{`buffers.a = { type = "Cra", size = 4 }`, `unknown type "Cra"`, `Did you mean "Car"?`, "Car, Roomy, Tight, Wheel, char"},
		{`buffers.b = { type = "Triple", size = 4 }`, "Triple in structs.cl is no struct"},
		{`buffers.c = { type = "Wheel", size = 4, fill = 1 }`, "c is a Wheel buffer, which can be filled only with 0"},
		{`buffers.d = { type = "Wheel", values = [1, 2] }`, "d is a Wheel buffer, which cannot have the key values"},
		{`buffers.e = { type = "Wheel" }`, "e has no size"},
		{`probes.f = { of = "cars.poss", reduce = "max" }`, `cars has no field "poss"`, `Did you mean "pos"?`},
		{`probes.g = { of = "cars", reduce = "max" }`, "cars holds structs, and a buffer of numbers is needed here", "cars.tag, cars.pos"},
		{`probes.h = { of = "cars.engine", reduce = "max" }`, "cars.engine holds structs", "cars.engine.id, cars.engine.gear"},
		{`probes.i = { of = "cars.wheels[2].angle", reduce = "max" }`, "cars.wheels has no element 2", "from 0 to 1"},
		{`probes.j = { of = "cars.wheels.angle", reduce = "max" }`, `cars.wheels has no field "angle"`, "cars.wheels[0]"},
		{`layers = [{ type = "spheres", position = "cars.pos", radius = "cars.size", color = "cars.colour" }]`, `cars has no field "size"`, `cars has no field "colour"`},
		{`step = [`},
		{`{ fill = { buffer = "cars.mass" } },`, "this pass would change cars.mass, and a field can only be read"},
		{`{ sort = { keys = "cars.mass", values = "plain" } },`, "this pass would change cars.mass"},
		{`{ swap = ["cars", "roomy"] },`, "cannot swap cars, a Car buffer of 50, and roomy, a Roomy buffer of 50"},
		{`{ kernel = "drive", over = "n", args = { cars = "roomy" } },`, "the argument `Car *cars` of drive is given roomy, a 1D Roomy buffer"},
		{`{ kernel = "twice", over = "n", args = { from = "roomy" } },`, "the argument `float *from` of twice is given roomy", `pass "roomy.FIELD"`},
		{`{ kernel = "twice", over = "n", args = { from = "plain", plain = "cars.mass" } },`, "the argument `float *plain` of twice is given the field cars.mass, which can only be read"},
		{`]`},
	}
	scene, words := garage, []string(nil)
	for i, m := range mistakes {
		scene += m[0] + "\n"
		if len(m) > 1 {
			words = slices.Concat(words, []string{"scene.toml:" + strconv.Itoa(8+i) + ": " + m[1]}, m[2:])
		}
	}
	b.Write("scene.toml", scene)
	if r := b.fails(2, "check scene.toml", words...); strings.Count(r.Stderr, "scene.toml:") != len(mistakes)-1 {
		t.Errorf("the mistakes have caused further errors:\n%s", r.Stderr)
	}

	b.Write("scene.toml", garage)
	b.fails(2, "render scene.toml --save cars.poss=a.npy --save plain.x=b.npy --save cars=c.vtp --save cars.pos,cars=d.ply",
		`cars has no field "poss"`, "plain holds no structs", "as in cars.pos,cars=FILE", "cars.odometer holds 64-bit integers")
	b.WriteArray("a.npy", "50", counting(50)...)
	b.fails(2, "render scene.toml --load cars=a.npy --load cars.mass=a.npy", "a.npy is a NumPy array without names, and cars holds structs", "cars.mass is a field")
}

func TestSourcesMustAgreeOnAStruct(t *testing.T) {
	b := newBox(t)
	const scene = `program.sources = ["a.cl", "b.cl"]
buffers.cells = { type = "Cell", size = 2 }
init = [{ kernel = "first", over = 2 }, { kernel = "second", over = 2 }]`
	b.Write("a.cl", "typedef struct { int a; float b; } Cell; kernel void first(global Cell *cells) { cells[get_global_id(0)].a = 3; }")
	b.Write("b.cl", "typedef struct { int a; float b; } Alike; kernel void second(global Alike *cells) { cells[0].b = cells[1].a; }")
	b.render(scene, "--save cells.b=b.npy")
	b.holds("b.npy", 3, 0)
	b.Write("b.cl", "typedef struct { float b; int a; } Cell; kernel void second(global Cell *cells) {}")
	b.fails(2, "check scene.toml", "scene.toml:2: a.cl and b.cl define Cell in different ways", "In b.cl it is { float b at 0, int a at 4 } of 8 bytes")
	b.Write("b.cl", "typedef struct { flaot b; int a; } Cell;")
	if r := b.fails(2, "check scene.toml", "b.cl:1"); strings.Count(r.Stderr, "b.cl:1") != 1 || strings.Contains(r.Stderr, "scene.toml") {
		t.Errorf("one mistake has caused several errors:\n%s", r.Stderr)
	}
}
