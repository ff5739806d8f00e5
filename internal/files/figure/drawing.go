package figure

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"slices"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"

	"tandem/internal/ui/glyphs"
)

// Drawing is a vg.Canvas that keeps what is drawn on it, for a figure. It is for the thread of its shaper.
type Drawing struct {
	fonts *glyphs.Shaper
	marks []mark
	state state
	saved []state
}

// state is what Push saves.
type state struct {
	transform matrix
	color     color.NRGBA
	line      lineStyle
}

// mark is a *shape, a *text or a *raster.
type mark any

// shape is a path that is filled by the nonzero rule, or stroked.
type shape struct {
	path  path
	color color.NRGBA
	line  *lineStyle // It is nil for a filled shape.
}

// lineStyle says how a path is stroked. All lines have flat ends and round joins.
type lineStyle struct {
	width      vg.Length
	dashes     []vg.Length
	dashOffset vg.Length
}

// text is one line. The transform leads from the start of its baseline to the drawing.
type text struct {
	glyphs.Outlines
	size      float64
	transform matrix
	color     color.NRGBA
}

// raster is a picture. The transform leads from the unit square, which it fills, to the drawing.
type raster struct {
	picture   *image.NRGBA
	transform matrix
}

// NewDrawing makes an empty drawing, whose text is set by a shaper.
func NewDrawing(fonts *glyphs.Shaper) *Drawing {
	d := &Drawing{fonts: fonts, state: state{transform: scaling(1, 1)}}
	vg.Initialize(d)
	return d
}

// SetLineWidth implements vg.Canvas.
func (d *Drawing) SetLineWidth(width vg.Length) { d.state.line.width = width }

// SetLineDash implements vg.Canvas.
func (d *Drawing) SetLineDash(dashes []vg.Length, offset vg.Length) {
	d.state.line.dashes = slices.Clone(dashes)
	d.state.line.dashOffset = offset
}

// SetColor implements vg.Canvas.
func (d *Drawing) SetColor(c color.Color) {
	if c == nil {
		c = color.Black
	}
	d.state.color = color.NRGBAModel.Convert(c).(color.NRGBA)
}

// Rotate implements vg.Canvas.
func (d *Drawing) Rotate(radians float64) {
	d.state.transform = d.state.transform.after(rotation(radians))
}

// Translate implements vg.Canvas.
func (d *Drawing) Translate(by vg.Point) {
	d.state.transform = d.state.transform.after(translation(by))
}

// Scale implements vg.Canvas.
func (d *Drawing) Scale(x, y float64) { d.state.transform = d.state.transform.after(scaling(x, y)) }

// Push implements vg.Canvas.
func (d *Drawing) Push() { d.saved = append(d.saved, d.state) }

// Pop implements vg.Canvas.
func (d *Drawing) Pop() {
	d.state = d.saved[len(d.saved)-1]
	d.saved = d.saved[:len(d.saved)-1]
}

// Stroke implements vg.Canvas. Where the axes are scaled differently, a line has one width for both.
func (d *Drawing) Stroke(p vg.Path) {
	given, scale := d.state.line, vg.Length(d.state.transform.meanScale())
	line := lineStyle{width: scale * given.width, dashOffset: scale * given.dashOffset}
	for _, dash := range given.dashes {
		line.dashes = append(line.dashes, scale*dash)
	}
	if line.width > 0 {
		d.addShape(p, &line)
	}
}

// Fill implements vg.Canvas.
func (d *Drawing) Fill(p vg.Path) { d.addShape(p, nil) }

func (d *Drawing) addShape(p vg.Path, line *lineStyle) {
	placed := pathOf(p).transformed(d.state.transform)
	if len(placed) > 0 && d.state.color.A > 0 {
		d.marks = append(d.marks, &shape{path: placed, color: d.state.color, line: line})
	}
}

// FillString implements vg.Canvas. Of the font it takes only the size, since the shaper chooses a
// font for each character.
func (d *Drawing) FillString(face font.Face, at vg.Point, line string) {
	t := &text{Outlines: d.fonts.Outlines(line), size: float64(face.Font.Size), color: d.state.color}
	t.transform = d.state.transform.after(translation(at))
	if len(t.Glyphs) > 0 && t.size > 0 && t.color.A > 0 && isWritable(t.transform.apply(vg.Point{})) {
		d.marks = append(d.marks, t)
	}
}

// DrawImage implements vg.Canvas. The picture must not change until the figure is written.
func (d *Drawing) DrawImage(in vg.Rectangle, img image.Image) {
	straight, isStraight := img.(*image.NRGBA)
	if !isStraight {
		straight = image.NewNRGBA(img.Bounds())
		draw.Draw(straight, straight.Rect, img, straight.Rect.Min, draw.Src)
	}
	place := translation(in.Min).after(scaling(float64(in.Size().X), float64(in.Size().Y)))
	if !straight.Rect.Empty() {
		d.marks = append(d.marks, &raster{picture: straight, transform: d.state.transform.after(place)})
	}
}

// isWritable reports whether a point is finite, and within the numbers that readers of PDF can hold.
func isWritable(p vg.Point) bool {
	const farthest = 1e9
	return math.Abs(float64(p.X)) < farthest && math.Abs(float64(p.Y)) < farthest
}
