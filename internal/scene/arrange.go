package scene

import (
	"slices"

	"tandem/internal/fault"
	"tandem/internal/files/data"
)

// arrange decides which of the file's axes holds the components, and which columns those are.
// statedAxes is the number of axes in the buffer's stated size, or 0 if it has none.
func (d *Data) arrange(b *bufferDraft, statedAxes int) error {
	array, scalar := d.array, b.Type.Width == 1
	d.axes = array.Shape
	d.planes = nil
	d.layout = data.Layout{Type: b.Type, Stride: 1}
	if b.normalized() {
		d.layout.Scale = b.Format.Unit()
	}
	named, err := d.namedArray(b, statedAxes)
	if err != nil {
		return err
	}
	if named != nil {
		return d.arrangeNamed(b, named, statedAxes)
	}
	if scalar && d.selection.For.Columns == nil && array.HasFaces() { // The mesh is voxelised.
		d.axes = nil
		return nil
	}
	last := len(d.axes) - 1
	lastHoldsComponents := !array.IsBare() || !scalar || d.selection.For.Columns != nil || statedAxes == last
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

// namedArray returns the columns, plane by plane, of the array that read.array names, or else of
// the one with the buffer's own name. It returns nil if the buffer takes its columns in another way.
func (d *Data) namedArray(b *bufferDraft, statedAxes int) ([][]int, error) {
	a, width, hasPlanes := d.array, b.Type.Width, b.planes != nil
	if a.Planes != nil {
		return a.Planes, nil
	}
	if d.selection.For.Columns != nil || a.Kind != data.Table && a.Kind != data.Vertices {
		return nil, nil
	}
	if name := d.selection.Array; name != "" && !d.saved {
		planes := a.FindArray(name, width, hasPlanes)
		if planes == nil {
			return nil, fault.Inputf(fault.Pos{}, "%s has no array %s that suits %s", d.file, name, fault.A(b.Kind())).
				Try("Its columns are %.200q. A vector's would be %s_x, %[2]s_y and so on.", a.Columns, name)
		}
		return planes, nil
	}
	isSaved := a.HasSavedNames() && a.FindArray(b.Name, width, hasPlanes) != nil
	isMask := statedAxes == 3 && !isSaved && a.HasFaces()
	isMatrix := a.Kind == data.Table && statedAxes == 2 && !hasPlanes && a.CellColumns() == 0
	if width == 1 && (isMask || isMatrix) {
		return nil, nil
	}
	planes := a.FindArray(b.Name, width, hasPlanes)
	// The first release added _ to the later of two columns with one name, so either may be the buffer's.
	if planes != nil && !a.HasSavedNames() {
		if name := a.Columns[planes[0][0]]; slices.Contains(a.Columns, name+"_") {
			return nil, fault.Inputf(fault.Pos{}, "%s has the columns %s and %[2]s_, and either may belong to %s", d.file, name, b.Name).
				Try("Pick them, with columns in the scene or with --columns.")
		}
	}
	return planes, nil
}

// arrangeNamed takes the columns of a named array. A saved grid has its shape in its first columns.
func (d *Data) arrangeNamed(b *bufferDraft, planes [][]int, statedAxes int) error {
	last := len(d.array.Shape) - 1
	d.axes = d.array.Shape[:last]
	d.layout.Stride = d.array.Shape[last]
	d.layout.Columns = planes[0]
	if b.planes != nil {
		statedAxes--
	}
	// In a list, buffers that are called i and j may come first.
	if n := min(d.array.CellColumns(), planes[0][0]); n > 1 && statedAxes != 1 {
		if d.cells == nil {
			var err error
			d.cells, err = d.array.GridAxes(n)
			if err != nil {
				return err
			}
		}
		d.axes = d.cells
		if b.read["origin"] == nil { // A normalized image is saved as its integers, unless it has an origin.
			d.layout.Scale = 0
		}
	}
	if b.planes != nil {
		d.planes = planes
		d.axes = slices.Concat([]int{len(planes)}, d.axes)
	}
	return nil
}

// chooseColumns takes the user's columns, or else those that are usual for the kind of file, or else the first ones.
func (d *Data) chooseColumns(width int) error {
	if d.selection.For.Columns != nil {
		picked, err := d.array.Pick(d.selection.For.Columns, d.layout.Stride)
		if err != nil {
			return err
		}
		d.layout.Columns = picked
		return nil
	}
	if err := d.array.CheckLeftOut(width); err != nil {
		return err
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
