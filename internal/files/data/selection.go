package data

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"tandem/internal/fault"
	"tandem/internal/files/dataset"
	"tandem/internal/files/decode"
)

// Rows says what the rows of a file's geometry are, where they are not its points or its triangles.
type Rows string

// These are the values of read.part that Part does not cover.
const (
	Corners  Rows = "corners" // Each triangle has three, with the values of its points or of its cell.
	Segments Rows = "lines"   // Each is two indices of points.
	BoxEdges Rows = "box"     // These are the ends of its twelve edges.
)

// Selection says which of a series' values are wanted.
type Selection struct {
	Frame int
	Part
	Rows Rows
	// Array names one of the frame's. Without it, the buffer decides.
	Array string
	// Orient turns a grid so that its axes are x, y and z, and ascend.
	Orient bool
	For    Buffer
}

// Buffer is what the values are for, as far as that chooses among a file's arrays.
type Buffer struct {
	Name      string
	Width     int
	HasPlanes bool
	// Columns are those that the user has picked, if any.
	Columns []string
}

// followsCells reports whether the number of rows depends on a frame's cells.
func (s Selection) followsCells() bool { return s.Faces || s.Rows == Corners || s.Rows == Segments }

// choose returns the array that a selection means, or one for each plane.
func (s Selection) choose(f *dataset.Frame) ([]*dataset.Array, error) {
	if s.Array != "" {
		return s.findStated(f)
	}
	if found := s.find(f, s.For.Name); found != nil && s.For.Columns == nil {
		return found, nil
	}
	if f.Points != nil && (len(f.Points.Shape) == 1 || s.For.Width != 1 || len(Showable(f)) == 0) {
		return []*dataset.Array{f.Points}, nil
	}
	candidates := Showable(f)
	if len(candidates) == 0 {
		candidates = f.Arrays
	}
	switch {
	case len(candidates) == 0:
		return nil, decode.Refuse("the file holds no array of numbers").Try("Save it with its values.")
	case len(candidates) == 1:
		return candidates, nil
	}
	if planes := s.find(f, strings.TrimSuffix(candidates[0].Name, "_0")); s.For.HasPlanes && len(planes) == len(candidates) {
		return planes, nil
	}
	for _, a := range candidates {
		if len(s.For.Columns) > 0 && (Header{Columns: columnsOf(a)}).Find(s.For.Columns[0]) >= 0 {
			return []*dataset.Array{a}, nil
		}
	}
	return nil, decode.Refuse("the file holds several arrays, and it is not clear which is meant").
		Try("%s\nTo choose one, %s.", Listing(f), HowTo("array", fmt.Sprintf("%q", candidates[0].Name)))
}

// Named returns the array that a user means by a name.
func Named(f *dataset.Frame, name string) (*dataset.Array, error) {
	found, err := Selection{Array: name}.findStated(f)
	if err != nil {
		return nil, err
	}
	return found[0], found[0].Refusal
}

func (s Selection) findStated(f *dataset.Frame) ([]*dataset.Array, error) {
	found := s.find(f, s.Array)
	if found != nil {
		return found, nil
	}
	namesakes := slices.DeleteFunc(slices.Clone(f.Arrays), func(a *dataset.Array) bool { return usualName(path.Base(a.Name)) != usualName(s.Array) })
	if len(namesakes) > 1 {
		return nil, decode.Refuse("%d of the file's arrays are called %.60q", len(namesakes), s.Array).Try("Give the whole name of one. %s", Listing(&dataset.Frame{Arrays: namesakes}))
	}
	nearestFirst := *f // A long list is cut short.
	nearestFirst.Arrays = slices.SortedStableFunc(slices.Values(f.Arrays), func(a, b *dataset.Array) int {
		return cmp.Compare(levenshtein.ComputeDistance(a.Name, s.Array), levenshtein.ComputeDistance(b.Name, s.Array))
	})
	return nil, decode.Refuse("the file has no array %.60q", s.Array).Try("%s", Listing(&nearestFirst))
}

// IsColorName reports whether an array's name says that it holds colours.
func IsColorName(name string) bool { return usualName(name) == "color" }

// find returns the array with a name, or its planes, or nil. An exact name comes first, then one
// that only one array has in another case or spelling, or as the last part of its path.
func (s Selection) find(f *dataset.Frame, name string) []*dataset.Array {
	if name == "" {
		return nil
	}
	all := f.Arrays
	if f.Points != nil {
		all = append(slices.Clone(all), f.Points)
	}
	named := func(name string) *dataset.Array {
		for _, spelling := range []func(string) string{func(exact string) string { return exact }, usualName, func(n string) string { return usualName(path.Base(n)) }} {
			wanted := spelling(strings.TrimPrefix(name, "/"))
			found := slices.DeleteFunc(slices.Clone(all), func(a *dataset.Array) bool { return spelling(a.Name) != wanted })
			if len(found) == 1 && (!strings.Contains(name, "/") || strings.HasSuffix(strings.ToLower("/"+found[0].Name), strings.ToLower(name))) {
				return found[0]
			}
		}
		return nil
	}
	whole := named(name)
	// A NumPy array has its planes as an axis. Other files have an array for each.
	if s.For.HasPlanes && (whole == nil || whole.Place != dataset.Free) {
		for _, dotted := range []bool{true, false} {
			if planes := planesOf(name, dotted, named); planes != nil {
				return planes
			}
		}
	}
	if whole != nil {
		return []*dataset.Array{whole}
	}
	if f.Points != nil && s.Array != "" && usualName(name) == "position" {
		return []*dataset.Array{f.Points}
	}
	return nil
}

