package render

import (
	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/gpu/ogl"
	"tandem/internal/scene/camera"
)

// capTargets hold what cap.glsl reads. They are shared by all layers and passes, so they only grow. The first of
// each pair is for targets without multisampling.
type capTargets struct {
	crossings, colors [2]target
}

func (t *capTargets) release() {
	for i := range 2 {
		t.crossings[i].release()
		t.colors[i].release()
	}
}

// capBytes returns the memory of the capTargets that a view needs, given its HDR buffer and the size of its whole picture.
func capBytes(view *viewPlan, format hdrFormat, picture [2]int) int64 {
	var perSample int64
	for _, p := range view.parts {
		m, isMesh := p.drawing.(*mesh)
		if !isMesh || p.layer.Clip == nil || !p.layer.Clip.Caps {
			continue
		}
		perSample = max(perSample, 4)
		if m.color.Constant == nil {
			perSample = 16
		}
	}
	width, height := format.size[0], format.size[1]
	samples := width * height * format.samples
	if view.lighting != nil && view.lighting.casters != nil {
		side := camera.ShadowSide(0, float64(picture[0]), float64(picture[1]))
		width, height = max(width, side), max(height, side)
	}
	if view.lighting != nil || view.ordering != nil {
		samples += width * height
	}
	return perSample * int64(samples)
}

// drawCaps closes the cuts through the mesh. The cuts that face away show only in a translucent one.
func (m *mesh) drawCaps(c *canvas) {
	m.drawCap(c, true)
	if m.blend != blendOpaque {
		m.drawCap(c, false)
	}
}

// drawCap draws the cap where lines of sight enter what the clip keeps, or the one where they leave it.
func (m *mesh) drawCap(c *canvas, entered bool) {
	planes := enteredCuts(c)
	if !entered {
		planes ^= allCuts
	}
	if planes == noCuts || c.err != nil {
		return
	}
	samples := max(ogl.Limit(gl.SAMPLES), 1)
	kind, textureTarget := 0, uint32(gl.TEXTURE_2D)
	if samples > 1 {
		kind, textureTarget = 1, gl.TEXTURE_2D_MULTISAMPLE
	}
	crossings, colors := &c.caps.crossings[kind], &c.caps.colors[kind]
	varied := m.color.Constant == nil

	restore := interruptPass(c)
	bindScratch(c, crossings, samples, false, gl.RGBA8)
	m.countCrossings(c, planes, entered)
	if varied {
		bindScratch(c, colors, samples, true, gl.RGBA16F)
		m.drawWallColors(c, planes, entered)
	}
	restore()

	c.useForLayer("cap.glsl", m.blend, "OWN_DEPTH\nCLIPS_ITSELF", defineIf("MULTISAMPLED", samples > 1), defineIf("VARIED", varied))
	c.setBool("entered", entered)
	c.setValue("opacity", m.opacity)
	c.bindTexture("crossings", textureTarget, crossings.colors[0])
	if varied {
		c.bindTexture("colors", textureTarget, colors.colors[0])
	} else {
		c.setValue("constant_color", m.color.Constant)
	}
	c.drawFullScreen()
}

// interruptPass lets a drawing use a target of its own. It returns the function that goes back to the pass.
func interruptPass(c *canvas) (restore func()) {
	purpose, framebuffer, blends := c.pass, ogl.Limit(gl.DRAW_FRAMEBUFFER_BINDING), gl.IsEnabled(gl.BLEND)
	c.pass = plain
	gl.Disable(gl.BLEND)
	return func() {
		c.pass = purpose
		gl.BindFramebuffer(gl.FRAMEBUFFER, uint32(framebuffer))
		gl.DepthFunc(gl.LEQUAL)
		gl.DepthMask(c.opaque)
		if blends {
			gl.Enable(gl.BLEND)
		}
	}
}

// bindScratch binds a target that is at least as large as the frame, and clears its colours. The viewport stays.
func bindScratch(c *canvas, t *target, samples int, depth bool, format uint32) {
	if size := [2]int{max(t.size[0], c.Size[0]), max(t.size[1], c.Size[1])}; size != t.size {
		t.release()
		gl.ActiveTexture(gl.TEXTURE0) // Making a texture binds it, and the later units are the pass's.
		*t = newTarget(size, samples, depth, format)
		c.fail(ogl.Check("making room for the caps of a cut"))
	}
	gl.BindFramebuffer(gl.FRAMEBUFFER, t.framebuffer)
	var zero [4]float32
	gl.ClearBufferfv(gl.COLOR, 0, &zero[0])
}

// countCrossings tallies, by exclusive or, where each line of sight crosses the mesh. The first tally is of the whole
// line, and is 0 if the mesh is closed there. The second is of the part beyond the cuts, and is not 0 if they are inside it.
func (m *mesh) countCrossings(c *canvas, planes cuts, entered bool) {
	m.use(c, "COUNTING")
	gl.Enable(gl.COLOR_LOGIC_OP)
	defer gl.Disable(gl.COLOR_LOGIC_OP)
	gl.LogicOp(gl.XOR)

	c.setFloats("looking", 1)
	c.setFloats("tallies", 0, 1)
	m.drawWithin(c, planes)
	// Cuts that are left keep what lies before them, so what lies beyond is all the rest.
	if entered {
		c.setFloats("tallies", 1, 0)
	} else {
		c.setFloats("tallies", 1, 1)
	}
	m.drawWithin(c, noCuts)
	if !c.Pose.Orthographic { // The eye may be inside the part that is cut away.
		c.setFloats("looking", -1)
		c.setFloats("tallies", 1, 0)
		m.drawWithin(c, noCuts)
	}
}

// drawWallColors draws the colour of the kept surface that is nearest to the cuts on each line of sight.
func (m *mesh) drawWallColors(c *canvas, planes cuts, entered bool) {
	m.use(c, "COLORING")
	farthest := float32(1)
	if !entered {
		farthest = 0
		gl.DepthFunc(gl.GEQUAL)
	}
	gl.DepthMask(true)
	gl.ClearBufferfv(gl.DEPTH, 0, &farthest)
	m.drawWithin(c, planes)
}
