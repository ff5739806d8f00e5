package render

import (
	"cmp"

	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/files/picture"
	"tandem/internal/gpu/ogl"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// exposure is the scene's light for one picture.
type exposure struct {
	background  [4]float64
	gain, bloom float64
	filmic      bool
}

func exposureOf(light scene.Light, vars formula.Vars) exposure {
	return exposure{rgba(light.Background, vars), light.Exposure.Value(vars), light.Bloom.Value(vars), light.Filmic}
}

func (e exposure) neutral() bool { return e.gain == 1 && e.bloom <= 0 && !e.filmic }

func rgba(f *formula.Formula, vars formula.Vars) [4]float64 {
	return [4]float64{f.At(vars, 0), f.At(vars, 1), f.At(vars, 2), f.At(vars, 3)}
}

// develop turns the film into sRGB in the bound framebuffer, and draws the overlays on that.
func (r *Renderer) toneMap() error {
	c, e, size := &r.canvas, r.exposure, r.hdr.format.size
	if c.err = nil; r.bloom.levels == nil { // after a frame that failed, the window still shows why
		e.bloom = 0
	}
	gl.Viewport(0, 0, int32(size[0]), int32(size[1]))
	c.use("develop.glsl", defineIf("FIELDS", r.hdr.format.fields), defineIf("BLOOM", e.bloom > 0), defineIf("FILMIC", e.filmic), defineIf("TRANSPARENT", e.background[3] < 1))
	linear, blank := e.background, e.background
	for i := range 3 {
		linear[i], blank[i] = picture.ToLinear(linear[i])*linear[3], blank[i]*blank[3]
	}
	c.setFloats("background", linear[:]...)
	c.setFloats("blank", blank[:]...)
	c.setFloats("exposure", e.gain)
	c.bindTexture("light", gl.TEXTURE_2D, r.hdr.light())
	if r.hdr.format.fields {
		c.bindTexture("fields", gl.TEXTURE_2D, r.hdr.planes()[1])
	}
	if e.bloom > 0 {
		whole := [2]float64{float64(c.Picture[0]), float64(c.Picture[1])}
		c.setFloats("tile", float64(c.Corner[0])/whole[0], float64(c.Corner[1])/whole[1], float64(size[0])/whole[0], float64(size[1])/whole[1])
		c.setFloats("bloom", e.bloom)
		c.bindTexture("glow", gl.TEXTURE_2D, r.bloom.levels[0].colors[0])
	}
	c.drawFullScreen()
	c.overlay.bars = 0
	c.record(&c.overlay.scene)
	for _, p := range r.orders[c.Pose.Flat].overlays {
		p.draw(c)
	}
	c.flushOverlay()
	return cmp.Or(c.err, ogl.Check("showing the picture"))
}
