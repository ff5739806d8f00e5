package compute

import (
	"slices"

	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// A brush is a step pass that runs only while a button is down, and does not read mouse_move. What it
// does depends on where the mouse is and not on its speed, so it can also run between two steps.

// findBrushes returns those among passes, and in their groups.
func (s *Simulation) findBrushes(passes []*pass) (brushes []*pass) {
	for _, p := range passes {
		if s.isBrush(p) {
			brushes = append(brushes, p)
		} else if p.When == nil {
			brushes = append(brushes, s.findBrushes(p.members)...)
		}
	}
	return brushes
}

func (s *Simulation) isBrush(p *pass) bool {
	if p.When == nil || p.When.Needs&formula.Mouse == 0 || p.When.Reads != nil || p.When.Value(s.plan.NewVars()) != 0 {
		return false
	}
	resting := s.plan.NewVars()
	resting[scene.ButtonsSlot] = 7
	moving := slices.Clone(resting)
	copy(moving[scene.MouseMoveSlot:], []float64{0.3, 0.5, 0.7})
	s.plan.Update(resting)
	s.plan.Update(moving)
	return slices.Equal(inputs(resting, []*pass{p}), inputs(moving, []*pass{p}))
}

// HasBrushes reports whether Paint does anything.
func (s *Simulation) HasBrushes() bool { return s.brushes != nil }

// Paint queues the brushes once for each place of the mouse. It takes no step.
func (s *Simulation) Paint(path []Mouse) error {
	for _, m := range path {
		s.SetMouse(m)
		if err := s.run(s.brushes); err != nil {
			return err
		}
	}
	s.changed()
	return nil
}

// Static reports whether no step would change the state or the picture, as with a data file on show.
func (s *Simulation) Static() bool {
	animated := slices.ContainsFunc(s.plan.Scene.Windows, func(w *scene.Window) bool {
		return slices.ContainsFunc(w.Views, func(v *scene.View) bool { return v.Camera.Animated() })
	})
	own := s.derive[:len(s.plan.Scene.Derive)] // Tandem's own passes follow the clock only to keep a picture steady.
	changes := slices.ContainsFunc(own, func(p *pass) bool { return p.needs&formula.Clock != 0 })
	return len(s.plan.Scene.Step) == 0 && !s.plan.NamesClock && !changes && !animated
}
