package run

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"tandem/internal/curve"
	"tandem/internal/scene"
)

// The probe is the square of the step, and the time is the sum of the steps so far.
const tracedScene = `dt = "step + 1"
probes.square = "step^2"
params.rate = 1
layers = [{ type = "plot", series = [{ y = "square", color = "#ff0000" }] }]
`

func (c client) expectTrace(first, last int) {
	c.t.Helper()
	var want []curve.Point
	for step := first; step <= last; step++ {
		want = append(want, curve.Point{X: float64(step * (step + 1) / 2), Y: float64(step * step)})
	}
	s := c.run.Session()
	if got := s.Sim.Trace(s.Plan.Traces[0]); !slices.Equal(got, want) {
		c.t.Fatalf("the trace is %v, want %v", got, want)
	}
}

func TestATraceFollowsTheRunThroughTime(t *testing.T) {
	l := newLab(t, *interop)
	path := filepath.Join(l.dir, "traced.toml")
	must(t, os.WriteFile(path, []byte(tracedScene), 0o644))
	options := Options{Rewinds: true}
	options.Job.File = scene.File{Path: path}
	c := l.openScene(t, options)
	defer c.close()
	c.do(Step{6})
	c.expectTrace(0, 6)

	c.do(GoTo{3}) // This replays from the start.
	c.expectTrace(0, 3)
	c.run.history.Snapshot()
	c.do(Step{4})
	c.do(GoTo{5}) // This replays from the snapshot.
	c.expectTrace(0, 5)

	c.do(set("rate", "2"))
	c.replace("traced.toml", "#ff0000", "#00ff00")
	c.do(Reload{})
	c.do(Step{1})
	c.expectTrace(0, 6)

	c.replace("traced.toml", "step^2", "step * step") // For all that the run knows, this measures something else.
	c.do(Reload{})
	c.do(Step{2})
	c.expectTrace(6, 8)

	c.do(Reset{})
	c.do(Step{2})
	c.expectTrace(0, 2)
}
