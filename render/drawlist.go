package render

import (
	"image"

	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/gpu/ogl"
	"tandem/internal/ui/glyphs"
)

// drawList is the overlay's draws, kept so that they can be played again.
type drawList struct {
	draws []batch // those past used only keep their buffers
	used  int
	size  [2]int // of the picture that it can be played on
}

type batch struct {
	buffer   uint32
	vertices int
	clip     image.Rectangle
}

func (t *drawList) release() {
	for _, b := range t.draws {
		gl.DeleteBuffers(1, &b.buffer)
	}
}

// record has what the overlay draws from now on replace the drawList's contents.
func (c *canvas) record(t *drawList) { c.overlay.drawList, t.used, t.size = t, 0, c.Size }

// flushOverlay draws what has been gathered.
func (c *canvas) flushOverlay() {
	o, t := &c.overlay, c.overlay.drawList
	if len(o.vertices) == 0 {
		return
	}
	if t.used == len(t.draws) {
		var buffer uint32
		gl.GenBuffers(1, &buffer)
		t.draws = append(t.draws, batch{buffer: buffer})
	}
	b := &t.draws[t.used]
	b.vertices, b.clip = len(o.vertices), o.clip
	gl.BindBuffer(gl.ARRAY_BUFFER, b.buffer)
	gl.BufferData(gl.ARRAY_BUFFER, 32*len(o.vertices), gl.Ptr(&o.vertices[0].x), gl.STREAM_DRAW)
	o.vertices, t.used = o.vertices[:0], t.used+1
	c.play(*b)
}

func (c *canvas) play(batches ...batch) {
	o := &c.overlay
	c.use("overlay.glsl")
	c.setFloats("window", float64(c.Size[0]), float64(c.Size[1]))
	if o.texture == 0 {
		o.texture = ogl.NewTexture(gl.TEXTURE_2D, gl.NEAREST)
		gl.TexImage2D(gl.TEXTURE_2D, 0, gl.R8, glyphs.Side, glyphs.Side, 0, gl.RED, gl.UNSIGNED_BYTE, nil)
	}
	c.bindTexture("atlas", gl.TEXTURE_2D, o.texture)
	if a := c.atlas(); !a.Dirty.Empty() {
		gl.TexSubImage2D(gl.TEXTURE_2D, 0, 0, int32(a.Dirty.Min.Y), glyphs.Side, int32(a.Dirty.Dy()), gl.RED, gl.UNSIGNED_BYTE, gl.Ptr(a.Image.Pix[a.Dirty.Min.Y*glyphs.Side:]))
		a.Dirty = image.Rectangle{}
	}
	blend()
	for _, b := range batches {
		gl.BindBuffer(gl.ARRAY_BUFFER, b.buffer)
		for i := range uint32(2) {
			gl.VertexAttribPointerWithOffset(i, 4, gl.FLOAT, false, 32, uintptr(16*i))
			gl.EnableVertexAttribArray(i)
		}
		scissor(b.clip)
		c.drawArrays(gl.TRIANGLES, b.vertices)
	}
	gl.DisableVertexAttribArray(0)
	gl.DisableVertexAttribArray(1)
	scissor(image.Rectangle{})
	c.endLayers()
}

// scissor confines drawing to r; the zero rectangle ends that.
func scissor(r image.Rectangle) {
	if r == (image.Rectangle{}) {
		gl.Disable(gl.SCISSOR_TEST)
		return
	}
	gl.Enable(gl.SCISSOR_TEST)
	gl.Scissor(int32(r.Min.X), int32(r.Min.Y), int32(max(0, r.Dx())), int32(max(0, r.Dy())))
}
