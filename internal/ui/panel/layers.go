package panel

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"tandem/internal/plan"
	"tandem/internal/scene/colormap"
	"tandem/internal/ui"
	"tandem/internal/ui/ticks"
)

func (p *Panel) layers() {
	for _, layer := range p.model.Window.Listed {
		index := strconv.Itoa(slices.Index(p.model.Scene.Layers, layer))
		edit := func(value string, keys ...string) {
			p.request(Edits{{Path: append([]string{"layers", index}, keys...), Value: value}})
		}
		if p.Checkbox("layer "+index, p.nextRow(26), cmp.Or(layer.Name, layer.Type), !layer.Hidden) {
			if layer.Hidden {
				edit("", "visible") // Without the key, a layer is visible.
			} else {
				edit("false", "visible")
			}
		}
		if layer.Color != nil && !layer.Hidden {
			p.colorMap("layer "+index, layer, edit)
			p.colorRange("layer "+index, layer, edit)
		}
	}
}

// layerEdit requests that the key at a path inside one layer be set to a TOML value, or be removed
// if the value is empty.
type layerEdit func(value string, keys ...string)

// colorMap lays out a swatch for each colour map.
func (p *Panel) colorMap(id string, layer *plan.Layer, edit layerEdit) {
	r := p.nextRow(24).Inset(0, 3)
	names := colormap.Names()
	for i, name := range names {
		chip := r.Column(i, len(names))
		if name == layer.Color.Map {
			p.Fill(chip.Inset(-2, -2), 2, ui.TextColor)
		}
		table, _ := colormap.Table(name) // The name is one of its own.
		var colors []ui.Color
		for k := 0; k < len(table); k += 51 {
			colors = append(colors, ui.Color{float64(table[k][0]) / 255, float64(table[k][1]) / 255, float64(table[k][2]) / 255, 1})
		}
		p.Gradient(chip, colors)
		if p.Over(chip) {
			p.Tip = name
		}
		if p.Clicked(id+name, chip) {
			edit(strconv.Quote(name), "color", "map")
		}
	}
}

// colorRange lays out a field for each end of the colour range, and a button that switches between
// an automatic range and a fixed one.
func (p *Panel) colorRange(id string, layer *plan.Layer, edit layerEdit) {
	r := p.nextRow(28).Inset(0, 3)
	ends, known := p.model.Ranges[layer]
	fixed := layer.Color.Range
	if fixed != nil {
		ends = [2]float64{fixed.At(p.model.Vars, 0), fixed.At(p.model.Vars, 1)}
		known = true
	}
	digits := ticks.Digits(ends[0], ends[1], 0.01, 4)
	shown := [2]string{shortNumber(ends[0], digits), shortNumber(ends[1], digits)}
	fields, button := [2]ui.Rect{r.Column(0, 3), r.Column(1, 3)}, r.Column(2, 3)
	if longest := max(len(shown[0]), len(shown[1])); longest > len("-1.2345e-100") { // These get the whole row.
		fields, button = [2]ui.Rect{r.Column(0, 2), r.Column(1, 2)}, p.nextRow(28).Inset(0, 3).Column(2, 3)
	}
	exact := ticks.Digits(ends[0], ends[1], 1e-4, 6)
	for i := range ends {
		sources := []string{List(ends[:1], exact, false), List(ends[1:], exact, false)}
		text, done := p.Field(fmt.Sprint(id, " end ", i), fields[i], shown[i], sources[i])
		if done && known {
			sources[i] = typedSource(text)
			edit("["+sources[0]+", "+sources[1]+"]", "color", "range")
		}
	}
	clicked := p.Button(id+" auto", button, "Auto range", fixed == nil)
	if !clicked || !known {
		return
	}
	if fixed == nil {
		edit(List(ends[:], exact, false), "color", "range")
	} else {
		edit("", "color", "range")
	}
}
