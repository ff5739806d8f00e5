package compute

import (
	"fmt"
	"math"
	"slices"

	"tandem/internal/fault"
	"tandem/internal/formula"
	"tandem/internal/scene"
)

// Warm builds those of Tandem's own kernels that the steps and the layers need, which would
// otherwise be built in the first frame.
func (s *Simulation) Warm() error {
	wanted := s.scene.Drawn()
	var all effects
	for _, p := range slices.Backward(s.derive) {
		if slices.ContainsFunc(p.writes, func(b *scene.Buffer) bool { return wanted[b.Index] }) {
			all.add(p.effects)
			for _, b := range p.uses {
				wanted[b.Index] = true
			}
		}
	}
	for _, p := range s.step {
		all.add(p.effects)
	}
	var errs fault.List
	for _, l := range all.launches {
		if l.kernel == nil {
			errs.Add(l.prepare())
		}
	}
	return errs.Err()
}

// Observe replaces the observer.
func (s *Simulation) Observe(observer Observer) { s.observer = observer }

// TakesFraction reports whether a kernel takes the param of that name as a floating-point number.
func (s *Simulation) TakesFraction(name string) bool {
	return slices.ContainsFunc(s.launches, func(l *launch) bool {
		return l.Source == nil && slices.ContainsFunc(l.arguments, func(a *argument) bool {
			return a.given.Text == name && len(a.fields) == 1 && a.fields[0].Type.Scalar.Real()
		})
	})
}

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
			code := withoutComments(l.program.text)
			span := voidFunctions(code)[l.kernel.Name]
			bodies = append(bodies, blanks.ReplaceAllString(code[span[0]:span[1]], ""))
		}
	}
	return bodies
}

// StepsLike reports whether two versions of a scene take the same steps, given the same params.
func (s *Simulation) StepsLike(old *Simulation) bool {
	return s.scene.StepText == old.scene.StepText && len(s.scene.Buffers) == len(old.scene.Buffers) &&
		slices.EqualFunc(s.programs.own, old.programs.own, func(a, b *program) bool { return a.entry == b.entry })
}

// Inherit is Allocate for a new version of a scene: a buffer of the same name and shape keeps its
// memory. After an error old is whole. Otherwise call Resume or Start, and then release old.
func (s *Simulation) Inherit(old *Simulation, allocator Allocator) error {
	s.allocator, s.stores = allocator, make([]*store, len(s.scene.Buffers))
	left := slices.Clone(old.stores)
	var kept []*scene.Buffer
	for _, b := range s.scene.Buffers {
		if b.PerView() {
			continue
		}
		st := s.claim(b, old.scene, left)
		if st != nil && allocator.Suits(b, st.mem) {
			s.stores[b.Index], kept = st, append(kept, b)
			continue
		}
		own, err := s.allocate(b)
		if err != nil {
			for _, b := range kept {
				s.stores[b.Index] = nil
			}
			return err
		}
		s.stores[b.Index], own.source = own, st
	}
	for _, b := range kept {
		s.stores[b.Index].heir = s
	}
	return nil
}

// claim takes, out of the stores of an earlier version, the one that b carries on.
func (s *Simulation) claim(b *scene.Buffer, old *scene.Scene, stores []*store) *store {
	shape, err := b.Shape(s.Vars)
	for i, st := range stores {
		if o := old.Buffers[i]; st != nil && err == nil && st.shape == shape && o.Name == b.Name && o.Kind() == b.Kind() && o.Private == b.Private && o.StartsLike(b) {
			stores[i] = nil
			return st
		}
	}
	return nil
}

// Resume goes on from old's state and clock, after Inherit.
func (s *Simulation) Resume(old *Simulation) error {
	copy(s.Vars[:scene.WindowSlot], old.Vars)
	s.changed()
	for _, b := range s.scene.Buffers {
		var err error
		switch st := s.stores[b.Index]; {
		case st == nil || !st.blank:
		case st.source != nil:
			err = s.context.Copy(st.source.mem, st.mem)
			st.writes, st.blank, st.source = 1, false, nil
		default:
			err = s.initialise(b, st)
		}
		if err != nil {
			return fmt.Errorf("carrying %s over: %w", b.Name, err)
		}
	}
	for i, w := range s.watched {
		s.watched[i].exempt = slices.ContainsFunc(old.watched, func(o watched) bool { return o.exempt && o.buffer.Name == w.buffer.Name })
	}
	return nil
}

// InheritView is NewView for a view of an earlier version, whose buffers it keeps or frees.
// Call it outside an acquire.
func (s *Simulation) InheritView(old *View, window *scene.Window) *View {
	v := s.NewView(window)
	v.vars = old.vars
	s.use(v)
	for _, b := range s.scene.Buffers {
		if !b.PerView() || !window.Has(b) {
			continue
		}
		if st := s.claim(b, old.scene, old.stores); st != nil && s.allocator.Suits(b, st.mem) {
			v.stores[b.Index] = st
		} else {
			s.free(st)
		}
	}
	s.ReleaseView(old)
	return v
}
