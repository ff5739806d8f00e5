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
	Axes     []int // slowest first, without the planes
	Planes   int   // 0 for none
	Contents []byte
}

// Set is what goes into one file.
type Set struct {
	Fields []Field   // in a file of points, the first has their positions
	Bounds []float64 // the lower and the upper corner of a grid's cells; nil where a cell is one unit
	Time   float64
}

// Format is a kind of file.
type Format struct {
	Write func(io.Writer, Set) error
	VTK   bool // a collection can list it

	check func([]Field) *fault.Error
}

// For is the format of path, if that can hold the fields, which need no contents yet. Its error has no place.
func For(path string, fields []Field) (Format, error) {
	formats := map[string]Format{
		".npy": {Write: writeNPY, check: single},
		".csv": {Write: writeCSV, check: alike},
		".ply": {Write: writePLY, check: plyPoints},
		".vti": {Write: writeVTI, check: alike, VTK: true},
		".vtp": {Write: writeVTP, check: points, VTK: true},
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

func single(fields []Field) *fault.Error {
	if len(fields) > 1 {
		return refuse("a .npy file holds one buffer").Try("Give each a --save of its own.")
	}
	return nil
}

func alike(fields []Field) *fault.Error {
	for _, f := range fields {
		if !slices.Equal(f.Axes, fields[0].Axes) {
			return refuse("%s has the size %s, and %s has %s", fields[0].Name, fault.Size(fields[0].Axes), f.Name, fault.Size(f.Axes)).Try("Only buffers of one size can share a file.")
		}
	}
	return nil
}

func points(fields []Field) *fault.Error {
	if f := fields[0]; f.Type.Width < 2 || f.Type.Width > 4 || f.Planes > 0 {
		return refuse("this file holds points, and %s is no plain buffer of vectors of 2, 3 or 4", f.Name).
			Try("Name the positions first, as in pos,%s=FILE. A field goes into .vti, .npy or .csv.", f.Name)
	}
	return alike(fields)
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
	return data.WriteNPY(w, f.Type, f.Axes, f.Contents)
}
