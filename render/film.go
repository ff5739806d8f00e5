package render

import (
	"cmp"

	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/gpu/ogl"
)

// filmFormat is no more than a view needs: on a CPU every plane costs milliseconds, and on a
// GPU that is made for computing, a tenth of that.
type filmFormat struct {
	size    [2]int
	samples int
	depth   bool
	fine    bool // its planes are 32-bit, in which millions of faint points still add up
	fields  bool // fields have a plane of their own, which the exposure does not touch
}

func formatFor(o order, light exposure, flat bool, size [2]int, samples int) filmFormat {
	f := filmFormat{size: size, samples: 1, depth: o.opaque != nil}
	for _, parts := range [2][]part{o.opaque, o.translucent} {
		for _, p := range parts {
			t := p.traits()
			if t.edges || t.opaque && !t.pixels && !flat {
				f.samples = samples
			}
			f.fields = f.fields || t.field && !light.neutral()
			f.fine = f.fine || !t.opaque && !t.pixels && !t.sparse
		}
	}
	f.fine = f.fine && f.samples == 1
	return f
}

func (f filmFormat) planes() []uint32 {
	plane := uint32(gl.RGBA16F)
	if f.fine {
		plane = gl.RGBA32F
	}
	if f.fields {
		return []uint32{plane, plane}
	}
	return []uint32{plane}
}

func (f filmFormat) bytes() int64 {
	perPixel := 8 * len(f.planes())
	if f.fine {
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
type film struct {
	format          filmFormat
	drawn, resolved target // the second only where the first is multisampled
	outlet          uint32 // a framebuffer for textures that are not the film's
	lent            uint32 // a texture that is all of the light, and stands in for it until keep
}

// begin makes the film blank or, if lent is not 0, has it be that texture.
func (f *film) begin(format filmFormat, lent uint32) error {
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
	if f.lent = lent; lent == 0 {
		f.drawn.bind()
		gl.DepthMask(true)
		gl.Clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT)
	}
	return nil
}

// keep copies what the film was lent.
func (f *film) keep() {
	if f.lent != 0 {
		defer f.attach(f.lent)()
		gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, f.drawn.framebuffer)
		f.blit()
		f.lent = 0
	}
}

func (f *film) blit() {
	w, h := int32(f.format.size[0]), int32(f.format.size[1])
	gl.BlitFramebuffer(0, 0, w, h, 0, 0, w, h, gl.COLOR_BUFFER_BIT, gl.NEAREST)
}

// attach binds the outlet with a texture in it.
func (f *film) attach(texture uint32) (detach func()) {
	if f.outlet == 0 {
		var framebuffer uint32
		gl.GenFramebuffers(1, &framebuffer)
		f.outlet = framebuffer
	}
	gl.BindFramebuffer(gl.FRAMEBUFFER, f.outlet)
	gl.FramebufferTexture(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, texture, 0)
	return func() { gl.FramebufferTexture(gl.READ_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, 0, 0) }
}

// copyDepth writes the depth of what has been drawn into a texture of floats.
func (f *film) copyDepth(c *canvas, texture uint32) {
	defer f.attach(texture)()
	if f.format.samples > 1 {
		c.use("depth.glsl", "DEPTHS sampler2DMS")
		c.texture("depths", gl.TEXTURE_2D_MULTISAMPLE, f.drawn.depth)
	} else {
		c.use("depth.glsl", "DEPTHS sampler2D")
		c.texture("depths", gl.TEXTURE_2D, f.drawn.depth)
	}
	c.fullScreen()
}

// resolve averages the samples, and has what follows drawn on the result.
func (f *film) resolve() {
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
func (f *film) planes() []uint32 {
	if f.format.samples > 1 {
		return f.resolved.colors
	}
	return f.drawn.colors
}

func (f *film) light() uint32 { return cmp.Or(f.lent, f.planes()[0]) }

func (f *film) release() {
	f.drawn.release()
	f.resolved.release()
	outlet := f.outlet
	gl.DeleteFramebuffers(1, &outlet)
	*f = film{}
}
