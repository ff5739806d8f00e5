package render

import (
	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/scene"
)

// pass is one of the purposes for which a part is drawn. Its text is the macro that selects it in shaders/fragment.glsl.
type pass string

const (
	plain     pass = ""          // The part goes into the picture as it is.
	surveying pass = "SURVEYING" // It gives its nearest surface to a lighting.
	darkening pass = "DARKENING" // It goes into the picture with its shade.
	ranging   pass = "RANGING"   // It gives its depths to an ordering.
	profiling pass = "PROFILING" // It adds to the ordering's profile.
	weighing  pass = "WEIGHING"  // It adds to the compositor's sums.
	dimming   pass = "DIMMING"   // It adds the part of its light that gets through the absorbing parts.
)

// What a pass reads is on the texture units after those of a layer's own.
const (
	shadeUnit = maxUnits + iota
	surveyUnit
	rangesUnit
	profileUnit
)

// samplerUnits returns the unit of each sampler that a pass sets.
func samplerUnits() map[string][]int32 {
	drawn := make([]int32, profileImages)
	for i := range drawn {
		drawn[i] = profileUnit + int32(i)
	}
	return map[string][]int32{
		"shade_image": {shadeUnit}, "survey_image": {surveyUnit},
		"depth_ranges": {rangesUnit}, "joined_profile": {profileUnit}, "drawn_profile": drawn,
	}
}

// fixUnits points a new program's samplers at the units of the passes. The prefix starts their names.
func (p *program) fixUnits(prefix string) {
	for name, units := range samplerUnits() {
		if at := p.uniform(prefix + name); at >= 0 {
			gl.ProgramUniform1iv(p.id, at, int32(len(units)), &units[0])
		}
	}
}

// variant is what a layer's program depends on beside the layer's own keys.
type variant struct {
	pass    pass
	joined  bool // Kernels have added to the profile that the pass reads.
	clipped bool
}

func (v variant) defines() string {
	return string(v.pass) + defineIf("\nJOINED", v.joined) + defineIf("\nCLIP", v.clipped)
}

// variant returns that of the layer which is being drawn.
func (c *canvas) variant() variant {
	if c.pass == darkening && !c.opaque { // The shade is that of what lies behind it.
		return variant{clipped: c.clip != nil}
	}
	readsProfile := c.pass == weighing || c.pass == dimming
	return variant{pass: c.pass, joined: readsProfile && c.view.ordering.joined != nil, clipped: c.clip != nil}
}

// beginPass binds what the pass reads, and sets how it blends.
func (c *canvas) beginPass(p pass) {
	c.pass = p
	enableBlending()
	switch o := c.view.ordering; p {
	case surveying:
		gl.Disable(gl.BLEND)
	case darkening:
		c.bindOn(shadeUnit, c.view.lighting.shade)
		c.bindOn(surveyUnit, c.view.lighting.survey)
	case ranging:
		gl.BlendEquation(gl.MAX)
	case profiling:
		c.bindOn(rangesUnit, o.ranges)
		gl.BlendFunc(gl.ONE, gl.ONE)
	case weighing:
		c.bindProfile(o)
		gl.BlendFunc(gl.ONE, gl.ONE)
		gl.BlendFuncSeparatei(1, gl.ONE, gl.ONE, gl.ONE, gl.ONE_MINUS_SRC_ALPHA)
	case dimming:
		c.bindProfile(o)
	}
}

func (c *canvas) endPass() {
	c.pass = plain
	gl.BlendEquation(gl.FUNC_ADD)
	c.endLayers()
}

func (c *canvas) bindProfile(o *ordering) {
	c.bindOn(rangesUnit, o.ranges)
	if o.joined == nil {
		for i, image := range o.drawn {
			c.bindOn(profileUnit+uint32(i), image)
		}
	} else if o.isRead {
		c.bindOn(profileUnit, o.joined)
	}
}

// bindOn binds a buffer or an image to a unit that a sampler is fixed at.
func (c *canvas) bindOn(unit uint32, b *scene.Buffer) {
	if c.err == nil {
		c.bindObject(unit, b, b.Type)
	}
}
