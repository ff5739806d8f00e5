package data

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"tandem/internal/fault"
)

// HowTo words a remedy that sets a key of a buffer's read table. value is TOML.
func HowTo(key, value string) string {
	return fmt.Sprintf("give the buffer read.%s = %s, or pass --read %[1]s=%[3]s", key, value, strings.NewReplacer(`"`, "", "[", "", "]", "", " ", "").Replace(value))
}

// Label names a column in a message.
func (h Header) Label(column int) string {
	if column < len(h.Columns) && h.Columns[column] != "" {
		return fmt.Sprintf("column %d (%.40s)", column, h.Columns[column])
	}
	return fmt.Sprint("column ", column)
}

// Find is the column of a name in any case, with or without its unit, or -1.
func (h Header) Find(name string) int {
	for _, matches := range []func(column string) bool{
		func(column string) bool { return column == name },
		func(column string) bool { return strings.EqualFold(column, name) },
		func(column string) bool {
			unit := strings.IndexAny(column, "([/")
			return unit > 0 && strings.EqualFold(strings.TrimSpace(column[:unit]), name)
		},
		func(column string) bool { return h.Kind == Picture && channelOf(name) == column },
	} {
		if i := slices.IndexFunc(h.Columns, matches); i >= 0 && name != "" {
			return i
		}
	}
	return -1
}

// findAll gives the columns of these names, up to the first that is missing.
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

// Channels are the columns of red, green, blue and perhaps alpha; or nil.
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

// Pick finds columns by name, or by number among the stride values of a row. Its error has no place.
func (a *Array) Pick(names []string, stride int) ([]int, *fault.Error) {
	var picked []int
	for _, name := range names {
		i := a.Find(name)
		if number, err := strconv.Atoi(name); err == nil && (i < 0 || number < stride) {
			i = number
		} else if i >= 0 && slices.Contains(a.Columns[i+1:], a.Columns[i]) {
			return nil, refuse("%s has several columns called %s", a.name, name).Try("Pick one by its number; the first is %d.", i)
		}
		if i < 0 || i >= stride {
			e := refuse("%s has no column %s", a.name, name)
			if a.Columns != nil {
				return nil, e.Suggest(name, "columns", a.Columns)
			}
			return nil, e.Try("Its columns are numbered 0 to %d.", stride-1)
		}
		picked = append(picked, i)
	}
	return picked, nil
}

// Numeric are the columns of a table, or of vertices, that hold numbers.
func (h Header) Numeric() (columns []int) {
	for c := range h.Shape[1] {
		if _, text := slices.BinarySearch(h.Text, c); !text {
			columns = append(columns, c)
		}
	}
	return columns
}

// Usual are the columns for a vector of width, where the user picks none. They may be too many,
// and are nil where the file has no columns of its own.
func (a *Array) Usual(width int) []int {
	switch {
	case a.Kind == Picture:
		return usualChannels(width)
	case a.Kind != Table && a.Kind != Vertices:
		return nil
	}
	numeric, n, w := a.Numeric(), len(a.Default), a.Find("w")
	if a.Find("u") >= 0 && a.Find("v") >= 0 { // then w is a velocity
		w = -1
	}
	if w < 0 && a.Kind == Table {
		w = max(a.Find("mass"), a.Find("m"))
	}
	switch {
	case n > 0 && len(numeric) == width && slices.Equal(numeric[:min(n, width)], a.Default) && (a.Kind == Table || w == 3):
	case n == 3 && width > 3 && w >= 0:
		return append(slices.Clone(a.Default), w)
	case n > 0:
		return a.Default
	case a.Text != nil:
		var labels []string
		for _, c := range a.Text[:min(len(a.Text), 8)] {
			labels = append(labels, a.Label(c))
		}
		a.warn(refuse("left out, as not being data in numbers: %s", strings.Join(labels, ", ")).Try("Pick columns, to say which are meant."))
	}
	return numeric
}

// Doubt is an error if a table's two columns may as well be one number with a decimal comma.
func (a *Array) Doubt() error {
	if a.doubt == nil {
		return nil
	}
	return blame(a.name, a.doubt)
}
