package editor

import (
	"io"
	"path/filepath"
	"slices"
	"strings"

	"tandem/internal/engine"
	"tandem/internal/fault"
	"tandem/internal/files/changes"
	"tandem/internal/files/output"
	"tandem/internal/scene"
	"tandem/internal/scene/tomldoc"
	"tandem/internal/scene/view"
)

// draft is the scene as it has been edited. It belongs to the editor's thread.
type draft struct {
	session *engine.Session  // Only its Revise may be called here.
	watcher *changes.Watcher // It is nil if no files are watched.

	draftState
	before draftState // The latest requests found it so.
}

type draftState struct {
	Document
	files  []scene.File // The last sound version was read from these.
	broken bool         // The files have an error.
	tried  []scene.File // While they have, the last attempt has read these.
}

// process carries out the outcome's requests, which stand or fall together, and fills in the rest of it.
func (d *draft) process(o *Outcome) {
	if o.Reloaded {
		_ = d.redraft() // If the file cannot be read, the revision says why. If the scene cannot be written, the old one still shows it.
	}
	d.Document = d.Reread()
	d.before = d.draftState
	for _, r := range o.requests {
		o.Reloaded = r.isReload()
		o.Tag = r.Tag
		o.Strict = r.Strict
		if r.Save && r.SaveAs == "" && len(r.Edits)+len(d.Job.Edits) == 0 && !d.Untitled() {
			o.Saved = true
			return
		}
		if err := d.carryOut(r, o); err != nil {
			o.Err = err
			o.Dropped = true
			d.revert()
			return
		}
	}
	d.revise(o)
}

// redraft writes the scene of a data file again, so that its ranges follow the data.
func (d *draft) redraft() error {
	if d.Job.Shows == nil {
		return nil
	}
	draft, err := view.Write(*d.Job.Shows, "")
	if err != nil || draft.Text == d.Text {
		return err
	}
	return d.write(d.Job.File.Path, draft.Text)
}

func (d *draft) carryOut(r Request, o *Outcome) error {
	if r.Replace != nil {
		job, note, err := r.Replace(d.Document)
		if err != nil {
			return err
		}
		showsOther := job.File == d.Job.File && job.Shows != d.Job.Shows
		d.Document = ReadDocument(job)
		o.Note = note
		if showsOther {
			if err := d.redraft(); err != nil {
				return err
			}
			d.Document = d.Reread()
		}
	}
	for _, edit := range r.Edits {
		d.Edit(edit)
	}
	if !r.Strict { // This takes as long as the revision, and only spares a person the mark of unsaved work.
		d.dropCancelledEdits()
	}
	if !r.Save {
		return nil
	}
	// What the scene refuses must not reach the user's file. Earlier edits have been compiled, unless the files are broken.
	if len(r.Edits) > 0 || d.broken {
		if _, err := d.Job.Read(); err != nil {
			return err
		}
	}
	if err := d.save(r.SaveAs); err != nil {
		return err
	}
	o.Saved = true
	d.before = d.draftState // The file cannot be unsaved.
	return nil
}

// dropCancelledEdits drops them all if they leave the scene as its file has it.
func (d *draft) dropCancelledEdits() {
	if text, err := d.Edited(); err == nil && valuesOf(text) == valuesOf(d.Text) {
		d.Job.Edits = nil
	}
}

// valuesOf is the same for two texts that differ only in how they spell their values.
func valuesOf(text string) string { return tomldoc.Parse("", text, new(fault.List)).Source() }

// revise compiles the draft. If requests have spoilt it, it undoes them.
func (d *draft) revise(o *Outcome) {
	revision, files, err := d.compile()
	if err == nil {
		o.Revision = revision
		revision.Renamed = o.Saved
		d.broken = false
		d.files = files
		d.tried = nil
		d.watch()
		return
	}
	o.Err = err
	o.Dropped = !o.Reloaded && (o.Strict || !d.broken || d.Job.File != d.before.Job.File)
	if !o.Dropped {
		d.broken = true
		d.tried = files
		d.watch()
		return
	}
	d.revert()
}

// revert undoes the latest requests.
func (d *draft) revert() {
	if job := d.before.Job; job.Shows != nil && job.File == d.Job.File && d.Job.Shows != job.Shows {
		_ = d.write(job.File.Path, d.before.Text) // If that fails, the next reload writes the scene anew.
	}
	d.draftState = d.before
	d.watch()
}

func (d *draft) compile() (*engine.Revision, []scene.File, error) {
	if contents, err := d.Job.File.Read(); err == nil && strings.TrimSpace(string(contents)) == "" {
		return nil, nil, fault.Inputf(fault.Pos{File: d.Job.File.String()}, "the scene is empty").Try("Save it again.")
	}
	return d.session.Revise(d.Job)
}

func (d *draft) watch() {
	if d.watcher != nil {
		d.watcher.Watch(scene.OnDisk(slices.Concat(d.files, d.tried, d.Stated.Files)), d.broken)
	}
}

// save writes the edits into the scene's file, or into another if a path is given.
func (d *draft) save(path string) error {
	file := d.Job.File
	switch {
	case path != "" && (file.Builtin || !output.Same(path, file.Path)):
		file = scene.File{Path: path}
		if err := d.checkNewPlace(path); err != nil {
			return err
		}
	case d.Untitled():
		return fault.Inputf(fault.Pos{}, "%s has no file of its own to be saved in", file.Name()).Try("Use Save As.")
	}
	text, err := d.EditedAt(file)
	if err != nil {
		return err
	}
	if file != d.Job.File || text != d.Text {
		if err := d.write(file.Path, text); err != nil {
			return err
		}
	}
	job := d.Job
	job.File, job.Shows, job.Edits = file, nil, nil
	d.Document = ReadDocument(job)
	return nil
}

// checkNewPlace refuses a path that is no scene's, or at which lies something that this scene needs.
func (d *draft) checkNewPlace(path string) error {
	pos := fault.Pos{File: path}
	switch {
	case !strings.EqualFold(filepath.Ext(path), ".toml"):
		return fault.Inputf(pos, "a scene's name ends in .toml").Try("Choose another name.")
	case slices.ContainsFunc(scene.OnDisk(d.files), func(other string) bool { return output.Same(path, other) }):
		return fault.Inputf(pos, "the scene would replace one of its own files").Try("Choose another name.")
	}
	return nil
}

// write replaces the scene's file. That causes no reload, since a Save has a revision of its own.
func (d *draft) write(path, text string) error {
	write := func() error {
		return output.Write(path, func(w io.Writer) error {
			_, err := io.WriteString(w, text)
			return err
		})
	}
	if d.watcher == nil {
		return write()
	}
	return d.watcher.SaveOwn(path, write)
}
