package run

import (
	"cmp"
	"context"
	"fmt"

	"tandem/internal/engine"
	"tandem/internal/fault"
	"tandem/internal/files/output"
	"tandem/internal/run/editor"
	"tandem/internal/scene"
	"tandem/internal/scene/edits"
)

func (r *Run) startEditor() {
	r.editor = editor.Start(r.session, r.document, editor.Options{WatchFiles: r.options.Interactive, Log: r.machine.Log, Wake: r.wake})
}

// askEditor has a call answered when the editor has done a request. Its tag is a gesture, a *travel, an *opening or a SetGoal.
func (r *Run) askEditor(request editor.Request, c *call) {
	if !r.outputs.Empty() {
		c.reply.Err = fault.Inputf(fault.Pos{}, "a run that writes outputs cannot be edited").Try("Stop it, edit the scene, and resume it from a checkpoint.")
		return
	}
	if r.editor == nil {
		r.startEditor()
	}
	c.later = true
	request.Done = func(err error) { c.answer(r, err) }
	r.editor.Ask(request)
}

// isSettled reports whether every edit so far has taken effect, or been refused.
func (r *Run) isSettled() bool { return r.editor == nil || r.editor.Idle() }

// applyEdits takes what the editor has ready.
func (d *Driver) applyEdits(ctx context.Context) error {
	if d.run.editor == nil {
		return nil
	}
	o, ready := d.run.editor.Take()
	if !ready {
		return nil
	}
	return d.applyOutcome(ctx, o)
}

func (d *Driver) applyOutcome(ctx context.Context, o editor.Outcome) (err error) {
	r := d.run
	defer r.changed()
	applied, refusal := false, o.Err
	switch {
	case o.Revision == nil && o.Strict: // The program that has asked gets the error.
	case o.Revision == nil:
		r.reportRefusal(refusal, o.Dropped)
		if !o.Dropped {
			r.adoptDocument(o) // The edits wait for the files to be mended, and are unsaved work all the same.
		}
		if refusal != nil && !o.Dropped && !o.Reloaded && !o.Saved && !isSetGoal(o) {
			r.Say("the edit will take effect once the error is mended")
		}
	case len(o.Revision.Plan.Windows) != len(r.session.Plan.Windows):
		refusal = r.reopen(ctx, o)
		applied = refusal == nil
		r.reportRefusal(refusal, !o.Reloaded)
	default:
		applied, err = d.apply(ctx, o)
		refusal = err
		if !applied && !o.Strict {
			r.reportRefusal(refusal, !o.Reloaded)
		}
		if !applied {
			err = nil
		}
	}
	if o.Saved && refusal == nil {
		refusal = r.finishSave(ctx, o.Revision != nil)
	}
	r.editor.Answer(o, applied, refusal)
	return err
}

// apply makes a revision the running scene. An error beside applied is the run's own.
func (d *Driver) apply(ctx context.Context, o editor.Outcome) (applied bool, err error) {
	r, revision := d.run, o.Revision
	if err := r.checkWidths(o); err != nil {
		r.session.Discard(revision)
		return false, err
	}
	opened, isOpening := o.Tag.(*opening)
	restart := r.session.RestartReason(revision)
	switch {
	case isOpening:
		restart = "it is another scene"
		if err := r.leaveScene(ctx); err != nil {
			r.session.Discard(revision)
			return false, err
		}
	case restart == "" && r.BlownUp() && !o.Saved && !o.Strict && !isSetGoal(o) && !revision.OnlyRedraws(r.session):
		restart = "it had blown up"
	}
	if o.Strict && restart != "" && r.history.JustPainted() { // A program has no Undo, and would go on without its array.
		r.session.Discard(revision)
		return false, fault.Failedf("what has just been written to the buffers would be lost in a restart: %s", restart).
			Try("Set such params before you write the buffers, or reset the run first.")
	}
	before := r.moment(o, restart != "")
	blownUp := r.BlownUp() && restart == ""
	if before.place != nil && restart != "" && r.history.MayHavePaint() {
		restart += paintIsGone
	}
	applied, err = r.session.Apply(revision, d.Window, restart != "")
	if !applied {
		r.history.Drop(before.place)
		return false, err
	}
	r.options.Files.Reads(output.SceneFiles, scene.OnDisk(engine.FilesOf(r.session.Plan))...)
	if !blownUp {
		if r.problem != "" && err == nil {
			fmt.Fprintln(r.machine.Log, "the error is mended")
		}
		r.mended()
	}
	if isOpening {
		r.Say(cmp.Or(o.Note, fmt.Sprint("opened ", r.session.Job().File)))
		return true, r.enter(ctx, opened)
	}
	r.remember(before, o)
	r.adoptDocument(o)
	if restart == "" {
		r.history.Edited()
	}
	switch back, _ := o.Tag.(*travel); {
	case back != nil && back.to.place != nil:
		defer r.history.Drop(back.to.place)
		return true, r.returnTo(ctx, back.to.place)
	case restart != "":
		err = r.restart()
	}
	if err == nil {
		r.reportEdit(o, restart)
	}
	return true, err
}

