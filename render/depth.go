package render

import (
	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl64"
)

// DepthAt reads the depth of the last frame's opaque layers at a place, -1 to 1 each way. It is 1 where there is none.
func (r *Renderer) DepthAt(at mgl64.Vec2) float64 {
	h := &r.hdr
	if !h.format.depth {
		return 1
	}
	var pixel [2]int32
	for axis, size := range h.format.size {
		pixel[axis] = int32(max(0, min(int((at[axis]+1)/2*float64(size)), size-1)))
	}
	depth := float32(1)
	if h.borrowed != 0 {
		texture, _ := r.depthTexture()
		h.attach(texture)
		defer h.detach()
		gl.ReadPixels(pixel[0], pixel[1], 1, 1, gl.RED, gl.FLOAT, gl.Ptr(&depth))
		return float64(depth)
	}
	// OpenGL reads no multisampled buffer, so the pixel is copied to one that has a single sample.
	single := newTarget([2]int{1, 1}, 1, true, gl.RGBA8)
	defer single.release()
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, h.drawn.framebuffer)
	gl.BlitFramebuffer(pixel[0], pixel[1], pixel[0]+1, pixel[1]+1, 0, 0, 1, 1, gl.DEPTH_BUFFER_BIT, gl.NEAREST)
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, single.framebuffer)
	gl.ReadPixels(0, 0, 1, 1, gl.DEPTH_COMPONENT, gl.FLOAT, gl.Ptr(&depth))
	return float64(depth)
}

// depthTexture returns the texture with the depth of the last frame's opaque layers, and its number of
// samples. The texture is 0 if there are no such layers, as in a flat view.
func (r *Renderer) depthTexture() (texture uint32, samples int) {
	h := &r.hdr
	switch {
	case !h.format.depth:
		return 0, 0
	case h.borrowed != 0: // The frame is one kernel's images, and nothing was drawn.
		image, _ := r.canvas.view.orders[r.canvas.Pose.Flat].opaque[0].drawing.(*kernelImage)
		return r.canvas.Objects[image.depth.Index], 1
	}
	return h.drawn.depth, h.format.samples
}
