package render

import (
	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// exposure is the scene's light settings, evaluated for one frame.
type exposure struct {
	background  color4
	gain, bloom float64
	filmic      bool
}

func exposureOf(light scene.Light, vars formula.Vars) exposure {
	return exposure{background: rgba(light.Background, vars), gain: light.Exposure.Value(vars), bloom: light.Bloom.Value(vars), filmic: light.Filmic}
}

// neutral reports whether it leaves the layers' colours as they are.
func (e exposure) neutral() bool { return e.gain == 1 && e.bloom <= 0 && !e.filmic }

// toneMap puts the last frame into the bound framebuffer as sRGB, or else what the kernels of a post
// layer have made of it. It draws the overlays on that.
func (r *Renderer) toneMap() error {
	c, size := &r.canvas, r.hdr.format.size
	// This works even after a frame that failed before its bloom or its post layer, so that the window can show why.
	c.err = nil
	if r.posted.framebuffer != 0 && r.posted.size == size {
		gl.Viewport(0, 0, int32(size[0]), int32(size[1]))
		r.copyPicture(r.posted.colors[0], [2]int{})
	} else {
		r.develop([2]int{})
	}
	r.drawOverlays()
	return c.finish("showing the picture")
}

// develop turns the HDR buffer into sRGB, from a corner of the bound framebuffer on.
func (r *Renderer) develop(corner [2]int) {
	c, e, format := &r.canvas, r.exposure, r.hdr.format
	bloom := e.bloom > 0 && r.bloom.levels != nil

	gl.Viewport(int32(corner[0]), int32(corner[1]), int32(format.size[0]), int32(format.size[1]))
	alpha := e.background[3]
	c.use("develop.glsl", defineIf("FIELDS", format.fields), defineIf("BLOOM", bloom), defineIf("FILMIC", e.filmic), defineIf("TRANSPARENT", alpha < 1))
	// The shader takes the premultiplied background both as linear light and as sRGB.
	linear, srgb := premultipliedLight(e.background), e.background
	for i := range 3 {
		srgb[i] *= alpha
	}
	c.setFloats("background", linear[:]...)
	c.setFloats("blank", srgb[:]...)
	c.setFloats("exposure", e.gain)
	c.setFloats("corner", float64(corner[0]), float64(corner[1]))
	c.bindTexture("light", gl.TEXTURE_2D, r.hdr.light())
	if format.fields {
		c.bindTexture("fields", gl.TEXTURE_2D, r.hdr.planes()[1])
	}
	if bloom {
		c.setTile("tile")
		c.setFloats("bloom", e.bloom)
		c.bindTexture("glow", gl.TEXTURE_2D, r.bloom.levels[0].colors[0])
	}
	c.drawFullScreen()
}
