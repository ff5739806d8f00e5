// Package glyphs rasterises text at the size in pixels at which it is shown, into an atlas.
// It knows no GPU. An Atlas is for one thread at a time.
package glyphs

import (
	"image"
	"image/color"
	"image/draw"
	"math"

	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// Side is the atlas's width and height.
const Side = 2048

// CapHeight is the height of a capital or a digit, as a share of the font's size.
const CapHeight = 0.69

// Disc is the glyph of a filled circle whose diameter is the size, for round corners.
const Disc rune = -1

// disc is that glyph's picture.
type disc int

func (d disc) ColorModel() color.Model { return color.AlphaModel }
func (d disc) Bounds() image.Rectangle { return image.Rect(0, 0, int(d), int(d)) }

func (d disc) At(x, y int) color.Color {
	radius := float64(d) / 2
	return color.Alpha{uint8(255 * max(0, min(1, radius+0.5-math.Hypot(float64(x)+0.5-radius, float64(y)+0.5-radius))))}
}

// Atlas holds the glyphs that have been asked for.
type Atlas struct {
	Image *image.Alpha
	Dirty image.Rectangle // what has changed since its owner last emptied this

	font   *opentype.Font
	faces  map[int]font.Face
	glyphs map[key]Glyph
	next   image.Point
	row    int // the height of the row being filled
}

type key struct {
	r    rune
	size int
}

// Glyph is a letter's pixels.
type Glyph struct {
	In      image.Rectangle // in the atlas
	Offset  image.Point     // of its top left from the pen, with y downwards
	Advance float64
}

// New makes an empty atlas.
func New() (*Atlas, error) {
	f, err := opentype.Parse(liberationsansregular.TTF)
	a := &Atlas{font: f, Image: image.NewAlpha(image.Rect(0, 0, Side, Side))}
	a.Clear()
	return a, err
}

// Clear forgets every glyph.
func (a *Atlas) Clear() {
	a.faces, a.glyphs, a.next, a.row = map[int]font.Face{}, map[key]Glyph{}, image.Point{}, 0
}

// Pixels is the size at which text of a wanted size is drawn.
func Pixels(size float64) int { return int(math.Round(max(1, min(size, Side/2)))) }

func (a *Atlas) face(size int) font.Face {
	if a.faces[size] == nil {
		a.faces[size], _ = opentype.NewFace(a.font, &opentype.FaceOptions{Size: float64(size), DPI: 72}) // it never fails
	}
	return a.faces[size]
}

// Width is that of a line of text.
func (a *Atlas) Width(text string, size int) (width float64) {
	for _, r := range text {
		if g, known := a.glyphs[key{r, size}]; known { // far faster than asking the font
			width += g.Advance
		} else {
			advance, _ := a.face(size).GlyphAdvance(r)
			width += float64(advance) / 64
		}
	}
	return width
}

// Glyph finds or adds a letter. It is false if the atlas is full, and must be cleared first.
func (a *Atlas) Glyph(r rune, size int) (Glyph, bool) {
	if g, known := a.glyphs[key{r, size}]; known {
		return g, true
	}
	bounds, mask, from, advance := image.Rect(0, 0, size, size), image.Image(disc(size)), image.Point{}, fixed.Int26_6(0)
	if r != Disc {
		bounds, mask, from, advance, _ = a.face(size).Glyph(fixed.Point26_6{}, r) // a missing one is the font's box
	}
	if a.next.X+bounds.Dx() > Side {
		a.next, a.row = image.Pt(0, a.next.Y+a.row), 0
	}
	g := Glyph{image.Rectangle{a.next, a.next.Add(bounds.Size())}, bounds.Min, float64(advance) / 64}
	if g.In.Max.Y > Side {
		return Glyph{}, false
	}
	if mask != nil {
		draw.Draw(a.Image, g.In, mask, from, draw.Src)
	}
	a.glyphs[key{r, size}], a.Dirty = g, a.Dirty.Union(g.In)
	a.next.X, a.row = g.In.Max.X+1, max(a.row, bounds.Dy()+1)
	return g, true
}
