//go:build linux

package data

import (
	"fmt"
	"image/color"
	"slices"
	"testing"

	"tandem/e2e/internal/harness"
)

// withNumberedLists has the files NAME0.npy and so on, each with a list of so many elements, all of one value.
func withNumberedLists(s *harness.Sandbox, name string, value float64, lengths ...int) {
	for frame, n := range lengths {
		s.WriteArray(fmt.Sprint(name, frame, ".npy"), fmt.Sprint(n, ","), slices.Repeat([]float64{value * float64(frame+1)}, n)...)
	}
}

func TestALoadedSeriesResumesOnlyWithItsFlag(t *testing.T) {
	s := sandbox(t)
	withNumberedLists(s, "own", 1, 1, 1, 1, 1, 1)
	withNumberedLists(s, "other", 100, 1, 1, 1, 1, 1)
	s.Write("sum.toml", `program.code = "kernel void add(global const float *u, global float *sum) { sum[0] += u[0]; }"
		step = [{ kernel = "add", over = 1 }]
		buffers.u = { type = "float", file = "own*.npy", read.frame = "step" }
		buffers.sum = { type = "float", size = 1 }
		probes.total = { of = "sum", reduce = "sum" }`)
	s.MustRun("render", "sum.toml", "--load", "u=other*.npy", "--steps", "2", "--checkpoint", "c")
	s.Run("render", "sum.toml", "--resume", "c", "--steps", "2").Expect(t, 2, "same --load u=FILE again")
	wantProbes(t, "resumed", probesOf(t, s, "sum.toml", "--load", "u=other*.npy", "--resume", "c", "--steps", "2"), map[string]float64{"total": 1000})

	// One frame of several files is a start like any other, and a restart script may name it again.
	fixed := []string{"render", "sum.toml", "--load", "u=other*.npy", "--read", "frame=1", "--steps", "1"}
	s.MustRun(append(fixed, "--checkpoint", "d")...)
	s.MustRun(append(fixed, "--resume", "d")...)
	s.Run("render", "sum.toml", "--save", "sum=own9.npy").Expect(t, 2, `would become a frame of own\*.npy`)
}

func TestASaveKeepsEveryLiveRow(t *testing.T) {
	s := sandbox(t)
	withNumberedLists(s, "a", 1, 1, 0, 4)
	withNumberedLists(s, "b", 10, 3, 0, 4)
	s.Write("br{a,b}/two.toml", `buffers.a = { type = "float", file = "../a*.npy", read.frame = "step" }
		buffers.b = { type = "float", file = "../b*.npy", read.frame = "step" }`)
	s.MustRun("render", "br{a,b}/two.toml", "--save", "a,b=both.npz", "--steps", "0")
	s.MustRun("render", "br{a,b}/two.toml", "--save", "a,b=br{a,b}/rows%d.csv")
	s.Write("br{a,b}/back.toml", `buffers.a = { type = "float", file = "../both.npz" }
		buffers.b = { type = "float", file = "rows*.csv", read.frame = "step" }
		probes = { a_rows = "len(a)", b_sum = { of = "b", reduce = "sum" } }`)
	s.MustRun("render", "br{a,b}/back.toml", "--probes", "p.csv")
	if got := string(s.Read("p.csv")); got != "step,time,a_rows,b_sum\n0,0,1,30\n1,1,1,0\n2,2,1,120\n" {
		t.Errorf("the files give\n%s", got)
	}
}

func TestAGridMayMoveAndStartAtAnyTime(t *testing.T) {
	s := sandbox(t)
	for frame := range 3 {
		s.Write(fmt.Sprint("u", frame, ".vtk"), fmt.Sprintf("# vtk DataFile Version 3.0\nu\nASCII\nDATASET STRUCTURED_POINTS\nFIELD f 1\nTIME 1 1 double\n%d\n"+
			"DIMENSIONS 2 2 1\nORIGIN %d 0 0\nSPACING %d 1 1\nPOINT_DATA 4\nSCALARS u float\nLOOKUP_TABLE default\n1 2 3 4\n", 5*frame-20, 100*frame, 2+2*frame))
	}
	const scene = `buffers.u = { type = "float", file = "%s", read.frame = "step" }
		buffers.like = { type = "float", size = "u" }
		probes = { left = "corner(like).x", dx = "spacing(u).x" }`
	const want = "step,time,left,dx\n0,-20,-1,2\n1,-15,98,4\n2,-10,197,6\n"
	s.Write("first.toml", fmt.Sprintf(scene, "u*.vtk"))
	s.Write("second.toml", fmt.Sprintf(scene, "copy.pvd"))
	s.MustRun("render", "first.toml", "--every-time", "5", "--probes", "first.csv", "--save", "u=copy%d.vti")
	s.MustRun("render", "second.toml", "--probes", "second.csv")
	if first, second := string(s.Read("first.csv")), string(s.Read("second.csv")); first != want || second != want {
		t.Errorf("the series gives\n%s\nand its copy\n%s", first, second)
	}
	s.MustRun("view", "copy.pvd", "-o", "f%d.png", "--size", "200x150")
}

// The particle goes from x = -1 to 0 and then to 1, so its trail must cover the right half too.
func TestTrailsReachTheirParticles(t *testing.T) {
	s := sandbox(t)
	s.Write("run.xyz", "1\n\nH -1 0 0\n1\n\nH 0 0 0\n1\n\nH 1 0 0\n")
	s.Write("trail.toml", `buffers.pos = { type = "float4", file = "run.xyz", read.frame = "step" }
		layers = [{ type = "points", position = "pos", color = "#ffffff", trails = { steps = 4, width = 6, opacity = 1 } }]
		camera = { eye = [0, 0, 4], target = [0, 0, 0], fov = 40 }`)
	s.MustRun("render", "trail.toml", "--steps", "2", "-o", "out.png", "--size", "100x100")
	if got := s.Picture("out.png").NRGBAAt(70, 50); got == (color.NRGBA{A: 255}) {
		t.Error("the trail ends a frame short")
	}
	s.Write("run.xyz", trajectory())
	s.Run("check", "trail.toml").Expect(t, 2, "differ in length")
}
