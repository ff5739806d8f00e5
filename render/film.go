package render

import (
	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/ogl"
)

// target is a framebuffer with its textures.
type target struct {
	framebuffer uint32
	colors      []uint32
	depth       uint32
	size        [2]int
}

// newTarget creates and binds a target with one colour texture for each format.
func newTarget(size [2]int, samples int, depth bool, formats ...uint32) target {
	t := target{size: size}
	gl.GenFramebuffers(1, &t.framebuffer)
	gl.BindFramebuffer(gl.FRAMEBUFFER, t.framebuffer)
	attach := func(attachment, format, channels uint32) (texture uint32) {
		if samples > 1 {
			gl.GenTextures(1, &texture)
			gl.BindTexture(gl.TEXTURE_2D_MULTISAMPLE, texture)
			gl.TexImage2DMultisample(gl.TEXTURE_2D_MULTISAMPLE, int32(samples), format, int32(size[0]), int32(size[1]), true)
		} else {
			texture = ogl.NewTexture(gl.TEXTURE_2D, gl.LINEAR)
			gl.TexImage2D(gl.TEXTURE_2D, 0, int32(format), int32(size[0]), int32(size[1]), 0, channels, gl.FLOAT, nil)
		}
		gl.FramebufferTexture(gl.FRAMEBUFFER, attachment, texture, 0)
		return texture
	}
	for i, format := range formats {
		t.colors = append(t.colors, attach(gl.COLOR_ATTACHMENT0+uint32(i), format, gl.RGBA))
	}
	if depth {
		t.depth = attach(gl.DEPTH_ATTACHMENT, gl.DEPTH_COMPONENT32F, gl.DEPTH_COMPONENT)
	}
	return t
}

func (t *target) bind() {
	attachments := [2]uint32{gl.COLOR_ATTACHMENT0, gl.COLOR_ATTACHMENT1}
	gl.BindFramebuffer(gl.FRAMEBUFFER, t.framebuffer)
	gl.DrawBuffers(int32(len(t.colors)), &attachments[0])
	gl.Viewport(0, 0, int32(t.size[0]), int32(t.size[1]))
}

func (t *target) release() {
	if t.framebuffer != 0 {
		textures := append([]uint32{t.depth}, t.colors...)
		gl.DeleteFramebuffers(1, &t.framebuffer)
		gl.DeleteTextures(int32(len(textures)), &textures[0])
	}
	*t = target{}
}

// filmFormat is no more than a view needs: on a CPU every plane costs milliseconds.
type filmFormat struct {
	size    [2]int
	samples int
	depth   bool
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
		}
	}
	return f
}

// planes are 32-bit, in which millions of faint points still add up, unless multisampled.
func (f filmFormat) planes() []uint32 {
	plane := uint32(gl.RGBA32F)
	if f.samples > 1 {
		plane = gl.RGBA16F
	}
	if f.fields {
		return []uint32{plane, plane}
	}
	return []uint32{plane}
}

func (f filmFormat) bytes() int64 {
	perPixel := 16 * len(f.planes())
	if f.samples > 1 {
		perPixel = 8 * (f.samples + 1) * len(f.planes())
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
	outlet          uint32 // the framebuffer of copyDepth
}

func (f *film) begin(format filmFormat) error {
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
	f.drawn.bind()
	gl.DepthMask(true)
	gl.Clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT)
	return nil
}

// copyDepth writes the depth of what has been drawn into a texture of floats.
func (f *film) copyDepth(c *canvas, texture uint32) {
	if f.outlet == 0 {
		var framebuffer uint32
		gl.GenFramebuffers(1, &framebuffer)
		f.outlet = framebuffer
	}
	gl.BindFramebuffer(gl.FRAMEBUFFER, f.outlet)
	gl.FramebufferTexture(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, texture, 0)
	if f.format.samples > 1 {
		c.use("depth.glsl", "DEPTHS sampler2DMS")
		c.texture("depths", gl.TEXTURE_2D_MULTISAMPLE, f.drawn.depth)
	} else {
		c.use("depth.glsl", "DEPTHS sampler2D")
		c.texture("depths", gl.TEXTURE_2D, f.drawn.depth)
	}
	c.fullScreen()
	gl.FramebufferTexture(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, 0, 0)
}

// resolve averages the samples, and has what follows drawn on the result.
func (f *film) resolve() {
	if f.format.samples == 1 {
		return
	}
	defer f.resolved.bind()
	w, h := int32(f.format.size[0]), int32(f.format.size[1])
	for i := range f.resolved.colors {
		gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, f.resolved.framebuffer)
		gl.ReadBuffer(gl.COLOR_ATTACHMENT0 + uint32(i))
		gl.DrawBuffer(gl.COLOR_ATTACHMENT0 + uint32(i))
		gl.BlitFramebuffer(0, 0, w, h, 0, 0, w, h, gl.COLOR_BUFFER_BIT, gl.NEAREST)
	}
}

// planes are the finished textures: the light, and perhaps the fields.
func (f *film) planes() []uint32 {
	if f.format.samples > 1 {
		return f.resolved.colors
	}
	return f.drawn.colors
}

func (f *film) light() uint32 { return f.planes()[0] }

func (f *film) release() {
	f.drawn.release()
	f.resolved.release()
	outlet := f.outlet
	gl.DeleteFramebuffers(1, &outlet)
	*f = film{}
}
