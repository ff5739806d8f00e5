package scene

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"tandem/internal/data"
	"tandem/internal/fault"
	"tandem/internal/tomldoc"
)

// Data is a file matched to a buffer. Only its header has been read.
type Data struct {
	file    File
	pos     fault.Pos
	array   *data.Array
	layout  data.Layout
	edition string // tells one saving of the file from another
	axes    []int  // of its elements, slowest first
}

// Read writes the file's components into contents, and leaves the others.
func (d *Data) Read(contents []byte) error { return d.array.Read(contents, d.layout) }

func (d *Data) stamp() string {
	if d == nil {
		return ""
	}
	return fmt.Sprint(d.file, d.edition, d.layout.Columns)
}

func (l *loader) readColumns(n *tomldoc.Node) []string {
	var columns []string
	for _, item := range n.List() {
		name, isText := item.AsText()
		if !isText {
			name = strconv.Itoa(item.Int(0, 0))
		}
		columns = append(columns, name)
	}
	return columns
}

// openData reads a file's header and decides which of its axes holds the components.
func (l *loader) openData(d *bufferDraft, file File, pos fault.Pos, columns []string) *Data {
	if l.scene.Files = append(l.scene.Files, file); !file.Exists() {
		l.errs.Inputf(pos, "there is no file %s", file).Try("Check the path. In a scene, paths are relative to the scene file.")
		return nil
	}
	array, err := data.Open(file.String(), file.Open)
	if err != nil {
		l.report(err, pos)
		return nil
	}
	f := &Data{file: file, pos: pos, array: array, axes: array.Shape, layout: data.Layout{Type: d.Type, Stride: 1}}
	if info, err := os.Stat(file.Path); err == nil && !file.Builtin {
		f.edition = fmt.Sprint(info.Size(), info.ModTime().UnixNano())
	}
	if d.Format != nil && d.Format.Normalized {
		f.layout.Scale = d.Format.Unit()
	}
	stated := len(l.sizeEntries(d))
	switch last := len(f.axes) - 1; {
	case last < 0:
		f.axes = []int{1}
	case last > 0 && (d.Type.Width > 1 || columns != nil || array.Columns != nil || stated == last):
		f.axes, f.layout.Stride = f.axes[:last], f.axes[last]
	}
	if err := f.pick(d.Buffer, columns); err != nil {
		l.errs.Add(err.At(pos))
		return nil
	}
	return f
}

func (d *Data) pick(b *Buffer, columns []string) *fault.Error {
	if columns == nil {
		for _, i := range d.array.Default {
			columns = append(columns, d.array.Columns[i])
		}
	}
	if columns == nil {
		for i := range min(d.layout.Stride, 17) {
			d.layout.Columns = append(d.layout.Columns, i)
		}
	}
	for _, name := range columns {
		i := slices.IndexFunc(d.array.Columns, func(c string) bool { return strings.EqualFold(c, name) })
		if number, err := strconv.Atoi(name); i < 0 && err == nil {
			i = number
		}
		if i < 0 || i >= d.layout.Stride {
			e := fault.Inputf(d.pos, "%s has no column %s", d.file, name)
			if d.array.Columns != nil {
				return e.Suggest(name, "columns", d.array.Columns)
			}
			return e.Try("Its columns are numbered 0 to %d.", d.layout.Stride-1)
		}
		d.layout.Columns = append(d.layout.Columns, i)
	}
	if len(d.layout.Columns) > b.Type.Width {
		given := len(columns)
		if columns == nil {
			given = d.layout.Stride
		}
		return fault.Inputf(d.pos, "%s gives %d components for each element, and %s is %s", d.file, given, b.Name, fault.A(b.Kind())).
			Try("Pick at most %d, with columns = [0] in the scene or --columns %s=0, or change the type.", b.Type.Width, b.Name)
	}
	return nil
}

// fitData holds a file to the buffer's size, or gives the buffer the file's.
func (l *loader) fitData(d *bufferDraft, f *Data) bool {
	if d.Size == nil && !l.takeSize(d, f.axes, f.pos) {
		return false
	}
	if !slices.Equal(d.Axes(l.scene.start), f.axes) {
		l.errs.Inputf(f.pos, "%s has the size %s, and %s is %s", f.file, sizeText(f.axes), d.Name, l.describe(d.Buffer)).
			Try("Make the sizes equal. The file's shape is %v; in a .npy file x is the last axis, before the components.", f.array.Shape)
		return false
	}
	return true
}

// sizeEntries are the nodes of a stated size, planes included, slowest first.
func (l *loader) sizeEntries(d *bufferDraft) []*tomldoc.Node {
	entries := slices.Clone(d.size.List())
	if d.planes != nil && entries != nil {
		entries = append(entries, d.planes)
	}
	slices.Reverse(entries)
	return entries
}

// applyLoads opens the files of a test's load and of --load, before any param is evaluated,
// since a size that is a bare param follows its file.
func (l *loader) applyLoads() {
	loads := slices.Clone(l.options.Load)
	slices.Reverse(loads) // of several for one buffer the last flag wins, as with --set
	if l.options.Test != nil {
		loads = slices.Concat(loads, l.options.Test.load)
	}
	for _, pick := range l.options.Columns {
		if !slices.ContainsFunc(loads, func(load Setting) bool { return load.Name == pick.Name }) {
			l.errs.Inputf(pick.Pos, "nothing is loaded into %q", pick.Name).Try("Add --load %s=FILE.", pick.Name)
		}
	}
	for _, load := range loads {
		sym := l.named(load.Name, bufferKind, load.Pos)
		if sym == nil || sym.draft.broken || sym.draft.Load != nil {
			continue
		}
		d := sym.draft
		columns := l.readColumns(d.columns)
		for _, pick := range l.options.Columns {
			if pick.Name == load.Name {
				columns = strings.Split(strings.ReplaceAll(pick.Value, ", ", ","), ",")
			}
		}
		file := File{Path: load.Value}
		if load.Pos.Line != 0 { // from a test, not from a flag
			file = l.scene.File.Beside(load.Value)
		}
		if d.Load = l.openData(d, file, load.Pos, columns); d.Load != nil {
			l.followFile(d)
		}
	}
}

func (l *loader) followFile(d *bufferDraft) {
	entries := l.sizeEntries(d)
	if len(entries) != len(d.Load.axes) {
		return
	}
	for i, entry := range entries {
		name, _ := entry.AsText()
		if sym := l.find(strings.TrimSpace(name)); sym != nil && sym.kind == paramKind && sym.setting == nil {
			sym.setting = tomldoc.ParseValue(d.Load.pos.String(), sym.name, fmt.Sprint(d.Load.axes[i]), &l.errs)
		}
	}
}
