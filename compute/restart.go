package compute

import (
	"math"
	"slices"

	"tandem/internal/scene"
	"tandem/internal/scene/ctext"
	"tandem/internal/scene/formula"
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
	if name := s.startingParam(old); name != "" {
		return name + " changed, which the init passes use, and no step"
	}
	if now, before := s.scene.NewVars(), old.scene.NewVars(); s.StepsLike(old) && onlyStartDiffers(s, now, old, before) {
		return "a value that the init passes use, and no step, changed"
	}
	return ""
}

// startingParam names an edited param that only the start depends on. Each is tried alone, since a
// preset edits others with it.
func (s *Simulation) startingParam(old *Simulation) string {
	for _, p := range s.scene.Params {
		i := slices.IndexFunc(old.scene.Params, func(o *scene.Param) bool { return o.Name == p.Name && o.Source != p.Source })
		if i >= 0 && onlyStartDiffers(s, s.scene.NewVars(), s, s.scene.VarsWith(p, old.scene.Params[i].Slots(old.scene.NewVars()))) {
			return p.Name
		}
	}
	return ""
}

// onlyStartDiffers compares two runs. Their derive passes do not touch the state.
func onlyStartDiffers(a *Simulation, aVars formula.Vars, b *Simulation, bVars formula.Vars) bool {
	return !slices.Equal(givenTo(aVars, a.init...), givenTo(bVars, b.init...)) &&
		slices.Equal(givenTo(aVars, slices.Concat(a.prepare, a.step)...), givenTo(bVars, slices.Concat(b.prepare, b.step)...))
}

// givenTo is every number that passes are given.
func givenTo(vars formula.Vars, passes ...*pass) (bits []uint64) {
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
