package editor

import (
	"io"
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
	session *engine.Session // Only its Revise may be called here.
	scratch *view.Scratch
	watcher *changes.Watcher // It is nil if no files are watched.

	draftState
	before draftState // The latest requests found it so.
}

type draftState struct {
	job    engine.Job
	stated scene.Merged // This is the scene's file with its parents, as they were last read.
	files  []scene.File // The last sound version was read from these.
	broken bool         // The files have an error.
	tried  []scene.File // While they have, the last attempt has read these.
}

// process carries out the outcome's requests, which stand or fall together, and fills in the rest of it.
func (d *draft) process(o *Outcome) {
	d.reread()
	d.before = d.draftState
	for _, r := range o.requests {
		o.Reloaded = r.isReload()
		if r.Save && len(r.Edits)+len(d.job.Edits) == 0 && !d.job.File.Builtin {
			o.Note = nothingToSave // A revision would restart a run that has blown up.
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

const nothingToSave = "nothing has changed"

func (d *draft) carryOut(r Request, o *Outcome) (err error) {
	if r.Open != nil {
		d.open(*r.Open)
	}
	if r.OpenPath != "" {
		o.Note, err = d.openPath(r.OpenPath)
		if err != nil {
			return err
		}
	}
	for _, edit := range r.Edits {
		d.edit(edit)
	}
	if !r.Save {
		return nil
	}
	// What the scene refuses must not reach the user's file. Earlier edits have been compiled, unless the files are broken.
	if len(r.Edits) > 0 || d.broken {
		if _, err := d.job.Read(); err != nil {
			return err
		}
	}
	o.Note, err = d.save()
	if err == nil {
		d.before = d.draftState // The file cannot be unsaved.
	}
	return err
}

func (d *draft) open(file scene.File) {
	old := d.job
	d.job = engine.Job{File: file, Size: old.Size, Supersample: old.Supersample, Live: old.Live, Blind: old.Blind, AllWindows: old.AllWindows, Digests: old.Digests}
	d.reread()
}

// openPath opens what `tandem run` would, or else what `tandem view` would.
func (d *draft) openPath(path string) (note string, err error) {
	file, err := scene.Find(path)
	if err != nil {
		return "", err
	}
	if file.IsData() {
		written, shown, err := d.scratch.Write(view.Request{Path: path})
		if err != nil {
			return "", err
		}
		file = scene.File{Path: written}
		note = path + ": " + shown.Summary
	}
	d.open(file)
	return note, nil
}

// edit replaces any earlier edit of the same value, and any --set of it.
func (d *draft) edit(edit tomldoc.Edit) {
	d.job.Edits = slices.DeleteFunc(slices.Clone(d.job.Edits), func(old tomldoc.Edit) bool { return slices.Equal(old.Path, edit.Path) })
	d.job.Edits = append(d.job.Edits, edit)
	path := edit.Path
	if len(path) > 1 && path[0] == "params" {
		path = path[1:]
	}
	d.unset(func(param string) bool { return len(path) > 0 && param == path[0] })
}

func (d *draft) unset(superseded func(param string) bool) {
	d.job.Set = slices.DeleteFunc(slices.Clone(d.job.Set), func(s scene.Setting) bool { return superseded(s.Name) })
}

// reread lets the file win wherever it has changed, since it is later than the flags, a checkpoint
// and the edits so far.
func (d *draft) reread() {
	contents, _ := d.job.File.Read() // A revision reports why it cannot be read.
	merged := scene.Merge(d.job.File, tomldoc.Decode(string(contents)))
	d.stated.Files = merged.Files
	old, text := d.stated.Text, merged.Text
	if text == old || strings.TrimSpace(text) == "" {
		return
	}
	differs := func(path ...string) bool {
		before, _ := tomldoc.Lookup(old, path)
		after, _ := tomldoc.Lookup(text, path)
		return before != after
	}
	isOtherLayer := func(path []string) bool {
		return len(path) > 1 && path[0] == "layers" && (differs("layers", path[1], "type") || differs("layers", path[1], "name"))
	}
	d.job.Edits = slices.DeleteFunc(slices.Clone(d.job.Edits), func(edit tomldoc.Edit) bool { return differs(edit.Path...) || isOtherLayer(edit.Path) })
	before, after := scene.StatedParams(old), scene.StatedParams(text)
	d.unset(func(param string) bool { return before[param] != after[param] })
	d.stated = merged
}

// revise compiles the draft. If requests have spoilt it, it undoes them.
func (d *draft) revise(o *Outcome) {
	revision, files, err := d.compile()
	if err == nil {
		o.Revision = revision
		d.broken = false
		d.files = files
		d.tried = nil
		d.watch()
		return
	}
	o.Err = err
	o.Dropped = !o.Reloaded && (!d.broken || d.job.File != d.before.job.File)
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
	d.draftState = d.before
	d.watch()
}

func (d *draft) compile() (*engine.Revision, []scene.File, error) {
	if contents, err := d.job.File.Read(); err == nil && strings.TrimSpace(string(contents)) == "" {
		return nil, nil, fault.Inputf(fault.Pos{File: d.job.File.String()}, "the scene is empty").Try("Save it again.")
	}
	return d.session.Revise(d.job)
}

func (d *draft) watch() {
	if d.watcher != nil {
		d.watcher.Watch(scene.OnDisk(slices.Concat(d.files, d.tried, d.stated.Files)), d.broken)
	}
}

func (d *draft) save() (note string, err error) {
	file := d.job.File
	if file.Builtin {
		return "", fault.Inputf(fault.Pos{}, "a built-in scene cannot be changed").
			Try("Make a copy to work on: tandem new NAME --from %s\nOr write a scene that starts with: extends = %[1]q", file.Name())
	}
	contents, err := file.Read()
	if err != nil {
		return "", err
	}
	text, err := scene.ApplyEdits(file, string(contents), d.job.Edits...)
	if err != nil {
		return "", err
	}
	if text == string(contents) {
		d.job.Edits = nil
		return nothingToSave, nil
	}
	if err := d.write(file.Path, text); err != nil {
		return "", err
	}
	d.job.Edits = nil
	d.stated = scene.Merge(file, tomldoc.Decode(text))
	return "saved " + file.Path, nil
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
