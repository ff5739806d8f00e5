package view

import (
	"math"
	"slices"
	"strings"

	"tandem/internal/files/data"
)

// pointColumns says which columns of a point cloud are what.
type pointColumns struct {
	position, rgb []int
	value         int // This column colours the points through a colour map. It is -1 if none does.
}

// pointColumns takes the columns that the user picked, and finds the others by their names or values.
func (d *drafter) pointColumns() (pointColumns, error) {
	a := d.array
	r := pointColumns{value: -1}
	if len(a.Shape) != 2 || a.Shape[1] < 2 {
		return r, refuse("points are rows of two numbers or more, and this is %s of the shape %v", a.Kind, a.Shape).Try("Leave out --as and --color.")
	}
	r.rgb = a.Channels()
	switch numeric := a.Numeric(); {
	case d.Columns != nil:
		if len(d.Columns) < 2 || len(d.Columns) > 3 {
			return r, refuse("a point's position is two or three columns").Try("Pick that many, and a further one with --color.")
		}
		position, err := a.Pick(d.Columns, a.Shape[1])
		if err != nil {
			return r, err
		}
		r.position = position
	case len(a.Default) > 1:
		r.position = a.Default
	case xyzColumns(a.Columns) != nil:
		r.position = xyzColumns(a.Columns)
	case d.hasPlaces: // A list of positions may have a mass after them.
		r.position = numeric[:min(len(numeric), 3)]
	case len(numeric) == 2 || len(numeric) == 3:
		r.position = numeric
	case a.Columns != nil:
		var names []string
		for _, c := range numeric[:min(len(numeric), 40)] {
			names = append(names, d.columnName(c))
		}
		return r, refuse("no columns are called x and y, so the points have no place").
			Try("Pick two or three for the axes, as in --columns '%s'.\nThose of plain numbers are: %s.", strings.Join(names[:min(len(names), 3)], ","), strings.Join(names, ", "))
	default:
		return d.guessColumns(r, numeric[:min(len(numeric), 16)])
	}
	return r, nil
}

// xyzColumns returns the first neighbouring columns whose names differ only in x, y and perhaps z,
// as pos_x and pos_y do.
func xyzColumns(names []string) []int {
	for c, name := range names {
		name = strings.ToLower(name)
		follows := func(n int, letter string) bool {
			return c+n < len(names) && strings.Contains(name, "x") && strings.EqualFold(names[c+n], strings.Replace(name, "x", letter, 1))
		}
		if follows(1, "y") && follows(2, "z") {
			return []int{c, c + 1, c + 2}
		}
		if follows(1, "y") {
			return []int{c, c + 1}
		}
	}
	return nil
}

// guessColumns finds x, y and z among columns without names. They come after any columns that count
// the rows or are constant, as an id and a mass are. Three columns of bytes after them are a colour,
// and a single column after them is a value.
func (d *drafter) guessColumns(r pointColumns, numeric []int) (pointColumns, error) {
	s, err := d.array.Survey(d.rows(numeric), samples)
	if err != nil {
		return r, err
	}
	first := 0
	for first+3 < len(numeric) && (s.Low[first] == s.High[first] || isRowCounter(s, first, d.array.Shape[0])) {
		first++
	}
	r.position = numeric[first:min(first+3, len(numeric))]
	isByte := func(c int) bool {
		return s.Low[c] >= 0 && s.High[c] > 1 && s.High[c] <= 255 && distributionOf(s.Samples[c]).allWhole()
	}
	for c := first + 3; c+2 < len(numeric) && r.rgb == nil; c++ {
		if isByte(c) && isByte(c+1) && isByte(c+2) {
			r.rgb = numeric[c : c+3]
		}
	}
	if last := len(numeric) - 1; last == first+3 && s.Low[last] < s.High[last] {
		r.value = numeric[last]
	}
	return r, nil
}

// isRowCounter reports whether a column counts up by one from row to row.
func isRowCounter(s data.Survey, column, rows int) bool {
	values := s.Samples[column]
	return math.Abs(s.High[column]-s.Low[column]) == float64(rows-1) && slices.IsSorted(values) && distribution(values).allWhole()
}
