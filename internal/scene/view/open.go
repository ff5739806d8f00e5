package view

import (
	"cmp"
	"maps"
	"math"
	"path/filepath"
	"slices"

	"tandem/internal/fault"
	"tandem/internal/files/data"
	"tandem/internal/files/dataset"
	"tandem/internal/scene"
	"tandem/internal/scene/tomldoc"
)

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
	case a.Kind == data.Arrays, !picked && d.savedGrid() != nil:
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
