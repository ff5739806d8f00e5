package render

import (
	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/gpu/ogl"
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
	t.bindFirst(len(t.colors))
}

// bindFirst binds the target, to draw into so many of its attachments.
func (t *target) bindFirst(count int) {
	var attachments [profileImages]uint32
	for i := range attachments {
		attachments[i] = gl.COLOR_ATTACHMENT0 + uint32(i)
	}
	gl.BindFramebuffer(gl.FRAMEBUFFER, t.framebuffer)
	gl.DrawBuffers(int32(count), &attachments[0])
	gl.Viewport(0, 0, int32(t.size[0]), int32(t.size[1]))
}

// bindWith binds a target that has no colours of its own, to draw into shared textures. The caller must
// detach them before OpenCL acquires them.
func (t *target) bindWith(textures ...uint32) {
	t.bindFirst(len(textures))
	for i, texture := range textures {
		gl.FramebufferTexture(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0+uint32(i), texture, 0)
	}
}

// detach takes so many textures from a target that is bound.
func (t *target) detach(count uint32) {
	for i := range count {
		gl.FramebufferTexture(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0+i, 0, 0)
	}
}

func (t *target) release() {
	if t.framebuffer != 0 {
		textures := append([]uint32{t.depth}, t.colors...)
		gl.DeleteFramebuffers(1, &t.framebuffer)
		gl.DeleteTextures(int32(len(textures)), &textures[0])
	}
	*t = target{}
}
