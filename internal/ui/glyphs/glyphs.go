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
	distance := math.Hypot(float64(x)+0.5-radius, float64(y)+0.5-radius)
	coverage := max(0, min(1, radius+0.5-distance))
	return color.Alpha{uint8(255 * coverage)}
}

// Atlas holds the glyphs that have been asked for.
type Atlas struct {
	Image *image.Alpha
	Dirty image.Rectangle // This part of Image has changed. The atlas's owner empties it after an upload.

	font      *opentype.Font
	faces     map[int]font.Face
	glyphs    map[key]Glyph
	next      image.Point // The next glyph goes here, if it fits the row.
	rowHeight int
}

type key struct {
	r    rune
	size int
}

// Glyph is a letter's pixels.
type Glyph struct {
	In      image.Rectangle // The atlas has the pixels here.
	Offset  image.Point     // This leads from the pen to their top left, with y downwards.
	Advance float64
}

// New makes an empty atlas.
func New() (*Atlas, error) {
	f, err := opentype.Parse(liberationsansregular.TTF)
	if err != nil {
		return nil, err
	}
	a := &Atlas{font: f, Image: image.NewAlpha(image.Rect(0, 0, Side, Side))}
	a.Clear()
	return a, nil
}

// Clear forgets every glyph.
func (a *Atlas) Clear() {
	a.faces = map[int]font.Face{}
	a.glyphs = map[key]Glyph{}
	a.next = image.Point{}
	a.rowHeight = 0
}

// Pixels is the size at which text of a wanted size is drawn.
func Pixels(size float64) int { return int(math.Round(max(1, min(size, Side/2)))) }

func (a *Atlas) face(size int) font.Face {
	if a.faces[size] == nil {
		a.faces[size], _ = opentype.NewFace(a.font, &opentype.FaceOptions{Size: float64(size), DPI: 72}) // It never fails.
	}
	return a.faces[size]
}

// Width returns the width of a line of text.
func (a *Atlas) Width(text string, size int) (width float64) {
	for _, r := range text {
		if g, known := a.glyphs[key{r, size}]; known { // This is far faster than asking the font.
			width += g.Advance
		} else {
			advance, _ := a.face(size).GlyphAdvance(r)
			width += float64(advance) / 64
		}
	}
	return width
}

// Glyph finds or adds a letter. It returns false if the atlas is full, and must be cleared first.
func (a *Atlas) Glyph(r rune, size int) (Glyph, bool) {
	if g, known := a.glyphs[key{r, size}]; known {
		return g, true
	}
	bounds, mask, from, advance := a.rasterise(r, size)
	if a.next.X+bounds.Dx() > Side {
		a.next = image.Pt(0, a.next.Y+a.rowHeight)
		a.rowHeight = 0
	}
	g := Glyph{image.Rectangle{a.next, a.next.Add(bounds.Size())}, bounds.Min, float64(advance) / 64}
	if g.In.Max.Y > Side {
		return Glyph{}, false
	}
	if mask != nil {
		draw.Draw(a.Image, g.In, mask, from, draw.Src)
	}
	a.glyphs[key{r, size}] = g
	a.Dirty = a.Dirty.Union(g.In)
	a.next.X = g.In.Max.X + 1
	a.rowHeight = max(a.rowHeight, bounds.Dy()+1)
	return g, true
}

// rasterise returns a letter's bounds about the pen, and a mask that has its pixels from a point on.
func (a *Atlas) rasterise(r rune, size int) (bounds image.Rectangle, mask image.Image, from image.Point, advance fixed.Int26_6) {
	if r == Disc {
		return disc(size).Bounds(), disc(size), image.Point{}, 0
	}
	bounds, mask, from, advance, _ = a.face(size).Glyph(fixed.Point26_6{}, r) // For a letter that it lacks, the font gives a box.
	return bounds, mask, from, advance
}
