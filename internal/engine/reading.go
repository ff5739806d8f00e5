package engine

import (
	"slices"

	"tandem/compute"
	"tandem/internal/fault"
	"tandem/internal/files/export"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// reader is the view through which probes and saves read whatever depends on a size or a camera.
func (w *Window) reader() *View { return w.Views[0] }

// With is Session.With, and also acquires what Track needs of the window.
func (w *Window) With(work func() error) error { return w.reader().With(work) }

// Sample gives the scene's probes their present values.
func (w *Window) Sample() error {
	v := w.reader()
	var buffers []*scene.Buffer
	for _, p := range v.session.Plan.Probes {
		buffers = append(buffers, v.session.Plan.ProbeBuffers(p)...)
	}
	return v.read(buffers, func() error { return v.session.Sim.Sample(v.state) })
}

// Holds reports whether one of the plan's Conditions holds now, inside With.
func (w *Window) Holds(c *scene.Condition) (bool, error) {
	v := w.reader()
	return v.session.Sim.Holds(v.state, c)
}

// fetchValues gives the view's camera, light and layers what they read with value(), inside With.
func (v *View) fetchValues() error {
	s := v.session
	if s.Plan.DeviceValues == nil {
		return nil
	}
	reads := formula.AddReads(v.Plan.Camera.Reads, s.Plan.Light.Reads...)
	for _, layer := range v.Plan.Layers {
		reads = formula.AddReads(reads, layer.Reads...)
	}
	return s.Sim.Fetch(v.state, reads)
}

// FetchParams brings the params that follow a buffer up to date.
func (w *Window) FetchParams() error {
	v := w.reader()
	if v.session.Plan.DeviceValues == nil {
		return nil
	}
	return v.With(v.fetchParams)
}

// fetchParams brings the params that follow a buffer up to date, for a window's panel.
func (v *View) fetchParams() error {
	s := v.session
	for _, p := range s.Plan.Params {
		if !s.job.Live && !s.job.Served || p.Hidden {
			continue
		}
		// A param's index may be past its buffer at a step in which nothing uses it.
		if err := s.Sim.Fetch(v.state, p.Value.Reads); err != nil && fault.ExitCode(err) != int(fault.Input) {
			return err
		}
	}
	return nil
}

// BeginProbes takes the first value of the probes that need one and have none, and starts the plots over
// time. The window may be nil.
func (s *Session) BeginProbes(w *Window) error {
	if s.Sim.ProbesBegun() && !s.Sim.TracesDue() {
		return nil
	}
	with := s.With
	if w != nil {
		with = w.With
	}
	return with(func() error { return s.measureFrom(w, s.Sim.BeginProbes) })
}

// Track follows a step, inside With; see compute.Simulation.Track. A window that is given must have
// been acquired too, if Sim.TrackingNeedsView.
func (s *Session) Track(w *Window) error { return s.measureFrom(w, s.Sim.Track) }

// BeginTraces starts the plots over time that have no sample, like Track. A replay has had no BeginProbes.
func (s *Session) BeginTraces(w *Window) error {
	if !s.Sim.TracesDue() {
		return nil
	}
	return s.measureFrom(w, s.Sim.RecordTraces)
}

func (s *Session) measureFrom(w *Window, measure func(*compute.View) error) error {
	if w == nil {
		return measure(nil)
	}
	v := w.reader()
	if s.Sim.TrackingNeedsView() {
		if err := v.aim(); err != nil {
			return err
		}
	}
	return measure(v.state)
}

// Read lends the contents of buffers to use, all at once. The session's Vars are then those of the window's first view.
func (w *Window) Read(buffers []*scene.Buffer, use func(contents [][]byte) error) error {
	v := w.reader()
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

// Value evaluates one of a layer's numbers as the window's first view would now.
func (w *Window) Value(f *formula.Formula) (value float64, err error) {
	v := w.reader()
	sim := v.session.Sim
	err = v.read(v.session.Plan.BuffersRead(f.Reads), func() error {
		if err := sim.Fetch(v.state, f.Reads); err != nil {
			return err
		}
		value = f.Value(sim.VarsIn(v.state))
		return nil
	})
	return value, err
}

// Copy gives the contents of a buffer, in room if that is large enough. It holds no second copy of them meanwhile.
func (w *Window) Copy(b *scene.Buffer, room []byte) (contents []byte, err error) {
	v := w.reader()
	err = v.read([]*scene.Buffer{b}, func() error {
		contents, err = v.session.Sim.Copy(v.state, b, room)
		return err
	})
	return contents, err
}

// Field describes a buffer as a file has it, without its contents. A window-sized one is that of the first view.
func (w *Window) Field(b *scene.Buffer) (field export.Field, err error) {
	sim := w.session.Sim
	field = FieldOf(b, sim.VarsIn(w.reader().state))
	field.Origin, err = sim.Origin(b)
	return field, err
}

// FieldOf describes a buffer as a file has it, without its contents and its origin.
func FieldOf(b *scene.Buffer, vars formula.Vars) export.Field {
	axes := b.Axes(vars)
	field := export.Field{Name: b.Name, Type: b.Type, Axes: axes[len(axes)-len(b.Size):], Planes: b.Planes}
	if b.Format != nil {
		field.Unit = b.Format.Unit()
	}
	return field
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
	for _, spec := range s.WindowSpecs() {
		w, err := s.NewWindow(spec)
		if err != nil {
			return err
		}
		err = w.Draw(nil)
		if err == nil {
			err = w.With(func() error { return s.Sim.Refresh(w.reader().state, derived...) })
		}
		w.Close()
		if err != nil {
			return err
		}
	}
	return nil
}
