package render

import (
	"image"
	"math"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl64"

	"tandem/internal/files/figure"
	"tandem/internal/gpu/ogl"
	"tandem/internal/scene"
	"tandem/internal/scene/camera"
	"tandem/internal/ui/glyphs"
)

// overlay gathers text and flat shapes, so that many are drawn in one call. Its callers give positions
// in the scene's pixels, from the bottom left of the whole picture.
type overlay struct {
	vertices []vertex        // These are yet to be drawn.
	clip     image.Rectangle // It is in device pixels, and zero for no clipping.

	fonts   *glyphs.Shaper
	atlas   *glyphs.Atlas
	texture uint32 // This is OpenGL's copy of the atlas.

	pictures map[*image.NRGBA]uint32 // These are the textures of the interface's pictures.

	// The scene's overlays and the panel each have a draw list. recording points to the one being filled.
	scene, panel drawList
	recording    *drawList

	layout *layout // This is that of the frame being drawn.

	vector *figure.Drawing // While it is set, the overlays go there and not into the picture.
}

// color4 is sRGB and alpha.
type color4 = [4]float64

// vertex has the two attributes of overlay.glsl.
type vertex struct{ x, y, u, v, r, g, b, a float32 }

func (p *vertex) set(x, y float64, u, v int, color *color4) {
	p.x, p.y, p.u, p.v = float32(x), float32(y), float32(u), float32(v)
	p.r, p.g, p.b, p.a = float32(color[0]), float32(color[1]), float32(color[2]), float32(color[3])
}

func (o *overlay) release() {
	texture := o.texture
	gl.DeleteTextures(1, &texture)
	for _, texture := range o.pictures {
		gl.DeleteTextures(1, &texture)
	}
	o.scene.release()
	o.panel.release()
}

// textureOf uploads a picture on its first use. The picture must never change.
func (o *overlay) textureOf(picture *image.NRGBA) uint32 {
	if o.pictures == nil {
		o.pictures = map[*image.NRGBA]uint32{}
	}
	if o.pictures[picture] == 0 {
		o.pictures[picture] = ogl.NewTexture(gl.TEXTURE_2D, gl.LINEAR)
		gl.TexImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, int32(picture.Rect.Dx()), int32(picture.Rect.Dy()), 0, gl.RGBA, gl.UNSIGNED_BYTE, gl.Ptr(picture.Pix))
		gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAX_LEVEL, 3)
		gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR)
		gl.GenerateMipmap(gl.TEXTURE_2D)
	}
	return o.pictures[picture]
}

// pictureSize returns the size of the whole picture, in the scene's pixels.
func (c *canvas) pictureSize() mgl64.Vec2 {
	return mgl64.Vec2{c.Vars[scene.PictureSlot], c.Vars[scene.PictureSlot+1]}
}

// projector returns where in the picture a point of the world is seen, and the w of its clip coordinates.
// That is its depth in perspective, and is positive unless the point is behind the camera.
type projector func(point mgl64.Vec3) (at mgl64.Vec2, depth float64)

// along returns where each share of the way between two visible points is seen. It works from their
// images, since between two close coordinates far from zero there may be few others.
func (project projector) along(from, to mgl64.Vec3) func(share float64) mgl64.Vec2 {
	start, startDepth := project(from)
	end, endDepth := project(to)
	return func(share float64) mgl64.Vec2 {
		seen := share * endDepth / (share*endDepth + (1-share)*startDepth)
		return start.Add(end.Sub(start).Mul(seen))
	}
}

// projection returns the projector of a pose that fills a part of the picture.
func projection(pose camera.Pose, fills rect) projector {
	world, pose := pose.InUnits() // Far from zero, the matrix of the pose itself would round the points away.
	matrix := pose.Matrix()
	return func(point mgl64.Vec3) (at mgl64.Vec2, depth float64) {
		clip := matrix.Mul4x1(mgl64.Vec3(world.Point(point)).Vec4(1))
		for i := range at {
			at[i] = fills.low[i] + (clip[i]/clip[3]+1)/2*fills.size()[i]
		}
		return at, clip[3]
	}
}

// tile returns the part of the picture that the frame fills.
func (c *canvas) tile() (r rect) {
	for i := range 2 {
		r.low[i] = float64(c.Corner[i]) / c.Vars[scene.ScaleSlot]
		r.high[i] = float64(c.Corner[i]+c.Size[i]) / c.Vars[scene.ScaleSlot]
	}
	return r
}

// devicePixel returns the nearest corner of a device pixel in the tile, so that what is drawn from there is sharp.
func (c *canvas) devicePixel(at mgl64.Vec2) mgl64.Vec2 {
	scale := c.Vars[scene.ScaleSlot]
	return mgl64.Vec2{math.Round(at[0]*scale+1e-3) - float64(c.Corner[0]), math.Round(at[1]*scale+1e-3) - float64(c.Corner[1])}
}

