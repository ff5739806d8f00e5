package run

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"tandem/internal/engine"
	"tandem/internal/run/drafts"
	"tandem/internal/run/editor"
	"tandem/internal/run/history"
	"tandem/internal/scene"
	"tandem/internal/scene/tomldoc"
)

// work is what the user has done to a scene and not saved. A run keeps it in a draft as it goes.
type work struct {
	held *drafts.Held // It is nil while there is no draft.
	// draft has what was last written of the state. The rest is filled in from the document.
	draft drafts.Draft
	due   time.Time // The draft is to be written then. It is zero if it is up to date.

	savedAt     place // The scene's files give this state.
	savedStroke int   // They have what was painted up to this one.
	restored    bool  // The timeline starts with paint that has not been saved.
	// restoring says that the run has yet to reach the state of its draft. It may crash on the way, so the draft must stay as it is.
	restoring bool

	byHand bool // Somebody has worked on a scripted run's scene, so its work is worth a draft.

	cameras   map[int][]tomldoc.Edit // These state the cameras that have been moved, by window.
	stateCost time.Duration          // Writing the state took this long.
}

const (
	// draftDelay lets a slider come to rest before its value is written.
	draftDelay = 400 * time.Millisecond
	// longestReplay is how long it may take to restore a draft's paint. Past that, the state itself is written.
	longestReplay = 10 * time.Second
)

// touch has the draft written at once.
func (w *work) touch() { w.due = time.Now() }

// touchSoon is touch for a script's writes. These may be many, and each may need the whole state written.
func (r *Run) touchSoon() {
	if w := &r.work; w.due.IsZero() {
		delay := 20 * w.stateCost
		w.due = time.Now().Add(delay)
		time.AfterFunc(delay, r.wake)
	}
}

// Recovery is what another process needs to take up a run that has crashed.
type Recovery struct {
	Draft  drafts.Draft
	Before *drafts.Draft // If set, this was the draft before the last edit.
	Files  []string      // The scene is read from these.
}

// Undo takes back the last edit, if that was made in a window. Anything that has been painted since stays.
func (r *Recovery) Undo() {
	if r == nil || r.Before == nil {
		return
	}
	before, now := *r.Before, r.Draft
	before.ID = now.ID
	if now.Painted {
		before.Checkpoint, before.Journal, before.Painted = now.Checkpoint, now.Journal, true
	}
	r.Draft, r.Before = before, nil
}

func (r *Run) unsavedPaint() bool {
	stroke := r.history.LastStroke()
	return r.work.restored || stroke != r.work.savedStroke && (stroke != 0 || r.work.savedStroke != 0 && r.history.Digest() != r.work.savedAt.digest)
}

func (r *Run) unsaved() bool { return len(r.document.Job.Edits) > 0 || r.unsavedPaint() }

// wantsDraft reports whether there is unsaved work that no script could do again.
func (r *Run) wantsDraft() bool {
	return r.options.Interactive && (!r.options.Scripted || r.work.byHand) && r.unsaved()
}

// beginWork starts on the scene of an opening.
func (r *Run) beginWork(o *opening) {
	if r.work.held != nil {
		r.work.held.Release()
	}
	r.work = work{cameras: map[int][]tomldoc.Edit{}, byHand: o.byHand}
	r.document = editor.ReadDocument(o.job)
	if o.draft != nil && o.draft.ID != "" {
		held, err := r.options.Drafts.Hold(o.draft.ID)
		if err != nil {
			r.Warn(err)
		}
		r.work.held = held
		r.work.byHand = true
		r.work.draft = *o.draft
	}
	r.work.draft.Checkpoint = absolute(o.checkpoint)
	r.work.touch()
	r.rememberFile()
	r.tellRecovery(nil)
	r.work.restoring = o.draft != nil
	r.notify(Opened{r.Draft()})
}

// reached follows the start of an opening's timeline.
func (r *Run) reached(o *opening, hasState bool) {
	r.work.restoring = false
	r.work.savedAt = r.place()
	if o.draft != nil && hasState {
		r.work.draft.Journal, r.work.draft.Painted = o.draft.Journal, o.draft.Painted
	}
	r.tellRecovery(nil)
}

// recoverFrom follows a checkpoint. After a crash, a scripted run goes on from its last scheduled one, which a start from step 0 would replace.
func (r *Run) recoverFrom(checkpoint string) {
	if r.options.Scripted && r.checkpointsScheduled() && !r.work.draft.Painted {
		r.work.draft.Checkpoint = absolute(checkpoint)
		r.work.draft.Journal = false
		r.tellRecovery(r.lastBefore)
	}
}

// returned follows the return to an earlier timeline, whose first state may be in no file of the user's any more.
func (r *Run) returned() {
	w := &r.work
	trail, found := r.history.Trail(history.OwnCheckpoints)
	w.restored = r.history.Resumed() && (!found || w.held != nil && trail.Checkpoint == r.options.Drafts.StatePath(w.held.ID))
	w.touch()
}

// endWork follows a save.
func (r *Run) endWork() {
	if r.work.held != nil {
		r.work.held.Remove()
	}
	trail, _ := r.history.Trail(history.OwnCheckpoints)
	r.work = work{savedAt: r.place(), savedStroke: r.history.LastStroke(), cameras: map[int][]tomldoc.Edit{}}
	r.work.draft.Checkpoint = absolute(trail.Checkpoint)
	r.tellRecovery(nil)
}

