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
func (r *Renderer) develop() error {
	c, e, size := &r.canvas, r.shown, r.film.format.size
	if c.err = nil; r.bloom.levels == nil { // after a frame that failed, the window still shows why
		e.bloom = 0
	}
	gl.Viewport(0, 0, int32(size[0]), int32(size[1]))
	c.use("develop.glsl", flag("FIELDS", r.film.format.fields), flag("BLOOM", e.bloom > 0), flag("FILMIC", e.filmic), flag("TRANSPARENT", e.background[3] < 1))
	linear, blank := e.background, e.background
	for i := range 3 {
		linear[i], blank[i] = picture.ToLinear(linear[i])*linear[3], blank[i]*blank[3]
	}
	c.floats("background", linear[:]...)
	c.floats("blank", blank[:]...)
	c.floats("exposure", e.gain)
	c.texture("light", gl.TEXTURE_2D, r.film.light())
	if r.film.format.fields {
		c.texture("fields", gl.TEXTURE_2D, r.film.planes()[1])
	}
	if e.bloom > 0 {
		whole := [2]float64{float64(c.Picture[0]), float64(c.Picture[1])}
		c.floats("tile", float64(c.Corner[0])/whole[0], float64(c.Corner[1])/whole[1], float64(size[0])/whole[0], float64(size[1])/whole[1])
		c.floats("bloom", e.bloom)
		c.texture("glow", gl.TEXTURE_2D, r.bloom.levels[0].colors[0])
	}
	c.fullScreen()
	c.overlay.bars = 0
	c.record(&c.overlay.scene)
	for _, p := range r.orders[c.Pose.Flat].overlays {
		p.draw(c)
	}
	c.flushOverlay()
	return cmp.Or(c.err, ogl.Check("showing the picture"))
}
