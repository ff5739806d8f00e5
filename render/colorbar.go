package render

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"tandem/internal/plan"
	"tandem/internal/scene/colormap"
	"tandem/internal/scene/formula"
	"tandem/internal/ui/ticks"
)

// colorbar is the legend of another layer's colour map, at the right of the picture.
type colorbar struct {
	of       *plan.Color
	label    string
	ink      *formula.Formula
	textSize float64 // Its other lengths are in proportion to this.
}

// colorbarWidth is the width of a bar with its labels, as a multiple of its text size.
const colorbarWidth = 7.5

func readColorbar(r *plan.LayerReader) []drawing {
	b := &colorbar{label: r.Node.Get("label").Text("")}
	b.ink = r.SolidColor("color", plan.Ink)
	b.textSize = float64(r.Count(r.Node.Get("size"), 14, 1))
	unit := r.Node.Get("unit").Text("")
	if unit != "" && b.label != "" {
		unit = " (" + unit + ")"
	}
	b.label += unit
	b.of = findColorMap(r)
	if b.of == nil {
		return nil
	}
	r.Layer.Extent.Inset = [4]float64{b.textSize, colorbarWidth * b.textSize, b.textSize, b.textSize}
	if b.of.Auto != nil {
		r.Layer.Ranges = append(r.Layer.Ranges, b.of.Auto)
	}
	return []drawing{b}
}

// findColorMap returns the colour map of the layer that the key of names, or else of the nearest
// earlier layer that has one. It returns nil after an error.
func findColorMap(r *plan.LayerReader) *plan.Color {
	of := r.Node.Get("of")
	name := of.Text("")
	var found *plan.Color
	var names []string
	for _, layer := range r.Earlier() {
		if layer.Color == nil {
			continue
		}
		if of == nil || layer.Name == name {
			found = layer.Color
		}
		if layer.Name != "" {
			names = append(names, layer.Name)
		}
	}
	if found != nil {
		return found
	}
	if of != nil {
		of.Errorf("no layer above this one is named %q and has a colour map", name).Suggest(name, "named layers with one", names)
		return nil
	}
	// A layer that failed may be the one that was meant, and its own error is enough.
	if !slices.ContainsFunc(r.Earlier(), func(layer *plan.Layer) bool { return drawingsOf(layer) == nil }) {
		r.Node.Errorf("no layer above this colour bar has a colour map").Try(`Put it after one with color = { map = "viridis" }.`)
	}
	return nil
}

func (b *colorbar) traits() traits { return traits{overlay: true} }

func (b *colorbar) draw(c *canvas) {
	picture, ink, size := c.pictureSize(), rgba(b.ink, c.Vars), b.textSize
	edge := picture[0] - c.overlay.colorbarsWidth
	c.overlay.colorbarsWidth += colorbarWidth * size
	left := edge - (colorbarWidth-1.2)*size
	right := left + 1.1*size
	height := 0.7 * picture[1]
	bottom := (picture[1] - height) / 2

	// The bar is solid bands. A gradient would have ties between two levels, which a window and a
	// PNG round differently.
	table, _ := colormap.Table(b.of.Map) // The plan has checked the name.
	yOf := func(level float64) float64 { return bottom + height*min(max(level, 0), 255)/255 }
	for i, entry := range table {
		band := color4{float64(entry[0]) / 255, float64(entry[1]) / 255, float64(entry[2]) / 255, 1}
		c.drawRect(mgl64.Vec2{left, yOf(float64(i) - 0.5)}, mgl64.Vec2{right, yOf(float64(i) + 0.5)}, band)
	}
	for _, x := range []float64{left - 0.5, right + 0.5} {
		c.drawLine(mgl64.Vec2{x, bottom}, mgl64.Vec2{x, bottom + height + 1}, ink)
	}
	for _, y := range []float64{bottom - 0.5, bottom + height + 0.5} {
		c.drawLine(mgl64.Vec2{left - 0.5, y}, mgl64.Vec2{right + 1.5, y}, ink)
	}

	maxTicks := min(9, max(2, int(height/(2.5*size))))
	low, high := b.ends(c)
	chooseTicks := ticks.Linear
	if b.of.Log {
		chooseTicks = ticks.Log
	}
	for _, tick := range chooseTicks(low, high, maxTicks) {
		y := bottom - 0.5 + tick.At*(height+1)
		c.drawLine(mgl64.Vec2{right + 0.5, y}, mgl64.Vec2{right + 0.4*size, y}, ink)
		c.drawText(tick.Label, size, mgl64.Vec2{right + 0.6*size, y}, mgl64.Vec2{0, 0.5}, false, ink)
	}
	c.drawText(b.label, size, mgl64.Vec2{edge - 0.8*size, picture[1] / 2}, mgl64.Vec2{0.5, 0}, true, ink)
}

// ends returns the values at the two ends of the map, in the canvas's frame.
func (b *colorbar) ends(c *canvas) (low, high float64) {
	if b.of.Auto != nil {
		ends := c.Ranges[b.of.Auto.Index]
		return ends[0], ends[1]
	}
	return b.of.Range.At(c.Vars, 0), b.of.Range.At(c.Vars, 1)
}