// adoptDocument follows an edit. It comes before any kernel of that is run, which might crash.
func (r *Run) adoptDocument(o editor.Outcome) {
	before := r.lastBefore
	if !sameScene(o.Document, r.document) || o.Document.Job.File != r.document.Job.File {
		before = new(r.Draft())
		r.seek.edited = true
		r.work.due = time.Now().Add(draftDelay)
		time.AfterFunc(draftDelay, r.wake)
	}
	if o.Reloaded { // The last edit is now one in a file, which only the user can undo.
		before = nil
	}
	r.document = o.Document
	r.tellRecovery(before)
}

// restarted follows the start of a new timeline at step 0.
func (r *Run) restarted() {
	w := &r.work
	w.restored = false
	w.savedStroke = 0
	w.draft.Checkpoint = ""
	w.draft.Journal, w.draft.Painted = false, false
	if w.due.IsZero() {
		w.touch()
	}
	r.tellRecovery(r.lastBefore)
}

func (r *Run) tellRecovery(before *drafts.Draft) {
	r.lastBefore = before
	if r.options.Interactive && !r.work.restoring {
		r.notify(Recovery{r.Draft(), before, scene.OnDisk(engine.FilesOf(r.session.Plan))})
	}
}

func (r *Run) rememberFile() {
	if path := r.Draft().Path(); path != "" && r.options.PausesOnMistakes && !r.options.Scripted {
		r.options.Drafts.Remember(drafts.Recent{Path: path, Description: r.session.Plan.Description})
	}
}

// Draft describes the scene with the work that has been done on it.
func (r *Run) Draft() drafts.Draft {
	d, job := r.work.draft, r.document.Job
	d.Title, d.Changed = r.session.Plan.Title, time.Now()
	d.Scene, d.Builtin, d.Shows = job.File.Path, job.File.Builtin, nil
	switch {
	case job.Shows != nil:
		shows := *job.Shows
		shows.Path = absolute(shows.Path)
		d.Scene, d.Shows = "", &shows
	case !d.Builtin:
		d.Scene = absolute(d.Scene)
	}
	d.Stated = r.document.Stated.Text
	d.Edits, d.Set, d.Columns, d.Read = job.Edits, job.Set, job.Columns, job.Reading
	for _, window := range slices.Sorted(maps.Keys(r.work.cameras)) {
		if r.unsaved() {
			d.Edits = slices.Concat(d.Edits, r.work.cameras[window])
		}
	}
	d.Load = slices.Clone(job.Load)
	for i := range d.Load {
		d.Load[i].Value = absolute(d.Load[i].Value)
	}
	return d
}

// absolute leaves the empty path as it is, and any other where there is no working folder.
func absolute(path string) string {
	if whole, err := filepath.Abs(path); err == nil && path != "" {
		return whole
	}
	return path
}

// writeDraftIfDue only reports a failure, since the run is then the one place that has the work.
func (r *Run) writeDraftIfDue(ctx context.Context) {
	if due := r.work.due; due.IsZero() || time.Now().Before(due) || r.mouse.buttons != 0 || r.seek.wanted {
		return
	}
	if err := r.writeDraft(ctx, max(longestReplay, 100*r.work.stateCost)); err != nil {
		r.Warn(err)
	}
}

// writeDraft writes the state too, if restoring its paint from the inputs would take longer than a limit, or need a file of the user's.
func (r *Run) writeDraft(ctx context.Context, longest time.Duration) (err error) {
	w := &r.work
	w.due = time.Time{}
	if !r.wantsDraft() {
		if w.held != nil && len(r.stacks.undo)+len(r.stacks.redo) == 0 { // Its state may yet be needed to undo something.
			w.held.Remove()
			w.held, w.draft.ID = nil, ""
		}
		return nil
	}
	if w.held == nil {
		w.held, err = r.options.Drafts.Begin(r.Draft())
		if err != nil {
			return err
		}
		w.draft.ID = w.held.ID
	}
	from := history.AnyCheckpoint
	if r.unsavedPaint() { // The user's checkpoint would only have to be written again below.
		from = history.OwnCheckpoints
	}
	trail, found := r.history.Trail(from)
	isFar := !found || trail.Bulky || trail.Journal != nil && trail.Cost >= longest
	ownState := r.options.Drafts.StatePath(w.held.ID)
	// Any file outside the draft may be moved or replaced before the draft is restored.
	isOutside := trail.Checkpoint != "" && trail.Checkpoint != ownState
	if r.unsavedPaint() && (isFar || isOutside) && !r.BlownUp() {
		began := time.Now()
		if err := r.writeState(ctx, ownState); err != nil && !r.BlownUp() {
			return err
		}
		w.stateCost = time.Since(began)
		trail, _ = r.history.Trail(from)
	}
	w.draft.Checkpoint = absolute(trail.Checkpoint)
	w.draft.Journal, w.draft.Painted = trail.Journal != nil, r.unsavedPaint()
	r.tellRecovery(r.lastBefore)
	return w.held.Write(r.Draft(), trail.Journal)
}

// keepWork brings the draft up to date, before the run lets go of its scene.
func (r *Run) keepWork(ctx context.Context) error {
	ctx = context.WithoutCancel(ctx)
	if r.work.restoring {
		return nil
	}
	if !r.wantsDraft() {
		if r.work.held != nil {
			r.work.held.Remove()
			r.work.held = nil
		}
		return nil
	}
	var err error
	// The user may be looking at a step from before the last stroke.
	if marks := r.history.Marks(); r.unsavedPaint() && len(marks) > 0 && marks[len(marks)-1].Step > r.session.Steps() {
		r.seekTo(marks[len(marks)-1].Step + 1)
		err = r.arrive(ctx)
	}
	if err := errors.Join(err, r.writeDraft(ctx, 0)); err != nil {
		return err
	}
	r.Say(fmt.Sprintf("kept the unsaved work on %s; Tandem offers it when you open that scene again", r.session.Plan.Title))
	return nil
}
