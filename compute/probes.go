package compute

import (
	"slices"

	"tandem/internal/elem"
	"tandem/internal/files/checkpoint"
	"tandem/internal/scene"
)

// probeState is how far the scene's probes have got.
type probeState struct {
	sampled bool                  // Every probe has a value.
	begun   map[*scene.Probe]bool // These have a first, a lowest and a highest value.

	// These are the probes that first, lowest and highest need, and those that the last two need.
	forHistory, forExtremes []*scene.Probe
	forCondition            map[*scene.Condition][]*scene.Probe
}

func (s *Simulation) planProbes() {
	s.probes.forHistory = s.probesFor(func(p *scene.Probe) bool { return p.History })
	s.probes.forExtremes = s.probesFor(func(p *scene.Probe) bool { return p.Extremes })
}

// probesFor lists the wanted probes, each after those that it uses.
func (s *Simulation) probesFor(wanted func(*scene.Probe) bool) (needed []*scene.Probe) {
	used := map[*scene.Probe]bool{}
	for _, p := range slices.Backward(s.plan.Probes) {
		if !wanted(p) && !used[p] {
			continue
		}
		needed = append(needed, p)
		for _, other := range p.Uses {
			used[other] = true
		}
	}
	slices.Reverse(needed)
	return needed
}

// Sampled reports whether every probe has a value.
func (s *Simulation) Sampled() bool { return s.probes.sampled }

// Sample gives every probe its present value, and waits for the device. It leaves their history
// alone, which therefore does not depend on when anyone looks.
func (s *Simulation) Sample(view *View) error {
	defer s.Recall(s.ProbeHistory())
	if err := s.measure(view, s.plan.Probes); err != nil {
		return err
	}
	s.probes.sampled = true
	return nil
}

// ProbesBegun reports whether BeginProbes has nothing to do.
func (s *Simulation) ProbesBegun() bool {
	return !slices.ContainsFunc(s.probes.forHistory, func(p *scene.Probe) bool { return p.History && !s.probes.begun[p] })
}

// BeginProbes starts the history of the probes that need one and have none. It waits for the device.
// The view may be nil, as for Track.
func (s *Simulation) BeginProbes(view *View) error {
	earlier := s.ProbeHistory()
	err := s.measure(view, s.probes.forHistory)
	s.recall(earlier)
	if err != nil {
		return err
	}
	return s.RecordTraces(view)
}

// Track follows a step, and brings the lowest and highest values and the traces up to date. It waits for the
// device only if the scene uses them. With a nil view it leaves out the probes that depend on one.
func (s *Simulation) Track(view *View) error {
	if err := s.measure(view, s.probes.forExtremes); err != nil {
		return err
	}
	return s.RecordTraces(view)
}

// TrackingNeedsView reports whether first, lowest, highest or a trace depend on a view's size or camera.
func (s *Simulation) TrackingNeedsView() bool {
	return slices.ContainsFunc(s.probes.forHistory, s.probeFollowsView) || slices.ContainsFunc(s.plan.Traces, s.traceFollowsView)
}

func (s *Simulation) probeFollowsView(p *scene.Probe) bool {
	return slices.ContainsFunc(s.plan.ProbeBuffers(p), s.FollowsView)
}

// measure gives probes their present values, and adds those to their history.
func (s *Simulation) measure(view *View, probes []*scene.Probe) error {
	if len(probes) == 0 {
		return nil
	}
	if err := s.flush(); err != nil {
		return err
	}
	hook := s.AfterPass // These passes are no part of a step.
	s.AfterPass = nil
	defer func() { s.AfterPass = hook }()
	from := view
	if from == nil {
		from = s.NewView(s.plan.Windows[0].Views[0])
	}
	s.use(from)
	for _, p := range probes {
		if view == nil && s.probeFollowsView(p) {
			continue
		}
		if err := s.measureOne(from, p); err != nil {
			return err
		}
		s.probes.begun[p] = true
	}
	return nil
}

func (s *Simulation) measureOne(view *View, p *scene.Probe) error {
	record := func(summary []byte) error {
		s.plan.Record(p, s.Vars, summary, !s.probes.begun[p])
		return nil
	}
	if err := s.Fetch(view, p.Reads()); err != nil {
		return err
	}
	if summary := s.plan.Summary(p); summary != nil {
		return s.Read(view, summary, record)
	}
	return record(nil)
}

// ProbeHistory is the first, lowest and highest value of the probes whose history the scene uses.
func (s *Simulation) ProbeHistory() checkpoint.Probes {
	history := checkpoint.Probes{}
	for _, p := range s.probes.forHistory {
		if !p.History || !s.probes.begun[p] {
			continue
		}
		v := p.Earlier(s.Vars)
		if !p.Extremes { // They are not tracked, and a checkpoint must not depend on when they were sampled.
			v[1], v[2] = v[0], v[0]
		}
		history[p.Name] = [3]checkpoint.Sample{checkpoint.Sample(v[0]), checkpoint.Sample(v[1]), checkpoint.Sample(v[2])}
	}
	return history
}

// Recall replaces the probes' history with one from History.
func (s *Simulation) Recall(history checkpoint.Probes) {
	clear(s.probes.begun)
	s.recall(history)
}

func (s *Simulation) recall(history checkpoint.Probes) {
	for _, p := range s.probes.forHistory {
		values, known := history[p.Name]
		if !known {
			continue
		}
		s.probes.begun[p] = true
		p.SetEarlier(s.Vars, [3]elem.Number{elem.Number(values[0]), elem.Number(values[1]), elem.Number(values[2])})
	}
}
