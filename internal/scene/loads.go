package scene

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tandem/internal/fault"
	"tandem/internal/files/data"
	"tandem/internal/scene/tomldoc"
)

// sizeEntries returns the nodes of a stated size, with the planes, slowest axis first.
func (d *bufferDraft) sizeEntries() []*tomldoc.Node {
	entries := slices.Clone(d.size.List())
	if d.planes != nil && entries != nil {
		entries = append(entries, d.planes)
	}
	slices.Reverse(entries)
	return entries
}

// findLoads gathers those of --load and of a test's load, and notes which buffer gets which file.
func (l *loader) findLoads() []Setting {
	// The first load of a buffer in this list wins: the last flag, as with --set, and then the test's.
	loads := slices.Clone(l.options.Load)
	slices.Reverse(loads)
	if l.options.Test != nil {
		loads = append(loads, l.options.Test.load...)
	}
	loads = l.withWholeMeshes(loads)
	l.applyReads(loads)
	l.noteFaceFiles(loads)
	for _, pick := range l.options.Columns {
		if !hasSetting(loads, pick.Name) {
			l.errs.Inputf(pick.Pos, "nothing is loaded into %q", pick.Name).Try("Add --load %s=FILE.", pick.Name)
		}
	}
	for _, load := range slices.Backward(loads) { // The frame of one buffer may ask for the frames of another.
		if sym := l.find(load.Name); sym != nil && sym.draft != nil {
			sym.draft.loaded = new(l.loadedFile(load))
		}
	}
	return loads
}

// applyLoads opens their files. It must run before any param is evaluated, since a param that is a
// buffer's size takes its value from the file.
func (l *loader) applyLoads(loads []Setting) {
	for _, load := range loads {
		sym := l.findKind(load.Name, bufferKind, load.Pos)
		if sym == nil || sym.draft.broken || sym.draft.Load != nil {
			continue
		}
		d := sym.draft
		d.Load = l.openLoad(d, l.loadedFile(load), load.Pos)
		if d.Load != nil {
			l.setSizeParams(d)
		}
	}
}

// openLoad returns nil after an error.
func (l *loader) openLoad(d *bufferDraft, file File, pos fault.Pos) *Data {
	if d.structKey != nil {
		return l.openStructs(d, file, pos)
	}
	if saved := l.openSaved(d, file, pos); saved != nil {
		return saved
	}
	return l.openData(d, file, pos, l.loadedColumns(d))
}

// openSaved opens a file that --save wrote of the buffer, if the scene's columns or its keys for a
// table would misread it. Those are meant for the buffer's own file. It returns nil for any other file.
func (l *loader) openSaved(d *bufferDraft, file File, pos fault.Pos) *Data {
	hasKeys := d.columns != nil
	for _, key := range []string{"skip", "separator", "decimal", "array", "part"} {
		if n := d.read[key]; n != nil && n.Pos.Line == 0 { // A flag is meant for this file.
			return nil
		}
		hasKeys = hasKeys || d.read[key] != nil
	}
	if !hasKeys || hasSetting(l.options.Columns, d.Name) || !maySave(file) {
		return nil
	}
	f, err := l.newData(d, file, l.savedOptions(d), data.Selection{For: data.Buffer{Name: d.Name, Width: d.Type.Width, HasPlanes: d.planes != nil}})
	if err != nil || !l.isSaveOf(d, f) {
		return nil
	}
	f.saved = true
	l.scene.Files = append(l.scene.Files, file)
	l.noteOpened(d, f, pos)
	d.read.checkKind(file, f.array.Kind)
	l.report(f.arrange(d, len(d.sizeEntries())), pos)
	return f
}

// maySave reports whether --save writes files of this name.
func maySave(file File) bool {
	return slices.Contains([]string{".npy", ".npz", ".csv", ".ply", ".vti", ".vtp", ".pvd"}, strings.ToLower(filepath.Ext(file.Path)))
}

// savedOptions leaves out those of the scene's keys that no file from --save needs.
func (l *loader) savedOptions(d *bufferDraft) data.Options {
	options := l.dataOptions(d.read)
	options.Skip, options.Separator, options.Decimal = 0, 0, 0
	return options
}

