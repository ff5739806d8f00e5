package run

import (
	"fmt"
	"math"

	"tandem/internal/files/checkpoint"
	"tandem/internal/plan"
)

// trackedProbes describes the probes whose first, lowest or highest value the scene uses.
func trackedProbes(p *plan.Plan) map[string]checkpoint.Tracked {
	tracked := map[string]checkpoint.Tracked{}
	for _, probe := range p.Probes {
		if probe.History {
			tracked[probe.Name] = checkpoint.Tracked{Definition: checkpoint.Digest(probe.Definition), Extremes: probe.Extremes}
		}
	}
	return tracked
}

// resumeProbes drops the checkpoint's values of a probe that now measures something else, and tells
// of each probe and plot that lacks the earlier steps.
func (r *Run) resumeProbes(path string, from *checkpoint.Header) error {
	tell := func(functions, name, reason string) {
		fmt.Fprintf(r.machine.Log, "%s: %s of %s begin at step %d, and not at step 0, since %s\n", path, functions, name, from.Step, reason)
	}
	values := r.session.Sim.ProbeHistory()
	tracked := trackedProbes(r.session.Plan)
	newExtremes := false
	for _, probe := range r.session.Plan.ListedProbes() {
		_, hasValues := values[probe.Name]
		was, described := from.Tracked[probe.Name] // Format 1 describes none.
		switch {
		case !probe.History || from.Step == 0 && !hasValues:
		case !hasValues:
			tell("first, lowest and highest", probe.Name, "the scene did not use them before")
		case described && was.Definition != tracked[probe.Name].Definition:
			delete(values, probe.Name)
			tell("first, lowest and highest", probe.Name, "the probe has been edited")
		case described && probe.Extremes && !was.Extremes:
			first := values[probe.Name][0]
			values[probe.Name] = [3]checkpoint.Sample{first, {math.Inf(1)}, {math.Inf(-1)}}
			newExtremes = true
			tell("lowest and highest", probe.Name, "the scene did not use them before")
		}
	}
	for _, t := range r.session.Plan.Traces {
		if _, kept := from.Traces[t.Key]; !kept && from.Step > 0 {
			fmt.Fprintf(r.machine.Log, "%s: the plot of %s at %s begins at step %d, and not at step 0, since the scene did not record it before\n", path, t.Name, t.Pos, from.Step)
		}
	}
	r.session.Sim.Recall(values)
	if !newExtremes {
		return nil
	}
	return r.session.With(func() error { return r.session.Track(nil) })
}
