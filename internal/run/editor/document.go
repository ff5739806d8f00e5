package editor

import (
	"path/filepath"
	"slices"
	"strings"

	"tandem/internal/engine"
	"tandem/internal/fault"
	"tandem/internal/scene"
	"tandem/internal/scene/starter"
	"tandem/internal/scene/tomldoc"
)

// Document is a scene with its unsaved edits, and the text that they apply to. It is plain data.
type Document struct {
	Job engine.Job
	// Text is that of the scene's own file, and Stated that with its parents, as they were last read.
	Text   string
	Stated scene.Merged
}

// ReadDocument is the document of a job whose edits apply to its files as they are now.
func ReadDocument(job engine.Job) Document {
	contents, _ := job.File.Read() // A revision reports why it cannot be read.
	text := tomldoc.Decode(string(contents))
	return Document{Job: job, Text: text, Stated: scene.Merge(job.File, text)}
}

// Untitled reports whether the scene has no file that a save could go into.
func (d Document) Untitled() bool { return d.Job.File.Builtin || d.Job.Shows != nil }

// Folder is where the scene's paths start from. It is empty for an untitled one.
func (d Document) Folder() string {
	if d.Untitled() {
		return ""
	}
	return filepath.Dir(d.Job.File.Path)
}

// Edited is the scene's own text with the edits.
func (d Document) Edited() (string, error) {
	return scene.ApplyEdits(d.Job.File, d.Text, d.Job.Edits...)
}

// EditedAt is Edited for a file at another place. That of a built-in scene extends it.
func (d Document) EditedAt(file scene.File) (string, error) {
	switch {
	case file == d.Job.File:
		return d.Edited()
	case d.Job.File.Builtin:
		return scene.ApplyEdits(file, "extends = "+tomldoc.Quote(d.Job.File.Name())+"\n", d.Job.Edits...)
	}
	text, err := d.Edited()
	if err != nil {
		return "", err
	}
	return starter.Move(text, d.Job.File, filepath.Dir(file.Path))
}

// Reread lets the file win wherever it has changed, since it is later than the flags, a checkpoint
// and the edits so far.
func (d Document) Reread() Document {
	now := ReadDocument(d.Job)
	old, text := d.Stated.Text, now.Stated.Text
	if strings.TrimSpace(text) == "" {
		d.Stated.Files = now.Stated.Files
		return d
	}
	if text == old {
		return now
	}
	differs := func(path ...string) bool {
		before, _ := tomldoc.Lookup(old, path)
		after, _ := tomldoc.Lookup(text, path)
		// Nobody has edited a scene that was written anew for its data.
		return before != after && (d.Job.Shows == nil || path[len(path)-1] == "type")
	}
	now.Job.Edits = survivors(d.Job.Edits, differs)
	before, after := scene.StatedParams(old), scene.StatedParams(text)
	now.unset(func(param string) bool { return before[param] != after[param] })
	return now
}

// survivors are the edits that still apply to a file of which differs says where it has changed.
func survivors(edits []tomldoc.Edit, differs func(path ...string) bool) (kept []tomldoc.Edit) {
	isOtherLayer := func(index string) bool { return differs("layers", index, "type") || differs("layers", index, "name") }
	const mostLayers = 64
	rearranged := false // The file has other layers than it had.
	for i := 0; i < mostLayers && !rearranged && slices.ContainsFunc(edits, tomldoc.Edit.Shifts); i++ {
		rearranged = isOtherLayer(tomldoc.Index(i))
	}
	shifted := false // The paths of layers are no longer those of the file.
	for _, edit := range edits {
		isOfLayers := slices.Contains(edit.Path, "layers")
		shifted = shifted || edit.Shifts()
		switch {
		case edit.Op == tomldoc.Rewrite:
			return nil
		case isOfLayers && shifted && rearranged:
		case isOfLayers && shifted:
			kept = append(kept, edit)
		case differs(edit.Path...):
		case len(edit.Path) > 1 && edit.Path[0] == "layers" && isOtherLayer(edit.Path[1]):
		default:
			kept = append(kept, edit)
		}
	}
	return kept
}

// Edit replaces any earlier edit of the same value, and any --set of it.
func (d *Document) Edit(edit tomldoc.Edit) {
	edits := slices.Clone(d.Job.Edits)
	for i := len(edits) - 1; i >= 0 && !edit.Shifts() && !edits[i].Shifts(); i-- {
		if old := edits[i].Path; len(old) >= len(edit.Path) && slices.Equal(old[:len(edit.Path)], edit.Path) {
			edits = slices.Delete(edits, i, i+1)
		}
	}
	d.Job.Edits = slices.Concat(edits, []tomldoc.Edit{edit})
	path := edit.Path
	if len(path) > 1 && path[0] == "params" {
		path = path[1:]
	}
	d.unset(func(param string) bool { return len(path) > 0 && param == path[0] })
}

func (d *Document) unset(superseded func(param string) bool) {
	d.Job.Set = slices.DeleteFunc(slices.Clone(d.Job.Set), func(s scene.Setting) bool { return superseded(s.Name) })
}

// Showing is the job that shows another array of a data file. It keeps the edits, but for those that were about the last array's values.
func (d Document) Showing(array string) (job engine.Job, note string, err error) {
	job = d.Job
	if job.Shows == nil {
		return job, "", fault.Inputf(fault.Pos{}, "this scene was not written for a data file").Try("Set read.array of one of its buffers.")
	}
	request := *job.Shows
	request.Array, request.Color, request.Columns = array, "", nil
	job.Shows = &request
	job.Edits = slices.DeleteFunc(slices.Clone(job.Edits), func(e tomldoc.Edit) bool {
		return slices.ContainsFunc(e.Path, func(key string) bool {
			return slices.Contains([]string{"color", "transfer", "level", "levels", "label"}, key)
		})
	})
	return job, "", nil
}

// Restoring is the job that makes the present document what an earlier one was, though it may have been saved since.
func (d Document) Restoring(earlier Document) (engine.Job, error) {
	job := earlier.Job
	job.Until = d.Job.Until // It is no part of the scene.
	if job.File == d.Job.File && (earlier.Text == d.Text || job.Shows != nil) {
		return job, nil
	}
	text, err := earlier.EditedAt(d.Job.File)
	job.File, job.Shows = d.Job.File, d.Job.Shows
	job.Edits = []tomldoc.Edit{{Op: tomldoc.Rewrite, Value: text}}
	return job, err
}
