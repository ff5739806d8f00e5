package data

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/files/decode"
)

// ColumnName is what a table or a PLY file calls one component of one plane of an array. plane is
// -1 for an array without planes.
//
// The usual names, such as u_x and f_0, can be those of another array too. The dotted ones, such
// as u.x, f.0 and u_x.value, cannot.
func ColumnName(array string, plane, component, width int, dotted bool) string {
	words := []string{array}
	if plane >= 0 {
		words = append(words, fmt.Sprint(plane))
	}
	if width > 4 {
		words = append(words, fmt.Sprint("s", component))
	} else if width > 1 {
		words = append(words, "xyzw"[component:component+1])
	}
	if !dotted {
		return strings.Join(words, "_")
	}
	if len(words) == 1 {
		words = append(words, "value")
	}
	return strings.Join(words, ".")
}

// ArrayComment starts a PLY comment that gives an array's name, and then those of its properties.
// The positions and the colours need one, since their properties have fixed names.
const ArrayComment = "Tandem array"

// FindArray returns the columns of the array with this name, for each of its planes, or nil if the
// file has no such array. A plane may have more or fewer columns than width. Exact names come
// first, and then those that a person has retyped, as "Vel X (m/s)" is vel_x.
func (h Header) FindArray(name string, width int, hasPlanes bool) [][]int {
	for _, spelling := range []func(string) string{func(exact string) string { return exact }, plainSpelling} {
		if planes := h.findSpelt(name, width, hasPlanes, spelling); planes != nil {
			return planes
		}
	}
	if columns := h.findAll(name+":0", name+":1", name+":2"); !hasPlanes && width > 1 && len(columns) > 1 { // ParaView names them so.
		return [][]int{columns}
	}
	if columns := h.standardArray(name); !hasPlanes && width >= 3 && columns != nil {
		return [][]int{columns[:min(len(columns), width)]}
	}
	return nil
}

// indexed matches the name of an element of a struct's array, whose brackets hold no unit.
var indexed = regexp.MustCompile(`\w\[\d+\]`)

// plainSpelling returns a column's name in lower case, with _ between its words and without its unit.
func plainSpelling(name string) string {
	if unit := strings.IndexAny(name, "([/"); unit > 0 && !indexed.MatchString(name) {
		name = name[:unit]
	}
	return strings.ToLower(strings.Join(strings.Fields(name), "_"))
}

// findSpelt is FindArray for one way to compare names.
func (h Header) findSpelt(name string, width int, hasPlanes bool, spelling func(string) string) (planes [][]int) {
	number := map[string]int{}
	for c, column := range slices.Backward(h.Columns) {
		// A vector's column that holds no numbers is found, so that reading it is an error.
		if _, isText := slices.BinarySearch(h.Text, c); !isText || width > 1 {
			number[spelling(column)] = c
		}
	}
	leading := func(n int, nameOf func(int) string) (columns []int) {
		for i := range n {
			c, found := number[spelling(nameOf(i))]
			if !found {
				break
			}
			columns = append(columns, c)
		}
		return columns
	}
	if listed := h.arrays[name]; listed != nil && !hasPlanes {
		// As with any PLY file, a vector of 3 leaves out w or alpha.
		return [][]int{leading(min(len(listed), max(width, 3)), func(i int) string { return listed[i] })}
	}
	for _, dotted := range []bool{true, false} {
		components := func(plane int) []int {
			columns := leading(MaxComponents(width), func(i int) string { return ColumnName(name, plane, i, width, dotted) })
			if len(columns) < min(width, 2) { // A lone pos_x is no vector.
				return nil
			}
			return columns
		}
		for hasPlanes && components(len(planes)) != nil {
			planes = append(planes, components(len(planes)))
		}
		if columns := components(-1); !hasPlanes && columns != nil {
			planes = [][]int{columns}
		}
		if planes != nil {
			return planes
		}
	}
	return nil
}

// MaxComponents is the most components that are named in the same way as those of this width.
func MaxComponents(width int) int {
	switch {
	case width > 4:
		return 16
	case width > 1:
		return 4
	}
	return 1
}

// standardArray finds the colours and the normals, whose columns have names of their own in any program's files.
func (h Header) standardArray(name string) []int {
	switch strings.TrimSuffix(name, "s") {
	case "color", "colour":
		return h.Channels()
	case "normal":
		if columns := h.findAll("nx", "ny", "nz"); len(columns) == 3 {
			return columns
		}
	}
	return nil
}

// HasSavedNames reports whether the file is a PLY file that Tandem wrote.
func (h Header) HasSavedNames() bool { return len(h.arrays) > 0 }

// SavedNames are those of the arrays whose properties have fixed names in such a file.
func (h Header) SavedNames() []string { return slices.Collect(maps.Keys(h.arrays)) }

// CellColumns counts the columns i, j and k with which the rows of a saved grid start. It is 0 if
// the file is no such grid.
func (h Header) CellColumns() int {
	for _, names := range [][]string{{"i", "j", "k"}, {"i", "j"}} {
		if h.Kind == Table && len(h.Columns) > len(names) && slices.Equal(h.Columns[:len(names)], names) {
			return len(names)
		}
	}
	return 0
}

// FirstOfGrid returns the name and the columns of the array that follows the cells in a saved grid's table.
func (h Header) FirstOfGrid() (name string, columns []int) {
	first := h.CellColumns()
	name = h.Columns[first]
	for _, suffix := range []string{"_x", ".x", ".value"} {
		stem, found := strings.CutSuffix(name, suffix)
		width := 4
		if suffix == ".value" {
			width = 1
		}
		if planes := h.FindArray(stem, width, false); found && planes != nil {
			return stem, planes[0]
		}
	}
	return name, []int{first}
}

// GridAxes reads the first n columns, which number the cells, and returns the grid's axes, slowest first.
func (a *Array) GridAxes(n int) ([]int, error) {
	const maxSamples = 1 << 12
	rows := a.Shape[0]
	survey, err := a.Survey(Layout{Type: elem.Type{Width: n}, Columns: []int{0, 1, 2}[:n], Stride: a.Shape[1]}, maxSamples)
	if err != nil {
		return nil, err
	}
	axes, stride := make([]int, n), 1
	for c, values := range survey.Samples {
		if !isIndex(survey.High[c], int64(rows)) {
			return nil, a.notAGrid()
		}
		size := int(survey.High[c]) + 1
		for i, v := range values {
			if v != float64(survey.rowOf(i, rows)/stride%size) {
				return nil, a.notAGrid()
			}
		}
		axes[n-1-c] = size
		stride = min(stride*size, rows+1)
	}
	if stride != rows {
		return nil, a.notAGrid()
	}
	return axes, nil
}

func (a *Array) notAGrid() *fault.Error {
	return decode.Refuse("its rows are not all the cells of a grid, counted from 0 with i fastest").At(fault.Pos{File: a.name}).
		Try("Sort them so. To take the rows as they come, pick the columns.")
}
