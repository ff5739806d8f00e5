package render

import (
	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/gpu/ogl"
)

// compositor carries out an ordering in OpenGL.
type compositor struct {
	profiles target // It has no textures of its own. The ordering's images are attached to it for a moment.

	// sums holds the weighted colours of the light and of the fields. The first alpha is the sum of the weights,
	// and the second is the coverage.
	sums   target
	format hdrFormat
}

// sumsFormat returns the format of the sums for an HDR buffer.
func sumsFormat(hdr hdrFormat) hdrFormat {
	hdr.fields, hdr.depth = true, false
	return hdr
}

func compositorBytes(hdr hdrFormat) int64 {
	single := sumsFormat(hdr)
	single.samples = 1
	return single.bytes() * int64(hdr.samples)
}

func (v *compositor) release() {
	v.profiles.release()
	v.sums.release()
}

// drawProfiles finds each pixel's range of depths, and sums OpenGL's layers within that. A flat frame gets empty ranges.
// Fragments behind opaque layers count too: they lie behind all that is seen, so they dim none of it.
func (r *Renderer) drawProfiles(o *ordering, absorbing []part) {
	c, t := &r.canvas, &r.compositor.profiles
	if t.size != c.Size {
		t.release()
		*t = newTarget(c.Size, 1, false)
	}
	defer t.detach(profileImages)
	t.bindWith(c.Objects[o.ranges.Index])
	noRange := [4]float32{-1e30, -1e30, -1e30, -1e30}
	gl.ClearBufferfv(gl.COLOR, 0, &noRange[0])
	r.drawAll(absorbing, ranging)
	if o.drawn == nil || c.Pose.Flat {
		return
	}
	var textures [profileImages]uint32
	for i, image := range o.drawn {
		textures[i] = c.Objects[image.Index]
	}
	t.bindWith(textures[:]...)
	gl.Clear(gl.COLOR_BUFFER_BIT)
	r.drawAll(o.profiled, profiling)
}

// drawOrdered sums the absorbing parts by their weights, and lays the result over the HDR buffer, which it leaves bound.
func (r *Renderer) drawOrdered(absorbing []part) {
	c, v, format := &r.canvas, &r.compositor, sumsFormat(r.hdr.format)
	if v.format != format {
		v.sums.release()
		v.sums = newTarget(format.size, format.samples, false, format.planes()...)
		v.format = format
		c.fail(ogl.Check("making room for the translucent layers"))
	}
	v.sums.bind()
	gl.FramebufferTexture(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, r.hdr.drawn.depth, 0)
	gl.Clear(gl.COLOR_BUFFER_BIT)
	r.drawAll(absorbing, weighing)
	gl.FramebufferTexture(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, 0, 0)

	r.hdr.drawn.bind()
	kind, defines := uint32(gl.TEXTURE_2D), "SUMS sampler2D\nSAMPLE 0"
	if format.samples > 1 {
		kind, defines = gl.TEXTURE_2D_MULTISAMPLE, "SUMS sampler2DMS\nSAMPLE gl_SampleID"
	}
	c.use("composite.glsl", defines)
	c.bindTexture("light_sums", kind, v.sums.colors[0])
	c.bindTexture("field_sums", kind, v.sums.colors[1])
	enableBlending()
	c.drawFullScreen()
	c.endLayers()
}
