package scene

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/files/data"
	"tandem/internal/files/dataset"
)

// openStructs reads the header of a file for a buffer of structs, and finds its axes without the planes.
// The struct's layout may depend on those, so its fields are matched later. It returns nil after an error.
func (l *loader) openStructs(d *bufferDraft, file File, pos fault.Pos) *Data {
	if !l.needFile(file, pos) {
		return nil
	}
	if hasSetting(l.options.Columns, d.Name) {
		l.errs.Inputf(pos, "%s holds structs, whose fields take the columns of their own names", d.Name).Try("Leave out --columns.")
		return nil
	}
	f, err := l.openFields(d, file)
	if err == nil {
		d.read.checkKind(file, f.array.Kind)
		f.axes, err = f.structAxes(d)
	}
	if err != nil {
		l.report(err, pos)
		return nil
	}
	f.holdsStructs = true
	l.noteOpened(d, f, pos)
	return f
}

// openFields leaves out the scene's keys for a table if the file is a load with the names that --save gives.
func (l *loader) openFields(d *bufferDraft, file File) (*Data, error) {
	of := data.Selection{Orient: d.read["orient"].Bool(false), For: data.Buffer{Name: d.Name, Width: 1}}
	if d.loaded != nil && maySave(file) {
		f, err := l.newData(d, file, l.savedOptions(d), of)
		if err == nil && anyStartsWith(f.array.Columns, d.Name+".") {
			return f, nil
		}
	}
	return l.newData(d, file, l.dataOptions(d.read), of)
}

// stemOfFields returns what the names of the fields start with in a file that has these names: the
// buffer's name or that of read.array, and a point. It is empty for a file that has the fields alone.
func (d *bufferDraft) stemOfFields(names []string) string {
	stated := d.read["array"]
	// The scene's key is meant for the buffer's own file, and not for what has been saved of it.
	if stated != nil && (d.loaded == nil || stated.Pos.Line == 0) {
		return stated.Text("") + "."
	}
	for _, name := range []string{d.Name, stated.Text(d.Name)} {
		if anyStartsWith(names, name+".") {
			return name + "."
		}
	}
	return ""
}

func anyStartsWith(names []string, stem string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(name, stem) })
}

// arraysOf lists a frame's arrays, with its points first.
func arraysOf(frame *dataset.Frame) []*dataset.Array {
	if frame.Points == nil {
		return frame.Arrays
	}
	return slices.Concat([]*dataset.Array{frame.Points}, frame.Arrays)
}

func namesOf(arrays []*dataset.Array) (names []string) {
	for _, a := range arrays {
		names = append(names, a.Name)
	}
	return names
}

// selectAnyField chooses one of a file's named arrays that has the size of a buffer of structs.
func (d *Data) selectAnyField(b *bufferDraft) error {
	frame, err := d.series.Describe(d.selection.Frame)
	if frame == nil {
		return err
	}
	arrays := arraysOf(frame)
	stem := b.stemOfFields(namesOf(arrays))
	for _, a := range slices.Concat(arrays[:len(arrays)-len(frame.Arrays)], data.Showable(frame), frame.Arrays) {
		if strings.HasPrefix(a.Name, stem) && a.Refusal == nil {
			d.selection.Array = a.Name
			return nil
		}
	}
	return fault.Inputf(fault.Pos{}, "%s has no fields of %s", d.file, cmp.Or(strings.TrimSuffix(stem, "."), b.Name)).Try("%s", data.Listing(frame))
}

// structAxes are those of the file's elements, without the planes.
func (d *Data) structAxes(b *bufferDraft) (axes []int, err error) {
	a, stated := d.array, len(b.size.List())
	planes := 0
	if b.planes != nil && a.Frame() != nil && a.Frame().Points == nil && a.Placement == nil {
		planes = 1 // NumPy has them as the first axis.
	}
	switch {
	case a.Frame() == nil && a.Columns == nil || a.Kind == data.Picture:
		return nil, fault.Inputf(fault.Pos{}, "%s is %s without names, and %s holds structs", d.file, a.Kind, b.Name).
			Try("Give a structured array, or a file with an array or columns for each field. Or load a plain buffer, and copy that in an [[init]] pass.")
	case a.CellColumns() > 0 && stated != 1:
		d.cells, err = a.GridAxes(a.CellColumns())
		return d.cells, err
	case a.IsBare(): // The last axis may hold components.
		axes = a.Shape[:min(len(a.Shape), planes+max(stated, 1))]
	default:
		axes = a.Shape[:len(a.Shape)-1]
	}
	if len(axes) <= planes {
		return []int{1}, nil
	}
	return axes[planes:], nil
}

