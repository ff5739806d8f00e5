package scene

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"sync"

	"tandem/internal/fault"
	"tandem/internal/files/data"
	"tandem/internal/scene/tomldoc"
)

// Data is a file matched to a buffer. Only its header has been read.
type Data struct {
	file    File
	pos     fault.Pos
	edition string // tells one saving of the file, and one way to read it, from another
	digest  string
	array   *data.Array
	picked  []string // the user's columns
	layout  data.Layout
	axes    []int // of its elements, slowest first; nil for a mesh that becomes cells
	centre  bool  // the origin is yet to be found

	fitting *data.Fitting // nil where each element of the file is one of the buffer
	remark  remarks
}

// Read writes the file's components into contents, and leaves the others.
func (d *Data) Read(contents []byte) (err error) {
	layout := d.layout
	if d.centre {
		if layout.Origin, err = d.findCentre(); err != nil {
			return err
		}
	}
	switch {
	case d.axes == nil:
		return d.array.Voxelise(contents, layout, *d.fitting)
	case d.fitting != nil:
		return d.array.Resample(contents, layout, d.axes, *d.fitting)
	}
	return d.array.Read(contents, layout)
}

func (d *Data) findCentre() ([]float64, error) {
	survey, err := d.array.Survey(d.layout, 1)
	if err != nil {
		return nil, err
	}
	d.remark("note", fault.Inputf(fault.Pos{File: d.file.String()}, "recentred, with the origin at %s", data.List(survey.Centre())))
	return survey.Centre(), nil
}

// File is the file that the data comes from.
func (d *Data) File() File { return d.file }

// Digest tells this file's contents from other contents, if Options.Digest was set.
func (d *Data) Digest() string { return d.digest }

// TakesAll reports whether the buffer gets every element and every column of the file.
func (d *Data) TakesAll() bool { return d.fitting == nil && len(d.layout.Columns) >= d.layout.Stride }

// Stamp is the same for two Data that give the same contents. It is empty for nil.
func (d *Data) Stamp() string {
	if d == nil {
		return ""
	}
	return fmt.Sprint(d.file, d.edition, d.layout, d.centre, d.fitting)
}

// remarks writes a note or a warning about a data file. Any thread may call it.
type remarks func(label string, e *fault.Error)

