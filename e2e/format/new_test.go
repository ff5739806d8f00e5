//go:build linux

package format

import "testing"

func TestNewSceneRunsAtOnce(t *testing.T) {
	b := newBox(t)
	b.says(b.MustRun("new", "my pond").Stdout, "my pond/my pond.cl", `tandem run "my pond"`, `tandem test "my pond"`)
	b.says(b.MustRun("test", "my pond").Stdout, "2 passed")
	b.MustRun("render", "my pond/", "--steps", "20", "--report", "report.json")
	if r := b.report(); r.Title != "my pond" || !(r.probe("swell") > 0) {
		t.Errorf("%q has a swell of %v", r.Title, r.probe("swell"))
	}
	b.says(string(b.Read("my pond/my pond.toml")), "#:schema ./tandem.schema.json\n")
	if printed := b.must("schema").Stdout; printed == "" || printed != string(b.Read("my pond/tandem.schema.json")) {
		t.Error("the schema beside the scene is not the one printed")
	}
	b.fails(2, "new", "one NAME")
}

func TestNewCopyWinsOverItsOriginal(t *testing.T) {
	b := newBox(t)
	b.must("new sinewave --from sinewave")
	b.says(b.must("test sinewave").Stdout, "sinewave/sinewave.toml", " 0 failed")
	b.Write("sinewave/sinewave.cl", "mine")
	b.fails(2, "new sinewave", "exists already")
	b.fails(2, "check sinewave", "sinewave/sinewave.cl:1")
}

func TestNewCopiesASceneWithStructsAndAPlottedTable(t *testing.T) {
	b := newBox(t)
	b.Write("table.csv", "a,b\n1,2\n3,4\n")
	b.Write("scene.toml", `program.code = "typedef struct { float mass; } Cell;"
buffers.cells = { type = "Cell", size = 2 }
probes.heaviest = { of = "cells.mass", reduce = "max" }
layers = [{ type = "plot", series = [{ file = "table.csv" }, { y = "cells.mass" }] }]`)
	b.must("new mine --from scene.toml")
	b.Write("table.csv", "") // The copy must have a table of its own.
	b.must("check mine")
}
