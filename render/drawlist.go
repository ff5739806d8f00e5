package render

import (
	"image"

	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/gpu/ogl"
	"tandem/internal/ui/glyphs"
)

// drawList keeps the overlay's draw calls, so that they can be replayed.
type drawList struct {
	// The first used batches are the list. The others only keep their buffers for the next recording.
	batches []batch
	used    int
	// size is that of the view in which it was recorded. It can be replayed only at that size.
	size [2]int
}

// batch is one draw call.
type batch struct {
	buffer   uint32
	vertices int
	segments int    // If this is not 0, the buffer holds the segments of lines in place of vertices.
	picture  uint32 // If this is not 0, the vertices show that texture in place of glyphs.
	clip     image.Rectangle
}

// vertexBytes is the size of a vertex: two attributes of four floats.
const vertexBytes = 32

func (l *drawList) release() {
	for _, b := range l.batches {
		gl.DeleteBuffers(1, &b.buffer)
	}
}

// add appends a batch to the list, and returns it with its buffer.
func (l *drawList) add() *batch {
	if l.used == len(l.batches) {
		var buffer uint32
		gl.GenBuffers(1, &buffer)
		l.batches = append(l.batches, batch{buffer: buffer})
	}
	l.used++
	return &l.batches[l.used-1]
}

// record empties a list, and makes it the one that keeps what the overlay draws next.
func (c *canvas) record(l *drawList) {
	l.used = 0
	l.size = c.Size
	c.overlay.recording = l
}

// flushOverlay draws the vertices that have been gathered, as one more batch of the list being recorded.
func (c *canvas) flushOverlay() { c.flushWith(0) }

// flushWith is flushOverlay for vertices that show a texture, or glyphs if that is 0.
func (c *canvas) flushWith(picture uint32) {
	o := &c.overlay
	if len(o.vertices) == 0 {
		return
	}
	b := o.recording.add()
	*b = batch{buffer: b.buffer, vertices: len(o.vertices), picture: picture, clip: o.clip}
	gl.BindBuffer(gl.ARRAY_BUFFER, b.buffer)
	gl.BufferData(gl.ARRAY_BUFFER, vertexBytes*len(o.vertices), gl.Ptr(&o.vertices[0].x), gl.STREAM_DRAW)
	o.vertices = o.vertices[:0]
	c.drawBatches(*b)
}

func (c *canvas) drawBatches(batches ...batch) {
	if len(batches) == 0 {
		return
	}
	enableBlending()
	for _, b := range batches {
		gl.BindBuffer(gl.ARRAY_BUFFER, b.buffer)
		scissor(b.clip)
		if b.segments > 0 {
			c.drawSegmentBatch(b)
		} else {
			c.drawVertexBatch(b)
		}
	}
	scissor(image.Rectangle{})
	c.endLayers()
}

// drawVertexBatch draws a batch whose buffer is bound.
func (c *canvas) drawVertexBatch(b batch) {
	if b.picture != 0 {
		c.use("thumbnail.glsl")
		c.bindTexture("picture", gl.TEXTURE_2D, b.picture)
	} else {
		c.use("overlay.glsl")
		c.bindAtlas()
	}
	c.setFloats("window", float64(c.Size[0]), float64(c.Size[1]))
	for i := range uint32(2) {
		gl.VertexAttribPointerWithOffset(i, 4, gl.FLOAT, false, vertexBytes, uintptr(i*vertexBytes/2))
		gl.EnableVertexAttribArray(i)
	}
	c.drawArrays(gl.TRIANGLES, b.vertices)
	gl.DisableVertexAttribArray(0)
	gl.DisableVertexAttribArray(1)
}

// bindAtlas first uploads the rows of the atlas that have changed.
func (c *canvas) bindAtlas() {
	o := &c.overlay
	if o.texture == 0 {
		o.texture = ogl.NewTexture(gl.TEXTURE_2D, gl.NEAREST)
		gl.TexImage2D(gl.TEXTURE_2D, 0, gl.R8, glyphs.Side, glyphs.Side, 0, gl.RED, gl.UNSIGNED_BYTE, nil)
	}
	c.bindTexture("atlas", gl.TEXTURE_2D, o.texture)
	if a := c.atlas(); !a.Dirty.Empty() {
		gl.TexSubImage2D(gl.TEXTURE_2D, 0, 0, int32(a.Dirty.Min.Y), glyphs.Side, int32(a.Dirty.Dy()), gl.RED, gl.UNSIGNED_BYTE, gl.Ptr(a.Image.Pix[a.Dirty.Min.Y*glyphs.Side:]))
		a.Dirty = image.Rectangle{}
	}
}

// scissor confines drawing to r. The zero rectangle turns the scissor test off.
func scissor(r image.Rectangle) {
	if r == (image.Rectangle{}) {
		gl.Disable(gl.SCISSOR_TEST)
		return
	}
	gl.Enable(gl.SCISSOR_TEST)
	gl.Scissor(int32(r.Min.X), int32(r.Min.Y), int32(max(0, r.Dx())), int32(max(0, r.Dy())))
}
