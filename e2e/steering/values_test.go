//go:build linux

package steering

import (
	"fmt"
	"testing"
)

const journal = `program.sources = ["steer.cl"]
buffers.journal = { type = "float", size = 32 }
buffers.a = { type = "float", size = 1, fill = 1 }
buffers.table = { type = "int", values = [[3, 0, 2], [7, 8, 9]] }
`

const double = `{ kernel = "scale", over = 1, args.factor = 2 }`

func note(number, keys string) string {
	return fmt.Sprintf(`{ kernel = "note", over = 1, args.number = %q%s }`, number, keys)
}

func TestValueIsTheBufferAtThatPoint(t *testing.T) {
	for name, c := range map[string]struct {
		scene string
		steps int
		want  []float64
	}{
		"before and after a pass": {"step = [" + note("value(a)", "") + "," + double + "," + note("value(a)", "") + "]", 2, []float64{1, 2, 2, 4}},
		"through params that bind by name": {`params = { number = "twice + 1", twice = "2 * value(a)" }
			step = [{ kernel = "note", over = 1 }, ` + double + "]", 3, []float64{3, 5, 9}},
		"after a swap": {`buffers.b = { type = "float", size = 1, fill = 5 }
			step = [` + note("value(a)", "") + `, { swap = ["a", "b"] }]`, 3, []float64{1, 5, 1}},
		"an index, a cell and an index from the device": {
			"init = [" + note("value(table, 4)", "") + "," + note("value(table, [2, 1])", "") + "," + note("value(table, value(table))", "") + "]", 0, []float64{8, 9, 7}},
		"an index that counts":       {"init = " + note("value(table, i)", `, repeat = 4, counter = "i"`), 0, []float64{3, 0, 2, 7}},
		"when":                       {"step = " + note("step", `, when = "value(table, step)"`), 4, []float64{0, 2, 3}},
		"repeat":                     {"step = " + note("step", `, repeat = "value(table, step)"`), 3, []float64{0, 0, 0, 2, 2}},
		"only the side that applies": {"step = " + note("step < 2 ? value(table, 4 + step) : step > 3 && value(table, step - 4) == 3", ""), 5, []float64{8, 9, 0, 0, 1}},
		"a vector and an image": {`buffers.v = { type = "half4", values = [[1, 2, 3, 4]] }
			images.picture = { format = "r8", size = [2, 2], fill = 1 }
			init = [` + note("value(v).z", "") + "," + note("value(picture, [1, 1])", "") + "]", 0, []float64{3, 1}},
		"every digit of an integer": {`buffers.big = { type = "ulong", size = 1, fill = "2^64 - 3" }
			init = ` + note("value(big) % 1000", ""), 0, []float64{613}},
		"dt keeps its value through a step": {`dt = "value(a)"
			params.half = "dt / 2"
			step = [` + double + "," + note("dt", "") + "," + note("half", "") + "," + note("time", "") + "]", 3, []float64{1, 0.5, 0, 2, 1, 1, 4, 2, 3}},
		"until is tested after a repetition": {"step = { repeat = 9, until = 'value(a) >= 4', passes = [" + double + "," + note("value(a)", "") + "] }", 2, []float64{2, 4, 8}},
		"repeat is the most":                 {"init = " + note("i", `, repeat = 3, counter = "i", until = "value(a) < 0"`), 0, []float64{0, 1, 2}},
		// Heron's method from 1 changes by 0.5, 0.083, 0.0025 and 2e-6.
		"a loop that converges": {`buffers.change = { type = "float", size = 1 }
			init = { repeat = 99, counter = "i", until = "value(change) < 1e-4", passes = [{ kernel = "heron", over = 1 }, ` + note("i", "") + "] }", 0, []float64{0, 1, 2, 3}},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBox(t)
			b.Write("scene.toml", journal+c.scene)
			b.expect(0, fmt.Sprint("render scene.toml --save journal=journal.npy --steps ", c.steps))
			all := b.Array("journal.npy").Values
			b.allNear("the journal", all[1:1+int(all[0])], c.want, 0)
		})
	}
}

