// Package view writes the scene that shows a data file: its layers, colours and camera.
package view

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/files/data"
	"tandem/internal/scene"
	"tandem/internal/scene/tomldoc"
)

// Forms are the ways to show a file.
func Forms() []string { return []string{"points", "mesh", "field", "volume"} }

// Request is a file, and what the user has said of it. All but Path may be empty.
type Request struct {
	Path    string
	Form    string
	Columns []string
	Color   string // the column that colours points
	Read    []scene.Setting
}

// Draft is a scene, and one line on what it shows.
type Draft struct{ Text, Summary string }

// samples is how many elements the choices rest on.
const samples = 1 << 17

type drafter struct {
	Request
	array *data.Array
	file  string   // as the scene names it, in TOML
	read  []string // entries of every read table

	summary         string
	light           bool // the data is dark, and needs a light background
	buffers, tables strings.Builder
}

// Write drafts a scene that is to be saved in folder, or anywhere if that is empty.
func Write(r Request, folder string) (Draft, error) {
	d := &drafter{Request: r}
	if err := d.open(folder); err != nil {
		return Draft{}, err
	}
	show := map[string]func() error{"points": d.points, "mesh": d.mesh, "field": d.grid, "volume": d.grid}[cmp.Or(r.Form, d.form())]
	if err := show(); err != nil {
		return Draft{}, fault.Locate(err, fault.Pos{File: r.Path})
	}
	background := "#0b0d13"
	if d.light {
		background = "#eef0f4"
	}
	text := fmt.Sprintf("title = %s\ndescription = %s\nbackground = %q\n", tomldoc.Quote(filepath.Base(r.Path)), tomldoc.Quote(d.summary), background)
	if d.buffers.Len() > 0 {
		text += "\n[buffers]\n" + d.buffers.String()
	}
	return Draft{text + d.tables.String(), d.summary}, nil
}

func (d *drafter) open(folder string) error {
	var errs fault.List
	options, err := scene.DataOptions(d.Read)
	if errs.Add(err); err != nil {
		return errs.Err()
	}
	keys := map[string]string{"missing": "nan"} // a gap is drawn as one, and is counted in a warning
	for _, flag := range d.Read {
		keys[flag.Name] = tomldoc.ParseValue(flag.Pos.File, flag.Name, flag.Value, &errs).Source()
	}
	if !options.Fills {
		options.Fills, options.Missing = true, math.NaN()
	}
	if d.array, err = options.Open(d.Path, scene.File{Path: d.Path}.Open); err != nil {
		return err
	}
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		if key != "missing" || d.array.Kind == data.Table {
			d.read = append(d.read, key+" = "+keys[key])
		}
	}
	if slices.Contains(d.array.Shape, 0) || len(d.array.Shape) == 0 {
		return fault.Inputf(fault.Pos{File: d.Path}, "there is nothing to show in the shape %v", d.array.Shape).Try("Name a file with a list or a grid of values.")
	}
	path, err := filepath.Abs(d.Path)
	if base, baseErr := filepath.Abs(folder); folder != "" && baseErr == nil {
		if relative, err := filepath.Rel(base, path); err == nil && filepath.IsLocal(relative) {
			path = relative
		}
	}
	d.file = tomldoc.Quote(filepath.ToSlash(path))
	return err
}

// form goes by the file's shape. A long list of a few numbers is points, and any other a grid.
func (d *drafter) form() string {
	a := d.array
	picked := d.Columns != nil || d.Color != ""
	switch {
	case a.Faces && !picked:
		return "mesh"
	case a.Kind == data.Picture || len(a.Shape) != 2:
		return "field"
	case a.Kind == data.Table && (len(a.Numeric()) == 1 || len(d.Columns) == 1):
		return "field"
	case a.Kind == data.Vertices || picked || a.Default != nil || a.Text != nil:
		return "points"
	case a.Columns != nil && a.Shape[1] <= 16, a.Kind == data.Table && a.Shape[1] <= 3:
		return "points"
	case a.Shape[1] >= 2 && a.Shape[1] <= 16 && a.Shape[0] > 2*a.Shape[1]:
		return "points"
	}
	return "field"
}

// buffer declares one that reads the file. more are further keys of its own, or of its read table.
func (d *drafter) buffer(name, kind string, columns []int, more string, read ...string) {
	fmt.Fprintf(&d.buffers, "%s = { type = %q, file = %s", name, kind, d.file)
	var words []string
	for _, c := range columns {
		word := strconv.Itoa(c)
		if named := d.array.Columns; named != nil && d.array.Find(named[c]) == c && !slices.Contains(named[c+1:], named[c]) && strings.Trim(named[c], "0123456789+-") != "" {
			word = tomldoc.Quote(named[c])
		}
		words = append(words, word)
	}
	if words != nil {
		fmt.Fprintf(&d.buffers, ", columns = [%s]", strings.Join(words, ", "))
	}
	if read = append(read, d.read...); read != nil {
		more += ", read = { " + strings.Join(read, ", ") + " }"
	}
	fmt.Fprintf(&d.buffers, "%s }\n", more)
}

// table adds one under its header, with a line for each entry.
func (d *drafter) table(header string, entries ...string) {
	fmt.Fprintf(&d.tables, "\n%s\n%s\n", header, strings.Join(slices.DeleteFunc(entries, func(e string) bool { return e == "" }), "\n"))
}

func (d *drafter) layer(kind string, entries ...string) {
	d.table("[[layers]]", append([]string{fmt.Sprintf("type = %q", kind)}, entries...)...)
}

// quiet is the colour of axes, which should not outshine the data.
func (d *drafter) quiet() string {
	if d.light {
		return `color = "#5b6474"`
	}
	return `color = "#9aa3b5"`
}

// survey looks at these columns of rows of stride values.
func (d *drafter) survey(columns []int, stride int) (data.Survey, error) {
	return d.array.Survey(data.Layout{Type: elem.Type{Width: len(columns)}, Columns: columns, Stride: stride}, samples)
}

// name is a column's, for a label.
func (d *drafter) name(column int) string {
	if d.array.Columns != nil && d.array.Columns[column] != "" {
		return d.array.Columns[column]
	}
	return d.array.Label(column)
}

func refuse(format string, args ...any) *fault.Error {
	return fault.Inputf(fault.Pos{}, format, args...)
}