// drawQuad adds a parallelogram, given by a corner and two sides in device pixels. It shows the glyph
// in a rectangle of the atlas, or is solid if that is empty. Its colour goes from bottom to top
// along the side up.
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

func (c *canvas) drawRect(low, high mgl64.Vec2, color color4) {
	if v := c.vectorCanvas(); v != nil {
		fillRect(v, rect{low, high}, color)
		return
	}
	low, high = c.devicePixel(low), c.devicePixel(high)
	if low[0] < high[0] && low[1] < high[1] {
		c.drawQuad(low, mgl64.Vec2{high[0] - low[0], 0}, mgl64.Vec2{0, high[1] - low[1]}, image.Rectangle{}, color, color)
	}
}

// lineWidth returns the width of the ticks and frames that go with text of a size. It is whole, so they are sharp.
func lineWidth(textSize float64) float64 { return max(1, math.Round(textSize/14)) }

// drawLine draws a line whose width is in the scene's pixels. A wide one is longer too, so that corners are closed.
func (c *canvas) drawLine(from, to mgl64.Vec2, width float64, color color4) {
	if v := c.vectorCanvas(); v != nil {
		strokeLine(v, from, to, width, color)
		return
	}
	half := mgl64.Vec2{width / 2, width / 2}
	start := c.devicePixel(from.Sub(half))
	along := c.devicePixel(to.Sub(half)).Sub(start)
	scale, major := c.Vars[scene.ScaleSlot], 0
	if math.Abs(along[1]) > math.Abs(along[0]) {
		major = 1
	}
	if along[major] == 0 {
		return
	}
	var side mgl64.Vec2
	side[1-major] = max(1, math.Round(width*scale))
	longer := along.Mul(math.Round((width-1)*scale) / math.Abs(along[major]))
	if along[major] < 0 {
		start = start.Sub(longer)
	}
	c.drawQuad(start, along.Add(longer), side, image.Rectangle{}, color, color)
}

// drawLoop draws lines from each corner to the next, and back to the first.
func (c *canvas) drawLoop(corners []mgl64.Vec2, width float64, color color4) {
	if v := c.vectorCanvas(); v != nil {
		strokePath(v, loopThrough(corners), width, color)
		return
	}
	for i, corner := range corners {
		c.drawLine(corner, corners[(i+1)%len(corners)], width, color)
	}
}

// fonts returns the shaper of text, which it makes on first use.
func (c *canvas) fonts() *glyphs.Shaper {
	if c.overlay.fonts == nil {
		c.overlay.fonts = glyphs.NewShaper()
	}
	return c.overlay.fonts
}

// atlas returns the atlas of glyphs, which it makes on first use.
func (c *canvas) atlas() *glyphs.Atlas {
	if c.overlay.atlas == nil {
		c.overlay.atlas = glyphs.NewAtlas()
	}
	return c.overlay.atlas
}

// glyph finds a glyph in the atlas, or adds it. If the atlas is full, it draws what has been
// gathered and starts an empty one.
func (c *canvas) glyph(key glyphs.Key) glyphs.Glyph {
	if g, ok := c.atlas().Glyph(key); ok {
		return g
	}
	c.flushOverlay()
	c.atlas().Clear()
	c.overlay.panel.size = [2]int{} // The panel's draw list cannot be replayed without its glyphs.
	g, _ := c.atlas().Glyph(key)
	return g
}

// drawText draws a line of text. The anchor is a point of the box from its baseline to the top of its
// capitals, from 0 to 1 along each axis, which is put at the position at. Vertical text reads from the
// bottom to the top.
func (c *canvas) drawText(text string, size float64, at, anchor mgl64.Vec2, vertical bool, color color4) {
	across, up := mgl64.Vec2{1, 0}, mgl64.Vec2{0, 1}
	if vertical {
		across, up = up, across.Mul(-1)
	}
	if v := c.vectorCanvas(); v != nil {
		start := at.Sub(across.Mul(anchor[0] * size * c.fonts().Width(text))).Sub(up.Mul(anchor[1] * glyphs.CapHeight * size))
		fillText(v, text, size, start, across, color)
		return
	}
	scale := c.Vars[scene.ScaleSlot]
	line, pixels := c.fonts().Shape(text), glyphs.Pixels(size*scale)
	magnify := max(1, size*scale/glyphs.Largest) // Supersampling must not make large text smaller.
	start := c.devicePixel(at.Sub(across.Mul(anchor[0] * magnify * line.Width(pixels) / scale)).Sub(up.Mul(anchor[1] * glyphs.CapHeight * size)))
	across, up = across.Mul(magnify), up.Mul(magnify)
	line.Place(pixels, func(key glyphs.Key, x, y float64) {
		if g := c.glyph(key); !g.In.Empty() {
			corner := start.Add(across.Mul(x + float64(g.Offset.X))).Add(up.Mul(y - float64(g.Offset.Y+g.In.Dy())))
			c.drawQuad(corner, across.Mul(float64(g.In.Dx())), up.Mul(float64(g.In.Dy())), g.In, color, color)
		}
	})
}
