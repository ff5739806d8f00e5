package render

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"tandem/internal/elem"
	"tandem/internal/plan"
	"tandem/internal/scene/colormap"
	"tandem/internal/scene/formula"
	"tandem/internal/ui/glyphs"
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
			r.Layer.Describes = layer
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

// barPlace is where a colour bar stands.
type barPlace struct {
	size    float64 // This is that of its text.
	bands   rect
	caption label
	edge    float64     // Its column of the picture ends here.
	origin  elem.Number // The labels add this, which was subtracted from the file's values.
}

// placeBar puts a bar to the left of those that have been placed.
func (l *layout) placeBar(b *colorbar) {
	size, height, bottom := l.textSize(b.textSize), l.picture.size()[1], l.picture.low[1]
	p := barPlace{size: size, edge: l.barsLeft}
	p.caption = newLabel(l.fonts.Fit(b.label, size, height-size, twoLines*size), 0.5, true)
	p.caption.rect = p.caption.rect.moved(mgl64.Vec2{p.edge - 0.8*size - p.caption.Height()/2, bottom + height/2})
	secondLine := max(0, p.caption.Height()-glyphs.CapHeight*size)
	l.inset[rightSide] += secondLine
	l.barsLeft -= colorbarWidth*size + secondLine

	left, length := l.barsLeft+1.2*size, 0.7*height
	p.bands = rect{mgl64.Vec2{left, (height - length) / 2}, mgl64.Vec2{left + 1.1*size, (height-length)/2 + length}}.moved(mgl64.Vec2{0, bottom})
	if l.bars == nil {
		l.bars = map[*colorbar]barPlace{}
	}
	l.bars[b] = p
	l.barRects = append(l.barRects, rect{p.bands.low, mgl64.Vec2{p.edge, p.bands.high[1]}}.grown(0, 0.4*size), p.caption.rect)
}

// scale chooses the bar's ticks, and places their note above it. If that has too little room under the
// picture's edge or a caption, the bar gets shorter. A note with a number that is too long for the bar's
// column is written along the bar instead.
func (p *barPlace) scale(l *layout, low, high float64, log bool) (scale ticks.Scale, note label) {
	choose := ticks.Linear
	if log {
		choose = ticks.Log
	}
	limit := p.edge - 0.2*p.size // The labels end before this.
	if len(p.caption.Lines) > 0 {
		limit = p.caption.rect.low[0] - 0.25*p.size
	}
	widest := max(narrowestTick, (limit-p.labelsLeft())/p.size)
	chooseForLength := func() ticks.Scale {
		length := p.bands.size()[1]
		return choose(low, high, ticks.Room{
			Origin:    p.origin,
			Intervals: min(9, max(2, int(length/(2.5*p.size)))),
			Fits:      func(tick ticks.Tick) bool { return l.fonts.Width(tick.Label) <= widest },
			Apart:     func(a, b ticks.Tick) bool { return math.Abs(a.At-b.At)*length >= p.size },
		})
	}
	if p.caption.rect.high[1] < p.bands.high[1]-2*p.size || len(p.caption.Lines) == 0 {
		limit = p.edge - 0.2*p.size
	}
	left, height := p.bands.low[0]-1, l.picture.high[1]
	ceiling := height - 0.4*p.size
	for _, r := range l.captionRects {
		if r.overlaps(rect{mgl64.Vec2{left, p.bands.high[1]}, mgl64.Vec2{limit, height}}) {
			ceiling = min(ceiling, r.low[1]-0.3*p.size)
		}
	}
	for range 3 { // A shorter bar may get other ticks, and they a longer note.
		scale = chooseForLength()
		if l.widestWord(scale.Note, math.Ceil(leastNoteSize*p.size)) > limit-left {
			return scale, p.noteAlong(l.fonts, scale.Note)
		}
		note = newLabel(l.fonts.Fit(scale.Note, p.size, limit-left, height/4), 0, false)
		rise := 0.85*p.size + note.Height()
		if scale.Note == "" || p.bands.high[1]+rise <= ceiling+1e-6 {
			break
		}
		p.bands.high[1] = ceiling - rise
	}
	note.rect = note.rect.moved(mgl64.Vec2{left, p.bands.high[1] + 0.85*p.size}.Sub(note.rect.low))
	return scale, note
}

// leastNoteSize is the share of its size to which a note shrinks in order to stand above its bar.
const leastNoteSize = 0.75

