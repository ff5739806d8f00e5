package render

import (
	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// surface draws a 2D field as a lit height map, with z upwards.
type surface struct {
	field     flatField
	height    *formula.Formula
	autoRange *scene.Buffer // It is set if the scene states no height. The field's range then fills the height.
	detail    int           // This is the greatest number of squares along a side.
}

func readSurface(r *plan.LayerReader) []drawing {
	s := &surface{field: readFlatField(r)}
	s.height = r.Vector(r.Node.Get("height"), 1, 1)
	s.detail = r.Count(r.Node.Get("detail"), 512, 1)
	s.field.value = r.Scalar(s.field.source)
	color := r.Color(s.field.source, plan.Mapped)
	if r.Failed() {
		return nil
	}
	e := &r.Layer.Extent
	if s.height == nil {
		s.height = formula.Const(longestSide(r, s.field.bounds) / 5)
		s.autoRange = r.Draws(r.AutoRange(s.field.value, false))
	} else if !r.Blind() {
		e.Heights = r.Summary(s.field.value)
	}
	e.Deep, e.ZUp, e.Rise = true, true, s.height
	s.field.planDrawing(r, color)
	return []drawing{s}
}

func (s *surface) traits() traits { return traits{opaque: true, edges: true} }

func (s *surface) draw(c *canvas) {
	s.field.use(c, "surface.glsl", defineIf("FITTED", s.autoRange != nil))
	c.setValue("height", s.height)
	if s.autoRange != nil {
		c.bindBuffer("extremes", s.autoRange, float4)
	}
	across := min(int(s.field.cells.At(c.Vars, 0))-1, s.detail)
	along := min(int(s.field.cells.At(c.Vars, 1))-1, s.detail)
	c.setFloats("quads", float64(across), float64(along))
	gl.Enable(gl.CLIP_DISTANCE0)
	c.drawArrays(gl.TRIANGLES, 6*across*along)
	gl.Disable(gl.CLIP_DISTANCE0)
}
