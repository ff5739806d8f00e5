// Package export writes buffers as files that other programs read.
package export

import (
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/files/data"
)

// Field is a buffer or an image.
type Field struct {
	Name     string
	Type     elem.Type
	Axes     []int // The slowest is first. The planes are not an axis.
	Planes   int   // It is 0 for a buffer without planes.
	Contents []byte

	// Origin was subtracted from the first components when they were loaded, and is added back.
	Origin []float64
	// Unit is the stored value that stands for 1 in a normalized image. Otherwise it is 0 or 1.
	Unit float64
}

// shifted reports whether the field has an origin, and so is written as doubles.
func (f Field) shifted() bool {
	return slices.ContainsFunc(f.Origin, func(v float64) bool { return v != 0 })
}

// Set is what goes into one file.
type Set struct {
	Fields []Field   // In a file of points, the first holds their positions.
	Bounds []float64 // These are a grid's lower and upper corner, or nil if a cell is one unit wide.
	Time   float64
}

// Format is a kind of file.
type Format struct {
	Write func(io.Writer, Set) error
	VTK   bool // A .pvd collection can list such a file.

	check func([]Field) *fault.Error
}

// For returns the format of path, or an error if that cannot hold the fields. The fields need no
// contents yet. The error has no place.
func For(path string, fields []Field) (Format, error) {
	formats := map[string]Format{
		".npy": {Write: writeNPY, check: checkSingle},
		".csv": {Write: writeCSV, check: checkSameSize},
		".ply": {Write: writePLY, check: checkPLY},
		".vti": {Write: writeVTI, check: checkSameSize, VTK: true},
		".vtp": {Write: writeVTP, check: checkPoints, VTK: true},
	}
	f, known := formats[strings.ToLower(filepath.Ext(path))]
	if !known {
		return f, refuse("Tandem cannot write this kind of file").Try("End the name in one of %s.", strings.Join(slices.Sorted(maps.Keys(formats)), ", "))
	}
	if err := f.check(fields); err != nil {
		return f, err
	}
	return f, nil
}

func refuse(format string, args ...any) *fault.Error {
	return fault.Inputf(fault.Pos{}, format, args...)
}

func checkSingle(fields []Field) *fault.Error {
	if len(fields) > 1 {
		return refuse("a .npy file holds one buffer").Try("Give each a --save of its own.")
	}
	return nil
}

func checkSameSize(fields []Field) *fault.Error {
	for _, f := range fields {
		if !slices.Equal(f.Axes, fields[0].Axes) {
			return refuse("%s has the size %s, and %s has %s", fields[0].Name, fault.Size(fields[0].Axes), f.Name, fault.Size(f.Axes)).Try("Only buffers of one size can share a file.")
		}
	}
	return nil
}

func checkPoints(fields []Field) *fault.Error {
	if f := fields[0]; f.Type.Width < 2 || f.Type.Width > 4 || f.Planes > 0 {
		return refuse("this file holds points, and %s is no plain buffer of vectors of 2, 3 or 4", f.Name).
			Try("Name the positions first, as in pos,%s=FILE. A field goes into .vti, .npy or .csv.", f.Name)
	}
	return checkSameSize(fields)
}

// count is the number of elements in a plane.
func (f Field) count() int {
	n := 1
	for _, axis := range f.Axes {
		n *= axis
	}
	return n
}

func writeNPY(w io.Writer, s Set) error {
	f := s.Fields[0]
	if f.Planes > 0 {
		f.Axes = append([]int{f.Planes}, f.Axes...)
	}
	if !f.shifted() {
		return data.WriteNPY(w, f.Type, f.Axes, f.Contents)
	}
	f.Planes = 0 // They are an axis now.
	if err := data.WriteNPYHeader(w, elem.Type{Scalar: elem.Double, Width: f.Type.Width}, f.Axes); err != nil {
		return err
	}
	return writeRows(w, f.count(), arraysOf([]Field{f})[0].columns)
}
