package engine

import (
	"io"

	"tandem/compute"
	"tandem/internal/fault"
	"tandem/internal/files/checkpoint"
)

// These methods keep and replace the whole state. Each acquires by itself.

// Start brings the state to step 0.
func (s *Session) Start() error {
	s.slot.Step(0)
	return s.With(func() error {
		if err := s.Sim.Start(); err != nil {
			return err
		}
		return s.Sim.AllowGiven()
	})
}

// Snapshot copies the state. It takes over spare, which may be nil, to use its memory again.
func (s *Session) Snapshot(spare *compute.Snapshot) (*compute.Snapshot, error) {
	snapshot, err := s.Sim.NewSnapshot(spare)
	if err != nil {
		return nil, err
	}
	if err := s.With(func() error { return s.Sim.CopyTo(snapshot) }); err != nil {
		snapshot.Release()
		return nil, err
	}
	return snapshot, nil
}

// Restore goes back to a snapshot.
func (s *Session) Restore(snapshot *compute.Snapshot) error {
	return s.With(func() error { return s.Sim.Restore(snapshot) })
}

// Save writes a checkpoint, after adding the state to its header.
func (s *Session) Save(w io.Writer, header *checkpoint.Header) error {
	return s.With(func() error { return s.Sim.Save(w, header) })
}

// RestoreFile goes to the state of a checkpoint.
func (s *Session) RestoreFile(path string) error {
	f, err := checkpoint.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	s.slot.Step(f.Step)
	if s.migration != nil && !s.Sim.Compare(f.Buffers).None() { // The run's own checkpoints fit as they are.
		return s.migrate(f)
	}
	return s.With(func() error { return s.Sim.RestoreFile(f) })
}

// CheckWrite refuses contents of a size that Write cannot give to the buffer of that name.
func (s *Session) CheckWrite(name string, size int64) error {
	b, err := s.Plan.BufferNamed(name, fault.Pos{})
	if err != nil {
		return err
	}
	if file := b.Followed(); file != nil {
		return fault.Inputf(b.Pos, "%s follows the frames of %s, so what is written to it would not last", name, file.File()).Try("Write a buffer that the steps change.")
	}
	if !s.Sim.Stateful(b) {
		return fault.Inputf(b.Pos, "%s is derived, window-sized or scratch, so what is written to it would not last", name).Try("Write a buffer that the steps use.")
	}
	if want := s.Sim.Describe(b).Bytes; size != want {
		return fault.Inputf(b.Pos, "%s takes %d bytes, and %d were given", name, want, size).Try("Give every element, as the device stores it.")
	}
	return nil
}

// Write replaces the contents of a buffer.
func (s *Session) Write(name string, contents io.Reader, size int64) error {
	if err := s.CheckWrite(name, size); err != nil {
		return err
	}
	b, _ := s.Plan.BufferNamed(name, fault.Pos{})
	return s.With(func() error { return s.Sim.Write(b, contents) })
}

// Paint runs the scene's brushes at each place of the mouse.
func (s *Session) Paint(path []compute.Mouse) error {
	return s.With(func() error { return s.Sim.Paint(path) })
}
