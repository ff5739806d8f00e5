package render

import (
	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/gpu/ogl"
	"tandem/internal/plan"
)

// tubeColor is the default colour of tubes. On the ink of lines, their shading would hardly show.
const tubeColor = "#c8ccd4"

// radius is that of tubes or spheres in the view's units, ready for a shader that includes radius.glsl.
type radius struct {
	size    plan.ParticleSize
	each    plan.Value // This is what OpenGL reads, if each element has its own radius.
	defines string
}

// newRadius declares that OpenGL reads the buffer of a size in the scene's units, if it has one.
func newRadius(r *plan.LayerReader, size plan.ParticleSize) *radius {
	d := &radius{size: size.InWorld()}
	if size.By.Buffer != nil {
		d.each = r.DrawsValue("radii", d.size.Value())
		d.defines = valueDefines("radii", d.each)
	}
	return d
}

func (d *radius) bind(c *canvas) {
	if d.each.Buffer != nil {
		c.bindValue("radii", "radii_units", d.each)
		return
	}
	c.setValue("radius", d.size.Scale)
}

// padExtent has the camera leave room for a radius round each of the layer's positions.
func padExtent(r *plan.LayerReader, size plan.ParticleSize) {
	r.Layer.Extent.Pad = size.Scale
	if size.By.Buffer != nil {
		r.Layer.Extent.Pads = r.Summary(size.By)
	}
}

// asksForTubes reports whether the reader's table has the key radius, which makes its lines tubes.
func asksForTubes(r *plan.LayerReader) bool {
	n := r.Node.Get("radius")
	if n == nil {
		return false
	}
	if r.Node.Get("width") != nil {
		n.Errorf("there is both a radius and a width").Try("Keep radius for lit tubes, in world units, or width for flat lines, in pixels.")
	}
	return true
}

// readTubeRadius reads a radius that is one number for all tubes. It returns nil if there is none.
func readTubeRadius(r *plan.LayerReader) *radius {
	if !asksForTubes(r) {
		return nil
	}
	size := plan.ParticleSize{Scale: r.Number("radius", 1)}
	checkTubeRadius(r, size)
	return newRadius(r, size)
}

// checkTubeRadius refuses a radius with which nothing could ever be drawn.
func checkTubeRadius(r *plan.LayerReader, size plan.ParticleSize) {
	if stated := r.AtStart(size.Scale); size.By.Buffer == nil && size.Scale.Needs == 0 && !(stated >= 0) {
		r.Node.Get("radius").Errorf("radius is %v", stated).Try("Give a length above 0, in world units.")
	}
}

// useTubes selects a shader that includes tube.glsl, and sets the radius.
func useTubes(c *canvas, file, blend string, d *radius, defines, colorDefines string) {
	solid := blend == blendOpaque && !c.Pose.Flat
	c.useForLayer(file, blend, "TUBES\nOWN_DEPTH\nCLIPS_ITSELF", defineIf("SOLID", solid), d.defines, defines, colorDefines)
	c.setBool("capped", c.clip != nil && c.clip.Caps)
	d.bind(c)
	if solid {
		setSampleOffsets(c)
	}
}

// setSampleOffsets tells tube.glsl where the samples of the present target lie in a pixel.
func setSampleOffsets(c *canvas) {
	const most = 32
	var offsets [2 * most]float32
	samples := min(ogl.Limit(gl.SAMPLES), most)
	for k := range samples {
		gl.GetMultisamplefv(gl.SAMPLE_POSITION, uint32(k), &offsets[2*k])
		offsets[2*k] -= 0.5
		offsets[2*k+1] -= 0.5
	}
	samples = max(samples, 1) // A target without multisampling has one, in the middle.
	c.setInt("samples", samples)
	if at := c.uniform("sample_offsets"); at >= 0 {
		gl.Uniform2fv(at, int32(samples), &offsets[0])
	}
}
