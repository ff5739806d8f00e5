package panel

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"tandem/internal/plan"
	"tandem/internal/scene/colormap"
	"tandem/internal/ui"
)

func (p *Panel) layers() {
	for _, layer := range p.m.Window.Listed {
		index := strconv.Itoa(slices.Index(p.m.Scene.Layers, layer))
		edit := func(value string, keys ...string) {
			p.do(Edits{{Path: append([]string{"layers", index}, keys...), Value: value}})
		}
		if p.Checkbox("layer "+index, p.row(26), cmp.Or(layer.Name, layer.Type), !layer.Hidden) {
			edit(map[bool]string{true: "", false: "false"}[layer.Hidden], "visible")
		}
		if layer.Color != nil && !layer.Hidden {
			p.colorMap("layer "+index, layer, edit)
		}
	}
}

func (p *Panel) colorMap(id string, layer *plan.Layer, edit func(value string, keys ...string)) {
	r, names := p.row(24).Inset(0, 3), colormap.Names()
	for i, name := range names {
		chip := r.Column(i, len(names))
		if name == layer.Color.Map {
			p.Fill(chip.Inset(-2, -2), 2, ui.Ink)
		}
		table, _ := colormap.Table(name) // a name that it gave
		var colors []ui.Color
		for k := 0; k < len(table); k += 51 {
			colors = append(colors, ui.Color{float64(table[k][0]) / 255, float64(table[k][1]) / 255, float64(table[k][2]) / 255, 1})
		}
		if p.Gradient(chip, colors); p.Over(chip) {
			p.Tip = name
		}
		if p.Clicked(id+name, chip) {
			edit(strconv.Quote(name), "color", "map")
		}
	}

	r = p.row(28).Inset(0, 3)
	ends, known := p.m.Ranges[layer]
	f := layer.Color.Range
	if f != nil {
		ends, known = [2]float64{f.At(p.m.Vars, 0), f.At(p.m.Vars, 1)}, true
	}
	for i := range ends {
		words := []string{List(ends[:1], 6, false), List(ends[1:], 6, false)}
		if text, done := p.Field(fmt.Sprint(id, " end ", i), r.Column(i, 3), brief(ends[i:i+1]), words[i]); done && known {
			words[i] = typed(text)
			edit("["+words[0]+", "+words[1]+"]", "color", "range")
		}
	}
	if p.Button(id+" auto", r.Column(2, 3), "Auto range", f == nil) && known {
		edit(map[bool]string{true: List(ends[:], 6, false)}[f == nil], "color", "range")
	}
}
