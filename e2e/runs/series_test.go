//go:build linux

package runs

import (
	"fmt"
	"slices"
	"testing"

	"tandem/e2e/internal/harness"
)

func TestSeriesGoesOnWithAnotherEvery(t *testing.T) {
	for _, c := range []struct {
		first, every int
		later        []int
	}{{100, 50, []int{150, 200}}, {105, 50, []int{150, 200}}, {105, 35, []int{105, 140, 175}}, {100, 70, []int{140}}} {
		t.Run(fmt.Sprint(c.first, " then every ", c.every), func(t *testing.T) {
			f := newFolder(t, "heat.toml")
			const series = "heat.toml --set dt=1 --save u=s/u%03d.vti"
			f.must(series + fmt.Sprint(" --every 10 --checkpoint c --steps ", c.first))
			f.must(series + fmt.Sprint(" --resume c --steps 100 --every ", c.every))
			f.must("heat.toml --set dt=1 --steps 200 --every 5 --save u=all/u%d.vti")
			var want []dataSet
			for number, step := range append(span(0, 100, 10), c.later...) {
				name := fmt.Sprintf("u%03d.vti", number)
				f.expectSame("s/"+name, fmt.Sprintf("all/u%d.vti", step/5))
				want = append(want, dataSet{float64(step), name})
			}
			if got := f.collection("s/u.pvd"); !slices.Equal(got, want) || len(f.written("s")) != len(want)+1 {
				t.Errorf("the index lists %v, want %v; the folder holds %q", got, want, f.written("s"))
			}
		})
	}
}

// A run in between that writes no series must not make the numbers start again.
func TestSeriesGoesOnAfterARunWithoutIt(t *testing.T) {
	f := newFolder(t, "dial.toml")
	f.must("dial.toml --steps 3 --every 1 --save level=n%d.npy --checkpoint c")
	f.must("dial.toml --steps 10 --resume c --checkpoint c")
	f.must("dial.toml --steps 10 --every 10 --save level=n%d.npy --resume c")
	for number, step := range []float64{0, 1, 2, 3, 20} {
		if got := f.Array(fmt.Sprintf("n%d.npy", number)).Values[0]; got != step {
			t.Errorf("file %d is of step %v, want %v", number, got, step)
		}
	}
}

func TestTrailsGoOn(t *testing.T) {
	f := newFolder(t, "orbit.toml")
	const pictures = "orbit.toml --size 200x200 --every 10 "
	f.must(pictures + "--steps 100 -o whole%02d.png")
	f.must(pictures + "--steps 50 -o p%02d.png --checkpoint c")
	last := f.text("p05.png")
	f.must(pictures + "--steps 50 -o p%02d.png --resume c")
	f.expectText("p05.png", last)
	for n := range 11 {
		f.expectSame(fmt.Sprintf("p%02d.png", n), fmt.Sprintf("whole%02d.png", n))
	}
	f.edit("orbit.toml", "trails = 40", "")
	f.must(pictures + "-o bare%02d.png --steps 10 --resume c")
	if harness.Same(f.Picture("bare06.png"), f.Picture("p06.png")) {
		t.Error("the pictures show no trails")
	}
}

// The camera is fitted to the first picture. Fitted again, it would make a series jump at each resume.
func TestCameraStaysWhereTheSeriesBegan(t *testing.T) {
	f := newFolder(t, "orbit.toml")
	f.edit("orbit.toml", "[[1, 0], [2, 0], [-3, 3], [3, -3]]", "[[-3, 3], [3, -3]]")
	const pictures = "orbit.toml --size 100x100 --every 10 "
	f.must(pictures + "--steps 60 -o whole%d.png --checkpoint whole")
	f.must(pictures + "--steps 25 -o p%d.png --checkpoint c")
	f.must(pictures + "--steps 3 -o p%d.png --resume c --checkpoint c")
	f.must(pictures + "--steps 12 -o p%d.png --resume c --checkpoint c")
	f.must(pictures + "--steps 20 -o p%d.png --resume c --checkpoint c")
	for n := range 7 {
		if !harness.Same(f.Picture(fmt.Sprintf("p%d.png", n)), f.Picture(fmt.Sprintf("whole%d.png", n))) {
			t.Errorf("picture %d is not that of the unbroken run", n)
		}
	}
	f.expectSame("c", "whole")

	// A single picture is fitted to what it shows.
	f.must("orbit.toml --size 100x100 --steps 60 -o end.png")
	f.must("orbit.toml --size 100x100 --resume c -o resumed.png")
	f.expectSame("resumed.png", "end.png")
}

func TestEachViewsCameraStaysWhereTheSeriesBegan(t *testing.T) {
	f := newFolder(t, "orbit.toml")
	f.edit("orbit.toml", "[[1, 0], [2, 0], [-3, 3], [3, -3]]", "[[-3, 3], [3, -3]] }\nq = { type = 'float2', values = [[0, 0], [9, 1]]")
	f.edit("orbit.toml", "trails = 40", "name = 'p'\n[[layers]]\nname = 'q'\ntype = 'points'\nposition = 'q'\n[[views]]\nlayers = ['q']\n[[views]]\nlayers = ['p']")
	const pictures = "orbit.toml --size 200x100 --every 10 "
	f.must(pictures + "--steps 20 -o whole%d.png")
	f.must(pictures + "--steps 15 -o p%d.png --checkpoint c")
	f.must(pictures + "--steps 5 -o p%d.png --resume c")
	if !harness.Same(f.Picture("p2.png"), f.Picture("whole2.png")) {
		t.Error("the last picture is not that of the unbroken run")
	}
}

func TestACheckpointHasTheTrailsThoughNothingWasDrawn(t *testing.T) {
	f := newFolder(t, "orbit.toml")
	f.must("orbit.toml --size 200x200 --steps 30 -o whole.png")
	f.must("orbit.toml --steps 10 --checkpoint c")
	f.must("orbit.toml --steps 10 --resume c --checkpoint c")
	f.must("orbit.toml --size 200x200 --steps 10 --resume c -o resumed.png")
	f.expectSame("resumed.png", "whole.png")
}
