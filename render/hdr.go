package render

import (
	"cmp"

	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/gpu/ogl"
)

// hdrFormat is the format of an hdrBuffer. It has no more than the view needs, since each plane costs
// milliseconds on a CPU, and a tenth of that on a GPU that is made for computing.
type hdrFormat struct {
	size    [2]int
	samples int
	depth   bool
	float32 bool // The planes have 32-bit floats, in which millions of faint points still add up.
	fields  bool // Fields have a second plane, which the exposure does not touch.
}

func formatFor(o drawOrder, light exposure, flat bool, size [2]int, samples int) hdrFormat {
	f := hdrFormat{size: size, samples: 1, depth: o.opaque != nil}
	accumulates, piles := false, false
	for _, parts := range o.drawn() {
		for _, p := range parts {
			t := p.traits()
			if t.edges || (t.opaque && !t.kernelDrawn && !t.floor && !flat) {
				f.samples = samples
			}
			if t.field && !light.neutral() {
				f.fields = true
			}
			if !t.opaque && !t.kernelDrawn && !t.sparse {
				accumulates = true
			}
			piles = piles || t.piles
		}
	}
	f.float32 = piles || accumulates && f.samples == 1
	return f
}

// planes returns the internal format of each colour attachment.
func (f hdrFormat) planes() []uint32 {
	plane := uint32(gl.RGBA16F)
	if f.float32 {
		plane = gl.RGBA32F
	}
	if f.fields {
		return []uint32{plane, plane}
	}
	return []uint32{plane}
}

func (f hdrFormat) bytes() int64 {
	perPixel := 8 * len(f.planes())
	if f.float32 {
		perPixel *= 2
	}
	if f.samples > 1 {
		perPixel *= f.samples + 1
	}
	if f.depth {
		perPixel += 4 * f.samples
	}
	return int64(perPixel) * int64(f.size[0]) * int64(f.size[1])
}

// hdrBuffer is what the layers draw into. Its colours are linear, premultiplied and unbounded.
type hdrBuffer struct {
	format   hdrFormat
	drawn    target
	resolved target // It exists only if drawn is multisampled.
	spare    uint32 // This is a framebuffer to which other textures are attached for a moment.

	// borrowed, unless it is 0, is a shared texture that holds the whole frame already.
	// It stands in for drawn until copyBorrowed is called.
	borrowed uint32
}

// prepare starts a frame.
func (h *hdrBuffer) prepare(format hdrFormat) error {
	if h.format != format {
		h.release()
		h.drawn = newTarget(format.size, format.samples, format.depth, format.planes()...)
		if format.samples > 1 {
			h.resolved = newTarget(format.size, 1, false, format.planes()...)
		}
		if err := ogl.Check("making room for the picture"); err != nil {
			return err
		}
		h.format = format
	}
	h.borrowed = 0
	return nil
}

// clear binds the buffer, and empties it.
func (h *hdrBuffer) clear() {
	h.drawn.bind()
	gl.DepthMask(true)
	gl.Clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT)
}

// fill sets each texel of a texture of floats.
func (h *hdrBuffer) fill(texture uint32, value float32) {
	h.attach(texture)
	defer h.detach()
	texel := [4]float32{value}
	gl.ClearBufferfv(gl.COLOR, 0, &texel[0])
}

// copyBorrowed copies the borrowed texture, if there is one, so that its owner may free it.
func (h *hdrBuffer) copyBorrowed() {
	if h.borrowed == 0 {
		return
	}
	h.attach(h.borrowed)
	defer h.detach()
	gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, h.drawn.framebuffer)
	h.blit()
	h.borrowed = 0
}

func (h *hdrBuffer) blit() {
	width, height := int32(h.format.size[0]), int32(h.format.size[1])
	gl.BlitFramebuffer(0, 0, width, height, 0, 0, width, height, gl.COLOR_BUFFER_BIT, gl.NEAREST)
}

// attach puts a texture in the spare framebuffer, and binds that for reading and drawing.
func (h *hdrBuffer) attach(texture uint32) {
	if h.spare == 0 {
		var framebuffer uint32
		gl.GenFramebuffers(1, &framebuffer)
		h.spare = framebuffer
	}
	gl.BindFramebuffer(gl.FRAMEBUFFER, h.spare)
	gl.FramebufferTexture(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, texture, 0)
}

// detach empties the spare framebuffer, which must still be bound for reading.
func (h *hdrBuffer) detach() { gl.FramebufferTexture(gl.READ_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, 0, 0) }

// copyDepth writes the depth of a target, which has so many samples, into a texture of floats.
func (h *hdrBuffer) copyDepth(c *canvas, from *target, samples int, texture uint32) {
	h.attach(texture)
	defer h.detach()
	if samples > 1 {
		c.use("depth.glsl", "DEPTHS sampler2DMS")
		c.bindTexture("depths", gl.TEXTURE_2D_MULTISAMPLE, from.depth)
	} else {
		c.use("depth.glsl", "DEPTHS sampler2D")
		c.bindTexture("depths", gl.TEXTURE_2D, from.depth)
	}
	c.drawFullScreen()
}

// resolve averages the samples, and binds the result for what is drawn next.
func (h *hdrBuffer) resolve() {
	if h.format.samples == 1 {
		return
	}
	h.copyPlanes(&h.resolved)
	h.resolved.bind()
}

// copyPlanes copies what has been drawn to a target with the same planes and one sample. The caller must bind a target next.
func (h *hdrBuffer) copyPlanes(to *target) {
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, h.drawn.framebuffer)
	gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, to.framebuffer)
	for i := range to.colors {
		gl.ReadBuffer(gl.COLOR_ATTACHMENT0 + uint32(i))
		gl.DrawBuffer(gl.COLOR_ATTACHMENT0 + uint32(i))
		h.blit()
	}
}

// planes returns the finished textures: the light, and perhaps the fields.
func (h *hdrBuffer) planes() []uint32 {
	if h.format.samples > 1 {
		return h.resolved.colors
	}
	return h.drawn.colors
}

// light returns the texture of the first plane.
func (h *hdrBuffer) light() uint32 { return cmp.Or(h.borrowed, h.planes()[0]) }

func (h *hdrBuffer) release() {
	h.drawn.release()
	h.resolved.release()
	spare := h.spare
	gl.DeleteFramebuffers(1, &spare)
	*h = hdrBuffer{}
}