// noteAlong sets a note in one line, in the gap at the bar's left.
func (p *barPlace) noteAlong(fonts *glyphs.Shaper, text string) label {
	size := max(1, min(p.size, math.Floor(p.bands.size()[1]/fonts.Width(text))))
	note := newLabel(fonts.Whole(text, size), 0.5, true)
	note.rect = note.rect.moved(mgl64.Vec2{p.bands.low[0] - 0.4*p.size - note.Height()/2, p.bands.middle()[1]})
	return note
}

func (p *barPlace) labelsLeft() float64 { return p.bands.high[0] + 0.6*p.size }

// tickY returns the height of a tick. The first and the last place are on the bar's frame.
func (p *barPlace) tickY(tick ticks.Tick) float64 {
	return p.bands.low[1] - 0.5 + tick.At*(p.bands.size()[1]+1)
}

func (p *barPlace) tickLabel(fonts *glyphs.Shaper, tick ticks.Tick) label {
	l := newLabel(fonts.Whole(tick.Label, p.size), 0, false)
	l.rect = l.rect.moved(mgl64.Vec2{p.labelsLeft() + l.Width/2, p.tickY(tick)})
	return l
}

func (b *colorbar) draw(c *canvas) {
	l, ink := c.overlay.layout, rgba(b.ink, c.Vars)
	p := l.bars[b]
	low, high := b.ends(c)
	scale, note := p.scale(l, low, high, b.of.Log)
	right, height := p.bands.high[0], p.bands.size()[1]

	if math.IsNaN(low) || math.IsNaN(high) {
		text := "no values"
		if b.of.Log {
			text = "no positive values"
		}
		empty := newLabel(l.fonts.Fit(text, p.size, height, twoLines*p.size), 0.5, true)
		empty.rect = empty.rect.moved(mgl64.Vec2{p.labelsLeft() + empty.Height()/2, p.bands.middle()[1]})
		c.drawLabel(empty, ink)
	} else {
		b.drawBands(c, p.bands)
	}
	width := lineWidth(b.textSize)
	c.drawFrame(p.bands, width, ink)
	for _, tick := range scale.Ticks {
		y := p.tickY(tick)
		c.drawLine(mgl64.Vec2{right + 0.5, y}, mgl64.Vec2{right + tickLength*p.size, y}, width, ink)
		c.drawLabel(p.tickLabel(l.fonts, tick), ink)
	}
	c.drawLabel(note, ink)
	c.drawLabel(p.caption, ink)
}

// drawFrame draws lines along the pixels just outside a bar.
func (c *canvas) drawFrame(bands rect, width float64, ink color4) {
	if v := c.vectorCanvas(); v != nil {
		strokePath(v, vgRect(bands.grown(0.5, 0.5)).Path(), width, ink)
		return
	}
	left, bottom := bands.low.Elem()
	right, height := bands.high[0], bands.size()[1]
	for _, x := range []float64{left - 0.5, right + 0.5} {
		c.drawLine(mgl64.Vec2{x, bottom}, mgl64.Vec2{x, bottom + height + 1}, width, ink)
	}
	for _, y := range []float64{bottom - 0.5, bottom + height + 0.5} {
		c.drawLine(mgl64.Vec2{left - 0.5, y}, mgl64.Vec2{right + 1.5, y}, width, ink)
	}
}

// drawBands shows the map as solid bands. A gradient would have ties between two levels, which a window and
// a PNG round differently.
func (b *colorbar) drawBands(c *canvas, in rect) {
	table, _ := colormap.Table(b.of.Map) // The plan has checked the name.
	yOf := func(level float64) float64 { return in.low[1] + in.size()[1]*min(max(level, 0), 255)/255 }
	for i, entry := range table {
		band := color4{float64(entry[0]) / 255, float64(entry[1]) / 255, float64(entry[2]) / 255, 1}
		top := yOf(float64(i) + 0.5)
		if c.vectorCanvas() != nil {
			top = in.high[1] // Viewers smooth edges, so the background would show between bands that only touch.
		}
		c.drawRect(mgl64.Vec2{in.low[0], yOf(float64(i) - 0.5)}, mgl64.Vec2{in.high[0], top}, band)
	}
}

// ends returns the values at the two ends of the map, in the canvas's frame.
func (b *colorbar) ends(c *canvas) (low, high float64) {
	if b.of.Auto != nil {
		ends := c.Ranges[b.of.Auto.Index]
		return ends[0], ends[1]
	}
	return b.of.Range.At(c.Vars, 0), b.of.Range.At(c.Vars, 1)
}
