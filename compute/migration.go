package compute

import (
	"slices"

	"tandem/internal/fault"
	"tandem/internal/files/checkpoint"
	"tandem/internal/gpu/cl"
	"tandem/internal/plan"
	"tandem/internal/scene"
)

const whileMigrating = "while migrating the checkpoint"

// Migration is a compiled [[migrate]] entry. Its passes run in a simulation of their own, which
// has memory only while a checkpoint is being restored.
//
// It keeps the kernels and the params that it was compiled with, and finds the scene's buffers by
// name. So a replay gets the same state from it, however the scene has been edited since.
type Migration struct {
	Entry *scene.Migration

	sim     *Simulation
	effects effects // These are of all its passes.

	// borrowed are the scene's buffers that the passes work on in place, and own all others that they use.
	borrowed, own []*scene.Buffer
	// copied are those of own that stand in for a buffer of the scene. A swap must not leave the scene
	// with the migration's memory, and constant memory is allocated in its own way.
	copied []*scene.Buffer
}

// CompileMigration compiles an entry for the device of s, and allocates nothing.
func (s *Simulation) CompileMigration(planned plan.Migration) (*Migration, error) {
	sim, err := Compile(s.context, s.programs.cache, planned.Plan, s.observer, s.options)
	if err != nil {
		return nil, err
	}
	sim.Wait = s.Wait
	sim.migrating = true
	sim.allocator = plainAllocator{s.context}
	m := &Migration{Entry: planned.Entry, sim: sim}
	for _, p := range sim.init {
		m.effects.add(p.effects)
	}
	for _, b := range sim.plan.Buffers {
		switch {
		case !slices.Contains(m.effects.uses, b):
		case s.named(b) == nil:
			m.own = append(m.own, b)
		case sim.Describe(b).Bytes != s.Describe(s.named(b)).Bytes:
			sim.Release()
			return nil, fault.Machinef("%s would have another size for the passes of this entry, whose groups must be smaller", b.Name).At(m.Entry.Pos).
				Try("Give it a size that does not follow largest_group.")
		case sim.swaps(b) || sim.guards.constant[b.Index]:
			m.own = append(m.own, b)
			m.copied = append(m.copied, b)
		default:
			m.borrowed = append(m.borrowed, b)
		}
	}
	return m, nil
}

// named returns the scene's buffer that has the name of b, which may be of another plan. It is nil if there is none.
func (s *Simulation) named(b *scene.Buffer) *scene.Buffer {
	if b.Private {
		return nil
	}
	found, _ := s.plan.BufferNamed(b.Name, fault.Pos{})
	return found
}

// swaps reports whether a pass may put another buffer's memory in the place of b's.
func (s *Simulation) swaps(b *scene.Buffer) bool {
	set := make([]bool, len(s.plan.Buffers))
	set[b.Index] = true
	s.plan.AddSwapped(set)
	set[b.Index] = false
	return slices.Contains(set, true)
}

// plainAllocator gives memory that OpenGL never sees.
type plainAllocator struct{ context *cl.Context }

func (a plainAllocator) Allocate(b *scene.Buffer, layout cl.Layout) (*cl.Mem, error) {
	mem, err := a.context.NewMem(b.Name, layout)
	if err != nil {
		return nil, fault.Locate(err, b.Pos)
	}
	return mem, nil
}

func (a plainAllocator) Free(mem *cl.Mem) { a.context.Free(mem) }

func (plainAllocator) Suits(*scene.Buffer, *cl.Mem) bool { return false }

// Writes reports whether the passes may write a buffer of the scene.
func (m *Migration) Writes(b *scene.Buffer) bool {
	return slices.ContainsFunc(m.effects.writes, func(written *scene.Buffer) bool { return written.Name == b.Name })
}

// Bytes is how much memory Allocate takes.
func (m *Migration) Bytes() (bytes int64) {
	for _, b := range m.own {
		bytes = min(bytes+m.sim.Describe(b).Bytes, 1<<62)
	}
	return bytes
}

// Warnings are those of Simulation.Warnings for the entry's passes.
func (m *Migration) Warnings() error { return m.sim.Warnings() }

// Allocate reserves the memory for one Migrate. Call it outside an acquire, and ReleaseMemory afterwards.
func (m *Migration) Allocate() error {
	m.sim.stores = make([]*store, len(m.sim.plan.Buffers))
	for _, b := range m.own {
		st, err := m.sim.allocate(b)
		if err != nil {
			return err
		}
		m.sim.stores[b.Index] = st
	}
	return nil
}

