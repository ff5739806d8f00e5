package engine

import (
	"errors"
	"fmt"
	"slices"

	"tandem/compute"
	"tandem/internal/fault"
	"tandem/internal/files/checkpoint"
	"tandem/internal/plan"
	"tandem/internal/scene"
)

// Admit comes before the first RestoreFile of a checkpoint that another run has written. If its buffers
// differ from the scene's, it returns the [[migrate]] entry that RestoreFile will apply, or else refuses it.
func (s *Session) Admit(path string, from *checkpoint.Header) (*scene.Migration, error) {
	misfits := s.Sim.Compare(from.Buffers)
	if misfits.None() {
		return nil, nil
	}
	var objections fault.List
	for i, planned := range s.Plan.Migrations {
		rest, hasOld := s.Sim.Unlisted(planned.Entry, from.Buffers)
		left := s.Sim.Compare(rest)
		if !hasOld || left.Foreign != nil {
			continue
		}
		m, err := s.compileMigration(i)
		if err != nil {
			return nil, err
		}
		if err := s.checkWrites(m, path, left.Missing); err != nil {
			objections.Add(err)
			m.Release()
			continue
		}
		if s.migration != nil {
			s.migration.Release()
		}
		s.migration = m
		return m.Entry, s.checkRoomFor(m)
	}
	if objections.Len() > 0 {
		return nil, objections.Err()
	}
	return nil, s.refuse(path, misfits)
}

// CheckMigrations compiles every [[migrate]] entry, and prints its warnings.
func (s *Session) CheckMigrations() error {
	var errs fault.List
	for i := range s.Plan.Migrations {
		m, err := s.compileMigration(i)
		if err != nil {
			errs.Add(err)
			continue
		}
		if warnings := m.Warnings(); warnings != nil {
			fmt.Fprintln(s.machine.Log, warnings)
		}
		m.Release()
	}
	return errs.Err()
}

// compileMigration compiles the entry with that index. Where its kernels need smaller groups than
// the scene's, it is planned again, and the scene keeps its own plan.
func (s *Session) compileMigration(index int) (*compute.Migration, error) {
	m, err := s.Sim.CompileMigration(s.Plan.Migrations[index])
	if _, tooLarge := errors.AsType[*compute.GroupError](err); !tooLarge {
		return m, err
	}
	err = s.planAndCompile(s.job, s.context, func(p *plan.Plan, err error) error {
		if err != nil {
			return err
		}
		if p.Text != s.Plan.Text {
			return fault.Inputf(fault.Pos{File: p.File.String()}, "the file has changed while it was being read").Try("Run it again.")
		}
		m, err = s.Sim.CompileMigration(p.Migrations[index])
		return err
	})
	return m, err
}

// checkWrites wants the passes to write just the state that the checkpoint lacks. So an entry is for
// one layout, and never replaces state that a later layout has.
func (s *Session) checkWrites(m *compute.Migration, path string, missing []*scene.Buffer) error {
	var errs fault.List
	for _, b := range s.Plan.Buffers {
		switch isMissing := slices.Contains(missing, b); {
		case isMissing && !m.Writes(b) && !s.Sim.IsTable(b):
			errs.Inputf(m.Entry.Pos, "%s carries state, and neither %s nor a pass of this [[migrate]] entry gives it any", b.Name, path).
				Try("Add a pass that writes it. To start it from one value: passes = [{ fill = { buffer = %q, value = 0 } }]", b.Name)
		case !isMissing && m.Writes(b) && s.Sim.Stateful(b):
			errs.Inputf(m.Entry.Pos, "the passes of this [[migrate]] entry would replace %s, which %s has", b.Name, path).
				Try("If they only read it, declare the argument const. To compute it anew, list it in the entry too, as in: old_%s = { was = %[1]q, ... }", b.Name)
		}
	}
	return errs.Err()
}

// checkRoomFor refuses a migration whose memory does not fit beside the scene's.
func (s *Session) checkRoomFor(migration *compute.Migration) error {
	m, err := s.allocations(s.WindowSpecs())
	if err != nil {
		return err
	}
	m.Items = append(m.Items, Item{Name: "for migrating the checkpoint", Bytes: migration.Bytes()})
	m.Total += migration.Bytes()
	if m.Total > m.Capacity {
		return s.tooLarge(m, fmt.Sprintf("%s has %s", s.Device().Name, fault.Bytes(m.Capacity)),
			"Resume it once on a device with more memory, with --device, --steps 0 and --checkpoint FILE. That file needs no migration.")
	}
	return s.checkHostRoom(m, s.WindowSpecs())
}

// migrate is RestoreFile for the checkpoint that Admit has found a migration for.
func (s *Session) migrate(f *checkpoint.File) error {
	defer s.migration.ReleaseMemory()
	if err := s.migration.Allocate(); err != nil {
		return err
	}
	return s.With(func() error { return s.Sim.Migrate(s.migration, f) })
}
