package compute

import (
	"io"
	"slices"

	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// Mouse is what passes see of the mouse in one step.
type Mouse struct {
	At, Move [3]float64
	Buttons  int
}

// ReadsMouse reports whether any pass depends on the mouse.
func (s *Simulation) ReadsMouse() bool { return s.needs&formula.Mouse != 0 }

// StepsReadMouse reports whether the state may depend on the mouse.
func (s *Simulation) StepsReadMouse() bool {
	return slices.ContainsFunc(s.step, func(p *pass) bool { return p.needs&formula.Mouse != 0 })
}

// SetMouse sets what the following passes see of the mouse.
func (s *Simulation) SetMouse(m Mouse) {
	all := [7]float64{m.At[0], m.At[1], m.At[2], m.Move[0], m.Move[1], m.Move[2], float64(m.Buttons)}
	if own := (*[7]float64)(s.Vars[scene.MouseSlot:]); *own != all {
		*own = all
		s.changed()
	}
}

// Params are the values of the params that do not change by themselves, by name.
func (s *Simulation) Params() map[string][]float64 {
	values := map[string][]float64{}
	for _, p := range s.plan.Params {
		if p.Value.Needs == 0 {
			values[p.Name] = slices.Clone(p.Stored(s.Vars))
		}
	}
	return values
}

// SetParams gives params the values that they had in a version of the scene that DiffersOnlyInParams.
func (s *Simulation) SetParams(values map[string][]float64) {
	for _, p := range s.plan.Params {
		copy(p.Stored(s.Vars), values[p.Name])
	}
	s.params++
	s.changed()
}

// DiffersOnlyInParams reports whether SetParams can make this version of a scene take the very
// steps of another.
func (s *Simulation) DiffersOnlyInParams(old *Simulation) bool {
	sameParam := func(a, b *scene.Param) bool {
		// SetParams sets numbers, so it can neither set an expression of the clock, nor make a float a 64-bit integer.
		settable := a.Value.Needs|b.Value.Needs == 0 && a.FitsSlots(s.Vars) && b.FitsSlots(old.Vars) && a.Value.Width() == b.Value.Width()
		return a.Name == b.Name && (settable || a.Source == b.Source)
	}
	// The working space of a sort or a grid may follow a param.
	sameBuffer := func(a, b *scene.Buffer) bool {
		sameShape := a.PerView() || b.PerView() || slices.Equal(a.Axes(s.Vars), b.Axes(old.Vars))
		return a.Name == b.Name && a.Form() == b.Form() && s.Stateful(a) == old.Stateful(b) && sameShape
	}
	return s.StepsLike(old) && s.plan.ProbeText == old.plan.ProbeText &&
		slices.EqualFunc(s.plan.Params, old.plan.Params, sameParam) && slices.EqualFunc(s.stepped(), old.stepped(), sameBuffer)
}

// Write replaces the contents of a buffer that is Stateful. NaN or infinity among them is then no
// blow-up. It waits for the device.
func (s *Simulation) Write(b *scene.Buffer, contents io.Reader) error {
	s.changed()
	st := s.store(b)
	st.writes++
	if err := s.readerInto(st)(contents); err != nil {
		return err
	}
	return s.allowWhatIsIn(func(other *scene.Buffer) bool { return other == b })
}
