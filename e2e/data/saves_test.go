//go:build linux

package data

import (
	"strings"
	"testing"
)

func TestEachBufferLoadsItsOwnColumns(t *testing.T) {
	s := sandbox(t)
	s.Write("two.toml", `
		[buffers]
		pos = { type = "float4", values = [[1, 2, 3, 4], [5, 6, 7, 8]] }
		vel = { type = "float4", values = [[-1, -2, -3, -4], [-5, -6, -7, -8]] }`)
	s.MustRun("render", "two.toml", "--save", "pos,vel=pv.ply")
	s.MustRun("render", "two.toml", "--load", "vel=pv.ply", "--save", "vel=vel.csv")
	if got := s.Read("vel.csv"); string(got) != "vel_x,vel_y,vel_z,vel_w\n-1,-2,-3,-4\n-5,-6,-7,-8\n" {
		t.Errorf("got %q", got)
	}
}

func TestMapCoordinatesAreRefusedOrKept(t *testing.T) {
	s := sandbox(t)
	const rows = "500000.11,5648349.11,10.5\n500000.21,5648349.21,11.5\n500000.31,5648349.31,12.5\n"
	s.Write("utm.csv", "x,y,z\n"+rows)
	s.Write("map.toml", `buffers.pos = { type = "float3", size = 3 }`)
	run := func(words string) []string { return strings.Fields("render map.toml " + words) }
	s.Run(run("--load pos=utm.csv --save pos=lost.csv")...).Expect(t, 2, `utm.csv: column 1 \(y\) runs from`, "origin=centre", "round=true")
	s.MustRun(run("--load pos=utm.csv --read origin=centre --save pos=first.csv --checkpoint c")...)
	// Only the checkpoint knows the origin now.
	s.MustRun(run("--resume c --save pos=resumed.csv --save pos=resumed.ply")...)
	s.MustRun(run("--load pos=resumed.ply --read origin=centre --save pos=again.csv")...)
	for _, name := range []string{"first.csv", "resumed.csv", "again.csv"} {
		if got := s.Read(name); string(got) != "pos_x,pos_y,pos_z\n"+rows {
			t.Errorf("%s has %q", name, got)
		}
	}
}

func TestCheckFindsWhatRenderDoes(t *testing.T) {
	s := sandbox(t)
	s.Write("late.csv", "x,y,z\n"+strings.Repeat("1,1,2\n", 600)+"1,oops,2\n")
	s.Write("any.toml", `buffers.pos = { type = "float3", file = "late.csv" }`)
	checked, rendered := s.Run("check", "any.toml"), s.Run("render", "any.toml")
	checked.Expect(t, 2, `late.csv:602: column 1 \(y\) holds "oops"`)
	if checked.Stderr != rendered.Stderr {
		t.Errorf("check says %q, and render %q", checked.Stderr, rendered.Stderr)
	}
}
