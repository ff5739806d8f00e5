package compute

import (
	"slices"

	"tandem/internal/fault"
	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// derivation decides which derive passes run. Its slices are indexed by buffer, except chosen,
// which is indexed by derive pass.
type derivation struct {
	writers  []int   // This counts the derive passes that write the buffer.
	perView  []bool  // The buffer's derived contents depend on the view.
	perTile  []bool  // They depend on the tile too. The others are derived once for all tiles of a picture.
	contents []stamp // This says what the buffer's contents were derived from.
	starts   starts

	// afterFrame is not nil for a buffer that comes from the drawn frame of a post layer; see following.
	afterFrame []*scene.Buffer

	// Refresh reuses these, so that a frame allocates nothing.
	wanted, written, chosen []bool
}

// stamp identifies a state of the simulation and, where that matters, a view at one size and camera,
// and one of its drawn frames.
type stamp struct {
	state   uint64
	view    *View
	version uint64
	frame   uint64
}

// planDerivation finds the derived buffers. It refuses a step that uses one, since the step's
// result would depend on when frames are drawn.
func (s *Simulation) planDerivation(errs *fault.List) {
	n := len(s.plan.Buffers)
	d := derivation{
		writers: make([]int, n), perView: make([]bool, n), perTile: make([]bool, n), contents: make([]stamp, n),
		wanted: make([]bool, n), written: make([]bool, n), chosen: make([]bool, len(s.derive)),
	}
	writer := map[*scene.Buffer]*pass{}
	for _, p := range s.derive {
		perView := p.needs&formula.View != 0 || slices.ContainsFunc(p.uses, func(b *scene.Buffer) bool { return b.PerView() || d.perView[b.Index] })
		perTile := p.needs&formula.Tile != 0 || slices.ContainsFunc(p.uses, func(b *scene.Buffer) bool { return d.perTile[b.Index] })
		for _, b := range p.writes {
			if writer[b] != p {
				d.writers[b.Index]++
			}
			writer[b] = p
			d.perView[b.Index] = d.perView[b.Index] || perView
			d.perTile[b.Index] = d.perTile[b.Index] || perTile
		}
	}
	for _, p := range slices.Concat(s.prepare, s.step) {
		for _, b := range p.uses {
			if d.writers[b.Index] > 0 {
				errs.Inputf(p.Pos, "this pass uses %s, which the [[derive]] pass on %s writes", b.Name, writer[b].Pos.From(p.Pos)).
					Try("Derive passes run only when a frame needs them, so steps may not depend on them.\n"+
						"If that pass only reads %s, declare the argument const or give the pass writes = [...]. Otherwise move it to [[step]].", b.Name)
			}
		}
	}
	s.derived = d
	s.planPosts(errs)
	if s.checkDeriveOrder(errs) {
		s.planStarts(errs)
	}
}

// checkDeriveOrder refuses a pass that reads a buffer that only a later kernel derives, since it
// would see an earlier frame's contents. A later swap or copy is allowed: it keeps a frame on purpose.
// It reports whether the order is sound.
func (s *Simulation) checkDeriveOrder(errs *fault.List) bool {
	errorsBefore := errs.Len()
	for i, p := range s.derive {
		for _, b := range p.uses {
			if b.Private || !s.Derived(b) {
				continue
			}
			first := s.firstWriter(b)
			if first <= i {
				continue
			}
			switch s.derive[first].Action.(type) {
			case *plan.Launch, *plan.Stencil:
				errs.Inputf(p.Pos, "this pass reads %s before the [[derive]] pass on %s writes it", b.Name, s.derive[first].Pos.From(p.Pos)).
					Try("Derive passes run in the file's order: move this one below that one.")
			}
		}
	}
	return errs.Len() == errorsBefore
}

// firstWriter returns the index of the first derive pass that writes b, or -1.
func (s *Simulation) firstWriter(b *scene.Buffer) int {
	return slices.IndexFunc(s.derive, func(p *pass) bool { return slices.Contains(p.writes, b) })
}

// Derived reports whether a derive pass writes b.
func (s *Simulation) Derived(b *scene.Buffer) bool { return s.derived.writers[b.Index] > 0 }

// FollowsView reports whether the derived contents of b depend on a view's size or camera.
func (s *Simulation) FollowsView(b *scene.Buffer) bool { return s.derived.perView[b.Index] }

// stampOf returns the stamp that b has when it is up to date.
func (s *Simulation) stampOf(b *scene.Buffer) stamp {
	switch d := &s.derived; {
	case d.perTile[b.Index]:
		return stamp{state: s.state, view: s.view, version: s.view.version}
	case d.afterFrame[b.Index] != nil:
		return stamp{state: s.state, view: s.view, version: s.view.pictureVersion, frame: s.view.frames}
	case d.perView[b.Index]:
		return stamp{state: s.state, view: s.view, version: s.view.pictureVersion}
	}
	return stamp{state: s.state}
}

// Refresh queues the derive passes that the buffers depend on, unless their contents are up to date.
func (s *Simulation) Refresh(view *View, buffers ...*scene.Buffer) error {
	s.use(view)
	for i, st := range view.stores {
		// What Tandem remembers of a view's earlier frames, such as a colour range, ends with a restart.
		if st != nil && (st.blank || st.epoch != s.epoch && s.plan.Buffers[i].Private) {
			if err := s.initialise(s.plan.Buffers[i], st); err != nil {
				return err
			}
		}
	}
	s.chooseDerivePasses(buffers)
	isNeeded := func(p *follower) bool { return slices.Contains(buffers, p.buffer) || s.derived.wanted[p.buffer.Index] }
	if err := s.loadFrames(isNeeded); err != nil {
		return err
	}
	return s.runChosenPasses()
}

// chooseDerivePasses marks the passes that must run to bring the buffers up to date. It works
// backwards, from the passes that write them to the passes that write their inputs.
func (s *Simulation) chooseDerivePasses(buffers []*scene.Buffer) {
	d := &s.derived
	clear(d.wanted)
	for _, b := range buffers {
		d.wanted[b.Index] = d.writers[b.Index] > 0 && d.contents[b.Index] != s.stampOf(b)
	}
	for i, p := range slices.Backward(s.derive) {
		d.chosen[i] = slices.ContainsFunc(p.writes, func(b *scene.Buffer) bool { return d.wanted[b.Index] })
		if !d.chosen[i] {
			continue
		}
		for _, b := range p.uses {
			// If a buffer has several writers, its final contents need not be those that this pass reads.
			if d.writers[b.Index] > 1 || d.contents[b.Index] != s.stampOf(b) {
				d.wanted[b.Index] = true
			}
		}
	}
}

// runChosenPasses queues the marked passes. A buffer is then up to date only if its last writer
// ran, since an earlier one leaves it half done.
func (s *Simulation) runChosenPasses() error {
	d := &s.derived
	clear(d.written)
	for i, p := range s.derive {
		if d.chosen[i] {
			if err := s.runDerivePass(i); err != nil {
				return err
			}
		}
		for _, b := range p.writes {
			if d.chosen[i] {
				d.contents[b.Index] = s.stampOf(b)
				d.written[b.Index] = true
			} else if d.written[b.Index] {
				d.contents[b.Index] = stamp{}
			}
		}
	}
	return nil
}

func (s *Simulation) runDerivePass(i int) error {
	for _, b := range s.derived.starts.before[i] {
		if err := s.putBack(b); err != nil {
			return fault.Locate(err, s.derive[i].Pos)
		}
	}
	return s.runPass(s.derive[i])
}
