// Package view writes the scene that shows a data file: its layers, colours and camera.
package view

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/files/data"
	"tandem/internal/files/dataset"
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
	Array   string          `json:"array,omitempty"` // It comes before any in Read.
}

// Draft is a scene, and one line on what it shows.
type Draft struct {
	Text, Summary string
	Paths         []string // These are all the files that it shows.
}

// samples is the most elements of a file that are sampled to choose how to show it.
const samples = 1 << 17

// drafter gathers the text of one scene.
type drafter struct {
	Request
	host *Host // It is nil unless the file joins a scene.

	series        *data.Series
	hasFrame      bool           // The user has chosen one frame.
	changesLength bool           // The frames are lists that differ in length.
	selection     data.Selection // This gives the picture its shape.
	array         *data.Array    // It is the selection's.

	// These are for a file of named arrays.
	frame     *dataset.Frame
	hasPlaces bool           // The selection is of positions.
	values    *dataset.Array // It colours those, unless it is nil.
	hasTypes  bool           // The atoms' types have a buffer.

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
		return Draft{}, fault.Locate(err, fault.Pos{File: r.Path})
	}
	if err := d.show(); err != nil {
		return Draft{}, fault.Locate(err, fault.Pos{File: r.Path})
	}
	d.describeFrames()
	if d.frame != nil {
		d.listOtherArrays()
	}
	background := "#0b0d13"
	if d.lightBackground {
		background = "#eef0f4"
	}
	text := fmt.Sprintf("title = %s\ndescription = %s\nbackground = %q\n", tomldoc.Quote(data.Title(r.Path)), tomldoc.Quote(d.summary), background)
	if d.buffers.Len() > 0 {
		text += "\n[buffers]\n" + d.buffers.String()
	}
	return Draft{text + d.layers.String() + d.tables.String(), d.summary, d.series.Paths}, nil
}

func (d *drafter) show() error {
	switch form := cmp.Or(d.Form, d.defaultForm()); {
	case form == "mesh":
		return d.mesh()
	case form != "points":
		return d.grid()
	case d.frame != nil && d.frame.Atoms && d.hasPlaces && d.Columns == nil:
		return d.atoms()
	case d.Form == "" && d.Columns == nil && d.hasPlaces && d.segments() > 0:
		return d.lines()
	}
	return d.points()
}

// addBuffer declares a buffer that reads the selection. more holds further entries of the buffer, each
// after a comma, and read holds further entries of its read table.
func (d *drafter) addBuffer(name, bufferType string, columns []int, more string, read ...string) {
	var words []string
	for _, c := range columns {
		words = append(words, d.columnSource(c))
	}
	if words != nil {
		more = fmt.Sprintf(", columns = [%s]%s", strings.Join(words, ", "), more)
	}
	switch {
	case d.selection.Array != "":
		read = append(read, "array = "+tomldoc.Quote(d.selection.Array))
	case d.frame != nil && words == nil: // The buffer's name may be that of another array.
		read = append(read, `array = "position"`)
	}
	if d.selection.Orient {
		read = append(read, "orient = true")
	}
	d.addArrayBuffer(name, bufferType, more, read...)
}

// addArrayBuffer is addBuffer for anything else that the file holds.
func (d *drafter) addArrayBuffer(name, bufferType, more string, read ...string) {
	read = slices.Concat(read, d.frameEntry(name), d.readEntries)
	if read != nil {
		more += ", read = { " + strings.Join(read, ", ") + " }"
	}
	fmt.Fprintf(&d.buffers, "%s = { type = %q, file = %s%s }\n", d.name(name), bufferType, d.file, more)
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

func (d *drafter) addColorBar(label string) {
	if label != "" {
		d.addLayer("colorbar", "label = "+tomldoc.Quote(label))
	}
}

func (d *drafter) addZUpCamera() { d.addTable("[camera]", "up = [0, 0, 1]") }

// axesColor returns the color entry of the axes, which should not outshine the data.
func (d *drafter) axesColor() string {
	if d.lightBackground {
		return `color = "#5b6474"`
	}
	return `color = "#9aa3b5"`
}

// rows is the layout of some of the selection's columns.
func (d *drafter) rows(columns []int) data.Layout {
	return data.Layout{Type: elem.Type{Width: len(columns)}, Columns: columns, Stride: d.array.Shape[len(d.array.Shape)-1]}
}

// survey samples these columns of the selection, in all its frames.
func (d *drafter) survey(columns []int) (data.Survey, error) {
	return d.surveyThroughout(d.array, d.selection, d.rows(columns))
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
