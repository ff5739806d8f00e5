package compute

import (
	"slices"

	"tandem/internal/fault"
	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// derivation decides which derive passes run. All its slices are by buffer, except chosen.
type derivation struct {
	writers []int  // how many derive passes write it
	perView []bool // what is derived depends on the view
	fresh   []stamp

	wanted, chosen []bool // scratch space of Refresh
}

// stamp says of which state, and seen from where, a derived buffer's contents are.
type stamp struct {
	state   uint64
	view    *View
	version uint64
}

// planDerivation finds what is derived, and refuses a step that would use it: its result would
// then depend on when frames are drawn.
func (s *Simulation) planDerivation(errs *fault.List) {
	n := len(s.scene.Buffers)
	d := derivation{
		writers: make([]int, n), perView: make([]bool, n), fresh: make([]stamp, n),
		wanted: make([]bool, n), chosen: make([]bool, len(s.derive)),
	}
	writer := map[*scene.Buffer]*pass{}
	for _, p := range s.derive {
		perView := p.needs&formula.View != 0 || slices.ContainsFunc(p.uses, func(b *scene.Buffer) bool { return b.PerView() || d.perView[b.Index] })
		for _, b := range p.writes {
			if writer[b] != p {
				d.writers[b.Index]++
			}
			writer[b], d.perView[b.Index] = p, d.perView[b.Index] || perView
		}
	}
	for _, p := range slices.Concat(s.prepare, s.step) {
		for _, b := range p.uses {
			if d.writers[b.Index] > 0 {
				errs.Inputf(p.Pos, "this pass uses %s, which the [[derive]] pass on line %d writes", b.Name, writer[b].Pos.Line).
					Try("Derive passes run only when a frame needs them, so steps may not depend on them.\n"+
						"If that pass only reads %s, declare the argument const or give the pass writes = [...]. Otherwise move it to [[step]].", b.Name)
			}
		}
	}
	s.derived = d
	s.checkDeriveOrder(errs)
}

// checkDeriveOrder refuses a pass that reads what only a later kernel derives, since it would
// see an earlier frame's. A later swap or copy keeps a frame on purpose.
func (s *Simulation) checkDeriveOrder(errs *fault.List) {
	for i, p := range s.derive {
		for _, b := range p.uses {
			first := slices.IndexFunc(s.derive, func(other *pass) bool { return slices.Contains(other.writes, b) })
			if first <= i || b.Private {
				continue
			}
			if _, isKernel := s.derive[first].Action.(*plan.Launch); isKernel {
				errs.Inputf(p.Pos, "this pass reads %s before the [[derive]] pass on line %d writes it", b.Name, s.derive[first].Pos.Line).
					Try("Derive passes run in the file's order: move this one below that one.")
			}
		}
	}
}

// Derived reports whether a derive pass writes b.
func (s *Simulation) Derived(b *scene.Buffer) bool { return s.derived.writers[b.Index] > 0 }

// FollowsView reports whether what is derived in b depends on a view's size or camera.
func (s *Simulation) FollowsView(b *scene.Buffer) bool { return s.derived.perView[b.Index] }

func (s *Simulation) stampOf(b *scene.Buffer) stamp {
	if s.derived.perView[b.Index] {
		return stamp{s.state, s.view, s.view.version}
	}
	return stamp{state: s.state}
}

// Refresh queues the derive passes that buffers rest on, unless their contents are current.
func (s *Simulation) Refresh(view *View, buffers ...*scene.Buffer) error {
	s.use(view)
	for i, st := range view.stores {
		if st != nil && st.blank {
			if err := s.initialise(s.scene.Buffers[i], st); err != nil {
				return err
			}
		}
	}
	d := &s.derived
	clear(d.wanted)
	for _, b := range buffers {
		d.wanted[b.Index] = d.writers[b.Index] > 0 && d.fresh[b.Index] != s.stampOf(b)
	}
	for i, p := range slices.Backward(s.derive) {
		if d.chosen[i] = slices.ContainsFunc(p.writes, func(b *scene.Buffer) bool { return d.wanted[b.Index] }); d.chosen[i] {
			for _, b := range p.uses {
				// With several writers, its last contents need not be those that this pass reads.
				d.wanted[b.Index] = d.wanted[b.Index] || d.writers[b.Index] > 1 || d.fresh[b.Index] != s.stampOf(b)
			}
		}
	}
	// A buffer is current only if its last writer ran: an earlier one leaves it half done.
	touched := d.wanted
	clear(touched)
	for i, p := range s.derive {
		if d.chosen[i] {
			if err := s.runPass(p); err != nil {
				return err
			}
		}
		for _, b := range p.writes {
			if d.chosen[i] {
				d.fresh[b.Index], touched[b.Index] = s.stampOf(b), true
			} else if touched[b.Index] {
				d.fresh[b.Index] = stamp{}
			}
		}
	}
	return nil
}
