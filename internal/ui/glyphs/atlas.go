package glyphs

import (
	"image"
	"image/draw"
	"math"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"golang.org/x/image/vector"
)

// Side is the atlas's width and height.
const Side = 2048

// Key names a glyph at a size.
type Key struct {
	face  *font.Face // It is nil for a disc.
	id    font.GID
	size  int16
	shift int16 // The glyph is moved to the right by so many quarters of a pixel.
}

// Disc is the glyph of a filled circle, for round corners.
func Disc(diameter int) Key { return Key{size: int16(diameter)} }

// Glyph is a letter's pixels.
type Glyph struct {
	In     image.Rectangle // The atlas has the pixels here.
	Offset image.Point     // This leads from the glyph's origin to their top left, with y downwards.
}

// Atlas holds the glyphs that have been asked for.
type Atlas struct {
	Image *image.Alpha
	Dirty image.Rectangle // This part of Image has changed. The atlas's owner empties it after an upload.

	glyphs    map[Key]Glyph
	next      image.Point // The next glyph goes here, if it fits the row.
	rowHeight int
}

// NewAtlas makes an empty atlas.
func NewAtlas() *Atlas {
	return &Atlas{Image: image.NewAlpha(image.Rect(0, 0, Side, Side)), glyphs: map[Key]Glyph{}}
}

// Clear forgets every glyph.
func (a *Atlas) Clear() {
	clear(a.glyphs)
	a.next = image.Point{}
	a.rowHeight = 0
}

// Glyph finds or adds a glyph. It returns false if the atlas is full, and must be cleared first.
func (a *Atlas) Glyph(key Key) (Glyph, bool) {
	if g, known := a.glyphs[key]; known {
		return g, true
	}
	mask := rasterise(key)
	size := mask.Rect.Size()
	if a.next.X+size.X > Side {
		a.next = image.Pt(0, a.next.Y+a.rowHeight)
		a.rowHeight = 0
	}
	g := Glyph{In: image.Rectangle{a.next, a.next.Add(size)}, Offset: mask.Rect.Min}
	if g.In.Max.Y > Side {
		return Glyph{}, false
	}
	g.In = g.In.Intersect(a.Image.Rect) // At the largest size, a long arrow is wider than the atlas.
	draw.Draw(a.Image, g.In, mask, mask.Rect.Min, draw.Src)
	a.glyphs[key] = g
	a.Dirty = a.Dirty.Union(g.In)
	a.next.X += size.X + 1
	a.rowHeight = max(a.rowHeight, size.Y+1)
	return g, true
}

// rasterise returns a glyph's pixels about its origin, with y downwards.
func rasterise(key Key) *image.Alpha {
	if key.face == nil {
		return disc(int(key.size))
	}
	outline, _ := key.face.GlyphDataOutline(key.id) // Without one, the glyph is blank.
	// Points between two of the font's own are moved onto its grid, as they are in the pictures that users have stored.
	scale := func(units float32) float64 {
		return toPixels(math.Trunc(float64(units))/float64(key.face.Upem()), int(key.size))
	}
	var bounds image.Rectangle
	segments := make([]font.Segment, len(outline.Segments))
	for i, segment := range outline.Segments {
		points := segment.ArgsSlice()
		for k, p := range points {
			x, y := scale(p.X)+float64(key.shift)/4, -scale(p.Y)
			points[k] = font.SegmentPoint{X: float32(x), Y: float32(y)}
			pixel := image.Pt(int(math.Floor(x)), int(math.Floor(y)))
			bounds = bounds.Union(image.Rectangle{pixel, pixel.Add(image.Pt(1, 1))})
		}
		segments[i] = segment
	}
	mask := image.NewAlpha(bounds)
	if bounds.Empty() {
		return mask
	}
	path := vector.NewRasterizer(bounds.Dx(), bounds.Dy())
	for _, segment := range segments {
		p := segment.Args
		for k := range p {
			p[k].Move(-float32(bounds.Min.X), -float32(bounds.Min.Y))
		}
		switch segment.Op {
		case opentype.SegmentOpMoveTo:
			path.ClosePath()
			path.MoveTo(p[0].X, p[0].Y)
		case opentype.SegmentOpLineTo:
			path.LineTo(p[0].X, p[0].Y)
		case opentype.SegmentOpQuadTo:
			path.QuadTo(p[0].X, p[0].Y, p[1].X, p[1].Y)
		case opentype.SegmentOpCubeTo:
			path.CubeTo(p[0].X, p[0].Y, p[1].X, p[1].Y, p[2].X, p[2].Y)
		}
	}
	path.ClosePath()
	path.Draw(mask, bounds, image.Opaque, image.Point{})
	return mask
}

func disc(diameter int) *image.Alpha {
	mask := image.NewAlpha(image.Rect(0, 0, diameter, diameter))
	radius := float64(diameter) / 2
	for y := range diameter {
		for x := range diameter {
			distance := math.Hypot(float64(x)+0.5-radius, float64(y)+0.5-radius)
			coverage := max(0, min(1, radius+0.5-distance))
			mask.Pix[mask.PixOffset(x, y)] = uint8(255 * coverage)
		}
	}
	return mask
}
