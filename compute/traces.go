package compute

import (
	"slices"

	"tandem/internal/curve"
	"tandem/internal/files/checkpoint"
	"tandem/internal/plan"
	"tandem/internal/scene"
)

// traceState is what has been recorded for the plots over time.
type traceState struct {
	recorded checkpoint.Traces              // A trace that has no sample yet is missing.
	probes   map[*plan.Trace][]*scene.Probe // Each trace needs these, in this order.
	due      []*scene.Probe                 // RecordTraces reuses this list, so that a step allocates none.
}

func (s *Simulation) planTraces() {
	s.traces = traceState{recorded: checkpoint.Traces{}, probes: map[*plan.Trace][]*scene.Probe{}}
	for _, t := range s.plan.Traces {
		s.traces.probes[t] = s.probesFor(func(p *scene.Probe) bool { return slices.Contains(t.Uses, p) })
	}
}

// Trace returns what has been recorded. Those points never change, so any thread may read them.
func (s *Simulation) Trace(t *plan.Trace) []curve.Point {
	return s.traces.recorded[t.Key].Points.Copy()
}

// isDue reports whether a trace wants a sample of the present step. A new one starts at once.
func (s *Simulation) isDue(t *plan.Trace) bool {
	recorded, begun := s.traces.recorded[t.Key]
	return !begun || recorded.Step != s.Steps() && s.Steps()%t.Every == 0
}

// TracesDue reports whether RecordTraces has something to do.
func (s *Simulation) TracesDue() bool { return slices.ContainsFunc(s.plan.Traces, s.isDue) }

func (s *Simulation) traceFollowsView(t *plan.Trace) bool {
	return slices.ContainsFunc(s.traces.probes[t], s.probeFollowsView)
}

// RecordTraces adds the present step to the traces that want it, and then waits for the device. With a
// nil view it leaves out those that depend on one.
func (s *Simulation) RecordTraces(view *View) error {
	if !s.TracesDue() {
		return nil
	}
	takes := func(t *plan.Trace) bool { return s.isDue(t) && (view != nil || !s.traceFollowsView(t)) }
	due := s.traces.due[:0]
	for _, p := range s.plan.Probes {
		if slices.ContainsFunc(s.plan.Traces, func(t *plan.Trace) bool { return takes(t) && slices.Contains(s.traces.probes[t], p) }) {
			due = append(due, p)
		}
	}
	s.traces.due = due
	if err := s.measure(view, due); err != nil {
		return err
	}
	for _, t := range s.plan.Traces {
		if takes(t) {
			sample := curve.Point{X: t.X.Value(s.Vars), Y: t.Y.Value(s.Vars)}
			s.traces.recorded[t.Key] = checkpoint.Trace{Step: s.Steps(), Points: s.traces.recorded[t.Key].Points.Add(sample)}
		}
	}
	return nil
}

// tracesOf returns copies of those of some traces that the scene has.
func (s *Simulation) tracesOf(all checkpoint.Traces) checkpoint.Traces {
	own := checkpoint.Traces{}
	for _, t := range s.plan.Traces {
		if recorded, begun := all[t.Key]; begun {
			own[t.Key] = checkpoint.Trace{Step: recorded.Step, Points: recorded.Points.Copy()}
		}
	}
	return own
}
