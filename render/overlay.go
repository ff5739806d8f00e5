package render

import (
	"image"
	"math"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl64"

	"tandem/internal/scene"
	"tandem/internal/ui/glyphs"
)

// overlay gathers text and flat shapes into one draw. Its callers give places in the scene's
// pixels, from the bottom left of the whole picture.
type overlay struct {
	vertices     []vertex
	atlas        *glyphs.Atlas
	texture      uint32
	clip         image.Rectangle // in device pixels; zero for none
	drawList     *drawList       // what is being drawn: one of the two below
	scene, panel drawList
	bars         float64 // the width that the picture's colour bars have taken so far
}

type color4 = [4]float64

// vertex has the two attributes of overlay.glsl.
type vertex struct{ x, y, u, v, r, g, b, a float32 }

func (p *vertex) set(x, y float64, u, v int, t *color4) {
	p.x, p.y, p.u, p.v = float32(x), float32(y), float32(u), float32(v)
	p.r, p.g, p.b, p.a = float32(t[0]), float32(t[1]), float32(t[2]), float32(t[3])
}

func (o *overlay) release() {
	texture := o.texture
	gl.DeleteTextures(1, &texture)
	o.scene.release()
	o.panel.release()
}

// page is the size of the whole picture.
func (c *canvas) pictureSize() mgl64.Vec2 {
	return mgl64.Vec2{c.Vars[scene.PictureSlot], c.Vars[scene.PictureSlot+1]}
}

// project is where a point of the world is seen; false if it is behind the camera.
func (c *canvas) project(point mgl64.Vec3) (at mgl64.Vec2, seen bool) {
	clip := c.Pose.Matrix().Mul4x1(point.Vec4(1))
	for i := range 2 {
		at[i] = ((clip[i]/clip[3]+1)/2*float64(c.Size[i]) + float64(c.Corner[i])) / c.Vars[scene.ScaleSlot]
	}
	return at, clip[3] > 0
}

// device gives the corner of a device pixel, so that what is drawn from there is sharp.
func (c *canvas) devicePixel(at mgl64.Vec2) mgl64.Vec2 {
	scale := c.Vars[scene.ScaleSlot]
	return mgl64.Vec2{math.Round(at[0]*scale+1e-3) - float64(c.Corner[0]), math.Round(at[1]*scale+1e-3) - float64(c.Corner[1])}
}

// quad adds a parallelogram from a corner and two sides, in device pixels. It shows the glyph
// in a rectangle of the atlas, or is solid where that is empty, and goes from one color4 to the
// other along its second side.
func (c *canvas) drawQuad(corner, across, up mgl64.Vec2, glyph image.Rectangle, bottom, top color4) {
	if glyph.Empty() {
		glyph.Min.X, glyph.Max.X = -1, -1
	}
	// A panel has a thousand of these in every frame, so they are written in place.
	o := &c.overlay
	o.vertices = append(o.vertices, make([]vertex, 6)...)
	v := (*[6]vertex)(o.vertices[len(o.vertices)-6:])
	x, y := corner[0], corner[1]
	v[0].set(x, y, glyph.Min.X, glyph.Max.Y, &bottom)
	v[1].set(x+across[0], y+across[1], glyph.Max.X, glyph.Max.Y, &bottom)
	v[2].set(x+up[0], y+up[1], glyph.Min.X, glyph.Min.Y, &top)
	v[5].set(x+across[0]+up[0], y+across[1]+up[1], glyph.Max.X, glyph.Min.Y, &top)
	v[3], v[4] = v[2], v[1]
}

func (c *canvas) drawRect(low, high mgl64.Vec2, t color4) {
	if a, b := c.devicePixel(low), c.devicePixel(high); a[0] < b[0] && a[1] < b[1] {
		c.drawQuad(a, mgl64.Vec2{b[0] - a[0], 0}, mgl64.Vec2{0, b[1] - a[1]}, image.Rectangle{}, t, t)
	}
}

// rule draws a line one pixel of the scene wide.
func (c *canvas) drawLine(from, to mgl64.Vec2, t color4) {
	half := mgl64.Vec2{0.5, 0.5}
	a, along := c.devicePixel(from.Sub(half)), c.devicePixel(to.Sub(half)).Sub(c.devicePixel(from.Sub(half)))
	thick, side := max(1, math.Round(c.Vars[scene.ScaleSlot])), mgl64.Vec2{0, 1}
	if math.Abs(along[1]) > math.Abs(along[0]) {
		side = mgl64.Vec2{1, 0}
	}
	c.drawQuad(a, along, side.Mul(thick), image.Rectangle{}, t, t)
}

func (c *canvas) atlas() *glyphs.Atlas {
	if o := &c.overlay; o.atlas == nil {
		var err error
		if o.atlas, err = glyphs.New(); c.err == nil {
			c.err = err
		}
	}
	return c.overlay.atlas
}

func (c *canvas) glyph(r rune, pixels int) glyphs.Glyph {
	g, ok := c.atlas().Glyph(r, pixels)
	if !ok {
		c.flushOverlay()
		c.atlas().Clear()
		c.overlay.panel.size = [2]int{} // its glyphs are gone
		g, _ = c.atlas().Glyph(r, pixels)
	}
	return g
}

// measure is the width of a line of text, and the height of its capitals.
func (c *canvas) measure(text string, size float64) mgl64.Vec2 {
	scale := c.Vars[scene.ScaleSlot]
	return mgl64.Vec2{c.atlas().Width(text, glyphs.Pixels(size*scale)) / scale, glyphs.CapHeight * size}
}

// write draws a line of text. The point of its box at anchor, from 0 to 1 each way, is put at
// the given place; upright text reads from the bottom to the top.
func (c *canvas) drawText(text string, size float64, at, anchor mgl64.Vec2, upright bool, t color4) {
	across, up := mgl64.Vec2{1, 0}, mgl64.Vec2{0, 1}
	if upright {
		across, up = up, across.Mul(-1)
	}
	box, pixels := c.measure(text, size), glyphs.Pixels(size*c.Vars[scene.ScaleSlot])
	start, pen := c.devicePixel(at.Sub(across.Mul(anchor[0]*box[0])).Sub(up.Mul(anchor[1]*box[1]))), 0.0
	for _, r := range text {
		g := c.glyph(r, pixels)
		corner := start.Add(across.Mul(math.Round(pen) + float64(g.Offset.X))).Sub(up.Mul(float64(g.Offset.Y + g.In.Dy())))
		c.drawQuad(corner, across.Mul(float64(g.In.Dx())), up.Mul(float64(g.In.Dy())), g.In, t, t)
		pen += g.Advance
	}
}
