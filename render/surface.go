package render

import (
	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// surface draws a 2D field as a lit height map, with z upwards.
type surface struct {
	flatField
	height   *formula.Formula
	extremes *scene.Buffer // where the height is fitted to the range
	detail   int           // the most squares along a side
}

func readSurface(r *plan.LayerReader) []drawing {
	s := &surface{flatField: readFlatField(r), height: r.Vector(r.Node.Get("height"), 1, 1), detail: r.Count(r.Node.Get("detail"), 512, 1)}
	s.value = r.Scalar(s.source)
	color := r.Color(s.source, plan.Mapped)
	if r.Failed() {
		return nil
	}
	e := &r.Layer.Extent
	if e.Deep, e.ZUp = true, true; s.height == nil {
		s.height, s.extremes = formula.Const(longestSide(r, s.bounds)/5), r.Draws(r.AutoRange(s.value, false))
	} else if !r.Blind() {
		e.Heights = r.Summary(s.value)
	}
	e.Rise = s.height
	s.planDrawing(r, color)
	return []drawing{s}
}

func (s *surface) traits() traits { return traits{opaque: true, edges: true} }

func (s *surface) draw(c *canvas) {
	s.use(c, "surface.glsl", defineIf("FITTED", s.extremes != nil))
	if c.setValue("height", s.height); s.extremes != nil {
		c.bindBuffer("extremes", s.extremes, float4)
	}
	across, along := min(int(s.cells.At(c.Vars, 0))-1, s.detail), min(int(s.cells.At(c.Vars, 1))-1, s.detail)
	c.setFloats("quads", float64(across), float64(along))
	gl.Enable(gl.CLIP_DISTANCE0)
	c.drawArrays(gl.TRIANGLES, 6*across*along)
	gl.Disable(gl.CLIP_DISTANCE0)
}