func TestValueInARangeADerivePassAndAProbe(t *testing.T) {
	b := newBox(t)
	b.Write("scene.toml", journal+`buffers.marks = { type = "float", size = 4 }
		buffers.sum = { type = "float", size = 1 }
		buffers.twice = { type = "float", size = 1 }
		steps_per_frame = "value(table, 2)"
		step = { kernel = "mark", over = "value(table, step % 3)" }
		derive = [{ reduce = { of = "marks", by = "sum", into = "sum" } }, { fill = { buffer = "twice", value = "2 * value(sum)" } }]
		probes.p = "value(twice) + 1"`)
	b.expect(0, "render scene.toml --steps 4 --save marks=marks.npy --probes p.csv")
	b.allNear("marks", b.Array("marks.npy").Values, []float64{3, 3, 2, 0}, 0)
	b.allNear("the probe at steps 0, 2 and 4", b.column("p.csv", "p"), []float64{1, 7, 17}, 0)
}

func TestValueSeesStepsThatWaitToBeFused(t *testing.T) {
	b := newBox(t)
	b.Write("grow.cl", "#include \"tandem/stencil.h\"\nvoid grow(float *u, float by) { *u += by; }")
	b.Write("scene.toml", `program.sources = ["grow.cl"]
		buffers.u = { type = "float", size = [64, 64], fill = 1 }
		step = { stencil = { function = "grow", writes = "u", radius = 1, boundary = "periodic", fuse = 4 }, args.by = "step % 3 == 2 ? value(u) : 1" }
		probes.p = "value(u, [9, 9])"`)
	b.expect(0, "render scene.toml --steps 9 --every 9 --probes p.csv")
	b.allNear("u", b.column("p.csv", "p"), []float64{1, 36}, 0) // 1, 2, 3, 6, 7, 8, 16, 17, 18, 36
}

func TestMistakesWithValue(t *testing.T) {
	derived := `derive = { fill = { buffer = "a" } }` + "\n"
	for name, c := range map[string]struct{ scene, message string }{
		"an index past the buffer":  {"step = " + note("value(table, 6)", ""), `scene.toml:5: value\(table, 6\) is not an element of table\n.*from 0 to 5`},
		"a cell past the buffer":    {"step = " + note("value(table, [3, 0])", ""), `scene.toml:5: value\(table, \[3, 0\]\) is not an element`},
		"an index that runs past":   {"params.p = 'value(table, step)'\nstep = " + note("p", ""), `scene.toml:5: value\(table, 6\) is not an element of table, at step 6\n.*from 0 to 5`},
		"a fraction":                {"step = " + note("value(table, step / 2)", ""), `scene.toml:5: value\(table, 0.5\) is not`},
		"too many coordinates":      {"step = " + note("value(table, [0, 0, 0])", ""), `scene.toml:5: .*3 coordinates`},
		"a misspelt buffer":         {"step = " + note("value(tabel)", ""), `(?s)scene.toml:5: .*"tabel".*table`},
		"a probe":                   {"dt = 'value(p)'\nprobes.p = 'step'", `(?s)scene.toml:5: .*is a probe.*reduce pass`},
		"a buffer without value":    {"dt = 'a'", `(?s)scene.toml:5: .*value\(a\)`},
		"a size":                    {`buffers.b = { type = "float", size = "value(table)" }`, `scene.toml:5: "value\(table\)" changes during a run`},
		"a derived buffer in steps": {"step = " + note("value(a)", "") + "\n" + derived, `scene.toml:5: this pass uses a, which the \[\[derive\]\] pass on line 6`},
		"a derived buffer in dt":    {"dt = 'value(a)'\n" + derived, `scene.toml:5: dt reads a, which the \[\[derive\]\] pass on line 6`},
		"a scratch buffer in dt":    {"dt = 'value(s)'\n" + `buffers.s = { type = "float", size = 1, scratch = true }`, `scene.toml:5: dt reads s, which is scratch`},
		"until without repeat":      {"step = " + note("1", ", until = 'step > 1'"), `(?s)scene.toml:5: .*no repeat.*repeat = 1000`},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBox(t)
			b.Write("scene.toml", journal+c.scene)
			b.expect(2, "render scene.toml --steps 9", c.message)
		})
	}
}
