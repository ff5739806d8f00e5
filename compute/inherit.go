package compute

import (
	"fmt"
	"maps"
	"slices"

	"tandem/internal/plan"
	"tandem/internal/scene"
)

// Inherit is Allocate for a new version of a scene: a buffer of the same name and shape keeps its
// memory. After an error old is whole. Otherwise call Resume or Start, and then release old's memory.
func (s *Simulation) Inherit(old *Simulation, allocator Allocator) error {
	s.allocator = allocator
	s.epoch = old.epoch
	s.stores = make([]*store, len(s.plan.Buffers))
	left := slices.Clone(old.stores)
	var kept []*scene.Buffer
	for _, b := range s.plan.Buffers {
		if b.PerView() {
			continue
		}
		st := s.claim(b, old.plan, left)
		if st != nil && s.suits(b, st) {
			s.stores[b.Index] = st
			kept = append(kept, b)
			continue
		}
		own, err := s.allocate(b)
		if err != nil {
			for _, b := range kept {
				s.stores[b.Index] = nil
			}
			s.ReleaseMemory()
			return err
		}
		own.source = st
		s.stores[b.Index] = own
	}
	for _, b := range kept {
		s.stores[b.Index].heir = s
	}
	return nil
}

// suits reports whether the memory of an earlier version was allocated as b now needs it.
func (s *Simulation) suits(b *scene.Buffer, st *store) bool {
	return s.allocator.Suits(b, st.mem) && st.mem.Constant == s.guards.constant[b.Index]
}

// claim takes, out of the stores of an earlier version, the one that b carries on.
func (s *Simulation) claim(b *scene.Buffer, old *plan.Plan, stores []*store) *store {
	shape, err := b.Shape(s.Vars)
	for i, st := range stores {
		o := old.Buffers[i]
		isSame := o.Name == b.Name && o.Form() == b.Form() && o.Private == b.Private && o.StartsLike(b)
		if isSame && st != nil && err == nil && st.shape == shape {
			stores[i] = nil
			return st
		}
	}
	return nil
}

// Resume goes on from old's state and clock, after Inherit.
func (s *Simulation) Resume(old *Simulation) error {
	if err := old.handBackStarts(); err != nil {
		return err
	}
	copy(s.Vars[:scene.WindowSlot], old.Vars)
	s.keepSeriesTime()
	s.probes.sampled = false
	s.Recall(nil)
	if s.plan.ProbeText == old.plan.ProbeText { // Otherwise a name may mean something new.
		s.Recall(old.ProbeHistory())
	}
	s.traces.recorded = s.tracesOf(old.traces.recorded)
	s.allowed = maps.Clone(old.allowed)
	s.given = maps.Clone(old.given)
	s.resumedOrigins = old.resumedOrigins
	s.changed()
	for _, b := range s.plan.Buffers {
		var err error
		switch st := s.stores[b.Index]; {
		case st == nil || !st.blank:
		case st.source != nil:
			err = s.context.Copy(st.source.mem, st.mem)
			st.overwritten()
		default:
			err = s.initialise(b, st)
		}
		if err != nil {
			return fmt.Errorf("carrying %s over: %w", b.Name, err)
		}
	}
	return nil
}

// InheritView is NewView for a view of an earlier version, whose buffers it keeps or frees.
// Call it outside an acquire.
func (s *Simulation) InheritView(old *View, planned *plan.View) *View {
	v := s.NewView(planned)
	v.vars = old.vars
	s.use(v)
	for _, b := range s.plan.Buffers {
		if !b.PerView() || !planned.Has(b) {
			continue
		}
		if st := s.claim(b, old.plan, old.stores); st != nil && s.suits(b, st) {
			v.stores[b.Index] = st
		} else {
			s.free(st)
		}
	}
	s.ReleaseView(old)
	return v
}
