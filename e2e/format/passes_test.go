//go:build linux

package format

import (
	"fmt"
	"strings"
	"testing"
)

const journal = `program.sources = ["journal.cl"]
buffers.journal = { type = "float", size = 32 }
`

func note(value, keys string) string {
	return fmt.Sprintf(`{ kernel = "note", over = 1, args.value = %q%s }`, value, keys)
}

func (b box) noted(want ...float64) {
	b.t.Helper()
	all := b.Array("journal.npy").Values
	b.allNear("the journal", all[1:1+int(all[0])], want, 0)
}

func TestPassOrder(t *testing.T) {
	for name, c := range map[string]struct {
		scene string
		steps int
		want  []float64
	}{
		"stages, whatever their order in the file": {
			"step = [" + note("30 + step", "") + "," + note("40 + step", "") + "]\nprepare = " + note("20", "") + "\ninit = " + note("10", ""),
			2, []float64{10, 20, 30, 40, 31, 41}},
		"when":              {"step = " + note("step", `, when = "step % 2 == 0 && step != 2"`), 7, []float64{0, 4, 6}},
		"repeat, 0 too":     {"step = " + note("10 * step + i", `, repeat = "step", counter = "i"`), 3, []float64{10, 20, 21}},
		"when of a counter": {"init = " + note("i", `, repeat = 4, counter = "i", when = "i != 1"`), 0, []float64{0, 2, 3}},
		"nested groups": {`init = { repeat = 3, counter = "i", passes = [{ repeat = "i + 1", counter = "j", passes = [` + note("10 * i + j", "") + "] }, " + note("-1", "") + "] }",
			0, []float64{0, -1, 10, 11, -1, 20, 21, 22, -1}},
		"a counter binds by name": {`init = { repeat = 2, counter = "value", passes = [{ kernel = "note", over = 1 }] }`, 0, []float64{0, 1}},
		"a dt that changes":       {"dt = '2 ^ -step'\nstep = [" + note("time", "") + "," + note("dt", "") + "]", 3, []float64{0, 1, 1, 0.5, 1.5, 0.25}},
		"a param of the clock":    {"dt = 0.5\nparams.value = 'time * 4'\nstep = { kernel = 'note', over = 1 }", 3, []float64{0, 2, 4}},
		"an empty range":          {`step = { kernel = "note", over = "step % 2", args.value = "step" }`, 4, []float64{1, 3}},
		"fill and copy": {`buffers.a = { type = "float", size = 1 }
			buffers.b = { type = "float", size = 1 }
			step = [{ fill = { buffer = "a", value = "step + 5" } }, { copy = ["a", "b"] }, { fill.buffer = "a" },
			  { kernel = "note_first", over = 1, args.of = "b" }, { kernel = "note_first", over = 1, args.of = "a" }]`, 2, []float64{5, 0, 6, 0}},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBox(t)
			b.render(journal+c.scene, fmt.Sprint("--save journal=journal.npy --steps ", c.steps))
			b.noted(c.want...)
		})
	}
}

func TestLoadComesBetweenInitAndPrepare(t *testing.T) {
	b := newBox(t)
	b.WriteArray("three.npy", "1", 3)
	b.render(journal+`buffers.u = { type = "float", size = 1, fill = 1 }
		init = [{ kernel = "note_first", over = 1, args.of = "u" }, { fill = { buffer = "u", value = 2 } }]
		prepare = [{ kernel = "note_first", over = 1, args.of = "u" }]`, "--load u=three.npy --save journal=journal.npy")
	b.noted(1, 3)
}

func TestDeriveRunsOnlyWhenNeeded(t *testing.T) {
	b := newBox(t)
	scene := journal + `buffers.u = { type = "float", size = 1, fill = 1 }
		buffers.tenfold = { type = "float", size = 1 }
		buffers.unused = { type = "float", size = 1 }
		step = [{ kernel = "scale", over = 1, args = ["u", "u", 2] }]
		derive = [{ kernel = "scale", over = 1, args = ["u", "tenfold", 10] },
		  { kernel = "scale", over = 1, args = ["u", "unused", "step"] },
		  { kernel = "note_first", over = 1, args.of = "tenfold" }]
		probes.notes = { of = "journal", at = 0 }`
	b.Write("scene.toml", scene)
	for flags, want := range map[string]int{"": 5, "--save tenfold=a.npy --save tenfold=b.npy": 6} {
		trace := b.must("render scene.toml --steps 5 --trace " + flags).Stderr
		if got := strings.Count(trace, "clEnqueueNDRangeKernel") - strings.Count(trace, "kernel=watch, work_dim") - strings.Count(trace, "kernel=look, work_dim"); got != want {
			t.Errorf("with %q there were %d launches, want %d", flags, got, want)
		}
	}
	b.must("render scene.toml --steps 5 --save journal=journal.npy")
	b.noted(320)
	b.must("render scene.toml --steps 5 --every 2 --probes probes.csv --save journal=journal.npy")
	b.noted(320)
}

func TestWindowSizedBuffer(t *testing.T) {
	b := newBox(t)
	b.render(journal+`buffers.screen = { type = "float2", size = "window" }
		derive = [{ kernel = "cover", over = "screen" }]`, "--size 3x2 --save screen=screen.npy")
	b.holds("screen.npy", 0, 0, 1, 0, 2, 0, 0, 1, 1, 1, 2, 1)
}

func TestValueThatGoesWrongDuringTheRun(t *testing.T) {
	b := newBox(t)
	b.Write("scene.toml", journal+"step = "+note("0", `, repeat = "1 - step"`))
	b.fails(2, "render scene.toml --steps 3 --save journal=journal.npy", "scene.toml:3: repeat is -1")
	if b.exists("journal.npy") {
		t.Error("a run that failed left a result")
	}
}

func TestMouse(t *testing.T) {
	b := newBox(t)
	b.render(journal+`buffers.seen = { type = "float8", size = 4 }
		step = [{ kernel = "watch", over = 1 }]
		probes.steps = "step"
		[[tests]]
		steps = 4
		mouse = [[1, 2], [4, 6, 1], { at = [5, 5], buttons = 6 }]
		expect.steps = 4`, "--steps 4 --save seen=still.npy")
	b.holds("still.npy", make([]float64, 32)...)
	b.must("render scene.toml --test 1 --save seen=seen.npy")
	b.holds("seen.npy", 1, 2, 0, 0, 0, 0, 1, 0, 4, 6, 1, 3, 4, 1, 1, 0, 5, 5, 0, 1, -1, -1, 6, 0, 5, 5, 0, 0, 0, 0, 0, 0)
}

func TestGroupTooLargeShrinksOnlyIfTheKernelCannotTell(t *testing.T) {
	b := newBox(t)
	const scene = `program.code = "kernel void k(global int *u) { if (get_global_id(0) == 0) u[0] = get_global_size(0); }"
		buffers.u = { type = "int", size = 1 }
		step = [{ kernel = "k", over = 5, group = 49152, pad = true }]`
	b.render(scene, "--steps 1 --save u=u.npy")
	b.holds("u.npy", 49152)
	b.render(strings.Replace(scene, `"kernel`, `"#if 0\nasm();\n#endif\nkernel`, 1), "--steps 1 --save u=other.npy") // as a GPU's fast path is, here
	b.holds("other.npy", 49152)
	b.Write("scene.toml", strings.Replace(scene, "get_global_size", "get_local_size", 1))
	b.fails(3, "render scene.toml --steps 1", "a group of [49152] is too large")
}