// sizeStructs opens the file of a buffer of structs, which gives it a size if it states none. It
// reports whether the buffer has one.
func (l *loader) sizeStructs(d *bufferDraft) bool {
	if d.loaded == nil && d.file.NeedText() {
		d.File = l.openStructs(d, l.path(d.file), d.file.Pos)
	}
	f := cmp.Or(d.Load, d.File)
	switch {
	case f == nil:
		return d.Size != nil
	case d.PerView():
		l.errs.Inputf(d.Pos, "%s is window-sized, so it cannot start from a file", d.Name).Try("Give it a fixed size.")
		return false
	case d.Size != nil:
		return true
	case d.Planes > 0:
		return l.takeSize(d, slices.Concat([]int{d.Planes}, f.axes), f.pos)
	}
	return l.takeSize(d, f.largestAxes(), f.pos)
}

// matchFields gives the file of a buffer of structs a Data for each of their values.
func (l *loader) matchFields(d *bufferDraft) {
	f := cmp.Or(d.Load, d.File)
	if f == nil || isUnmeasured(d.Type.Struct) {
		return
	}
	names, listing := f.array.Columns, fmt.Sprintf("Its columns are %.300q.", f.array.Columns)
	if frame := f.array.Frame(); frame != nil {
		names, listing = namesOf(arraysOf(frame)), data.Listing(frame)
	}
	stem := d.stemOfFields(slices.Concat(names, f.array.SavedNames()))
	nameOf := func(value elem.Field) string { return stem + strings.TrimPrefix(value.Name, d.Name+".") }
	taken := map[string]bool{}
	for _, value := range f.valuesOf(d, nameOf) {
		var field *Data
		if f.array.Holds(nameOf(value), data.Buffer{Width: value.Type.Width, HasPlanes: d.planes != nil}) {
			field = l.matchField(d, f, value, nameOf(value))
			if field == nil {
				return
			}
		}
		// A name in another spelling may lead to the values of another field.
		if field == nil || taken[fmt.Sprint(field.array.Name, field.layout.Columns)] {
			l.errs.Inputf(f.pos, "%s has no values for the field %s", f.file, value.Name).Try("Give it an array called %s. %s", nameOf(value), listing)
			return
		}
		taken[fmt.Sprint(field.array.Name, field.layout.Columns)] = true
		f.fields = append(f.fields, field)
	}
	first := f.fields[0]
	f.follows, f.axes = first.follows, first.axes
	d.Unwatched = d.Unwatched || f.follows != nil
}

// valuesOf lists the values in a struct, each with its own type. An array of scalars is one value if
// the file has it as one array, whatever its length.
func (d *Data) valuesOf(b *bufferDraft, nameOf func(elem.Field) string) (values []elem.Field) {
	for value := range b.AsField().Values() {
		row, last := value, len(values)-1
		isElement := strings.HasSuffix(value.Name, "]") && value.Type.Width == 1 && value.Lengths == nil
		value.Type, _ = value.Value()
		if isElement && d.array.Frame() != nil {
			row.Name = value.Name[:strings.LastIndex(value.Name, "[")]
			if last >= 0 && values[last].Name == row.Name {
				values[last].Type.Width++
				continue
			}
			if d.array.Holds(nameOf(row), data.Buffer{}) {
				value = row
			}
		}
		value.Lengths = nil
		values = append(values, value)
	}
	// Text does not keep the bits of a NaN, so in a union the integers are written last.
	isLate := func(f elem.Field) bool { return f.InUnion && !f.Type.Scalar.Real() }
	late := slices.DeleteFunc(slices.Clone(values), func(f elem.Field) bool { return !isLate(f) })
	return append(slices.DeleteFunc(values, isLate), late...)
}

// matchField matches one value of the structs to a named array, as a plain buffer would be. It returns nil after an error.
func (l *loader) matchField(d *bufferDraft, whole *Data, value elem.Field, name string) *Data {
	plain := *d
	plain.Buffer = &Buffer{Name: value.Name, Type: value.Type, Size: d.Size, Planes: d.Planes}
	f := *whole
	f.holdsStructs, f.fields = false, nil
	f.offset, f.structBytes = value.Offset, d.Type.Size()
	f.selection.Array = name
	f.selection.For = data.Buffer{Name: d.Name, Width: value.Type.Width, HasPlanes: d.planes != nil}
	if whole.follows != nil {
		f.follows = &following{frame: whole.follows.frame}
	}
	if f.array.Frame() != nil { // All the fields share a table's header.
		if err := f.openArray(); err != nil {
			l.report(err, f.pos)
			return nil
		}
	}
	if !l.matchData(&plain, &f) {
		return nil
	}
	if d.Place == nil {
		d.Place, d.filePlace = plain.Place, plain.filePlace
	}
	return &f
}

// eachField stops at the first error.
func (d *Data) eachField(read func(*Data) error) error {
	for _, field := range d.fields {
		if err := read(field); err != nil {
			return err
		}
	}
	return nil
}
