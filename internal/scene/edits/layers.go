package edits

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"tandem/internal/fault"
	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/camera"
	"tandem/internal/scene/schema"
	"tandem/internal/scene/tomldoc"
)

// LayerPath is the path of a layer's table.
func LayerPath(p *plan.Plan, layer *plan.Layer) []string {
	return []string{"layers", tomldoc.Index(slices.Index(p.Layers, layer))}
}

// AddLayers appends tables to the scene's layers, and has a view draw them. Each gets a name that is free.
func AddLayers(p *plan.Plan, view *plan.View, tables ...*tomldoc.Node) (edits []tomldoc.Edit) {
	names, listed := layerNames(p), namesIn(view)
	for _, table := range tables {
		name := freeLayerName(table.Peek("type").Text(""), names)
		names = append(names, name)
		listed = append(listed, name)
		table.SetItems(slices.Insert(table.Items, 1, table.NewText("name", name)))
		edits = append(edits, tomldoc.Edit{Op: tomldoc.Add, Path: []string{"layers"}, Value: table.Inline()})
	}
	return append(edits, listing(view.LayersPath, listed)...)
}

// layerNames has one for each layer. One without a name goes by its type, as in a scene that extends another.
func layerNames(p *plan.Plan) (names []string) {
	for _, layer := range p.Layers {
		names = append(names, cmp.Or(layer.Name, freeLayerName(layer.Type, names)))
	}
	return names
}

func freeLayerName(kind string, taken []string) string {
	name := kind
	for n := 2; slices.Contains(taken, name); n++ {
		name = fmt.Sprint(kind, " ", n)
	}
	return name
}

func namesIn(view *plan.View) (names []string) {
	for _, layer := range view.Listed {
		names = append(names, layer.Name)
	}
	return names
}

// listing states the layers of a view. One that has them all needs no list.
func listing(path, names []string) []tomldoc.Edit {
	if path == nil {
		return nil
	}
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = tomldoc.Quote(name)
	}
	return []tomldoc.Edit{{Path: path, Value: List(quoted)}}
}

// relist has change rewrite each list of layers that a view states.
func relist(p *plan.Plan, change func(names []string) []string) (edits []tomldoc.Edit) {
	for _, w := range p.Windows {
		for _, view := range w.Views {
			if names := change(namesIn(view)); !slices.Equal(names, namesIn(view)) {
				edits = append(edits, listing(view.LayersPath, names)...)
			}
		}
	}
	return edits
}

// RemoveLayer takes a layer out of the scene, with the colour bars that describe it.
func RemoveLayer(p *plan.Plan, layer *plan.Layer) []tomldoc.Edit {
	return removeLayers(p, func(other *plan.Layer) bool { return other == layer || other.Describes == layer })
}

func removeLayers(p *plan.Plan, goes func(*plan.Layer) bool) (edits []tomldoc.Edit) {
	var gone []string
	for _, other := range slices.Backward(p.Layers) {
		if goes(other) {
			gone = append(gone, other.Name)
			edits = append(edits, tomldoc.Edit{Path: LayerPath(p, other)})
		}
	}
	isGone := func(name string) bool { return slices.Contains(gone, name) }
	return append(relist(p, func(names []string) []string { return slices.DeleteFunc(names, isGone) }), edits...)
}

// RenameLayer also changes what refers to the layer.
func RenameLayer(p *plan.Plan, layer *plan.Layer, name string) []tomldoc.Edit {
	edits := []tomldoc.Edit{Set(LayerPath(p, layer), "name", tomldoc.Quote(name))}
	for _, bar := range p.Layers {
		if bar.Describes == layer && bar.Node.Under("of") != nil {
			edits = append(edits, Set(LayerPath(p, bar), "of", tomldoc.Quote(name)))
		}
	}
	return append(edits, relist(p, func(names []string) []string {
		if i := slices.Index(names, layer.Name); i >= 0 {
			names[i] = name
		}
		return names
	})...)
}

// RaiseLayer has a layer drawn before the one that now precedes it in a view. It gives nil for the first.
func RaiseLayer(p *plan.Plan, view *plan.View, layer *plan.Layer) (edits []tomldoc.Edit) {
	i := slices.Index(view.Listed, layer)
	if i < 1 {
		return nil
	}
	if view.LayersPath != nil {
		names := namesIn(view)
		names[i-1], names[i] = names[i], names[i-1]
		return listing(view.LayersPath, names)
	}
	return []tomldoc.Edit{{Op: tomldoc.Raise, Path: LayerPath(p, layer)}}
}

