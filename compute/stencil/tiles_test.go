package stencil_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tandem/compute"
	"tandem/compute/stencil"
	"tandem/internal/fault"
	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/ctext"
)

var h100 = stencil.Limits{Group: 256, LocalBytes: 48 << 10, Units: 132}

func planned(t *testing.T, name, n string, room int64) *plan.Plan {
	t.Helper()
	options := plan.Options{FusingRoom: room}
	options.Set = []scene.Setting{{Name: "n", Value: n}}
	p, _ := plan.Load(scene.Builtin(name), options) // Its layers are unknown here, and are not needed.
	if p == nil {
		t.Fatal("there is no plan")
	}
	return p
}

func chainOf(t *testing.T, p *plan.Plan) (functions []*stencil.Function) {
	t.Helper()
	text, _, err := compute.Assemble(p.Program.Sources[0])
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range p.Stencils {
		if s.Chain == nil {
			continue
		}
		f, err := stencil.Bind(p, s, s.Call.Kernel, ctext.ReadDeclarations(text))
		if err != nil {
			t.Fatal(err)
		}
		functions = append(functions, f)
	}
	return functions
}

// The trial can choose only among the tiles that it is offered.
func TestTheTilesThatWereFastestOnAnH100AreOffered(t *testing.T) {
	for _, c := range []struct {
		scene, n string
		fastest  stencil.Tile
	}{
		{"gray-scott", "8192", stencil.Tile{Steps: 8, Group: [2]int{128, 1}, Block: [2]int{2, 1}, March: 128, Pipelined: true}},
		{"gray-scott-3d", "512", stencil.Tile{Steps: 3, Group: [2]int{32, 8}, Block: [2]int{1, 3}, March: 64, Pipelined: true}},
		{"maxwell", "4096", stencil.Tile{Steps: 4, Group: [2]int{128, 1}, Block: [2]int{1, 1}, March: 128}},
		{"maxwell-3d", "512", stencil.Tile{Steps: 2, Group: [2]int{16, 8}, Block: [2]int{1, 2}, March: 64}},
	} {
		tiles := stencil.Tiles(chainOf(t, planned(t, c.scene, c.n, 1<<40)), scene.Automatic, h100)
		if !slices.Contains(tiles, c.fastest) || len(tiles) > 6 {
			t.Errorf("%s is offered %v", c.scene, tiles)
		}
	}
}

// Maxwell's buffers take 116 bytes a cell, and the copies that fused steps need take 96 more.
func TestFusingNeverTakesMemoryThatTheSceneNeeds(t *testing.T) {
	const cells = 512 * 512 * 512
	for bytesPerCell, fused := range map[int64]bool{211: false, 213: true} {
		p := planned(t, "maxwell-3d", "512", bytesPerCell*cells)
		E, _ := p.BufferNamed("E", fault.Pos{})
		if has := p.Partner(E) != nil; has != fused || (chainOf(t, p) != nil) != fused {
			t.Errorf("with room for %d bytes a cell, it is %v that E has a copy", bytesPerCell, has)
		}
	}
}

// A tile runs a harmless function on cells whose neighbours are wrong, so no function that data could lead astray may count as one.
func TestOnlyArithmeticRunsWithoutAGuard(t *testing.T) {
	const text = `step = [{ stencil = { function = "f", writes = "u", radius = 1, boundary = 0, fuse = 2 } }]
buffers = { u = { type = "int", size = 99 }, table = { type = "int", size = 3 } }
program.code = '''#include "tandem/stencil.h"
%s'''`
	for code, guarded := range map[string]bool{
		"void f(int *u) { for (int i = -1; i <= 1; i++) *u += at(u, i); }":                    false,
		"void f(int *u) { for (int i = 0; i < at(u, 1); i++) *u ^= i; }":                      true,
		"int g(int v) { while (v % 7) v++; return v; }\nvoid f(int *u) { *u = g(at(u, 1)); }": true,
		"void f(int *u, global const int *table) { *u = *(table + at(u, 1)); }":               true,
		"void f(int *u) { *u = 100 / at(u, 1); }":                                             true,
		"void f(int *u) { int next[2] = {1, 0}; *u = next[at(u, 1)]; }":                       true,
	} {
		path := filepath.Join(t.TempDir(), "f.toml")
		if err := os.WriteFile(path, fmt.Appendf(nil, text, code), 0o600); err != nil {
			t.Fatal(err)
		}
		p, err := plan.Load(scene.File{Path: path}, plan.Options{})
		if err != nil {
			t.Fatal(err)
		}
		functions := chainOf(t, p)
		wrapper, _, err := stencil.Tiled(functions, stencil.Tiles(functions, 2, h100)[0])
		if err != nil || strings.Contains(wrapper.After, "if (counts) apply") != guarded {
			t.Errorf("%s: want a guard: %v (%v)", code, guarded, err)
		}
	}
}
