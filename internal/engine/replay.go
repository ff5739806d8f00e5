package engine

import (
	"context"
	"encoding/json"
	"errors"
	"strconv"
)

// Replay is what a crashed worker leaves behind, so that its run can be repeated.
type Replay struct {
	Job    Job
	Device int
}

// Replay runs a job again up to a step, without OpenGL and with a wait after every kernel. If
// the crash recurs, the board then names the one kernel in flight.
func (m *Machine) Replay(ctx context.Context, journal [][]byte, steps int) error {
	if len(journal) == 0 {
		return errors.New("the journal is empty")
	}
	var r Replay
	if err := json.Unmarshal(journal[0], &r); err != nil {
		return err
	}
	m.Config.Device = strconv.Itoa(r.Device)
	s, err := m.Compile(ctx, r.Job, nil)
	if err != nil {
		return err
	}
	defer s.Close()
	s.slot.Careful = true
	if err := s.start(); err != nil {
		return err
	}
	var views []*View
	for _, o := range s.Viewports() {
		v, err := s.NewView(o)
		if err != nil {
			return err
		}
		defer v.Close()
		views = append(views, v)
	}
	if err := s.Advance(ctx, steps-s.Steps()); err != nil {
		return err
	}
	// Then everything that a frame, a probe or a save may have derived from that state.
	for _, v := range views {
		if err := v.Draw(ctx, 0); err != nil {
			return err
		}
		for _, b := range s.Plan.Buffers {
			if err == nil && !s.Plan.ForLayers(b) {
				err = v.with(func() error { return s.Sim.Refresh(v.state, b) })
			}
		}
	}
	return err
}
