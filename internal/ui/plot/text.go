package plot

import (
	"math"
	"strings"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"

	"tandem/internal/ui/glyphs"
)

// anchor is a point of the box from a text's baseline to the top of its capitals, from 0 to 1 along each axis.
type anchor [2]float64

// run is a part of a text that has one size and one baseline.
type run struct {
	text       string
	size, rise float64 // These are shares of the text's size.
}

// Unicode's superscripts and subscripts come from several fonts, and many a viewer lacks some. So they
// are set as small ordinary characters.
const (
	superscripts = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾"
	subscripts   = "₀₁₂₃₄₅₆₇₈₉₊₋₍₎"
	ordinary     = "0123456789+−()"
)

func runOf(r rune) run {
	for i, plain := range []rune(ordinary) {
		switch r {
		case []rune(superscripts)[i]:
			return run{string(plain), 0.72, 0.4}
		case []rune(subscripts)[i]:
			return run{string(plain), 0.72, -0.16}
		}
	}
	return run{string(r), 1, 0}
}

// runsOf cuts a text where its baseline changes. It is set in one line.
func runsOf(text string) (runs []run) {
	text = strings.ReplaceAll(text, "\n", " ")
	if !strings.ContainsAny(text, superscripts+subscripts) {
		return []run{{text, 1, 0}}
	}
	for _, r := range text {
		next := runOf(r)
		if last := len(runs) - 1; last >= 0 && runs[last].rise == next.rise {
			runs[last].text += next.text
		} else {
			runs = append(runs, next)
		}
	}
	return runs
}

// runSize returns the size of a run, and its width. Both are those of whole pixels, on which glyphs are drawn.
func (d *drawer) runSize(r run, size float64) (own, width float64) {
	pixels := glyphs.Pixels(r.size * size / d.Pixel)
	if d.Pixel < 0.5 { // Rounding no longer shows, and a vector file has none.
		return r.size * size, r.size * size * d.Fonts.Width(r.text)
	}
	return float64(pixels) * d.Pixel, d.Fonts.Shape(r.text).Width(pixels) * d.Pixel
}

func (d *drawer) width(text string, size float64) (total float64) {
	for _, r := range runsOf(text) {
		_, width := d.runSize(r, size)
		total += width
	}
	return total
}

// fit returns a text as it fits a width: a little smaller if need be, and then without its end.
func (d *drawer) fit(text string, size, width float64) (string, float64) {
	whole := d.width(text, size)
	if whole <= width {
		return text, size
	}
	size = max(0.75*size, 0.95*size*width/whole)
	return d.Fonts.Shorten(text, width/size), size
}

// text writes a level line with its anchor at a point.
func (d *drawer) text(text string, size float64, at vg.Point, by anchor, c Color) {
	if text == "" {
		return
	}
	at = at.Sub(point(by[0]*d.width(text, size), by[1]*glyphs.CapHeight*size))
	d.Canvas.SetColor(c.nrgba())
	for _, r := range runsOf(text) {
		own, width := d.runSize(r, size)
		face := font.Face{Font: font.Font{Size: vg.Length(own)}} // Tandem's canvases choose the fonts, and take only the size.
		d.Canvas.FillString(face, at.Add(point(0, r.rise*size)), r.text)
		at.X += vg.Length(width)
	}
}

// verticalText writes a line that reads upwards, with the middle of its baseline at a point.
func (d *drawer) verticalText(text string, size float64, at vg.Point, c Color) {
	d.Canvas.Push()
	d.Canvas.Translate(at)
	d.Canvas.Rotate(math.Pi / 2)
	d.text(text, size, vg.Point{}, anchor{0.5, 0}, c)
	d.Canvas.Pop()
}
