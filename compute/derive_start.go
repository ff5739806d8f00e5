package compute

import (
	"slices"

	"tandem/internal/fault"
	"tandem/internal/gpu/cl"
	"tandem/internal/plan"
	"tandem/internal/scene"
)

// starts puts a derived buffer back to its starting contents before it is derived again. Without
// that, a pass that adds to its output, or writes only part of it, would show how often it has run.
type starts struct {
	before [][]*scene.Buffer // For each derive pass, these are the buffers to put back first.

	// copies hold the starting contents that are more than a fill. Each is made when it is first needed.
	copies map[*scene.Buffer]*cl.Mem

	// feedback has, for a buffer whose contents follow from earlier pictures, the pass that keeps those.
	feedback map[*scene.Buffer]*pass
}

// planStarts finds what to put back. It leaves alone a buffer that one pass reads and only a later
// one writes, as a swap does that keeps the last picture on purpose.
func (s *Simulation) planStarts(errs *fault.List) {
	all := starts{before: make([][]*scene.Buffer, len(s.derive)), copies: map[*scene.Buffer]*cl.Mem{}, feedback: map[*scene.Buffer]*pass{}}
	used := map[*scene.Buffer]bool{}
	for i, p := range s.derive {
		var keeper *pass
		for _, b := range p.uses {
			switch {
			case used[b] || b.Private || !s.Derived(b):
			case !slices.Contains(p.writes, b):
				all.feedback[b] = s.derive[s.firstWriter(b)]
			case !overwrites(p):
				all.before[i] = append(all.before[i], b)
			}
			used[b] = true
			if all.feedback[b] != nil {
				keeper = all.feedback[b]
			}
		}
		for _, b := range p.writes {
			if keeper != nil {
				all.feedback[b] = keeper
			}
		}
	}
	s.derived.starts = all
	for _, probe := range s.plan.Probes {
		if probe.Of.Buffer != nil {
			errs.Add(s.CheckRepeatable(probe.Of.Whole(), probe.Pos))
		}
		for _, b := range s.plan.BuffersRead(readsOf(probe.Expression)) {
			errs.Add(s.CheckRepeatable(b, probe.Pos))
		}
	}
}

// overwrites reports whether nothing of what was in the pass's outputs shows after it.
func overwrites(p *pass) bool {
	switch p.Action.(type) {
	case plan.Fill, plan.Copy:
		return p.When == nil && p.Repeat == nil
	}
	return p.Overwrites
}

// CheckRepeatable refuses to take numbers from a buffer whose contents depend on how many pictures
// have been drawn. Its error has the given place.
func (s *Simulation) CheckRepeatable(b *scene.Buffer, pos fault.Pos) error {
	keeper := s.derived.starts.feedback[b]
	if keeper == nil {
		return nil
	}
	return fault.Inputf(pos, "%s depends on how often it is derived, since the [[derive]] pass on %s keeps what the last time left", b.Name, keeper.Pos.From(pos)).
		Try("Derive passes run only on demand. To build on earlier values, move these passes to [[step]].")
}

// startsAsFill reports whether b holds nothing but its fill at step 0.
func (s *Simulation) startsAsFill(b *scene.Buffer) bool {
	return b.File == nil && b.Values == nil && b.Load == nil && !writesTo(s.init, b)
}

// putBack queues the return of a derived buffer to its starting contents.
func (s *Simulation) putBack(b *scene.Buffer) error {
	st, copies := s.store(b), s.derived.starts.copies
	if s.startsAsFill(b) {
		return s.fill(st, b.Fill)
	}
	if start := copies[b]; start != nil {
		st.writes++
		return s.context.Copy(start, st.mem)
	}
	// Nothing has been derived in it yet.
	start, err := s.context.NewMem("the start of "+b.Name, cl.Layout{Bytes: st.shape.Bytes})
	if err != nil {
		return err
	}
	copies[b] = start
	return s.context.Copy(st.mem, start)
}

// KeepsStart reports whether b takes its size once more, for a copy of its starting contents.
func (s *Simulation) KeepsStart(b *scene.Buffer) bool {
	isPutBack := func(buffers []*scene.Buffer) bool { return slices.Contains(buffers, b) }
	return slices.ContainsFunc(s.derived.starts.before, isPutBack) && !s.startsAsFill(b)
}

// keptMemory is what a checkpoint or a snapshot holds of b. Of a derived buffer that is the start.
func (s *Simulation) keptMemory(b *scene.Buffer) *cl.Mem {
	if start := s.derived.starts.copies[b]; start != nil {
		return start
	}
	return s.store(b).mem
}

// handBackStarts returns the copied contents to their buffers, from which a later version of the scene takes them.
func (s *Simulation) handBackStarts() error {
	for b := range s.derived.starts.copies {
		if err := s.putBack(b); err != nil {
			return err
		}
	}
	s.changed()
	return nil
}

// forgetStarts frees the copies, when the buffers are about to get new starting contents or to be freed.
func (s *Simulation) forgetStarts() {
	for _, start := range s.derived.starts.copies {
		s.context.Free(start)
	}
	clear(s.derived.starts.copies)
}
