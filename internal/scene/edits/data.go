package edits

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/go-gl/mathgl/mgl64"

	"tandem/internal/elem"
	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/tomldoc"
	"tandem/internal/scene/view"
)

// AddData shows a data file in a scene's first view, beside what is there. Paths are written for a scene
// in the folder, or as absolute ones if that is empty.
func AddData(p *plan.Plan, path, folder string) (edits []tomldoc.Edit, summary string, err error) {
	added, err := view.Add(view.Request{Path: path}, view.Host{Folder: folder, Taken: Taken(p), Origin: originOf(p)})
	if err != nil {
		return nil, "", err
	}
	layers := slices.DeleteFunc(added.Layers, func(table *tomldoc.Node) bool { return table.Peek("type").Text("") == "axes" && p.Layers != nil })
	return append(added.Buffers, AddLayers(p, p.Windows[0].Views[0], layers...)...), added.Summary, nil
}

// originOf is what has been subtracted from the positions that a scene draws, or nil.
func originOf(p *plan.Plan) []elem.Number {
	for _, layer := range p.Layers {
		if layer.Positions == nil {
			continue
		}
		if origin, err := layer.Positions.Origin(); err == nil && origin.At != nil {
			return origin.At
		}
	}
	return nil
}

// ColorByColumn reads a column of the file that a layer's positions come from into a new buffer, and colours by that.
func ColorByColumn(p *plan.Plan, in *plan.View, layer *plan.Layer, column, folder string) []tomldoc.Edit {
	from := layer.Positions
	name, picked := column, tomldoc.Quote(column)
	if _, err := strconv.Atoi(column); err == nil {
		name, picked = "column_"+column, column
	}
	name = view.FreeName(name, Taken(p))
	path, _ := filepath.Abs(from.File.File().Path) // The file has been read, so there is a working folder.
	entries := []string{`type = "float"`, "file = " + tomldoc.Quote(scene.PathFrom(folder, path)), "columns = [" + picked + "]"}
	if read := from.Node.Under("read"); read != nil {
		table := Table("read = " + read.Inline()).Peek("read")
		table.Delete("origin") // It is that of the positions.
		entries = append(entries, "read = "+table.Inline())
	}
	return append([]tomldoc.Edit{Set([]string{"buffers"}, name, Table(entries...).Inline())}, ColorBy(p, in, layer, name)...)
}

// ColorBy has a layer's colour map show a buffer, over its whole range. Its colour bars follow. If the view
// has only those of other layers, which could be taken for this one's, it gets one.
func ColorBy(p *plan.Plan, view *plan.View, layer *plan.Layer, buffer string) []tomldoc.Edit {
	entries := []string{"by = " + tomldoc.Quote(buffer)}
	if colors := layer.Node.Under("color", "map"); colors != nil {
		entries = append(entries, "map = "+colors.Inline())
	}
	edits := []tomldoc.Edit{Set(LayerPath(p, layer), "color", Table(entries...).Inline())}
	isBar, isOwn := func(bar *plan.Layer) bool { return bar.Describes != nil }, func(bar *plan.Layer) bool { return bar.Describes == layer }
	for _, bar := range p.Layers {
		if isOwn(bar) {
			edits = append(edits, labelling(p, bar, buffer)...)
		}
	}
	if !slices.ContainsFunc(view.Listed, isBar) || slices.ContainsFunc(view.Listed, isOwn) {
		return edits
	}
	name, naming := named(p, layer)
	return slices.Concat(edits, naming, AddLayers(p, view, Table(`type = "colorbar"`, "of = "+name, "label = "+tomldoc.Quote(buffer))))
}

func labelling(p *plan.Plan, bar *plan.Layer, buffer string) []tomldoc.Edit {
	return []tomldoc.Edit{Set(LayerPath(p, bar), "label", tomldoc.Quote(buffer)), Set(LayerPath(p, bar), "unit", "")}
}