// newRemarks writes each remark once, though a reset reads a file again. Any thread may call it.
func newRemarks(log io.Writer) remarks {
	var said sync.Map
	return func(label string, e *fault.Error) {
		if _, before := said.LoadOrStore(*e, true); !before && log != nil {
			labelled := *e
			labelled.What = label + ": " + e.What
			fmt.Fprintln(log, &labelled)
		}
	}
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

// openData reads a file's header, and makes a first guess at its axes.
func (l *loader) openData(d *bufferDraft, file File, pos fault.Pos, columns []string) *Data {
	if l.scene.Files = append(l.scene.Files, file); !file.Exists() {
		l.errs.Inputf(pos, "there is no file %s", file).Try("Check the path. In a scene, paths are relative to the scene file.")
		return nil
	}
	options := l.dataOptions(d.read)
	array, err := options.Open(file.String(), file.Open)
	if err != nil {
		l.report(err, pos)
		return nil
	}
	d.read.checkKind(file, array.Kind)
	f := &Data{file: file, pos: pos, array: array, picked: columns, remark: newRemarks(l.options.Log)}
	array.Warn = func(e *fault.Error) { f.remark("warning", e) }
	if info, err := os.Stat(file.Path); err == nil && !file.Builtin {
		f.digest = fmt.Sprint(info.Size(), info.ModTime().UnixNano())
		if l.options.Digest != nil && info.Mode().IsRegular() {
			f.digest = l.options.Digest(file.Path)
		}
		f.edition = fmt.Sprint(f.digest, options)
	}
	if err := f.arrange(d.Buffer, len(d.sizeEntries())); err != nil {
		l.report(err, pos)
		return nil
	}
	return f
}

// arrange decides which of the file's axes holds the components, and which columns they are,
// for a buffer that states so many axes.
func (d *Data) arrange(b *Buffer, stated int) error {
	a, scalar := d.array, b.Type.Width == 1
	d.axes, d.layout = a.Shape, data.Layout{Type: b.Type, Stride: 1}
	if b.Format != nil && b.Format.Normalized {
		d.layout.Scale = b.Format.Unit()
	}
	switch last := len(d.axes) - 1; {
	case a.Faces && scalar && d.picked == nil:
		d.axes = nil
		return nil
	case last < 0:
		d.axes = []int{1}
	case last > 0 && (!scalar || d.picked != nil || stated == last || a.Kind != data.NumPy && a.Kind != data.Raw):
		d.axes, d.layout.Stride = d.axes[:last], d.axes[last]
	}
	if d.picked != nil {
		var err *fault.Error
		if d.layout.Columns, err = a.Pick(d.picked, d.layout.Stride); err != nil {
			return err
		}
	} else if d.layout.Columns = a.Usual(b.Type.Width); d.layout.Columns == nil {
		for i := range min(d.layout.Stride, b.Type.Width+1) {
			d.layout.Columns = append(d.layout.Columns, i)
		}
	}
	if a.Kind != data.Table || !scalar || len(d.layout.Columns) == 1 {
		return nil
	}
	if stated == 2 || stated == 0 && a.Columns == nil {
		d.axes, d.layout.Spread = []int{a.Shape[0], len(d.layout.Columns)}, true
	}
	if stated == 2 { // the size tells how many columns there are
		return nil
	}
	return a.Doubt()
}

// fitData holds a file to the buffer's size, or gives the buffer the file's.
func (l *loader) fitData(d *bufferDraft, f *Data) bool {
	if d.Size != nil { // one entry of the size may have been a vector
		l.report(f.arrange(d.Buffer, len(d.Axes(l.scene.start))), f.pos)
	}
	if f.axes == nil && (len(d.Size) != 3 || d.Planes > 0) {
		l.errs.Inputf(f.pos, "%s is a mesh, and %s is not a grid of three axes", f.file, d.Name).
			Try("For a mask, give it a size such as [128, 64, 64]. For the vertices, make it a float4, or pick a column.")
		return false
	}
	if given := len(f.layout.Columns); given > d.Type.Width && !f.layout.Spread {
		if f.picked == nil && f.array.Usual(1) == nil {
			given = f.layout.Stride
		}
		l.errs.Inputf(f.pos, "%s gives %d components for each element, and %s is %s", f.file, given, d.Name, fault.A(d.Kind())).
			Try("Pick at most %d, with columns = [0] in the scene or --columns %s=0, or change the type.", d.Type.Width, d.Name)
		return false
	}
	if d.Size == nil && !l.takeSize(d, f.axes, f.pos) {
		return false
	}
	if f.array.Kind != data.Picture {
		f.layout.Origin, f.centre = l.readOrigin(d.read["origin"], d.Type.Width)
	}
	return l.placeData(d, f)
}

// placeData decides whether the file's elements are the buffer's own, or are to be fitted.
func (l *loader) placeData(d *bufferDraft, f *Data) bool {
	fitting, own, picture := l.fitting(d), d.Axes(l.scene.start), f.array.Kind == data.Picture
	if !picture {
		fitting.Mask = ""
	}
	same := slices.Equal(longAxes(own), longAxes(f.axes))
	list := len(f.axes) == 1 && f.array.Kind != data.NumPy && float64(f.axes[0]) == d.Len().Value(l.scene.start)
	fits := len(f.axes) == len(d.Size) && d.Planes == 0 && !slices.Contains(f.axes, 0)
	switch {
	case f.axes == nil:
		f.fitting, f.centre = &fitting, false
	case fits && picture && (d.read.resamples() || same && fitting.Mask != ""), fits && !same && d.read.resamples():
		f.fitting = &fitting
	case !same && !list || fitting.Mask != "":
		e := l.errs.Inputf(f.pos, "%s has the size %s, and %s is %s", f.file, fault.Size(f.axes), d.Name, l.scene.Describe(d.Buffer)).Try("Make the sizes equal.")
		if f.array.Kind == data.NumPy {
			e.Fix += fmt.Sprintf(" The file's shape is %v; in a .npy file x is the last axis, before the components.", f.array.Shape)
		}
		if fits && len(own) > 1 {
			e.Fix += fmt.Sprintf("\nTo resample the file, %s.", data.HowTo("fit", `"contain"`))
		}
		return false
	}
	return true
}
