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

// Data is a file that has been matched to a buffer. Only its header has been read.
type Data struct {
	file  File
	pos   fault.Pos
	array *data.Array
	// version tells one saving of the file, and one way to read it, from another.
	version string
	digest  string

	// columns are those that the user picked, if any.
	columns []string
	layout  data.Layout
	// axes are those of the file's elements, slowest first. They are nil for a mesh that is voxelised.
	axes []int
	// recentre says that the origin is the centre of the values, which is found when they are read.
	recentre bool
	// fitting is nil if each element of the file is one element of the buffer.
	fitting *data.Fitting

	remark remarks
}

// Read writes the components that the file gives into contents, and leaves the others as they are.
func (d *Data) Read(contents []byte) error {
	layout := d.layout
	if d.recentre {
		centre, err := d.findCentre()
		if err != nil {
			return err
		}
		layout.Origin = centre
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

// File returns the file that the data comes from.
func (d *Data) File() File { return d.file }

// Digest tells this file's contents from other contents, if Options.Digest was set.
func (d *Data) Digest() string { return d.digest }

// TakesAll reports whether the buffer gets every element and every column of the file.
func (d *Data) TakesAll() bool { return d.fitting == nil && len(d.layout.Columns) >= d.layout.Stride }

// Stamp returns text that changes whenever Read would give other contents. It is empty for nil.
func (d *Data) Stamp() string {
	if d == nil {
		return ""
	}
	return fmt.Sprint(d.file, d.version, d.layout, d.recentre, d.fitting)
}

// remarks writes a note or a warning about a data file. Any thread may call it.
type remarks func(label string, e *fault.Error)

// newRemarks writes each remark to log only once, although a reset reads the file again.
func newRemarks(log io.Writer) remarks {
	var written sync.Map
	return func(label string, e *fault.Error) {
		_, repeated := written.LoadOrStore(*e, true)
		if repeated || log == nil {
			return
		}
		labelled := *e
		labelled.What = label + ": " + e.What
		fmt.Fprintln(log, &labelled)
	}
}

// readColumns reads a list of columns, each a name or a number.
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

// openData reads a file's header, and makes a first guess at its axes. It returns nil after an error.
func (l *loader) openData(d *bufferDraft, file File, pos fault.Pos, columns []string) *Data {
	l.scene.Files = append(l.scene.Files, file)
	if !file.Exists() {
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
	f := &Data{file: file, pos: pos, array: array, columns: columns, remark: newRemarks(l.options.Log)}
	array.Warn = func(e *fault.Error) { f.remark("warning", e) }
	if info, err := os.Stat(file.Path); err == nil && !file.Builtin {
		f.digest = fmt.Sprint(info.Size(), info.ModTime().UnixNano())
		if l.options.Digest != nil && info.Mode().IsRegular() {
			f.digest = l.options.Digest(file.Path)
		}
		f.version = fmt.Sprint(f.digest, options)
	}
	if err := f.arrange(d.Buffer, len(d.sizeEntries())); err != nil {
		l.report(err, pos)
		return nil
	}
	return f
}

// arrange decides which of the file's axes holds the components, and which columns those are.
// statedAxes is the number of axes in the buffer's stated size, or 0 if it has none.
func (d *Data) arrange(b *Buffer, statedAxes int) error {
	array, scalar := d.array, b.Type.Width == 1
	d.axes = array.Shape
	d.layout = data.Layout{Type: b.Type, Stride: 1}
	if b.normalized() {
		d.layout.Scale = b.Format.Unit()
	}
	if array.Faces && scalar && d.columns == nil { // The mesh is voxelised.
		d.axes = nil
		return nil
	}
	// Only in a NumPy or raw file can the last axis be one of space.
	last := len(d.axes) - 1
	anyShape := array.Kind == data.NumPy || array.Kind == data.Raw
	lastHoldsComponents := !anyShape || !scalar || d.columns != nil || statedAxes == last
	switch {
	case last < 0: // The file holds a single number.
		d.axes = []int{1}
	case last > 0 && lastHoldsComponents:
		d.layout.Stride = d.axes[last]
		d.axes = d.axes[:last]
	}
	if err := d.chooseColumns(b.Type.Width); err != nil {
		return err
	}
	if array.Kind != data.Table || !scalar || len(d.layout.Columns) == 1 {
		return nil
	}

	// A table with several columns may fill a buffer of scalars as a 2D grid.
	if statedAxes == 2 || (statedAxes == 0 && array.Columns == nil) {
		d.axes = []int{array.Shape[0], len(d.layout.Columns)}
		d.layout.Spread = true
	}
	if statedAxes == 2 { // The size then settles any doubt about the number of columns.
		return nil
	}
	return array.Ambiguity()
}

// chooseColumns takes the user's columns, or else those that are usual for the kind of file, or else the first ones.
func (d *Data) chooseColumns(width int) error {
	if d.columns != nil {
		picked, err := d.array.Pick(d.columns, d.layout.Stride)
		if err != nil {
			return err
		}
		d.layout.Columns = picked
		return nil
	}
	d.layout.Columns = d.array.DefaultColumns(width)
	if d.layout.Columns == nil {
		// One more than fits is taken, so that matchData notices a file with too many.
		for i := range min(d.layout.Stride, width+1) {
			d.layout.Columns = append(d.layout.Columns, i)
		}
	}
	return nil
}

// matchData checks a file against the buffer's size, or gives the buffer the file's size.
func (l *loader) matchData(d *bufferDraft, f *Data) bool {
	if d.Size != nil { // An entry of the size may have been a vector, so only now is the number of axes certain.
		l.report(f.arrange(d.Buffer, len(d.Axes(l.scene.start))), f.pos)
	}
	if f.axes == nil && (len(d.Size) != 3 || d.Planes > 0) {
		l.errs.Inputf(f.pos, "%s is a mesh, and %s is not a grid of three axes", f.file, d.Name).
			Try("For a mask, give it a size such as [128, 64, 64]. For the vertices, make it a float4, or pick a column.")
		return false
	}
	if given := len(f.layout.Columns); given > d.Type.Width && !f.layout.Spread {
		if f.columns == nil && f.array.DefaultColumns(1) == nil {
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
		f.layout.Origin, f.recentre = l.readOrigin(d.read["origin"], d.Type.Width)
	}
	return l.placeData(d, f)
}

// placeData decides whether the file's elements are copied one for one, or are fitted into the buffer.
func (l *loader) placeData(d *bufferDraft, f *Data) bool {
	fitting := l.readFitting(d)
	isPicture := f.array.Kind == data.Picture
	if !isPicture {
		fitting.Mask = ""
	}
	if f.axes == nil { // A mesh is always fitted, which centres it too.
		f.fitting = &fitting
		f.recentre = false
		return true
	}

	own := d.Axes(l.scene.start)
	masked := fitting.Mask != ""
	sameShape := slices.Equal(longAxes(own), longAxes(f.axes))
	flatList := len(f.axes) == 1 && f.array.Kind != data.NumPy && float64(f.axes[0]) == d.Len().Value(l.scene.start)
	canResample := len(f.axes) == len(d.Size) && d.Planes == 0 && !slices.Contains(f.axes, 0)
	// An array of the right shape is never resampled. A picture may be, and a mask is made on the way.
	mustResample := (d.read.resamples() && (isPicture || !sameShape)) || (masked && sameShape)
	if canResample && mustResample {
		f.fitting = &fitting
		return true
	}
	if (sameShape || flatList) && !masked {
		return true
	}

	e := l.errs.Inputf(f.pos, "%s has the size %s, and %s is %s", f.file, fault.Size(f.axes), d.Name, l.scene.Describe(d.Buffer)).Try("Make the sizes equal.")
	if f.array.Kind == data.NumPy {
		e.Fix += fmt.Sprintf(" The file's shape is %v; in a .npy file x is the last axis, before the components.", f.array.Shape)
	}
	if canResample && len(own) > 1 {
		e.Fix += fmt.Sprintf("\nTo resample the file, %s.", data.HowTo("fit", `"contain"`))
	}
	return false
}
