package render

import (
	"image"
	"math"
	"time"

	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/plan"
)

// PostBytes returns the GL memory in which a renderer keeps the picture of a post layer, for a frame of a size.
func PostBytes(size [2]int) int64 { return 4 * int64(size[0]) * int64(size[1]) }

// FillPost puts the last frame, without its overlays, into the images of a post layer. Those have the
// size of the whole picture, and only the given part is filled. It counts from the bottom left.
func (r *Renderer) FillPost(post *plan.Post, part image.Rectangle) error {
	c, start := &r.canvas, time.Now()
	scissor(part)
	defer scissor(image.Rectangle{})
	defer r.hdr.detach()
	if post.Frame != nil {
		r.hdr.attach(c.Objects[post.Frame.Index])
		r.develop(c.Corner)
	}
	if post.Depth != nil {
		r.hdr.attach(c.Objects[post.Depth.Index])
		r.drawDistances()
	}
	if r.Timer != nil {
		gl.Finish()
		r.Timer(post.Layer, time.Since(start))
	}
	return c.finish("giving the frame to kernels")
}

// drawDistances writes how far away the last frame's opaque layers are, to the frame's place in the bound framebuffer.
func (r *Renderer) drawDistances() {
	c := &r.canvas
	depths, samples := r.depthTexture()
	if depths == 0 {
		infinity := [4]float32{float32(math.Inf(1))}
		gl.ClearBufferfv(gl.COLOR, 0, &infinity[0])
		return
	}
	gl.Viewport(int32(c.Corner[0]), int32(c.Corner[1]), int32(c.Size[0]), int32(c.Size[1]))
	if samples > 1 {
		c.use("post_depth.glsl", "MULTISAMPLED")
		c.bindTexture("depths", gl.TEXTURE_2D_MULTISAMPLE, depths)
		c.setInt("samples", samples)
	} else {
		c.use("post_depth.glsl")
		c.bindTexture("depths", gl.TEXTURE_2D, depths)
	}
	lens := c.Pose.Lens()
	c.setFloats("corner", float64(c.Corner[0]), float64(c.Corner[1]))
	c.setBool("orthographic", c.Pose.Orthographic)
	c.setFloats("planes", c.Pose.Along(0), c.Pose.Along(1))
	c.setFloats("unit", c.Pose.Eye.Sub(c.Pose.Target).Len())
	c.setFloats("slope", lens[12:]...)
	c.drawFullScreen()
}

// ShowPost has the frame's part of a post layer's picture shown in place of the frame, until ForgetPost.
// The renderer keeps a copy, so that it can show that while kernels hold the image, or after it is gone.
func (r *Renderer) ShowPost(post *plan.Post) error {
	c := &r.canvas
	if r.posted.size != c.Size {
		r.posted.release()
		r.posted = newTarget(c.Size, 1, false, gl.RGBA8)
	}
	r.posted.bind()
	r.copyPicture(c.Objects[post.Picture.Index], c.Corner)
	return c.finish("taking the picture from kernels")
}

// ForgetPost has frames shown as they are drawn.
func (r *Renderer) ForgetPost() { r.posted.release() }

// copyPicture fills the viewport from a texture of finished colours, starting at a corner of that.
func (r *Renderer) copyPicture(texture uint32, corner [2]int) {
	c := &r.canvas
	c.use("post_picture.glsl")
	c.bindTexture("picture", gl.TEXTURE_2D, texture)
	c.setFloats("corner", float64(corner[0]), float64(corner[1]))
	// A kernel that darkens a colour often scales its alpha too, which must not make an opaque picture fade.
	c.setBool("opaque", r.exposure.background[3] >= 1)
	c.drawFullScreen()
}