// planesOf returns the arrays f_0, f_1 and so on, or f.0 and f.1.
func planesOf(name string, dotted bool, named func(string) *dataset.Array) (planes []*dataset.Array) {
	for {
		plane := named(ColumnName(name, len(planes), 0, 1, dotted))
		if plane == nil || plane.Components == 0 || planes != nil && !isLike(plane, planes[0]) {
			return planes
		}
		planes = append(planes, plane)
	}
}

// isPlane reports whether an array that has been chosen is the first of its planes.
func (s Selection) isPlane(chosen []*dataset.Array) bool {
	first := chosen[0]
	isNumbered := strings.HasSuffix(first.Name, "_0") || strings.HasSuffix(first.Name, ".0")
	return s.For.HasPlanes && isNumbered && (first.Place != dataset.Free || len(chosen) > 1)
}

// Holds reports whether the file has an array of this name for a buffer, or its columns.
func (a *Array) Holds(name string, b Buffer) bool {
	if frame := a.Frame(); frame != nil {
		return Selection{Array: name, For: b}.find(frame, name) != nil
	}
	return a.FindArray(name, b.Width, b.HasPlanes) != nil
}

// isW reports whether an array has the name that --save makes up for the w of a frame's points. If
// another array has that name, it gets a _ more.
func isW(f *dataset.Frame, a *dataset.Array) bool {
	isNamed := func(a *dataset.Array) bool {
		return a.Place == dataset.OnPoints && strings.TrimRight(a.Name, "_") == f.Points.Name+"_w"
	}
	return f.Points != nil && isNamed(a) && f.Arrays[slices.IndexFunc(f.Arrays, isNamed)] == a
}

// usualName returns a name in lower case, and one spelling for what programs call by several.
func usualName(name string) string {
	name = strings.ToLower(strings.Join(strings.Fields(name), "_"))
	for _, spellings := range [][]string{
		{"position", "positions", "pos", "points"},
		{"velocity", "velocities", "velo", "vel"},
		{"force", "forces"},
		{"normal", "normals"},
		{"color", "colors", "colour", "colours", "rgb", "rgba"},
	} {
		if slices.Contains(spellings, name) {
			return spellings[0]
		}
	}
	return name
}

// isLike reports whether two arrays have a value for the same things.
func isLike(a, b *dataset.Array) bool { return a.Place == b.Place && slices.Equal(a.Shape, b.Shape) }

// Showable returns the arrays that are data in their own right: no coordinates, ids or single values,
// and nothing that Tandem has split off a vector that it has saved.
func Showable(f *dataset.Frame) []*dataset.Array {
	isPlaced := slices.ContainsFunc(f.Arrays, func(a *dataset.Array) bool { return a.Place != dataset.Free }) || f.Points != nil
	return slices.DeleteFunc(slices.Clone(f.Arrays), func(a *dataset.Array) bool {
		stem, isCopy := strings.CutSuffix(a.Name, "_xyz")
		isCopy = isCopy && slices.ContainsFunc(f.Arrays, func(other *dataset.Array) bool { return other.Name == stem })
		return a.Minor || isCopy || isW(f, a) || a.Place == dataset.Free && (isPlaced || a.Scalars() <= 1)
	})
}

var unprintable = regexp.MustCompile(`\pC`)

// Listing says what arrays a frame holds, for a message.
func Listing(f *dataset.Frame) string {
	const most = 40
	var lines []string
	if f.Points != nil {
		lines = append(lines, "  position: "+Summary(f.Points))
	}
	for _, a := range f.Arrays[:min(len(f.Arrays), most)] {
		lines = append(lines, fmt.Sprintf("  %.100s: %s", unprintable.ReplaceAllString(a.Name, "?"), Summary(a)))
	}
	if len(f.Arrays) > most {
		lines = append(lines, fmt.Sprintf("  and %d more", len(f.Arrays)-most))
	}
	if lines == nil {
		return "It holds none."
	}
	return "It holds:\n" + strings.Join(lines, "\n")
}

// Summary gives an array's type and size, as in "float3 on 120 cells".
func Summary(a *dataset.Array) string {
	kind := string(a.Scalar)
	if a.Components > 1 {
		kind += fmt.Sprint(a.Components)
	}
	switch {
	case a.Refusal != nil:
		return "not readable"
	case len(a.Shape) == 0:
		return "one " + kind
	case a.Components == 0:
		return kind + " of the shape " + Tuple(a.Shape)
	case a.Place == dataset.Free:
		return fault.Size(a.Shape) + " of " + kind
	case a.Place == dataset.OnCells:
		return kind + " on " + fault.Size(a.Shape) + " cells"
	}
	return kind + " on " + fault.Size(a.Shape) + " points"
}
