package render

import (
	"cmp"

	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/gpu/ogl"
)

// hdrFormat is no more than a view needs: on a CPU every plane costs milliseconds, and on a
// GPU that is made for computing, a tenth of that.
type hdrFormat struct {
	size    [2]int
	samples int
	depth   bool
	float32 bool // its planes are 32-bit, in which millions of faint points still add up
	fields  bool // fields have a plane of their own, which the exposure does not touch
}

func formatFor(o drawOrder, light exposure, flat bool, size [2]int, samples int) hdrFormat {
	f := hdrFormat{size: size, samples: 1, depth: o.opaque != nil}
	for _, parts := range [2][]part{o.opaque, o.translucent} {
		for _, p := range parts {
			t := p.traits()
			if t.edges || t.opaque && !t.kernelDrawn && !flat {
				f.samples = samples
			}
			f.fields = f.fields || t.field && !light.neutral()
			f.float32 = f.float32 || !t.opaque && !t.kernelDrawn && !t.sparse
		}
	}
	f.float32 = f.float32 && f.samples == 1
	return f
}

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
	} else if f.samples > 1 {
		perPixel *= f.samples + 1
	}
	if f.depth {
		perPixel += 4 * f.samples
	}
	return int64(perPixel) * int64(f.size[0]) * int64(f.size[1])
}

// film gathers the layers' light: linear, premultiplied and unbounded.
type hdrBuffer struct {
	format          hdrFormat
	drawn, resolved target // the second only where the first is multisampled
	spare           uint32 // a framebuffer for textures that are not the film's
	borrowed        uint32 // a texture that is all of the light, and stands in for it until keep
}

// begin makes the film blank or, if borrowed is not 0, has it be that texture.
func (f *hdrBuffer) begin(format hdrFormat, borrowed uint32) error {
	if f.format != format {
		f.release()
		f.drawn = newTarget(format.size, format.samples, format.depth, format.planes()...)
		if format.samples > 1 {
			f.resolved = newTarget(format.size, 1, false, format.planes()...)
		}
		if err := ogl.Check("making room for the picture"); err != nil {
			return err
		}
		f.format = format
	}
	if f.borrowed = borrowed; borrowed == 0 {
		f.drawn.bind()
		gl.DepthMask(true)
		gl.Clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT)
	}
	return nil
}

// keep copies what the film was borrowed.
func (f *hdrBuffer) keep() {
	if f.borrowed != 0 {
		defer f.attach(f.borrowed)()
		gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, f.drawn.framebuffer)
		f.blit()
		f.borrowed = 0
	}
}

func (f *hdrBuffer) blit() {
	w, h := int32(f.format.size[0]), int32(f.format.size[1])
	gl.BlitFramebuffer(0, 0, w, h, 0, 0, w, h, gl.COLOR_BUFFER_BIT, gl.NEAREST)
}

// attach binds the spare with a texture in it.
func (f *hdrBuffer) attach(texture uint32) (detach func()) {
	if f.spare == 0 {
		var framebuffer uint32
		gl.GenFramebuffers(1, &framebuffer)
		f.spare = framebuffer
	}
	gl.BindFramebuffer(gl.FRAMEBUFFER, f.spare)
	gl.FramebufferTexture(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, texture, 0)
	return func() { gl.FramebufferTexture(gl.READ_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, 0, 0) }
}

// copyDepth writes the depth of what has been drawn into a texture of floats.
func (f *hdrBuffer) copyDepth(c *canvas, texture uint32) {
	defer f.attach(texture)()
	if f.format.samples > 1 {
		c.use("depth.glsl", "DEPTHS sampler2DMS")
		c.bindTexture("depths", gl.TEXTURE_2D_MULTISAMPLE, f.drawn.depth)
	} else {
		c.use("depth.glsl", "DEPTHS sampler2D")
		c.bindTexture("depths", gl.TEXTURE_2D, f.drawn.depth)
	}
	c.drawFullScreen()
}

// resolve averages the samples, and has what follows drawn on the result.
func (f *hdrBuffer) resolve() {
	if f.format.samples == 1 {
		return
	}
	defer f.resolved.bind()
	for i := range f.resolved.colors {
		gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, f.resolved.framebuffer)
		gl.ReadBuffer(gl.COLOR_ATTACHMENT0 + uint32(i))
		gl.DrawBuffer(gl.COLOR_ATTACHMENT0 + uint32(i))
		f.blit()
	}
}

// planes are the finished textures: the light, and perhaps the fields.
func (f *hdrBuffer) planes() []uint32 {
	if f.format.samples > 1 {
		return f.resolved.colors
	}
	return f.drawn.colors
}

func (f *hdrBuffer) light() uint32 { return cmp.Or(f.borrowed, f.planes()[0]) }

func (f *hdrBuffer) release() {
	f.drawn.release()
	f.resolved.release()
	spare := f.spare
	gl.DeleteFramebuffers(1, &spare)
	*f = hdrBuffer{}
}
