package hdf5

import (
	"io"
	"slices"

	"tandem/internal/files/dataset"
	"tandem/internal/files/decode"
)

// describer makes arrays of a file's variables.
type describer struct {
	*conventions
	src  dataset.Source
	time *variable               // It is nil for a file of one frame.
	axes map[*variable]*gridAxis // This has the scales that have been read.
}

// array is a numeric field of a variable, in all its frames.
type array struct {
	selection
	unpacking unpacking
	hasFrames bool
	isMinor   bool
	grid      *dataset.Grid
}

func (d *describer) arrays(found *contents) []array {
	var arrays []array
	isTaken := map[string]bool{}
	for _, v := range slices.DeleteFunc(slices.Clone(found.variables), (*variable).isDummy) {
		for _, f := range v.fields {
			switch name := v.name() + f.suffix; {
			case f.isText:
				found.leaveOut(name, "text")
			case f.scalar == "":
				found.leaveOut(name, "not an array of numbers")
			case isTaken[name]:
				found.leaveOut(name, "another array has the same name")
			default:
				isTaken[name] = true
				a := d.array(v, f)
				a.grid = d.grid(a)
				arrays = append(arrays, a)
			}
		}
	}
	return arrays
}

func (d *describer) array(v *variable, f field) array {
	a := array{selection: selection{src: d.src, variable: v, field: f}, unpacking: asStored(f.scalar), isMinor: d.minor[v]}
	a.hasFrames = d.time != nil && d.dimension(v, 0) == d.time
	if d.followsCF && len(f.members) == 0 {
		a.unpacking = unpackingOf(f.scalar, v.attributes)
	}
	return a
}

// grid is nil unless an array's fastest axis has coordinates. Without them, that may hold components.
func (d *describer) grid(a array) *dataset.Grid {
	v, first := a.variable, 0
	if a.hasFrames {
		first = 1
	}
	if rank := len(v.shape) - first; rank < 1 || rank > 3 || v.isScale() || len(a.field.axes) > 0 {
		return nil
	}
	var axes []*gridAxis
	for axis := first; axis < len(v.shape); axis++ {
		scale := d.dimension(v, axis)
		if _, isRead := d.axes[scale]; !isRead && scale != nil {
			d.axes[scale] = axisOf(scale, d.coordinates(scale))
		}
		switch known := d.axes[scale]; {
		case known != nil && known.length >= v.shape[axis]:
			axes = append(axes, known)
		case axis == len(v.shape)-1:
			return nil
		default:
			axes = append(axes, &gridAxis{name: "cells", first: 0.5, step: 1, isCounted: true})
		}
	}
	return gridOf(axes)
}

// coordinates are the values of a scale, or nil if it has none that can be read. The reason shows when it is read as an array.
func (d *describer) coordinates(scale *variable) []float64 {
	const longest = 1 << 24
	if scale.isDummy() || len(scale.shape) != 1 || scale.shape[0] > longest || !scale.storage.backs(scale.bytes()) || len(scale.fields) != 1 {
		return nil
	}
	f := scale.fields[0]
	if f.scalar == "" || len(f.axes) > 0 {
		return nil
	}
	a := d.array(scale, f).describe(allFrames)
	r, err := a.Open()
	if err != nil {
		return nil
	}
	defer r.Close()
	raw, err := io.ReadAll(r)
	if err != nil {
		return nil
	}
	values := make([]float64, len(raw)/a.Scalar.Size())
	for i := range values {
		values[i] = a.Scalar.Get(raw[i*a.Scalar.Size():])
	}
	return values
}

// describe gives the array in one frame, or in allFrames.
func (a array) describe(frame int) *dataset.Array {
	v := a.variable
	a.frame = frame
	shape, frames := v.shape, 1
	if frame != allFrames {
		shape, frames = v.shape[1:], v.shape[0]
	}
	described := &dataset.Array{
		Name:   a.name(),
		Scalar: a.unpacking.result,
		Shape:  slices.Concat(shape, a.field.axes),
		Grid:   a.grid,
		Unit:   v.attributes["units"].text,
		Minor:  a.isMinor,
		Open:   a.openUnpacked,
	}
	// Chunks that were never written take no room either, so they count as packed.
	if v.storage.filtered || v.storage.bytes < v.bytes() {
		described.Packed = max(1, v.storage.bytes/int64(frames))
	}
	return described
}

func (a array) openUnpacked() (io.ReadCloser, error) {
	if a.unpacking.malformed != "" {
		return nil, decode.Refuse("the %s of %.80q is not one number", a.unpacking.malformed, a.name()).Try("Correct the attribute, or remove it.")
	}
	stored, err := a.open()
	if err != nil || !a.unpacking.changesValues() {
		return stored, err
	}
	_, shape := a.box()
	return readCloser{a.unpacking.reader(stored, decode.Count(shape)*decode.Count(a.field.axes), a.name()), stored}, nil
}
