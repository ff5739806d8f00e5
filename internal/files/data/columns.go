package data

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"tandem/internal/fault"
	"tandem/internal/files/decode"
)

// HowTo returns the words that tell a user how to set a key of a buffer's read table, both in a
// scene and on the command line. value is TOML.
func HowTo(key, value string) string {
	bare := strings.NewReplacer(`"`, "", "[", "", "]", "", " ", "").Replace(value)
	return fmt.Sprintf("give the buffer read.%s = %s, or pass --read %s=%s", key, value, key, bare)
}

// Label names a column in a message.
func (h Header) Label(column int) string {
	if column < len(h.Columns) && h.Columns[column] != "" {
		return fmt.Sprintf("column %d (%.40s)", column, h.Columns[column])
	}
	return fmt.Sprint("column ", column)
}

// Find returns the column with this name, or -1. An exact match comes first, then one in another
// case, then one with a unit after it, as "X (m)" is for x.
func (h Header) Find(name string) int {
	if name == "" {
		return -1
	}
	for _, matches := range []func(column string) bool{
		func(column string) bool { return column == name },
		func(column string) bool { return strings.EqualFold(column, name) },
		func(column string) bool {
			unit := strings.IndexAny(column, "([/")
			return unit > 0 && strings.EqualFold(strings.TrimSpace(column[:unit]), name)
		},
		func(column string) bool { return h.Kind == Picture && channelOf(name) == column },
	} {
		if i := slices.IndexFunc(h.Columns, matches); i >= 0 {
			return i
		}
	}
	return -1
}

// findAll returns the columns with these names, up to the first that is missing.
func (h Header) findAll(names ...string) (found []int) {
	for _, name := range names {
		i := h.Find(name)
		if i < 0 {
			break
		}
		found = append(found, i)
	}
	return found
}

// axes returns the columns of x, y and z, or of ParaView's or a map's names for them, as far as the table has them.
func (h Header) axes() []int {
	found := h.findAll("x", "y", "z")
	if len(found) >= 2 {
		return found
	}
	for _, stem := range []string{"Points:", "Points_"} {
		if found := h.findAll(stem+"0", stem+"1", stem+"2"); len(found) == 3 {
			return found
		}
	}
	found = h.findAll("easting", "northing")
	for _, name := range []string{"height", "elevation", "altitude", "z"} {
		if i := h.Find(name); i >= 0 && len(found) == 2 {
			return append(found, i)
		}
	}
	return found
}

// Channels returns the columns of red, green, blue and perhaps alpha, or nil if there are none.
func (h Header) Channels() []int {
	for _, names := range [][]string{
		{"red", "green", "blue", "alpha"},
		{"diffuse_red", "diffuse_green", "diffuse_blue", "diffuse_alpha"},
		{"r", "g", "b", "a"},
	} {
		if found := h.findAll(names...); len(found) >= 3 {
			return found
		}
	}
	return nil
}

// Pick finds columns by name, or by their number in a row of stride values. Its error has no place.
func (a *Array) Pick(names []string, stride int) ([]int, *fault.Error) {
	var picked []int
	for _, name := range names {
		i := a.Find(name)
		if number, err := strconv.Atoi(name); err == nil && (i < 0 || number < stride) {
			i = number
		} else if i >= 0 && slices.Contains(a.Columns[i+1:], a.Columns[i]) {
			return nil, decode.Refuse("%s has several columns called %s", a.name, name).Try("Pick one by its number; the first is %d.", i)
		}
		if i < 0 || i >= stride {
			e := decode.Refuse("%s has no column %s", a.name, name)
			if a.Columns != nil {
				return nil, e.Suggest(name, "columns", a.Columns)
			}
			return nil, e.Try("Its columns are numbered 0 to %d.", stride-1)
		}
		picked = append(picked, i)
	}
	return picked, nil
}

// Numeric returns the columns that hold numbers, for a table or for vertices.
func (h Header) Numeric() (columns []int) {
	for c := range h.Shape[1] {
		if _, text := slices.BinarySearch(h.Text, c); !text {
			columns = append(columns, c)
		}
	}
	return columns
}

// DefaultColumns returns the columns that a vector of width components gets if the user picks none.
// There may be more than width of them. It returns nil for a format that has no columns.
func (a *Array) DefaultColumns(width int) []int {
	if a.Kind == Picture {
		return usualChannels(width)
	}
	if a.Kind == Arrays {
		return a.Default
	}
	if a.Kind != Table && a.Kind != Vertices {
		return nil
	}
	numeric := a.Numeric()
	if len(a.Default) == 0 {
		a.warnOfTextColumns()
		return numeric
	}
	// If x, y and z come first and the numbers just fill the vector, it takes them all.
	// The vertices' fourth property must be called w for that.
	fourth := a.fourthColumn()
	fillsVector := len(numeric) == width && slices.Equal(numeric[:min(len(a.Default), width)], a.Default)
	if fillsVector && (a.Kind == Table || fourth == 3) {
		return numeric
	}
	if len(a.Default) == 3 && width > 3 && fourth >= 0 {
		return append(slices.Clone(a.Default), fourth)
	}
	return a.Default
}

// fourthColumn returns the column that goes after x, y and z in a vector, or -1.
func (h Header) fourthColumn() int {
	isVelocity := h.Find("u") >= 0 && h.Find("v") >= 0
	if w := h.Find("w"); w >= 0 && !isVelocity {
		return w
	}
	if h.Kind == Table {
		return max(h.Find("mass"), h.Find("m"))
	}
	return -1
}

// CheckLeftOut refuses to leave out a column of numbers with a unit if a vector of width components
// has room for it, since the later columns would move into its place.
func (a *Array) CheckLeftOut(width int) error {
	if len(a.withUnits) == 0 || len(a.Default) > 0 || len(a.Numeric()) >= width {
		return nil
	}
	return decode.InFile(a.name, decode.Refuse("%s holds numbers with a unit, which are text", a.Label(a.withUnits[0])).
		Try("Move the unit to the header, or pick the other columns."))
}

func (a *Array) warnOfTextColumns() {
	if a.Text == nil || a.tagged && len(a.Text) == 1 {
		return
	}
	var labels []string
	for _, c := range a.Text[:min(len(a.Text), 8)] {
		labels = append(labels, a.Label(c))
	}
	a.warn(decode.Refuse("left out, as not being data in numbers: %s", strings.Join(labels, ", ")).Try("Pick columns, to say which are meant."))
}

// Ambiguity returns an error if a table's two columns may as well be one number with a decimal comma.
func (a *Array) Ambiguity() error {
	if a.ambiguity == nil {
		return nil
	}
	return decode.InFile(a.name, a.ambiguity)
}
