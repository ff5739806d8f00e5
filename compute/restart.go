package compute

import (
	"math"
	"slices"

	"tandem/internal/ctext"
	"tandem/internal/formula"
	"tandem/internal/scene"
)

// MustRestart says why the state of an earlier version of the scene cannot go on; "" if it can.
func (s *Simulation) MustRestart(old *Simulation) string {
	for _, b := range s.scene.Buffers {
		i := slices.IndexFunc(old.scene.Buffers, func(o *scene.Buffer) bool { return !o.Private && o.Name == b.Name })
		if b.Private || i < 0 || s.Derived(b) && old.Derived(old.scene.Buffers[i]) {
			continue
		}
		switch o := old.scene.Buffers[i]; {
		case b.Kind() != o.Kind() || b.PerView() != o.PerView() || !b.PerView() && !slices.Equal(b.Axes(s.Vars), o.Axes(old.Vars)):
			return "the shape of " + b.Name + " changed"
		case !b.StartsLike(o):
			return "the starting contents of " + b.Name + " changed"
		}
	}
	if s.scene.StartText != old.scene.StartText || !slices.Equal(s.initBodies(), old.initBodies()) {
		return "the init passes changed"
	}
	rest := func(s *Simulation) []uint64 { return s.givenTo(slices.Concat(s.prepare, s.step)) } // derive passes do not touch the state
	if !slices.Equal(s.givenTo(s.init), old.givenTo(old.init)) && slices.Equal(rest(s), rest(old)) && s.StepsLike(old) {
		return "a value that the init passes use, and no step, changed"
	}
	return ""
}

// givenTo is every number that passes are given at the start of a run.
func (s *Simulation) givenTo(passes []*pass) (bits []uint64) {
	vars := s.scene.NewVars()
	for _, p := range passes {
		for _, part := range formula.Join(p.formulas...).Parts {
			bits = append(bits, math.Float64bits(part(vars)))
		}
	}
	return bits
}

// initBodies are the texts of the kernels that only [[init]] runs. An edit to one would
// otherwise show nothing.
func (s *Simulation) initBodies() (bodies []string) {
	var start, rest effects
	for _, p := range s.init {
		start.add(p.effects)
	}
	for _, p := range slices.Concat(s.step, s.derive) {
		rest.add(p.effects)
	}
	for _, l := range start.launches {
		if !slices.ContainsFunc(rest.launches, func(other *launch) bool { return other.Kernel == l.Kernel }) {
			code := ctext.WithoutComments(l.program.text)
			span := ctext.VoidFunctions(code)[l.kernel.Name]
			bodies = append(bodies, ctext.WithoutBlanks(code[span[0]:span[1]]))
		}
	}
	return bodies
}

// StepsLike reports whether two versions of a scene take the same steps, given the same params.
func (s *Simulation) StepsLike(old *Simulation) bool {
	return s.scene.StepText == old.scene.StepText && len(s.scene.Buffers) == len(old.scene.Buffers) &&
		slices.EqualFunc(s.programs.own, old.programs.own, func(a, b *program) bool { return a.entry == b.entry })
}
