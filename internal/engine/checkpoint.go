package engine

import (
	"context"
	"io"
	"os"
	"path/filepath"

	"tandem/internal/fault"
	"tandem/internal/files/checkpoint"
	"tandem/internal/files/output"
)

// Checkpoint writes the whole state to path. A state that has blown up, or whose last step
// failed, never replaces a sound one.
func (s *Session) Checkpoint(ctx context.Context, path string) error {
	defer s.machine.Board.Saving()()
	if err := s.Check(ctx); err != nil {
		return err
	}
	if s.BlownUp() || s.Sim.Torn() {
		return fault.Failedf("no checkpoint was written, since the run has failed").At(fault.Pos{File: path}).Try("Mend the scene, or reset the run.")
	}
	h := &checkpoint.Header{
		Title: s.Plan.Title, Scene: filepath.Base(s.Plan.File.Path), Code: s.Sim.Code(), Device: s.choice.Device.Name,
		Params: map[string]string{},
	}
	for _, p := range s.Plan.Params {
		h.Params[p.Name] = sourceOf(s.Plan, p)
	}
	err := s.link.With(func() error {
		return output.Write(path, func(w io.Writer) error { return s.Sim.Save(w, h) })
	})
	if err == nil {
		s.watchFrom(path)
	}
	return err
}

// stored is a checkpoint that this run has passed through.
type stored struct {
	path string
	info os.FileInfo
}

// watchFrom has the replays, of a blow-up and of a crash, start from a checkpoint of the present state.
func (s *Session) watchFrom(path string) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return // it went into a pipe
	}
	s.watch = watch{stored: stored{path, info}, begun: true, clean: s.Steps(), inputs: []input{{params: s.Sim.Params()}}}
	s.describe()
}

// gone reports whether the file has since been removed or replaced.
func (c stored) gone() bool {
	if c.path == "" {
		return false
	}
	now, err := os.Stat(c.path)
	return err != nil || !os.SameFile(now, c.info) || !now.ModTime().Equal(c.info.ModTime()) || now.Size() != c.info.Size()
}

// rewind goes back to the stored checkpoint, inside an acquire.
func (s *Session) rewind() error {
	f, err := checkpoint.Open(s.watch.stored.path)
	if err != nil {
		return err
	}
	defer f.Close()
	if err := s.fits(s.watch.stored.path, f); err != nil {
		return err
	}
	return s.Sim.StartFrom(f)
}
