package engine

import (
	"slices"

	"tandem/compute"
	"tandem/internal/scene"
)

// Sample gives the scene's probes their present values.
func (v *View) Sample() error {
	var summaries []*scene.Buffer
	for _, p := range v.session.Plan.Probes {
		if summary := v.session.Plan.Summary(p); summary != nil {
			summaries = append(summaries, summary)
		}
	}
	return v.read(summaries, func() error { return v.session.Sim.Sample(v.state) })
}

// BeginProbes takes the first value of the probes that need one and have none. The view may be nil.
func (s *Session) BeginProbes(v *View) error {
	if s.Sim.ProbesBegun() {
		return nil
	}
	with := s.With
	if v != nil {
		with = v.With
	}
	return with(func() error { return s.measureFrom(v, s.Sim.BeginProbes) })
}

// Track follows a step, inside With; see compute.Simulation.Track. A view that is given must have
// been acquired too, if Sim.TrackingNeedsView.
func (s *Session) Track(v *View) error { return s.measureFrom(v, s.Sim.Track) }

func (s *Session) measureFrom(v *View, measure func(*compute.View) error) error {
	if v == nil {
		return measure(nil)
	}
	if s.Sim.TrackingNeedsView() {
		if err := v.aim(); err != nil {
			return err
		}
	}
	return measure(v.state)
}

// Read lends the contents of buffers to use, all at once. The session's Vars are then those of this view.
func (v *View) Read(buffers []*scene.Buffer, use func(contents [][]byte) error) error {
	sim := v.session.Sim
	var lend func(lent [][]byte) error
	lend = func(lent [][]byte) error {
		if len(lent) == len(buffers) {
			return use(lent)
		}
		return sim.Read(v.state, buffers[len(lent)], func(contents []byte) error { return lend(append(lent, contents)) })
	}
	return v.read(buffers, func() error {
		// All are derived first, so that no kernel runs while one is lent.
		if err := sim.Refresh(v.state, buffers...); err != nil {
			return err
		}
		return lend(nil)
	})
}

// read acquires for work that reads buffers, and places the camera if they depend on it.
func (v *View) read(buffers []*scene.Buffer, work func() error) error {
	return v.With(func() error {
		if slices.ContainsFunc(buffers, v.session.Sim.FollowsView) {
			if err := v.aim(); err != nil {
				return err
			}
		}
		return work()
	})
}

// DeriveAll runs everything that a frame, a probe or a save may derive from the present state.
func (s *Session) DeriveAll() error {
	derived := slices.DeleteFunc(slices.Clone(s.Plan.Buffers), s.Plan.ForLayers)
	for _, viewport := range s.Viewports() {
		v, err := s.NewView(viewport)
		if err != nil {
			return err
		}
		err = v.Draw(nil)
		if err == nil {
			err = v.With(func() error { return s.Sim.Refresh(v.state, derived...) })
		}
		v.Close()
		if err != nil {
			return err
		}
	}
	return nil
}
