package run

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"

	"tandem/internal/fault"
	"tandem/internal/files/checkpoint"
	"tandem/internal/files/output"
)

// place tells one state of a run from another.
type place struct {
	step   int
	digest uint64
}

func (r *Run) place() place { return place{r.session.Steps(), r.history.Digest()} }

// finishSave follows the writing of the scene's file, if that had edits. It writes the state beside it.
func (r *Run) finishSave(ctx context.Context, hadEdits bool) error {
	file := r.session.Job().File
	wrote, err := r.saveState(ctx, hadEdits)
	if err != nil {
		r.Warn(err)
		return err
	}
	r.endWork()
	r.rememberFile()
	if hadEdits || wrote {
		r.Say("saved " + file.Path)
	} else {
		r.Say("nothing has changed")
	}
	return nil
}

// saveState writes the state where the scene will find it, or removes an earlier one if step 0 is all there is to keep.
func (r *Run) saveState(ctx context.Context, hadEdits bool) (wrote bool, err error) {
	job := r.session.Job()
	path := statePath(job.File)
	if err := r.arrive(ctx); err != nil {
		return false, err
	}
	if !r.options.Interactive || !hadEdits && r.place() == r.work.savedAt && !r.unsavedPaint() && len(job.Set)+len(job.Load) == 0 {
		return false, nil
	}
	if output.IsFile(path) && !checkpoint.Is(path) {
		return false, fault.Inputf(fault.Pos{File: path}, "the scene has been saved, but its state would replace this file, which is not Tandem's").Try("Move the file away, and save again.")
	}
	isStart := r.session.Steps() == 0 && r.history.LastStroke() == 0 && !r.history.Resumed() || r.session.Sim.Static() || r.onlyPlays() != nil
	if isStart && len(job.Set)+len(job.Load) == 0 {
		err := os.Remove(path)
		if errors.Is(err, fs.ErrNotExist) {
			return false, nil
		}
		return true, output.Explain(path, err)
	}
	return true, r.writeState(ctx, path)
}

// writeState writes a checkpoint that is the run's own to replace.
func (r *Run) writeState(ctx context.Context, path string) error {
	defer r.machine.Board.Saving()()
	if err := r.settle(context.WithoutCancel(ctx)); err != nil && !r.BlownUp() {
		return err
	}
	if r.BlownUp() || r.halfStepped {
		return fault.Failedf("the state has not been saved, since the run has failed").At(fault.Pos{File: path}).Try("Go back to an earlier step, and save again.")
	}
	if err := output.Write(path, func(w io.Writer) error { return r.session.Save(w, r.header()) }); err != nil {
		return err
	}
	r.history.Stored(path)
	return nil
}
