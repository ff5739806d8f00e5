package compute

import (
	"maps"
	"math"
	"slices"

	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// MustRestart returns the reason why the state of an earlier version of the scene cannot be kept,
// or "" if it can.
func (s *Simulation) MustRestart(old *Simulation) string {
	for _, b := range s.plan.Buffers {
		i := slices.IndexFunc(old.plan.Buffers, func(o *scene.Buffer) bool { return !o.Private && o.Name == b.Name })
		if b.Private || i < 0 || s.Derived(b) && old.Derived(old.plan.Buffers[i]) {
			continue
		}
		switch o := old.plan.Buffers[i]; {
		case b.Followed() != nil && o.Followed() != nil && !s.stateDependsOn(b): // A series that grows keeps its place.
		case b.Kind() != o.Kind() || b.PerView() != o.PerView() || !b.PerView() && !slices.Equal(b.Axes(s.Vars), o.Axes(old.Vars)):
			return "the shape of " + b.Name + " changed"
		case b.Form() != o.Form():
			return "the layout of " + b.Type.String() + " changed"
		case !b.StartsLike(o):
			return "the starting contents of " + b.Name + " changed"
		}
	}
	if p := s.plan.Playback; p != nil && old.Steps() > p.Last {
		return "the series has no frame for this step"
	}
	if s.plan.StartText != old.plan.StartText || s.startCodeEdited(old) {
		return "the init passes changed"
	}
	if name := s.editedStartParam(old); name != "" {
		return name + " changed, which the init passes use, and no step"
	}
	if s.StepsLike(old) && onlyStartDiffers(s, s.plan.NewVars(), old, old.plan.NewVars()) {
		return "a value that the init passes use, and no step, changed"
	}
	return ""
}

// editedStartParam names an edited param that only the init passes depend on, or returns "".
// Each param is tried alone, since a preset edits several at once.
func (s *Simulation) editedStartParam(old *Simulation) string {
	for _, p := range s.plan.Params {
		i := slices.IndexFunc(old.plan.Params, func(o *scene.Param) bool { return o.Name == p.Name && o.Source != p.Source })
		if i < 0 {
			continue
		}
		withOldValue := s.plan.VarsWith(p, old.plan.Params[i].Stored(old.plan.NewVars()))
		if onlyStartDiffers(s, s.plan.NewVars(), s, withOldValue) {
			return p.Name
		}
	}
	return ""
}

// onlyStartDiffers reports whether two runs give different values to their init and prepare passes,
// and the same values to their steps. Derive passes are left out, since they do not
// change the state.
func onlyStartDiffers(a *Simulation, aVars formula.Vars, b *Simulation, bVars formula.Vars) bool {
	return !slices.Equal(inputs(aVars, slices.Concat(a.init, a.prepare)), inputs(bVars, slices.Concat(b.init, b.prepare))) &&
		slices.Equal(inputs(aVars, a.step), inputs(bVars, b.step))
}

// inputs returns every number that the passes are given. They are bits, so that NaN equals itself.
func inputs(vars formula.Vars, passes []*pass) (bits []uint64) {
	for _, p := range passes {
		all := formula.Join(p.formulas...)
		for i := range all.Width() {
			for _, term := range all.Number(vars, i) {
				bits = append(bits, math.Float64bits(term))
			}
		}
	}
	return bits
}

// startCodeEdited reports whether code has been edited that the init and prepare passes use, and
// no step or derive pass does. Without a restart, such an edit would have no effect.
func (s *Simulation) startCodeEdited(old *Simulation) bool {
	if slices.EqualFunc(s.programs.own, old.programs.own, func(a, b *program) bool { return a.entry == b.entry }) {
		return false // A slider comes this way for every frame, and must not pay for reading the code.
	}
	return s.hasStartCodeNotIn(old) || old.hasStartCodeNotIn(s)
}

// hasStartCodeNotIn reports whether the start alone uses a declaration that the other version's
// start does not use. What the other version's steps use makes no difference, so a step may start
// or stop calling a helper.
func (s *Simulation) hasStartCodeNotIn(other *Simulation) bool {
	running := codeReached(s.step, s.derive)
	otherStart := codeReached(other.init, other.prepare)
	for declaration := range codeReached(s.init, s.prepare) {
		if !running[declaration] && !otherStart[declaration] {
			return true
		}
	}
	return false
}

// codeReached returns the texts of the declarations that the passes use in the scene's own programs.
// A binary counts as one declaration.
func codeReached(lists ...[]*pass) map[string]bool {
	code := map[string]bool{}
	for _, p := range slices.Concat(lists...) {
		for _, l := range p.launches {
			switch {
			case l.Source != nil: // The kernel is Tandem's own.
			case l.program.source.Binary:
				code[l.program.source.Text] = true
			default:
				maps.Copy(code, l.program.declarations().Reached(l.kernel.Name))
			}
		}
	}
	return code
}

// StepsLike reports whether two versions of a scene take the same steps, given the same params.
func (s *Simulation) StepsLike(old *Simulation) bool {
	return s.plan.StepText == old.plan.StepText && len(s.stepped()) == len(old.stepped()) &&
		slices.EqualFunc(s.programs.own, old.programs.own, func(a, b *program) bool { return a.entry == b.entry })
}

// stepped are the buffers that the state may depend on. The others only serve layers and probes.
func (s *Simulation) stepped() []*scene.Buffer {
	passes := slices.Concat(s.init, s.prepare, s.step)
	return slices.DeleteFunc(slices.Clone(s.plan.Buffers), func(b *scene.Buffer) bool {
		return b.Private && !slices.ContainsFunc(passes, func(p *pass) bool { return slices.Contains(p.uses, b) })
	})
}
