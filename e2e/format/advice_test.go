//go:build linux

package format

import (
	"fmt"
	"strings"
	"testing"
)

// oneKernel writes a scene that runs code's kernel k over something, on line 2.
func (b box) oneKernel(code, over string) {
	b.Write("k.cl", code)
	b.Write("k.toml", using("k.cl")+fmt.Sprintf("step = [{ kernel = 'k', over = %s }]\nbuffers.u = { type = 'float', size = [4, 4] }", over))
}

func TestCompilerErrorsHaveRemedies(t *testing.T) {
	b := newBox(t)
	b.oneKernel(`kernel void k(global float *u) {
		u[0] = random_uniform(0, 0, 0, 0).x;
		u[1] = BOUNDARY_WRAP;
		u[2] = interpolate_2d_float(u);
		u[3] = rand();
		u[4] = rate;
		atomic_add(u, 1.0f);
		u[5] = mine(1);
	}`, "1")
	r := b.fails(2, "check k.toml", `Add #include "tandem/random.h"`, `Add #include "tandem/boundary.h"`, `Add #include "tandem/interpolate.h"`,
		"no random numbers", "If rate is the scene's", "'atomic_add'", "scale them to integers")
	if strings.Contains(r.Stderr, "If mine") {
		t.Error("a function is taken for an argument")
	}
	b.oneKernel("void k(global float *u) {}\nkernel void other(global float *u) {}", "1")
	b.fails(2, "check k.toml", "k.toml:2: k in k.cl is not compiled as a kernel", "kernel void k(")
}

func TestRangesThatDoNotSuitTheKernel(t *testing.T) {
	b := newBox(t)
	const (
		row  = "kernel void k(global float *u) { u[get_global_id(0)] = 1; }\n"
		grid = "kernel void k(global float *u) { if (u) { u[0] = 0; } u[get_global_id(1) * 4 + get_global_id(0)] = 1; }\n"
	)
	for _, c := range []struct{ code, over, want string }{
		{"#define ID(axis) get_global_id(axis)\nkernel void k(global float *u) { u[ID(1) * 4 + ID(0)] = 1; }", "'u'", ""},
		{row, "'len(u)'", ""},
		{row, "[16, 1]", ""},
		{grid, "4", "k reads get_global_id(1), which is always 0"},
		{grid, "'u'", ""},
		{"int y(void) { return get_global_id(1); }\nkernel void k(global float *u) { u[y() * 4 + get_global_id(0)] = 1; }", "'u'", ""},
		{"kernel void k(global float *u) { for (int i = 0; i < 2; i++) u[get_global_id(0)] += get_global_id(i); }", "'u'", ""},
	} {
		b.oneKernel(c.code, c.over)
		if said := b.must("check k.toml").Stderr; (said == "") != (c.want == "") || !strings.Contains(said, c.want) || said != "" && !strings.HasPrefix(said, "k.toml:2: warning: ") {
			t.Errorf("over = %s of %s: it said %q, want %q", c.over, c.code, said, c.want)
		}
	}
	b.oneKernel(row+"kernel void other(global float *u) { u[get_global_id(1)] = 1; }", "'u'")
	b.fails(2, "render k.toml --steps 1", "k.toml:2: over has 2 axes, and k never reads get_global_id(1)", `over = "len(u)"`)
	b.oneKernel("kernel void k(global float *u) { u[get_global_id(1)] = 1; }", "'u'")
	b.fails(2, "check k.toml", "k never reads get_global_id(0)")
}

func TestABlankPictureIsExplained(t *testing.T) {
	b := newBox(t)
	b.Write("bare.toml", "title = 'Bare'")
	b.says(b.must("render bare.toml --size 8x8 -o a.png").Stderr, "bare.toml: warning: the scene has no layers")
	if said := b.must("render heat.toml --size 8x8 -o a.png").Stderr + b.must("check bare.toml").Stderr; strings.Contains(said, "warning") {
		t.Error(said)
	}
}

func TestAnOutputIsNotDroppedForASecondOne(t *testing.T) {
	b := newBox(t)
	b.fails(2, "render heat.toml -o a.png -o b.png", "--output b.png: this flag names one file, and has already been given a.png")
	b.fails(2, "render heat.toml --probes a.csv --probes b.csv", "--probes b.csv:")
	b.must("render heat.toml --probes a.csv --probes a.csv")
}

func TestARunWithNoOutputSaysSo(t *testing.T) {
	b := newBox(t)
	b.says(b.must("render heat.toml --steps 1").Stderr, "ran 1 step, and wrote nothing")
	if said := b.must("render heat.toml --steps 1 --report report.json").Stderr; said != "" {
		t.Error(said)
	}
}
