package run

import (
	"context"
	"fmt"

	"tandem/internal/engine"
	"tandem/internal/fault"
	"tandem/internal/files/output"
	"tandem/internal/run/editor"
	"tandem/internal/scene"
)

func (r *Run) startEditor() {
	r.editor = editor.Start(r.session, editor.Options{WatchFiles: r.options.Interactive, Scratch: r.options.Scratch, Log: r.machine.Log, Wake: r.wake})
}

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

// applyEdits takes what the editor has ready.
func (d *Driver) applyEdits(ctx context.Context) error {
	r := d.run
	if r.editor == nil {
		return nil
	}
	o, ready := r.editor.Take()
	if !ready {
		return nil
	}
	defer r.changed()
	if o.Revision == nil {
		r.reportRefusal(o.Err, o.Dropped)
		if o.Note != "" && !o.Dropped {
			r.Say(o.Note)
		}
		r.editor.Answer(o, false, o.Err)
		return nil
	}
	if len(o.Revision.Plan.Windows) != len(r.session.Plan.Windows) {
		err := r.reopen(o.Revision)
		r.editor.Answer(o, err == nil, err)
		r.reportRefusal(err, !o.Reloaded)
		return nil
	}
	restart, applied, err := d.apply(ctx, o.Revision)
	r.editor.Answer(o, applied, err)
	if !applied {
		r.reportRefusal(err, !o.Reloaded)
		return nil
	}
	if err == nil {
		r.reportEdit(o, restart)
	}
	return err
}

// apply makes a revision the running scene, and says why it had to restart, if it did.
// An error beside applied is the run's own.
func (d *Driver) apply(ctx context.Context, revision *engine.Revision) (restart string, applied bool, err error) {
	r := d.run
	isOtherScene := revision.Job.File != r.session.Job().File
	if isOtherScene {
		if err := r.leaveScene(ctx); err != nil {
			r.session.Discard(revision)
			return "", false, err
		}
	}
	restart = r.session.RestartReason(revision)
	if restart == "" && r.BlownUp() {
		restart = "it had blown up"
	}
	applied, err = r.session.Apply(revision, d.Window, restart != "")
	if !applied {
		return "", false, err
	}
	r.options.Files.Reads(output.SceneFiles, scene.OnDisk(engine.FilesOf(r.session.Plan))...)
	if r.problem != "" && err == nil {
		fmt.Fprintln(r.machine.Log, "mended")
	}
	r.mended()
	if isOtherScene && r.options.Interactive {
		r.clock.mode = playing
	}
	if restart != "" {
		return restart, true, r.restart()
	}
	r.history.Edited()
	return "", true, err
}

// reopen hands a revision with another number of windows to the client.
func (r *Run) reopen(revision *engine.Revision) error {
	r.session.Discard(revision)
	if r.options.OnEvent == nil {
		return fault.Inputf(fault.Pos{File: revision.Job.File.String()}, "the number of windows has changed").Try("Start the run again.")
	}
	r.notify(Reopen{r.reopened(revision)})
	return nil
}

// leaveScene writes the scheduled checkpoint before another scene takes this one's place. If a
// sound state cannot be written, the scene stays, since nothing else has that state.
func (r *Run) leaveScene(ctx context.Context) error {
	if !r.checkpointsScheduled() || r.BlownUp() {
		return nil
	}
	if err := r.settle(ctx); err != nil {
		r.Say(err.Error())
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
		r.Say(err.Error())
	default:
		r.complain(err)
	}
}

func (r *Run) reportEdit(o editor.Outcome, restart string) {
	file := r.session.Job().File
	if o.Reloaded {
		r.session.PrintWarnings()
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