// named gives a layer's name as TOML, and the edit that gives it one if it has none.
func named(p *plan.Plan, layer *plan.Layer) (name string, edits []tomldoc.Edit) {
	if layer.Name != "" {
		return tomldoc.Quote(layer.Name), nil
	}
	names, i := layerNames(p), slices.Index(p.Layers, layer)
	name = tomldoc.Quote(freeLayerName(layer.Type, slices.Delete(names, i, i+1)))
	return name, []tomldoc.Edit{Set(LayerPath(p, layer), "name", name)}
}

// Describe has a colour bar show the map of a layer, which comes before it.
func Describe(p *plan.Plan, bar, layer *plan.Layer) []tomldoc.Edit {
	name, edits := named(p, layer)
	return slices.Concat(edits, []tomldoc.Edit{Set(LayerPath(p, bar), "of", name)}, labelling(p, bar, measured(layer)))
}

// measured names what a layer's colour map shows.
func measured(layer *plan.Layer) string {
	if by := layer.Color.By; !by.Private || by.Field != nil {
		return by.Name
	}
	return layer.Node.Under("color", "quantity").Text(layer.Type)
}

// OneColor gives all of a layer the same colour, and removes the colour bars that describe it.
func OneColor(p *plan.Plan, layer *plan.Layer) []tomldoc.Edit {
	color := Set(LayerPath(p, layer), "color", `"#6cc4ff"`)
	return append([]tomldoc.Edit{color}, removeLayers(p, func(bar *plan.Layer) bool { return bar.Describes == layer })...)
}

// Probe measures one cell or particle of the buffer whose values a layer shows.
func Probe(p *plan.Plan, layer *plan.Layer, cell []int) (edit tomldoc.Edit, name string) {
	of := scene.Scalar{Buffer: layer.Pick.Of, Component: scene.Length}
	if c := layer.Color; c != nil && (!c.By.Private || c.By.Field != nil) {
		of = c.By
	}
	name = of.Name
	at := make([]string, len(cell))
	for axis, index := range cell {
		name += fmt.Sprint("_", index)
		at[axis] = strconv.Itoa(index)
	}
	entries := []string{"of = " + tomldoc.Quote(of.Name), "at = " + List(at)}
	if of.Type.Width > 1 {
		entries = append(entries, "component = "+tomldoc.Quote(of.Component.String()))
	}
	name = view.FreeName(name, Taken(p))
	return Set([]string{"probes"}, name, Table(entries...).Inline()), name
}

// Ruler is the layer that measures the way between two points.
func Ruler(from, to mgl64.Vec3) *tomldoc.Node {
	length := to.Sub(from).Len()
	return Table(`type = "ruler"`, "from = "+Rounded(length/10, from[:]...), "to = "+Rounded(length/10, to[:]...))
}

// Profile is the layer that plots the field of another along the line between two points.
func Profile(p *plan.Plan, layer *plan.Layer, from, to mgl64.Vec3) *tomldoc.Node {
	of := scene.Scalar{Buffer: layer.Extent.Field, Component: scene.Length}
	if c := layer.Color; c != nil && !c.By.Private {
		of = c.By
	}
	length, axes := to.Sub(from).Len(), len(of.Size)
	series := []string{"y = " + tomldoc.Quote(of.Name), "from = " + Rounded(length/10, from[:axes]...), "to = " + Rounded(length/10, to[:axes]...)}
	if of.Type.Width > 1 {
		series = append(series, "component = "+tomldoc.Quote(of.Component.String()))
	}
	if bounds := layer.Node.Under("bounds"); bounds != nil {
		series = append(series, "bounds = "+bounds.Inline())
	}
	background := `background = "#0b0d13e6"`
	if p.Light.IsLight(p.NewVars()) {
		background = `background = "#ffffffe6"`
	}
	return Table(`type = "plot"`, "area = [0, 0, 1, 0.3]", background,
		`x = { label = "distance" }`, "y = { label = "+tomldoc.Quote(of.Name)+" }", "series = ["+Table(series...).Inline()+"]")
}
