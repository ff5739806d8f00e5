package run

import (
	"context"
	"fmt"

	"tandem/internal/engine"
	"tandem/internal/fault"
	"tandem/internal/run/drafts"
	"tandem/internal/run/editor"
	"tandem/internal/scene"
	"tandem/internal/scene/edits"
	"tandem/internal/scene/tomldoc"
)

// Edit changes the scene's text in memory, as a slider does. It replies once the change has taken
// effect. One that the scene refuses is dropped.
type Edit struct {
	Edits []tomldoc.Edit
	// Gesture, unless it is 0, is the same for edits that are to be undone together, as those of one drag are.
	Gesture uint64
}

func (e Edit) execute(_ context.Context, d *Driver, c *call) error {
	if len(e.Edits) > 0 {
		d.run.askEditor(editor.Request{Edits: e.Edits, Tag: gesture(e.Gesture)}, c)
	}
	return nil
}

// AddData shows data files beside what the scene draws.
type AddData struct{ Paths []string }

func (a AddData) execute(_ context.Context, d *Driver, c *call) error {
	add := func(present editor.Document) (engine.Job, string, error) { return addData(present, a.Paths) }
	d.run.askEditor(editor.Request{Replace: add}, c)
	return nil
}

// ShowArray has the scene that was written for a data file show another of its arrays.
type ShowArray struct{ Name string }

func (s ShowArray) execute(_ context.Context, d *Driver, c *call) error {
	show := func(present editor.Document) (engine.Job, string, error) { return present.Showing(s.Name) }
	d.run.askEditor(editor.Request{Replace: show}, c)
	return nil
}

// Undo takes back the last edit, stroke or reset. If that changed the state, the run goes back to just before it.
type Undo struct{}

func (Undo) execute(ctx context.Context, d *Driver, c *call) error {
	return d.run.travelBack(ctx, &d.run.stacks.undo, &d.run.stacks.redo, c)
}

// Redo takes back the last Undo.
type Redo struct{}

func (Redo) execute(ctx context.Context, d *Driver, c *call) error {
	return d.run.travelBack(ctx, &d.run.stacks.redo, &d.run.stacks.undo, c)
}

// Save writes all edits into the scene's file, with these further ones. An interactive run writes its
// state beside that. With As, the file is a new one at that path, which the run then goes on with.
type Save struct {
	Edits []tomldoc.Edit
	As    string
}

func (s Save) execute(_ context.Context, d *Driver, c *call) error {
	d.run.askEditor(editor.Request{Edits: s.Edits, Save: true, SaveAs: s.As}, c)
	return nil
}

// NoteCameras gives the edits that state a window's cameras as the user has moved them, for the draft of any unsaved work.
type NoteCameras struct {
	Window int
	Edits  []tomldoc.Edit
}

func (n NoteCameras) execute(_ context.Context, d *Driver, _ *call) error {
	d.run.work.cameras[n.Window] = n.Edits
	d.run.tellRecovery(d.run.lastBefore)
	return nil
}

// Reload reads the scene's files again. An interactive run does so whenever one is saved.
type Reload struct{}

func (Reload) execute(_ context.Context, d *Driver, c *call) error {
	d.run.askEditor(editor.Request{}, c)
	return nil
}

// Open puts another scene in the place of the running one.
type Open struct{ File scene.File }

func (o Open) execute(ctx context.Context, d *Driver, c *call) error {
	d.run.open(func(p opener) (*opening, error) { return p.scene(ctx, p.jobFor(o.File)), nil }, c)
	return nil
}

// OpenPaths is Open for what a user has picked or dropped: a scene, a checkpoint, data files, or some of each.
type OpenPaths struct{ Paths []string }

func (o OpenPaths) execute(ctx context.Context, d *Driver, c *call) error {
	d.run.open(func(p opener) (*opening, error) { return p.paths(ctx, o.Paths) }, c)
	return nil
}

// Restore is Open for unsaved work that an earlier run has kept.
type Restore struct{ Draft drafts.Draft }

func (r Restore) execute(_ context.Context, d *Driver, c *call) error {
	d.run.open(func(p opener) (*opening, error) { return p.draft(r.Draft) }, c)
	return nil
}

// SetParams is Edit for a program. It sets all the params or none, and only replies with a refusal.
type SetParams struct {
	Values map[string]string // These are TOML.
}

func (s SetParams) execute(_ context.Context, d *Driver, c *call) error {
	changes, err := edits.SetParams(d.run.session.Plan, s.Values)
	c.reply.Err = err
	if err == nil && len(changes) > 0 {
		d.run.askEditor(editor.Request{Edits: changes, Strict: true}, c)
	}
	return nil
}

// SetGoal compiles the expression at which an Advance may end. The empty one takes it away again.
type SetGoal struct{ Until string }

func (s SetGoal) execute(_ context.Context, d *Driver, c *call) error {
	withGoal := func(present editor.Document) (engine.Job, string, error) {
		job := present.Job
		job.Until = scene.Setting{}
		if s.Until != "" {
			job.Until = scene.Setting{Name: "until", Value: s.Until, Pos: fault.Pos{File: fmt.Sprintf("until %q", s.Until)}}
		}
		return job, "", nil
	}
	d.run.askEditor(editor.Request{Replace: withGoal, Strict: s.Until != "", Tag: s}, c)
	return nil
}

func isSetGoal(o editor.Outcome) bool {
	_, is := o.Tag.(SetGoal)
	return is
}

// ByHand says that somebody is about to edit or paint a scripted run, whose work is then kept in a draft.
type ByHand struct{}

func (ByHand) execute(_ context.Context, d *Driver, _ *call) error {
	d.run.work.byHand = true
	return nil
}
