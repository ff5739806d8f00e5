//go:build linux

package format

import (
	"fmt"
	"strings"
	"testing"
)

func TestDerivedValuesDoNotDependOnHowOftenTheyAreAskedFor(t *testing.T) {
	b := newBox(t)
	const scene = `program.code = '''
		kernel void add(global const float *u, global float *to) { to[0] += u[0]; }
		kernel void mark(global float *marks, int step) { marks[step] = 1; }'''
		init = [{ fill = { buffer = "begun", value = 100 } }]
		step = [{ fill = { buffer = "u", value = "step + 1" } }]
		derive = [{ kernel = "add", over = 1, args.to = "plain" }, { kernel = "add", over = 1, args.to = "valued" },
		  { kernel = "add", over = 1, args.to = "begun", repeat = 2 }, { kernel = "mark", over = 1 }, { copy = ["u", "early"], when = "step < 3" }]
		[buffers]
		u = { type = "float", size = 1 }
		plain = { type = "float", size = 1, fill = 1 }
		valued = { type = "float", values = [20] }
		begun = { type = "float", size = 1 }
		marks = { type = "float", size = 7 }
		early = { type = "float", size = 1 }
		[probes]
		`
	probes := ""
	for _, name := range strings.Fields("plain valued begun marks early") {
		probes += fmt.Sprintf("of_%s = { of = %[1]q, reduce = 'sum' }\n", name)
	}
	b.render(scene+probes, "--steps 3 --every 1 --probes parts.csv --checkpoint c")
	b.must("render scene.toml --steps 3 --every 1 --probes parts.csv --resume c")
	b.must("render scene.toml --steps 6 --every 6 --probes once.csv")
	for _, file := range []string{"parts.csv", "once.csv"} {
		b.endsWithRow(file, "6,6,7,26,112,1,0")
	}
}

func TestFeedbackBetweenPicturesGivesNoNumbers(t *testing.T) {
	b := newBox(t)
	const scene = `program.code = "kernel void k(global const float *last, global float *now) { now[0] = last[0] + 1; }"
		buffers = { last = { type = "float", size = 1 }, now = { type = "float", size = 1 } }
		derive = [{ kernel = "k", over = 1 }, { swap = ["last", "now"] }]
		`
	b.Write("scene.toml", scene)
	b.must("check scene.toml")
	b.fails(2, "render scene.toml --save now=now.npy", "now depends on how often it is derived")
	b.Write("scene.toml", scene+`probes.p = { of = "now", at = 0 }`)
	b.fails(2, "check scene.toml", "scene.toml:4: now depends on how often it is derived", "line 3")
}

func TestResultsThatDoNotFitStopTheRun(t *testing.T) { onEachDevice(t, resultsThatDoNotFitStopTheRun) }

func resultsThatDoNotFitStopTheRun(b *batch) {
	// The first step's results just fit, and the second step's do not.
	b.Write("scene.toml", `step = [
		{ fill = { buffer = "i", value = "-2^29 - step" } },
		{ fill = { buffer = "l", value = "2^62 - 1 + step" } },
		{ fill = { buffer = "d", value = "1e-30 * 1e-30 ^ step" } },
		{ reduce = { of = "i", by = "sum", into = "sum_i" } },
		{ reduce = { of = "l", by = "sum", into = "sum_l" } },
		{ reduce = { of = "d", by = "max", into = "max_d" } },
		{ scan = { of = "i", into = "scan_i", inclusive = true } },
		{ scan = { of = "l", into = "scan_l" } },
		{ scan = { of = "l", into = "without_total" } },
		{ scan = { of = "d", into = "scan_d" } },
		]
		[buffers]
		i = { type = "int", size = 4 }
		l = { type = "long", size = 2 }
		d = { type = "double", size = 2 }
		sum_i = { type = "int", size = 1 }
		sum_l = { type = "long", size = 1 }
		max_d = { type = "float", size = 1 }
		scan_i = { type = "int", size = 4 }
		scan_l = { type = "long", size = 3 }
		without_total = { type = "long", size = 2 }
		scan_d = { type = "float", size = 2 }`)
	b.must("render scene.toml --steps 1 --save scan_i=fits.npy")
	b.holds("fits.npy", -1<<29, -2<<29, -3<<29, -4<<29)
	r := b.fails(1, "render scene.toml --steps 2 --save scan_i=wrapped.npy", "scene.toml:5: a result of this reduce does not fit in sum_i, an int buffer",
		"sum_l", "max_d", "scene.toml:8: a result of this scan", "scan_l", "scan_d")
	if strings.Contains(r.Stderr, "without_total") || b.exists("wrapped.npy") {
		b.t.Error("a sum that is not stored was blamed, or a wrong one was saved")
	}
}