// ReleaseMemory frees what Allocate has reserved. Call it outside an acquire.
func (m *Migration) ReleaseMemory() { m.sim.ReleaseMemory() }

// Release frees its kernels.
func (m *Migration) Release() { m.sim.Release() }

// Migrate is RestoreFile for a checkpoint that m is for.
func (s *Simulation) Migrate(m *Migration, f *checkpoint.File) error {
	// The old buffers lose their names, since the scene may have a buffer of the same name and form.
	unlisted := *f
	unlisted.Buffers = slices.Clone(f.Buffers)
	for _, old := range m.Entry.Old {
		unlisted.Buffers[indexIn(f, old)].Name = ""
	}
	if err := s.RestoreFile(&unlisted); err != nil {
		return err
	}
	if err := m.load(f); err != nil {
		return err
	}
	if err := m.runOn(s); err != nil {
		return err
	}
	return m.checkResults(s, f)
}

func indexIn(f *checkpoint.File, old scene.OldBuffer) int {
	return slices.IndexFunc(f.Buffers, func(there checkpoint.Buffer) bool { return there.Name == old.Was })
}

// load gives the migration the checkpoint's clock and old buffers, and clears its working space.
func (m *Migration) load(f *checkpoint.File) error {
	sim := m.sim
	sim.setClock(f.Step, float64(f.Time))
	for _, old := range m.Entry.Old {
		use := discard // A damaged file is refused, also where the damage is in a buffer that is dropped.
		if st := sim.stores[old.Index]; st != nil {
			st.overwritten()
			use = sim.readerInto(st)
		}
		if err := f.Contents(indexIn(f, old), use); err != nil {
			return err
		}
	}
	for _, b := range m.own {
		if st := sim.store(b); st.blank && !slices.Contains(m.copied, b) {
			if err := sim.initialise(b, st); err != nil {
				return err
			}
		}
	}
	return nil
}

// runOn runs the passes on the buffers of s.
func (m *Migration) runOn(s *Simulation) error {
	sim := m.sim
	for _, b := range m.borrowed {
		sim.stores[b.Index] = s.store(s.named(b))
	}
	defer func() {
		for _, b := range m.borrowed {
			sim.stores[b.Index] = nil
		}
		s.outOfBounds = sim.outOfBounds
	}()
	for _, b := range m.copied {
		if err := s.context.Copy(s.store(s.named(b)).mem, sim.store(b).mem); err != nil {
			return err
		}
	}
	sim.AfterPass = m.checkGuards
	if err := sim.run(sim.init); err != nil {
		return err
	}
	for _, b := range m.copied {
		st := s.store(s.named(b))
		st.overwritten()
		if err := s.context.Copy(sim.store(b).mem, st.mem); err != nil {
			return err
		}
	}
	return sim.checkFailures()
}

// checkGuards follows each pass, since no replay looks into a migration.
func (m *Migration) checkGuards(pass string, pos fault.Pos) error {
	alarm, err := m.sim.findOverrun(slices.Concat(m.borrowed, m.own), byState)
	if alarm == nil {
		return err
	}
	return alarm.Overrun.Blame(pass, whileMigrating, pos)
}

// checkResults refuses NaN or infinity from the passes, which the watch would blame on the first step.
// They are no blow-up where the scene gives the buffer such values, or the passes have read one that may hold them.
func (m *Migration) checkResults(s *Simulation, f *checkpoint.File) error {
	inherits := slices.ContainsFunc(f.Buffers, func(there checkpoint.Buffer) bool {
		return (there.AllowsNaN || there.AllowsInfinity) && m.uses(there.Name)
	})
	if err := s.allowWhatIsIn(func(b *scene.Buffer) bool { return m.Writes(b) && (inherits || b.Given()) }); err != nil {
		return err
	}
	alarm, err := s.Check()
	if alarm == nil || !m.Writes(alarm.Buffer.Whole()) {
		return err
	}
	what := "infinite"
	if alarm.NaN {
		what = "NaN"
	}
	return fault.Failedf("%s turned %s %s: first at offset %d", alarm.Buffer.Name, what, whileMigrating, alarm.Index).At(m.Entry.Pos).
		Try("Look in this entry's passes for a division by zero or the root of a negative number. If it is meant, give %s watch = false.", alarm.Buffer.Whole().Name)
}

// uses reports whether the passes use the buffer that has this name in the checkpoint.
func (m *Migration) uses(stored string) bool {
	name := stored
	for _, old := range m.Entry.Old {
		if old.Was == stored {
			name = old.Name
		}
	}
	return slices.ContainsFunc(m.effects.uses, func(b *scene.Buffer) bool { return b.Name == name })
}
