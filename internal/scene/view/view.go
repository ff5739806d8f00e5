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

// open reads the data file's header. folder is where the scene will be saved, or empty.
func (d *drafter) open(folder string) error {
	flags, err := scene.ParseReadFlags(d.Read)
	if err != nil {
		return err
	}
	if !flags.Fills { // An empty cell is drawn as a gap, and is counted in a warning.
		flags.Fills = true
		flags.Missing = math.NaN()
	}
	d.series, err = data.OpenSeries(data.Request{Source: dataset.OnDisk(d.Path), Options: flags.Options, CountsColumns: data.CountsColumns(d.Columns)})
	if err != nil {
		return err
	}
	d.Array = cmp.Or(d.Array, flags.Array)
	d.selection.Frame, d.hasFrame = flags.Frame, flags.HasFrame
	if err := d.openArray(); err != nil {
		return err
	}
	d.noteReadEntries()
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

// openArray opens what gives the picture its shape.
func (d *drafter) openArray() (err error) {
	d.frame, err = d.series.Describe(d.selection.Frame)
	if d.frame != nil && (d.frame.Points != nil || data.IsEmpty(d.frame)) { // The first frame may be empty, and lack the arrays.
		d.selection.Frame, err = d.typicalFrame(data.Selection{Frame: d.selection.Frame})
		if err != nil {
			return err
		}
		d.frame, err = d.series.Describe(d.selection.Frame)
	}
	switch {
	case err != nil:
	case d.frame != nil:
		err = d.chooseArrays()
	case d.Array != "":
		err = refuse("this file has columns, and no arrays to choose from").Try("Pick them with --columns and --color.")
	}
	if err != nil {
		return err
	}
	d.selection.Frame, err = d.typicalFrame(d.selection)
	if err != nil {
		return err
	}
	d.array, err = d.series.Open(d.selection)
	if err != nil {
		return err
	}
	return d.array.Vouch()
}

// noteReadEntries passes the user's flags on to the buffers. Any rounding that may be seen is only a warning.
func (d *drafter) noteReadEntries() {
	keys := map[string]string{}
	if d.array.Kind == data.Table {
		keys["missing"] = "nan"
	}
	if d.array.Kind != data.Picture {
		keys["round"] = "true"
	}
	for _, flag := range d.Read {
		if flag.Name != "array" && (flag.Name != "frame" || d.hasFrame) {
			keys[flag.Name] = tomldoc.ParseValue(flag.Pos.File, flag.Name, flag.Value, new(fault.List)).Source() // It has been read before.
		}
	}
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		d.readEntries = append(d.readEntries, key+" = "+keys[key])
	}
}

// defaultForm goes by the file's shape. A long list of short rows is points, and any other array a grid.
func (d *drafter) defaultForm() string {
	a := d.array
	picked := d.Columns != nil || d.Color != ""
	switch {
	case a.HasFaces() && (!picked || d.frame != nil && d.Columns == nil):
		return "mesh"
	case d.hasPlaces:
		return "points"
	case a.Kind == data.Arrays:
		return "field"
	case !picked && d.savedGrid() != nil:
		return "field"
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
