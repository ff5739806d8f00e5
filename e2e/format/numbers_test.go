//go:build linux

package format

import (
	"strings"
	"testing"
)

// lastRow returns the last line of a CSV file.
func (b box) lastRow(name string) string {
	lines := strings.Fields(string(b.Read(name)))
	return lines[len(lines)-1]
}

func (b box) endsWithRow(name, want string) {
	b.t.Helper()
	if got := b.lastRow(name); got != want {
		b.t.Errorf("%s ends with\n%s, want\n%s", name, got, want)
	}
}

func TestOperatorsAndNumbersAreThoseOfC(t *testing.T) {
	b := newBox(t)
	b.render(`params = { paused = false, a = 3, tol = "2 * 1.e-3", h = "a ?.5 : 1" }
		[probes]
		not_times = "!paused * 0.25"
		not_mod = "!a % 3"
		same_sign = "paused > 0 == a < 0"
		point_e = "tol"
		question_point = "h"`, "--probes p.csv")
	b.endsWithRow("p.csv", "0,0,0.25,0,1,0.002,0.5")
}

func TestLongIntegersStayExact(t *testing.T) {
	b := newBox(t)
	b.render(`init = [{ kernel = "k", over = 1, args.pair = ["-big", 1] }]
		step = [{ fill = { buffer = "stepped", value = "big * 1000 + step" } }]
		params = { big = 1, next = "big + 2", mask = "2^64 - 1" }
		program.defines = { NEXT = "next", MASK = "mask", LEAST = "-2^63 + 0 * big" }
		program.code = '''kernel void k(global long4 *given, global ulong *all, long next, long2 pair) {
			*given = (long4)(next, pair.x, NEXT, LEAST / 1);
			*all = MASK;
		}'''
		[buffers]
		golden = { type = "ulong", size = 1, fill = "0x9E3779B97F4A7C15" }
		quoted = { type = "long", size = 1, fill = "-9007199254740993" }
		listed = { type = "long2", size = 1, fill = [9007199254740993, 1] }
		valued = { type = "long2", values = [["big % 10", "big == 9007199254740992"]] }
		stepped = { type = "long", size = 1 }
		given = { type = "long4", size = 1 }
		all = { type = "ulong", size = 1 }`, "--steps 2 --set big=9007199254740993 --save golden,quoted,listed,valued,stepped,given,all=l.csv")
	b.endsWithRow("l.csv", "11400714819323198485,-9007199254740993,9007199254740993,1,3,0,9007199254740993001,"+
		"9007199254740995,-9007199254740993,9007199254740995,-9223372036854775808,18446744073709551615")
}

func TestLongProbesReachEveryOutput(t *testing.T) {
	b := newBox(t)
	const scene = `step = [{ fill = { buffer = "odd", value = "9007199254740993 + (step == 0 ? 2 : -2 * step)" } }]
		buffers.odd = { type = "long", values = [9007199254740993] }
		buffers.big = { type = "long", size = 64, fill = 4611686018427387904 }
		[probes]
		p = { of = "odd", at = 0 }
		sum = { of = "big", reduce = "sum" }
		began = "first(p)"
		top = "highest(p)"
		span = "highest(p) - lowest(p)"
		[[tests]]
		expect.p = `
	b.render(scene+"9007199254740993", "--steps 2 --probes p.csv --checkpoint c")
	b.must("render scene.toml --steps 1 --probes p.csv --resume c --report report.json")
	b.endsWithRow("p.csv", "3,3,9007199254740989,295147905179352825856,9007199254740993,9007199254740995,6")
	b.says(string(b.Read("report.json")), `"began": 9007199254740993`, `"sum": 295147905179352825856`)
	b.must("test scene.toml --report report.json")
	b.says(string(b.Read("report.json")), `"p": 9007199254740993`)
	b.Write("scene.toml", scene+"9007199254740992")
	b.fails(1, "test scene.toml", "p is 9007199254740993, and should be exactly 9007199254740992")
}

func TestSizeOfA2DBufferHasTwoAxes(t *testing.T) {
	b := newBox(t)
	b.render(`program.code = "kernel void k(global float8 *out, int2 dims, float2 cell, int3 all) { *out = (float8)(dims.x, dims.y, cell, all.x, all.y, all.z, 0); }"
		params.cell = "[1, 2] / size(u)"
		buffers.u = { type = "float", size = [8, 4] }
		buffers.twice = { type = "float", size = "2 * size(u)" }
		buffers.out = { type = "float8", size = 1 }
		init = [{ kernel = "k", over = "size(u) / size(u)", group = [1, 1, 1], args = { dims = "size(u)", all = "size(twice)" } }]`, "--save out=out.npy")
	b.holds("out.npy", 8, 4, 0.125, 0.5, 16, 8, 1, 0)
	b.Write("deep.toml", strings.Replace(string(b.Read("scene.toml")), "[8, 4]", "[8, 4, 2]", 1))
	b.fails(2, "check deep.toml", "mixes vectors of 2 and 3")
}

func TestNumbersThatAFloatCannotHoldAreRefused(t *testing.T) {
	b := newBox(t)
	b.Write("scene.toml", journal+`buffers.a = { type = "float2", size = 1, fill = [1, 1e-50] }
		buffers.b = { type = "half", values = [1e-9] }
		buffers.c = { type = "float", size = 1, fill = 1e40 }
		buffers.pos = { type = "float4", size = 1 }
		init = [{ grid = { position = "pos", radius = 4e-50, into = "grid" } }]
		step = [{ kernel = "note", over = 1, args.value = 2e-50 }, { fill = { buffer = "journal", value = 3e-50 } }]`)
	b.fails(2, "check scene.toml", "1e-50 is too small for float", "1e-09 is too small for half", "1e+40 does not fit in float",
		"2e-50 is too small for float", "3e-50 is too small for float", "4e-50, is too small for float")
	b.render(journal+`step = [{ kernel = "note", over = 1, args.value = "exp(-200 * step)" }]`, "--steps 2 --save journal=journal.npy")
	b.noted(1, 0)
}

func TestClockColumnsGiveWayToProbes(t *testing.T) {
	b := newBox(t)
	b.render("probes = { time = 5, step = 7 }", "--steps 1 --probes p.csv --checkpoint c")
	const rows = "0,0,5,7\n1,1,5,7\n"
	for _, begun := range []string{string(b.Read("p.csv")), "step,time,time,step\n" + rows} {
		b.Write("p.csv", begun)
		b.must("render scene.toml --steps 1 --probes p.csv --resume c")
		if got := string(b.Read("p.csv")); got != "tandem.step,tandem.time,time,step\n"+rows+"2,2,5,7\n" {
			t.Errorf("after\n%s\nthe file is\n%s", begun, got)
		}
	}
}