// isSaveOf reports whether a file is in the form in which --save writes a buffer, and not in that
// which the scene's columns are for.
func (l *loader) isSaveOf(b *bufferDraft, f *Data) bool {
	a, columns := f.array, l.readColumns(b.columns)
	if a.Frame() != nil {
		return l.isNamedSaveOf(b, f)
	}
	// A bare array or matrix has no names and no parts that the keys could choose among.
	isBare := a.Kind == data.NumPy || a.Kind == data.Table && a.Columns == nil && b.read["skip"] == nil && b.read["separator"] == nil && b.read["decimal"] == nil
	if isBare && columns == nil {
		return b.read["array"] != nil && a.Kind == data.Table || b.rows() != ""
	}
	if a.Kind != data.NumPy {
		own := a.FindArray(b.Name, b.Type.Width, b.planes != nil)
		pickedByName := len(columns) > 0 && !slices.ContainsFunc(columns, func(name string) bool { return a.Find(name) < 0 })
		return own != nil && len(own[0]) == b.Type.Width && (!pickedByName || a.HasSavedNames())
	}
	if len(a.Shape) == 0 {
		return false
	}
	if b.Type.Width == 1 { // The scene's columns would need one more axis.
		return len(a.Shape) == max(len(b.sizeEntries()), 1)
	}
	width := a.Shape[len(a.Shape)-1]
	if width != b.Type.Width {
		return false
	}
	if _, err := a.Pick(columns, width); err != nil {
		return true
	}
	// The columns would fit. They are not meant if the array is in the buffer's form, and the buffer's own file is in another.
	if b.file == nil || a.Scalar != b.Type.Scalar {
		return false
	}
	file := l.path(b.file)
	own, err := l.dataOptions(b.read).Open(file.String(), file.Open)
	return err == nil && (own.Kind != data.NumPy || own.Scalar != a.Scalar || !slices.Equal(own.Shape[min(1, len(own.Shape)):], a.Shape[1:]))
}

// isNamedSaveOf is isSaveOf for a file of named arrays. The array must have the buffer's very name and its width.
func (l *loader) isNamedSaveOf(b *bufferDraft, f *Data) bool {
	if own, hasFile := b.file.AsText(); hasFile && own != "" && f.file.isSame(l.path(b.file)) {
		return false
	}
	a, width := f.array, b.Type.Width
	// Another program's file may have an array of the buffer's name by chance, beside the one that the scene asks for.
	if stated := b.read["array"].Text(""); stated != "" && (a.Frame().Points == nil || a.Frame().Points.Name != b.Name) {
		if asked, err := data.Named(a.Frame(), stated); err == nil && asked.Name != a.Name {
			return false
		}
	}
	switch {
	case a.Planes != nil:
		return (a.Name == b.Name+"_0" || a.Name == b.Name+".0") && len(a.Planes[0]) == width
	case a.Name != b.Name:
		return false
	case !a.IsBare():
		return len(a.Default) == width
	case width == 1:
		return b.columns == nil || len(a.Shape) == max(len(b.sizeEntries()), 1)
	}
	return len(a.Shape) > 0 && a.Shape[len(a.Shape)-1] == width
}

func hasSetting(settings []Setting, name string) bool {
	return slices.ContainsFunc(settings, func(s Setting) bool { return s.Name == name })
}

// loadedFile resolves the path of a load. A test's path is relative to the scene.
func (l *loader) loadedFile(load Setting) File {
	if inScene := load.Pos.Line != 0; inScene {
		return l.scene.File.Beside(load.Value)
	}
	// Not every shell expands ~ after NAME=.
	if rest, ok := strings.CutPrefix(load.Value, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return File{Path: filepath.Join(home, rest)}
		}
	}
	return File{Path: load.Value}
}

// loadedColumns returns the columns of the last --columns for the buffer, or else those of the scene.
func (l *loader) loadedColumns(d *bufferDraft) []string {
	columns := l.readColumns(d.columns)
	for _, pick := range l.options.Columns {
		if pick.Name == d.Name {
			columns = strings.Split(strings.ReplaceAll(pick.Value, ", ", ","), ",")
		}
	}
	return columns
}

// setSizeParams sets each param that is, by itself, an axis of the buffer to the loaded file's size along
// that axis. It leaves alone a param that is set already, and a buffer whose file is resampled.
func (l *loader) setSizeParams(d *bufferDraft) {
	entries := d.sizeEntries()
	if d.structKey != nil && d.planes != nil && entries != nil { // Only the fields tell how many planes the file has.
		entries = entries[1:]
	}
	if len(entries) != len(d.Load.axes) || d.read.resamples() {
		return
	}
	axes := d.Load.largestAxes()
	for i, entry := range entries {
		name, _ := entry.AsText()
		if sym := l.find(strings.TrimSpace(name)); sym != nil && sym.kind == paramKind && sym.setting == nil {
			sym.setting = tomldoc.ParseValue(d.Load.pos.String(), sym.name, fmt.Sprint(axes[i]), &l.errs)
			sym.sizeOf = d.Name
		}
	}
}
