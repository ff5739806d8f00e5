package panel

import (
	"fmt"
	"math"
	"slices"

	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/colormap"
	"tandem/internal/scene/edits"
	"tandem/internal/ui"
	"tandem/internal/ui/ticks"
)

// chart maps values to places in a rectangle.
type chart struct {
	ui.Rect
	low, high float64
}

func (c chart) xOf(value float64) float64 { return c.X + c.W*(value-c.low)/(c.high-c.low) }

func (c chart) valueAt(x float64) float64 {
	return c.low + (c.high-c.low)*max(0, min((x-c.X)/c.W, 1))
}

// histogramOf asks for that of a number, and gives it once it has come. A quantity's ends are decoded.
func (p *Panel) histogramOf(of scene.Scalar) (h Histogram, known bool) {
	p.wants.Histogram = of
	h = p.model.Histogram
	return h, h.Name == of.Name && h.Component == of.Component && h.Low <= h.High
}

// edgeOf is the value at which a bin starts.
func (p *Panel) edgeOf(h Histogram, of scene.Scalar, bin int) float64 {
	low, high := h.Low, h.High
	if low == high { // All values are alike, and lie in the middle.
		low, high = low-0.5, high+0.5
	}
	return of.Coding.Decode(low+(high-low)*float64(bin)/float64(len(h.Counts)), p.model.Vars)
}

// bars draws a histogram. Its heights are logarithmic, since a background is often nearly all of a field.
func (p *Panel) bars(c chart, h Histogram, of scene.Scalar, color ui.Color) {
	most := math.Log1p(slices.Max(h.Counts))
	for bin, count := range h.Counts {
		from, to := p.edgeOf(h, of, bin), p.edgeOf(h, of, bin+1)
		bar := ui.Rect{X: c.xOf(from), Y: c.Y, W: c.xOf(to) - c.xOf(from), H: c.H}
		p.Help(bar, fmt.Sprintf("%.0f from %s to %s", count, c.number(from), c.number(to)))
		if count > 0 {
			p.Fill(bar.CutBottom(max(1, c.H*math.Log1p(count)/most)).Less([4]float64{1: min(1, bar.W/4)}), 0, color)
		}
	}
}

func (c chart) number(value float64) string {
	return shortNumber(value, ticks.Digits(c.low, c.high, 0.01, 4))
}

// ends writes the values at the two ends of a chart.
func (p *Panel) ends(r ui.Rect, c chart) {
	p.Text(c.number(c.low), ui.SmallSize, r.X, r.Middle(), 0, ui.DimTextColor)
	p.Text(c.number(c.high), ui.SmallSize, r.X+r.W, r.Middle(), 1, ui.DimTextColor)
}

// transfer lets the user shape a volume's opacity over the histogram of its values.
func (p *Panel) transfer(page *ui.Rect, t table, layer *plan.Layer) {
	box, of := page.CutTop(104), layer.Transfer.Of
	labels := page.CutTop(22)
	p.Fill(box, 4, ui.SunkenColor)
	h, known := p.histogramOf(of)
	if !known {
		return
	}
	c := chart{box.Inset(8, 8), p.edgeOf(h, of, 0), p.edgeOf(h, of, len(h.Counts))}
	points := p.transferPoints(layer, c)
	c.low, c.high = min(c.low, points[0]), max(c.high, points[len(points)-2])
	if span := p.pending["Opacity span"]; span != nil { // The scale must not move under a drag.
		c.low, c.high = span[0], span[1]
	}
	p.bars(c, h, of, ui.OutlineColor)
	p.ends(labels, c)
	p.Text("opacity", ui.SmallSize, labels.X+labels.W/2, labels.Middle(), 0.5, ui.DimTextColor)
	p.Help(box, "Drag a point, click to add one, or double-click one to remove it")
	if changed := p.dragPoints(box, c, points, layer.Transfer.Most); changed != nil {
		points = changed
		p.pending["Opacity"] = points
		p.pending["Opacity span"] = []float64{c.low, c.high}
		var pairs []string
		for pair := range slices.Chunk(points, 2) {
			pairs = append(pairs, edits.List([]string{edits.Rounded(c.high-c.low, pair[0]), edits.Rounded(1, pair[1])}))
		}
		p.put(t, "transfer", edits.List(pairs))
	}
	line := []ui.Point{{c.X, c.placeOf(points[:2])[1]}}
	for pair := range slices.Chunk(points, 2) {
		line = append(line, c.placeOf(pair))
	}
	p.Lines([][]ui.Point{append(line, ui.Point{c.X + c.W, line[len(line)-1][1]})}, 1.6, ui.AccentColor)
	for _, at := range line[1:] {
		p.Fill(ui.Around(at, 5.5), 5.5, ui.SunkenColor)
		p.Fill(ui.Around(at, 4), 4, ui.TextColor)
	}
}

// placeOf is that of a value with an opacity.
func (c chart) placeOf(pair []float64) ui.Point {
	return ui.Point{c.xOf(pair[0]), c.Bottom() - c.H*min(pair[1], 1)}
}

// transferPoints has each value and then its opacity. Where the scene states none, they follow the default.
func (p *Panel) transferPoints(layer *plan.Layer, c chart) (points []float64) {
	if pending := p.pending["Opacity"]; pending != nil {
		return slices.Clone(pending)
	}
	for i, value := range layer.Transfer.Values {
		points = append(points, value.Value(p.model.Vars), layer.Transfer.Opacities[i].Value(p.model.Vars))
	}
	if points != nil {
		return points
	}
	low, high := c.low, c.high
	if layer.Color == nil {
		return []float64{low, 0, high, 1}
	}
	if ends, known := p.rangeOf(layer); known {
		low, high = min(ends[0], ends[1]), max(ends[0], ends[1])
	}
	if colormap.Diverges(layer.Color.Map) {
		return []float64{low, 1, (low + high) / 2, 0, high, 1}
	}
	return []float64{low, 0, high, 1}
}

// dragPoints returns the points as the mouse has changed them, or nil.
func (p *Panel) dragPoints(box ui.Rect, c chart, points []float64, most int) []float64 {
	held := &p.layers.held
	under := -1
	for i := range len(points) / 2 {
		knob := ui.Around(c.placeOf(points[2*i:]), 8)
		p.Readout(fmt.Sprint("Opacity point ", i+1), knob, "")
		if knob.Has(p.X, p.Y) {
			under = i
		}
	}
	drag := p.Dragged("Opacity", box, "")
	value, opacity := c.valueAt(p.X), max(0, min((c.Bottom()-p.Y)/c.H, 1))
	switch {
	case !drag.Moved:
	case drag.Began && under >= 0 && p.LastPress().Double && len(points) > 2:
		*held = -1
		return slices.Delete(points, 2*under, 2*under+2)
	case drag.Began && (under >= 0 || len(points) == 2*most):
		*held = under
	case drag.Began:
		for *held = 0; 2**held < len(points) && points[2**held] < value; {
			*held++
		}
		return slices.Insert(points, 2**held, value, opacity)
	case *held >= 0 && 2**held < len(points):
		i := 2 * *held
		if i > 0 { // The values must keep their order.
			value = max(value, points[i-2])
		}
		if i+2 < len(points) {
			value = min(value, points[i+2])
		}
		points[i], points[i+1] = value, opacity
		return points
	}
	return nil
}
