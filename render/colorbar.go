package render

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"tandem/internal/plan"
	"tandem/internal/scene/colormap"
	"tandem/internal/scene/formula"
	"tandem/internal/ui/ticks"
)

// colorbar is the legend of another layer's colour map, at the picture's right.
type colorbar struct {
	of    *plan.Color
	label string
	ink   *formula.Formula
	size  float64 // of its text; the rest is in proportion
}

// barRoom is the width that a bar takes with its labels, in sizes of its text.
const barRoom = 7.5

func readColorbar(r *plan.LayerReader) []drawing {
	b := &colorbar{label: r.Node.Get("label").Text(""), ink: r.SolidColor("color", plan.Ink), size: float64(r.Count(r.Node.Get("size"), 14, 1))}
	if unit := r.Node.Get("unit").Text(""); unit != "" && b.label != "" {
		b.label += " (" + unit + ")"
	} else {
		b.label += unit
	}
	of := r.Node.Get("of")
	name := of.Text("")
	var names []string
	for _, layer := range r.Earlier() {
		if layer.Color != nil && (of == nil || layer.Name == name) {
			b.of = layer.Color
		}
		if layer.Color != nil && layer.Name != "" {
			names = append(names, layer.Name)
		}
	}
	switch {
	case b.of != nil:
	case of != nil:
		of.Errorf("no layer above this one is named %q and has a colour map", name).Suggest(name, "named layers with one", names)
		return nil
	default:
		if !slices.ContainsFunc(r.Earlier(), func(l *plan.Layer) bool { d, _ := l.Drawing.([]drawing); return d == nil }) {
			r.Node.Errorf("no layer above this colour bar has a colour map").Try(`Put it after one with color = { map = "viridis" }.`)
		}
		return nil
	}
	if r.Layer.Extent.Inset = [4]float64{b.size, barRoom * b.size, b.size, b.size}; b.of.Auto != nil {
		r.Layer.Ranges = append(r.Layer.Ranges, b.of.Auto)
	}
	return []drawing{b}
}

func (b *colorbar) traits() traits { return traits{overlay: true} }

func (b *colorbar) draw(c *canvas) {
	page, ink := c.pictureSize(), rgba(b.ink, c.Vars)
	edge := page[0] - c.overlay.bars
	c.overlay.bars += barRoom * b.size
	left, height := edge-(barRoom-1.2)*b.size, 0.7*page[1]
	right, bottom := left+1.1*b.size, (page[1]-height)/2
	table, _ := colormap.Table(b.of.Map) // the scene has checked the name
	// Solid bands: a blend has ties between two levels, which a window and a PNG round differently.
	level := func(at float64) float64 { return bottom + height*min(max(at, 0), 255)/255 }
	for i, entry := range table {
		band := color4{float64(entry[0]) / 255, float64(entry[1]) / 255, float64(entry[2]) / 255, 1}
		c.drawRect(mgl64.Vec2{left, level(float64(i) - 0.5)}, mgl64.Vec2{right, level(float64(i) + 0.5)}, band)
	}
	for _, x := range []float64{left - 0.5, right + 0.5} {
		c.drawLine(mgl64.Vec2{x, bottom}, mgl64.Vec2{x, bottom + height + 1}, ink)
	}
	for _, y := range []float64{bottom - 0.5, bottom + height + 0.5} {
		c.drawLine(mgl64.Vec2{left - 0.5, y}, mgl64.Vec2{right + 1.5, y}, ink)
	}

	var ends [2]float64
	if b.of.Auto != nil {
		ends = c.Ranges[b.of.Auto.Index]
	} else {
		ends = [2]float64{b.of.Range.At(c.Vars, 0), b.of.Range.At(c.Vars, 1)}
	}
	choose := ticks.Linear
	if b.of.Log {
		choose = ticks.Log
	}
	for _, t := range choose(ends[0], ends[1], min(9, max(2, int(height/(2.5*b.size))))) {
		y := bottom - 0.5 + t.At*(height+1)
		c.drawLine(mgl64.Vec2{right + 0.5, y}, mgl64.Vec2{right + 0.4*b.size, y}, ink)
		c.drawText(t.Label, b.size, mgl64.Vec2{right + 0.6*b.size, y}, mgl64.Vec2{0, 0.5}, false, ink)
	}
	c.drawText(b.label, b.size, mgl64.Vec2{edge - 0.8*b.size, page[1] / 2}, mgl64.Vec2{0.5, 0}, true, ink)
}
