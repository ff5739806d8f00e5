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
	"tandem/internal/files/dataset"
)

// Field is a buffer, an image, or one part of each of a buffer's structs.
type Field struct {
	Name     string
	Type     elem.Type
	Axes     []int // The slowest is first. The planes are not an axis.
	Planes   int   // It is 0 for a buffer without planes.
	Contents []byte

	// Origin was subtracted from the first components when they were loaded, and is added back.
	Origin data.Origin
	// Unit is the stored value that stands for 1 in a normalized image. Otherwise it is 0 or 1.
	Unit float64
	// Faces is set for the positions of a mesh, in a file that HoldsPoints.
	Faces *Faces

	// Part sets these, for a field whose elements lie inside the structs of Contents.
	offset, stride int
	lengths        []int // An element is an array with these axes.
	isMember       bool  // It is written as one of all the values in a struct or an array.

	// withOrigins sets these. They say how the values are written once the origin is added back.
	shiftedType elem.Scalar
	allDigits   bool
}

// shifted reports whether the field has an origin.
func (f Field) shifted() bool { return !f.Origin.IsZero() }

// Set is what goes into one file.
type Set struct {
	Fields []Field   // In a file of points, the first holds their positions.
	Bounds []float64 // These are a grid's lower and upper corner, or nil if a cell is one unit wide.
	Time   float64
	// Grid, unless nil, replaces the Bounds. Its axes are x, y and z.
	Grid *dataset.Grid
}

// Format is a kind of file.
type Format struct {
	VTK bool // A .pvd collection can list such a file.

	nests bool // It can hold structs. Any other format gets each of their values as a field of its own.

	write func(io.Writer, Set) error
	check func([]Field) *fault.Error // It is nil for a format that holds any fields.
	reach reach
}

// SharesRows reports whether the fields of a file lie side by side, and so must be equally long.
func (f Format) SharesRows() bool { return !f.nests }

// Write writes a file. It refuses to lose digits of a recentred field.
func (f Format) Write(w io.Writer, s Set) error {
	if !f.nests {
		s.Fields = flattened(s.Fields)
	}
	s, err := withOrigins(s, f.reach)
	if err != nil {
		return err
	}
	return f.write(w, s)
}

// For returns the format of path, or an error if that cannot hold the fields. The fields need no
// contents yet. The error has no place.
func For(path string, fields []Field) (Format, error) {
	formats := map[string]Format{
		".npy": {write: writeNPY, reach: longIntegers, check: checkSingle, nests: true},
		".npz": {write: writeNPZ, reach: longIntegers, nests: true},
		".csv": {write: writeCSV, reach: anyDigits, check: checkSameSize},
		".ply": {write: writePLY, reach: onlyDoubles, check: checkPLY},
		".vti": {write: writeVTI, reach: longIntegers, check: checkVTI, VTK: true},
		".vtp": {write: writeVTP, reach: longIntegers, check: checkPoints, VTK: true},
	}
	f, known := formats[strings.ToLower(filepath.Ext(path))]
	if !known {
		return f, refuse("Tandem cannot write this kind of file").Try("End the name in one of %s.", strings.Join(slices.Sorted(maps.Keys(formats)), ", "))
	}
	if f.check == nil {
		return f, nil
	}
	if err := f.check(fields); err != nil {
		return f, err
	}
	return f, nil
}

// HoldsPoints reports whether the first field of such a file holds positions, which may have faces.
func HoldsPoints(path string) bool {
	return slices.Contains([]string{".ply", ".vtp"}, strings.ToLower(filepath.Ext(path)))
}

func refuse(format string, args ...any) *fault.Error {
	return fault.Inputf(fault.Pos{}, format, args...)
}

func checkSingle(fields []Field) *fault.Error {
	if len(fields) > 1 {
		return refuse("a .npy file holds one buffer").Try("End the name in .npz, which holds several, or give each a --save of its own.")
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
	if f := fields[0]; f.isComposite() {
		return refuse("this file holds points, and any field of %s might be their positions", f.Name).Try("Name that field first, as in %s.pos,%[1]s=FILE.", f.Name)
	}
	if f := fields[0]; f.Type.Width < 2 || f.Type.Width > 4 || f.Planes > 0 {
		return refuse("this file holds points, and %s is no plain buffer of vectors of 2, 3 or 4", f.Name).
			Try("Name the positions first, as in pos,%s=FILE. A field goes into .vti, .npy or .csv.", f.Name)
	}
	return checkMeshSizes(fields)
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
	if f.stride != 0 || f.isComposite() {
		return writeRecords(w, f)
	}
	if !f.shifted() {
		return data.WriteNPY(w, f.Type, f.Axes, f.Contents)
	}
	f.Planes = 0 // They are an axis now.
	if err := data.WriteNPYHeader(w, elem.Type{Scalar: f.shiftedType, Width: f.Type.Width}, f.Axes); err != nil {
		return err
	}
	return writeRows(w, f.count(), arraysOf([]Field{f})[0].columns)
}
