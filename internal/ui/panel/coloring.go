package panel

import (
	"cmp"
	"fmt"
	"slices"

	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/edits"
	"tandem/internal/scene/schema"
	"tandem/internal/scene/tomldoc"
	"tandem/internal/ui"
	"tandem/internal/ui/ticks"
)

const oneColour = "one colour"

// coloring is for the key color of a layer that can have a colour map.
func (p *Panel) coloring(page *ui.Rect, t table, key schema.Key, layer *plan.Layer) {
	p.subheading(page, key.Name)
	p.colorBy(page, t, key, layer)
	if layer.Color == nil {
		if text, _ := t.node.Under(key.Name).AsText(); t.node.Under(key.Name) == nil || !isBuffer(p.model.Scene, text) {
			key.Keys = nil
			p.control(page, t, key)
		}
		return
	}
	colors := t.under(key.Name)
	for _, inner := range key.Keys {
		switch inner.Name {
		case "by", "rgb":
		case "map":
			p.colorMap(page, colors, inner, layer)
		case "range":
			p.colorRange(page, colors, layer)
		case "component":
			if layer.Color.By.Type.Width > 1 || colors.node.Under("quantity") != nil {
				p.control(page, colors, inner)
			}
		case "quantity":
			if layer.Extent.Field != nil {
				p.control(page, colors, inner)
			}
		default:
			p.control(page, colors, inner)
		}
	}
}

func isBuffer(s *plan.Plan, name string) bool {
	return slices.ContainsFunc(s.Scene.Buffers, func(b *scene.Buffer) bool { return b.Name == name })
}

// colorBy offers one colour, each buffer with as many elements as the layer has, and the columns of its file.
func (p *Panel) colorBy(page *ui.Rect, t table, key schema.Key, layer *plan.Layer) {
	s, own := p.model.Scene, cmp.Or(layer.Positions, layer.Extent.Field)
	present := oneColour
	for _, n := range []*tomldoc.Node{t.node.Under("color"), t.node.Under("color", "rgb"), t.node.Under("color", "by")} {
		if name, _ := n.AsText(); isBuffer(s, name) || n != nil && n.Key == "by" {
			present = name
		}
	}
	isOwn := layer.Color != nil || t.node.Under("color") == nil && slices.Contains([]string{"image", "slice", "volume"}, layer.Type)
	if present == oneColour && isOwn && own != nil {
		present = own.Name
	}
	items := []ui.Item{{Name: oneColour}}
	var columns []string
	if own != nil {
		for _, b := range s.Scene.Buffers {
			if slices.Equal(b.Axes(p.model.Vars), own.Axes(p.model.Vars)) {
				items = append(items, fieldsOf(b)...)
			}
		}
		columns = own.File.NumericColumns()
	}
	buffers := len(items)
	for i, column := range columns {
		items = append(items, ui.Item{Name: "column " + column, Ruled: i == 0})
	}
	switch chosen := p.Choice("Colour by", p.row(page, "by", key.Help), ui.Value{Shown: present}, func() []ui.Item { return items }); {
	case chosen == 0:
		p.edit(edits.OneColor(s, layer)...)
	case chosen >= buffers:
		p.edit(edits.ColorByColumn(s, p.viewOf(layer).View, layer, columns[chosen-buffers], p.model.Folder)...)
	case chosen > 0:
		p.edit(edits.ColorBy(s, p.viewOf(layer).View, layer, items[chosen].Name)...)
	}
}

// described offers a colour bar the layers before it that have a colour map.
func (p *Panel) described(page *ui.Rect, key schema.Key, bar *plan.Layer) {
	s := p.model.Scene
	layers := slices.DeleteFunc(slices.Clone(s.Layers[:slices.Index(s.Layers, bar)]), func(l *plan.Layer) bool { return l.Color == nil })
	shown := ui.Value{Shown: cmp.Or(bar.Describes.Name, bar.Describes.Type)}
	chosen := p.Choice(key.Name, p.row(page, key.Name, key.Help), shown, func() (items []ui.Item) {
		for _, layer := range layers {
			items = append(items, ui.Item{Name: cmp.Or(layer.Name, layer.Type)})
		}
		return items
	})
	if chosen >= 0 {
		p.edit(edits.Describe(s, bar, layers[chosen])...)
	}
}

// fieldsOf has an item for a buffer, or for each field of its structs, that a colour map can show.
func fieldsOf(b *scene.Buffer) (items []ui.Item) {
	for f := range b.AsField().Values() {
		if t, _ := f.Value(); t.Width <= 4 && len(items) < 32 {
			items = append(items, ui.Item{Name: f.Name, Hint: t.String()})
		}
	}
	return items
}

func (p *Panel) colorMap(page *ui.Rect, t table, key schema.Key, layer *plan.Layer) {
	r, present := p.row(page, key.Name, key.Help), "own"
	if slices.Contains(key.Choices, layer.Color.Map) {
		present = layer.Color.Map
	}
	chosen := p.Choice("Colour map", r, ui.Value{Shown: present}, func() (items []ui.Item) {
		for _, name := range key.Choices {
			items = append(items, ui.Item{Name: name, Swatch: mapColors(name)})
		}
		return items
	})
	if strip := r.Less([4]float64{76, 26, 7, 7}); strip.W > 10 {
		p.Gradient(strip, mapColors(layer.Color.Map))
	}
	if chosen >= 0 {
		p.put(t, key.Name, tomldoc.Quote(key.Choices[chosen]))
	}
}

// rangeOf gives the ends of a layer's colour map, if they are known yet.
func (p *Panel) rangeOf(layer *plan.Layer) (ends [2]float64, known bool) {
	if fixed := layer.Color.Range; fixed != nil {
		return [2]float64{fixed.At(p.model.Vars, 0), fixed.At(p.model.Vars, 1)}, true
	}
	p.wants.Ranges = true
	ends, known = p.model.Ranges[layer]
	return ends, known
}

// colorRange lays out a field for each end of the colour range, and a box that switches between
// an automatic range and a fixed one.
func (p *Panel) colorRange(page *ui.Rect, t table, layer *plan.Layer) {
	ends, known := p.rangeOf(layer)
	automatic := layer.Color.Range == nil
	digits, exact := ticks.Digits(ends[0], ends[1], 0.01, 4), ticks.Digits(ends[0], ends[1], 1e-4, 6)
	if p.Checkbox("Automatic range", p.row(page, "range", "The values at the two ends of the colour map."), "automatic", automatic) && known {
		if automatic {
			p.put(t, "range", edits.Floats(exact, ends[:]...))
		} else {
			p.put(t, "range", "")
		}
	}
	r := page.CutTop(rowHeight).Inset(0, 3)
	for i, end := range []string{"start", "end"} {
		sources := []string{edits.Floats(exact, ends[0]), edits.Floats(exact, ends[1])}
		typed := p.Field(fmt.Sprint("Range ", end), r.Column(i, 2), ui.Value{Shown: shortNumber(ends[i], digits), Exact: sources[i], Dim: automatic})
		if sources[i] = edits.Typed(typed.Text); typed.Changed && known && sources[i] != "" {
			p.put(t, "range", edits.List(sources))
		}
	}
}