// checkWidths refuses a program's expression that would give a param another number of components.
func (r *Run) checkWidths(o editor.Outcome) error {
	if !o.Strict || o.Document.Text != r.document.Text { // A saved file may change anything.
		return nil
	}
	for _, now := range o.Revision.Plan.Params {
		for _, was := range r.session.Plan.Params {
			if was.Name == now.Name && was.Value.Width() != now.Value.Width() {
				return edits.WrongWidth(was, now.Value.Width())
			}
		}
	}
	return nil
}

// reopen hands a revision with another number of windows to the client.
func (r *Run) reopen(ctx context.Context, o editor.Outcome) error {
	revision := o.Revision
	r.session.Discard(revision)
	if r.options.OnEvent == nil {
		return fault.Inputf(fault.Pos{File: revision.Job.File.String()}, "the number of windows has changed").Try("Start the run again.")
	}
	opened, isOpening := o.Tag.(*opening)
	if !isOpening {
		opened = &opening{job: revision.Job, byHand: r.work.byHand}
		opened.note = fmt.Sprintf("restarted %s: the number of windows has changed", revision.Job.File)
	}
	if isOpening || r.unsavedPaint() { // Edits go on in the new windows.
		if err := r.keepWork(ctx); err != nil {
			return err
		}
	} else if r.work.held != nil {
		r.work.held.Remove()
		r.work.held = nil
	}
	r.reopening = true
	if o.Reloaded {
		r.notify(Reloaded{})
	}
	r.notify(Reopen{r.reopened(revision.Plan, opened)})
	return nil
}

// leaveScene writes the unsaved work and the scheduled checkpoint, before another scene takes this one's
// place. If either cannot be written, the scene stays, since nothing else has it.
func (r *Run) leaveScene(ctx context.Context) error {
	if err := r.keepWork(ctx); err != nil {
		return err
	}
	if !r.checkpointsScheduled() || r.BlownUp() {
		return nil
	}
	if err := r.settle(ctx); err != nil {
		r.Warn(err)
		return nil
	}
	path, err := r.checkpoint("")
	if err == nil {
		r.sayCheckpoint(path)
	}
	return err
}

func (r *Run) reportRefusal(err error, passing bool) {
	switch {
	case err == nil:
	case passing:
		r.Warn(err)
	default:
		r.complain(err)
	}
}

func (r *Run) reportEdit(o editor.Outcome, restart string) {
	file := r.session.Job().File.String()
	if shows := r.session.Job().Shows; shows != nil { // Its scene is a temporary file.
		file = shows.Path
	}
	if o.Reloaded {
		r.session.PrintWarnings()
		r.notify(Reloaded{})
	}
	switch {
	case o.Note != "":
		r.Say(o.Note)
	case restart != "":
		r.Say(fmt.Sprintf("restarted %s: %s", file, restart))
	case o.Reloaded:
		fmt.Fprintln(r.machine.Log, "reloaded", file)
	}
}
