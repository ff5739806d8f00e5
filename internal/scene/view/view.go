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
	Path    string          `json:"path"`
	Form    string          `json:"form,omitempty"`
	Columns []string        `json:"columns,omitempty"`
	Color   string          `json:"color,omitempty"` // This column colours the points.
	Read    []scene.Setting `json:"read,omitempty"`
}

// Draft is a scene, and one line on what it shows.
type Draft struct{ Text, Summary string }

// samples is the most elements of a file that are sampled to choose how to show it.
const samples = 1 << 17

// drafter gathers the text of one scene.
type drafter struct {
	Request
	host        *Host // It is nil unless the file joins a scene.
	array       *data.Array
	file        string   // This is the data file's path, as the scene writes it in TOML.
	readEntries []string // Every buffer's read table gets these.

	summary                 string
	lightBackground         bool // The data is dark.
	buffers, layers, tables strings.Builder
}

// Write drafts a scene that is to be saved in folder, or anywhere if that is empty.
func Write(r Request, folder string) (Draft, error) { return (&drafter{Request: r}).write(folder) }

func (d *drafter) write(folder string) (Draft, error) {
	r := d.Request
	if err := d.open(folder); err != nil {
		return Draft{}, err
	}
	show := map[string]func() error{"points": d.points, "mesh": d.mesh, "field": d.grid, "volume": d.grid}[cmp.Or(r.Form, d.defaultForm())]
	if err := show(); err != nil {
		return Draft{}, fault.Locate(err, fault.Pos{File: r.Path})
	}
	background := "#0b0d13"
	if d.lightBackground {
		background = "#eef0f4"
	}
	text := fmt.Sprintf("title = %s\ndescription = %s\nbackground = %q\n", tomldoc.Quote(filepath.Base(r.Path)), tomldoc.Quote(d.summary), background)
	if d.buffers.Len() > 0 {
		text += "\n[buffers]\n" + d.buffers.String()
	}
	return Draft{text + d.layers.String() + d.tables.String(), d.summary}, nil
}

// open reads the data file's header. folder is where the scene will be saved, or empty.
func (d *drafter) open(folder string) error {
	var errs fault.List
	options, err := scene.DataOptions(d.Read)
	if err != nil {
		errs.Add(err)
		return errs.Err()
	}
	// An empty cell is drawn as a gap, and is counted in a warning. So is any rounding that may be seen.
	keys := map[string]string{"missing": "nan", "round": "true"}
	for _, flag := range d.Read {
		keys[flag.Name] = tomldoc.ParseValue(flag.Pos.File, flag.Name, flag.Value, &errs).Source()
	}
	if !options.Fills {
		options.Fills = true
		options.Missing = math.NaN()
	}
	d.array, err = options.Open(d.Path, scene.File{Path: d.Path}.Open)
	if err != nil {
		return err
	}
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		applies := map[string]bool{"missing": d.array.Kind == data.Table, "round": d.array.Kind != data.Picture}
		if needed, limited := applies[key]; needed || !limited {
			d.readEntries = append(d.readEntries, key+" = "+keys[key])
		}
	}
	if slices.Contains(d.array.Shape, 0) || len(d.array.Shape) == 0 {
		return fault.Inputf(fault.Pos{File: d.Path}, "there is nothing to show in the shape %v", d.array.Shape).Try("Name a file with a list or a grid of values.")
	}
	path, err := filepath.Abs(d.Path)
	if err != nil {
		return err
	}
	d.file = tomldoc.Quote(scene.PathFrom(folder, path))
	return nil
}

// defaultForm goes by the file's shape. A long list of short rows is points, and any other array a grid.
func (d *drafter) defaultForm() string {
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

// addBuffer declares a buffer that reads the file. more holds further entries of the buffer, each
// after a comma, and read holds further entries of its read table.
func (d *drafter) addBuffer(name, bufferType string, columns []int, more string, read ...string) {
	fmt.Fprintf(&d.buffers, "%s = { type = %q, file = %s", d.name(name), bufferType, d.file)
	var words []string
	for _, c := range columns {
		words = append(words, d.columnSource(c))
	}
	if words != nil {
		fmt.Fprintf(&d.buffers, ", columns = [%s]", strings.Join(words, ", "))
	}
	read = append(read, d.readEntries...)
	if read != nil {
		more += ", read = { " + strings.Join(read, ", ") + " }"
	}
	fmt.Fprintf(&d.buffers, "%s }\n", more)
}

// naming returns an entry whose value is the name of one of the draft's buffers.
func (d *drafter) naming(key, buffer string) string {
	return key + " = " + tomldoc.Quote(d.name(buffer))
}

// columnSource returns a column as TOML: its name if that means only this column, or else its number.
func (d *drafter) columnSource(column int) string {
	if d.array.Columns == nil {
		return strconv.Itoa(column)
	}
	name := d.array.Columns[column]
	unique := d.array.Find(name) == column && !slices.Contains(d.array.Columns[column+1:], name)
	looksLikeNumber := strings.Trim(name, "0123456789+-") == ""
	if !unique || looksLikeNumber {
		return strconv.Itoa(column)
	}
	return tomldoc.Quote(name)
}

// addTable adds a table under a header, with a line for each entry that is not empty.
func (d *drafter) addTable(header string, entries ...string) {
	to := &d.tables
	if header == "[[layers]]" { // They stay together, so that one can be added after the last.
		to = &d.layers
	}
	fmt.Fprintf(to, "\n%s\n%s\n", header, strings.Join(slices.DeleteFunc(entries, func(e string) bool { return e == "" }), "\n"))
}

func (d *drafter) addLayer(kind string, entries ...string) {
	d.addTable("[[layers]]", append([]string{fmt.Sprintf("type = %q", kind)}, entries...)...)
}

func (d *drafter) addZUpCamera() { d.addTable("[camera]", "up = [0, 0, 1]") }

// axesColor returns the color entry of the axes, which should not outshine the data.
func (d *drafter) axesColor() string {
	if d.lightBackground {
		return `color = "#5b6474"`
	}
	return `color = "#9aa3b5"`
}

// survey samples these columns of the file, taken as rows of stride values.
func (d *drafter) survey(columns []int, stride int) (data.Survey, error) {
	return d.array.Survey(data.Layout{Type: elem.Type{Width: len(columns)}, Columns: columns, Stride: stride}, samples)
}

// columnName returns a column's name or number, for a label.
func (d *drafter) columnName(column int) string {
	if d.array.Columns != nil && d.array.Columns[column] != "" {
		return d.array.Columns[column]
	}
	return d.array.Label(column)
}

func refuse(format string, args ...any) *fault.Error {
	return fault.Inputf(fault.Pos{}, format, args...)
}