// Suiting lists the buffers that a key may name. Those that the scene draws come first.
func Suiting(p *plan.Plan, key schema.Key) (buffers []*scene.Buffer) {
	want, isChoosy := map[string]plan.Want{"positions": plan.Positions(), "2d": plan.Cells(2), "3d": plan.Cells(3), "vectors": plan.Vectors()}[key.Buffer]
	for _, b := range p.Scene.Buffers {
		if b.Type.Struct == nil && (!isChoosy || want.Accepts(b)) {
			buffers = append(buffers, b)
		}
	}
	rank := func(b *scene.Buffer) (rank int) {
		if !slices.ContainsFunc(p.Layers, func(l *plan.Layer) bool { return l.Positions == b || l.Extent.Field == b }) {
			rank++
		}
		if key.Buffer == "positions" && len(b.Size) > 1 { // It is more likely a field.
			rank += 2
		}
		return rank
	}
	slices.SortStableFunc(buffers, func(a, b *scene.Buffer) int { return rank(a) - rank(b) })
	return buffers
}

// Lacks says why a scene cannot get a layer of a type from a window. It is empty if it can.
func Lacks(p *plan.Plan, form schema.Form) string {
	if form.Name == "post" {
		return "It needs images and a derive pass, which the scene's text must name."
	}
	for _, key := range form.Keys {
		switch {
		case !key.Required || key.Name == "type":
		case key.Buffer != "" && Suiting(p, key) == nil:
			return "No buffer of this scene suits its " + key.Name + "."
		case key.Buffer == "" && key.Start == "":
			return "It needs a file for its " + key.Name + ", which the scene's text must name."
		}
	}
	return ""
}

// Data is what the starting values of a new layer depend on.
type Data struct {
	Box camera.Box
	// Range gives the least and the greatest of a buffer's values.
	Range func(*scene.Buffer) (low, high float64)
}

// NewLayer makes the table of a layer that the scene does not lack anything for.
func NewLayer(p *plan.Plan, form schema.Form, data Data) *tomldoc.Node {
	entries := []string{"type = " + tomldoc.Quote(form.Name)}
	var source *scene.Buffer
	for _, key := range form.Keys {
		switch {
		case key.Required && key.Buffer != "":
			source = Suiting(p, key)[0]
			entries = append(entries, key.Name+" = "+tomldoc.Quote(source.Name))
		case key.Name == "bounds" && source != nil:
			if bounds := BoundsOf(p, source); bounds != "" {
				entries = append(entries, "bounds = "+bounds)
			}
		case key.Name == "color" && key.Keys != nil && key.Start == "":
			if like := colorsOf(p, source, form); like != "" {
				entries = append(entries, "color = "+like)
			}
		case key.Start != "":
			entries = append(entries, key.Name+" = "+data.fillIn(key.Start, p, source))
		}
	}
	return Table(entries...)
}

// colorsOf is the colour map, as TOML, in which the scene shows the values of a field. A new picture of those takes it,
// so that the colour bar holds for both.
func colorsOf(p *plan.Plan, field *scene.Buffer, form schema.Form) string {
	showsValues := func(kind string) bool {
		return kind == "image" || kind == "slice" || kind == "volume" || kind == "surface"
	}
	for _, layer := range p.Layers {
		if showsValues(form.Name) && showsValues(layer.Type) && layer.Extent.Field == field && layer.Color != nil {
			return layer.Node.Under("color").Inline()
		}
	}
	return ""
}

// Table makes one of entries that are TOML.
func Table(entries ...string) *tomldoc.Node {
	return tomldoc.Parse("", strings.Join(entries, "\n"), new(fault.List))
}

// fillIn replaces the words in braces of a starting value.
func (d Data) fillIn(start string, p *plan.Plan, source *scene.Buffer) string {
	size := d.Box.High.Sub(d.Box.Low).Len()
	switch start {
	case "{middle}":
		low, high := d.Range(source)
		return Rounded(high-low, (low+high)/2)
	case "{measured}":
		for _, layer := range slices.Backward(p.Layers) {
			if layer.Color != nil {
				return tomldoc.Quote(measured(layer))
			}
		}
		return `""`
	case "{grain}":
		return Floats(2, size/200)
	case "{low}":
		return Rounded(size, d.Box.Low[:]...)
	case "{high}":
		return Rounded(size, d.Box.High[:]...)
	}
	series := "x"
	if probes := p.ListedProbes(); len(probes) > 0 {
		series = probes[0].Name
	}
	return strings.ReplaceAll(start, "{series}", series)
}

// BoundsOf is the box, as TOML, in which the scene draws a field or another of the same size. It is empty for the default.
func BoundsOf(p *plan.Plan, field *scene.Buffer) string {
	vars := p.TypicalVars()
	for _, layer := range p.Layers {
		if other := layer.Extent.Field; other != nil && slices.Equal(other.Axes(vars), field.Axes(vars)) {
			return layer.Node.Under("bounds").Inline()
		}
	}
	return ""
}
