package export

import (
	"slices"
	"strings"

	"tandem/internal/files/data"
)

// planes returns the numbers of a field's planes, or only -1 if it has none.
func (f Field) planes() []int {
	if f.Planes == 0 {
		return []int{-1}
	}
	numbers := make([]int, f.Planes)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}

// claims returns the usual names that a reader would take for a field's: those of its columns, and
// those of any further components and of one more plane.
func (f Field) claims() (names []string) {
	planes := f.planes()
	if f.Planes > 0 {
		planes = append(planes, f.Planes)
	}
	for _, plane := range planes {
		for c := range data.MaxComponents(f.Type.Width) {
			names = append(names, data.ColumnName(f.Name, plane, c, f.Type.Width, false))
		}
	}
	return names
}

// planesClash reports whether a reader would take another of the fields for one of f's planes.
func (f Field) planesClash(fields []Field) bool {
	return f.Planes > 0 && slices.ContainsFunc(append(f.planes(), f.Planes), func(plane int) bool {
		name := data.ColumnName(f.Name, plane, 0, 1, false)
		return slices.ContainsFunc(fields, func(other Field) bool { return strings.EqualFold(other.Name, name) })
	})
}

// dottedFields says of each field whether its columns need the dotted names, because the usual ones
// are the format's own or could be another field's. A buffer of scalars has first claim to its name.
func dottedFields(fields []Field, reserved ...string) []bool {
	claimed := map[string]int{}
	for _, name := range reserved {
		claimed[name]++
	}
	for _, f := range fields {
		for _, name := range f.claims() {
			claimed[name]++
		}
	}
	dotted := make([]bool, len(fields))
	for i, f := range fields {
		isScalar := f.Type.Width == 1 && f.Planes == 0
		dotted[i] = slices.ContainsFunc(f.claims(), func(name string) bool {
			// A reader refuses a name beside the same with _ after it.
			return claimed[name] > 1 && !isScalar || claimed[name+"_"] > 0 || slices.Contains(reserved, name) || data.IsValue(name)
		})
	}
	return dotted
}

// nameSet holds the names that are taken in a file.
type nameSet map[string]bool

// unique lengthens a name until it is free, and takes it.
func (taken nameSet) unique(name string) string {
	for taken[name] {
		name += "_"
	}
	taken[name] = true
	return name
}
