package engine

import (
	"tandem/internal/scene"
)

// drawLayers is the frame: acquire, run the steps and the view's kernels, release, draw. The steps may
// be nil. A view whose kernels read what OpenGL draws acquires again, half way through the drawing.
func (v *View) drawLayers(steps func() error) error {
	err := v.With(func() error {
		if steps != nil {
			if err := steps(); err != nil {
				return err
			}
		}
		return v.compute()
	})
	if err != nil || v.renderer == nil {
		return err
	}
	if err := v.inGL(func() error { return v.renderer.Begin(&v.frame) }); err != nil {
		return err
	}
	if len(v.handed) > 0 {
		if err := v.With(v.computeLate); err != nil {
			return err
		}
	}
	return v.inGL(v.renderer.End)
}

// compute runs the view's kernels, but for those that must wait for OpenGL.
func (v *View) compute() error {
	before := v.session.context.HostBytes()
	if err := v.aim(); err != nil {
		return err
	}
	v.window.hostBytes -= v.session.context.HostBytes() - before // What the one fit of the camera reads is no frame's cost.
	v.fitted = !v.awaitsData
	if err := v.prepare(v.early); err != nil {
		return err
	}
	v.findHanded()
	if len(v.handed) == 0 {
		if err := v.prepare(v.late); err != nil {
			return err
		}
	}
	if err := v.hintAtAlpha(); err != nil {
		return err
	}
	if err := v.checkFloatCopies(); err != nil {
		return err
	}
	return v.readNumbers()
}

// findHanded lists the images that OpenGL draws for kernels in this frame.
func (v *View) findHanded() {
	v.handed = v.handed[:0]
	vars := v.session.Sim.VarsIn(v.state)
	for _, h := range v.Plan.Handovers {
		if v.renderer != nil && (h.When == nil || h.When.Value(vars) != 0) {
			v.handed = append(v.handed, h.Image)
		}
	}
}

func (v *View) computeLate() error {
	if err := v.collect(v.handed); err != nil {
		return err
	}
	return v.prepare(v.late)
}

// collect gives kernels the images that OpenGL has drawn. Call it inside With.
func (v *View) collect(images []*scene.Buffer) error {
	for _, image := range images {
		mem, _ := v.session.Sim.Memory(v.state, image)
		if err := v.session.link.Collect(mem); err != nil {
			return err
		}
	}
	return nil
}

// With is Session.With, and acquires the view's own memory too. Nothing else does, so the view's
// last picture can be shown at any other time.
func (v *View) With(work func() error) error {
	v.own = v.state.AppendMemory(v.own[:0])
	return v.session.link.With(work, v.own...)
}

func (v *View) inGL(draw func() error) error {
	v.session.slot.Enter("OpenGL's drawing")
	defer v.session.slot.Leave("")
	return draw()
}

// prepare brings buffers up to date, and finds them in GL.
func (v *View) prepare(buffers []*scene.Buffer) error {
	s := v.session
	if err := s.Sim.Refresh(v.state, buffers...); err != nil || v.renderer == nil {
		return err
	}
	for _, b := range buffers {
		object, err := s.link.Publish(s.Sim.Memory(v.state, b))
		if err != nil {
			return err
		}
		v.frame.Objects[b.Index] = object
	}
	return nil
}

// readNumbers gives the frame its variables, and the few bytes that text and legends show.
func (v *View) readNumbers() error {
	sim := v.session.Sim
	if v.showsProbes {
		if err := sim.Sample(v.state); err != nil {
			return err
		}
	}
	if err := v.fetchValues(); err != nil { // A value may depend on where the camera now is.
		return err
	}
	if err := v.fetchParams(); err != nil {
		return err
	}
	for _, b := range v.ranges {
		ends, err := v.rangeEnds(b)
		if err != nil {
			return err
		}
		v.frame.Ranges[b.Index] = ends
	}
	if err := v.readSeries(); err != nil {
		return err
	}
	v.frame.Origins = v.frame.Origins[:0]
	for _, b := range v.session.Plan.Buffers {
		origin, err := sim.Origin(b)
		if err != nil {
			return err
		}
		v.frame.Origins = append(v.frame.Origins, origin)
	}
	copy(v.frame.Vars, sim.Vars)
	return nil
}
