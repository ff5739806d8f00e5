package render

import (
	"math"

	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// surface draws a 2D field as a lit height map, with z upwards.
type surface struct {
	field flatField
	// height is that of a value of 1. If the field's units are automatic, it is that of their whole range.
	height *formula.Formula
	quads  *formula.Formula // This is the number of the mesh's squares each way.
	// heights has the sample of each vertex. It is nil if every cell has a vertex.
	heights *scene.Buffer
}

func readSurface(r *plan.LayerReader) []drawing {
	s := &surface{field: readFlatField(r)}
	s.height = r.Vector(r.Node.Get("height"), 1, 1)
	detail := r.Count(r.Node.Get("detail"), 512, 1)
	shown := r.Scalar(s.field.source)
	color := r.Color(s.field.source, plan.Mapped)
	if r.Failed() {
		return nil
	}
	r.Layer.Pick = plan.Pick{Of: s.field.source}
	e := &r.Layer.Extent
	if s.height == nil {
		s.height = formula.Const(longestSide(r, s.field.bounds) / 5)
		s.field.value = r.AutoRange(shown, false)
		if r.SceneHas("axes") {
			r.Layer.Ranges = append(r.Layer.Ranges, s.field.value.Auto)
		}
	} else {
		// A value's share is then its z in the view's units.
		atOrigin := plan.InView(func(w plan.World, v formula.Vars) float64 {
			if s.height.Value(v) == 0 {
				return 0
			}
			return (w.Origin[2] - s.ground(v)) / s.height.Value(v)
		}, s.height, s.field.bounds)
		factor := plan.InView(func(w plan.World, v formula.Vars) float64 { return math.Ldexp(s.height.Value(v), w.Exponent) }, s.height)
		s.field.value = plan.Above(shown, atOrigin, factor)
		if !r.Blind() {
			e.Heights = r.Summary(shown)
		}
	}
	e.Deep, e.ZUp, e.Rise = true, true, s.height
	s.planMesh(r, float64(detail))
	s.field.planRelief(r, color)
	return []drawing{s}
}

// planMesh settles the mesh, which has at most detail squares along a side.
func (s *surface) planMesh(r *plan.LayerReader, detail float64) {
	source := s.field.source
	s.quads = formula.Join(source.Size...).Map(func(cells float64) float64 { return min(cells-1, detail) })
	r.DrawsVertices(plan.Computed(func(v formula.Vars) float64 { return 6 * s.quads.At(v, 0) * s.quads.At(v, 1) }, s.quads), "Make detail smaller.")
	across, along := r.AtStart(source.Size[0]), r.AtStart(source.Size[1])
	if !source.PerView() && (max(across, along)-1 <= detail || min(across, along) < 2) {
		return
	}
	vertices := s.quads.Map(func(quads float64) float64 { return quads + 1 })
	size := []*formula.Formula{vertices.Component(0), vertices.Component(1)}
	s.heights = r.Draws(r.Scratch("heights", float1, size...))
	call := plan.NewCall("surface.cl").Define("DIMS", 2).ReadsValue("source", s.field.value).
		With("cells", source.Extent()).With("quads", s.quads).With("samples", s.heights)
	r.Compute([]*scene.Buffer{s.heights}, call.ForKernel("heights", size, 16, 4))
}

// ground returns the z of the bounds.
func (s *surface) ground(v formula.Vars) float64 { return s.field.bounds.At(v, 2) }

// valueAt returns the value that is drawn at a z of the scene.
func (s *surface) valueAt(c *canvas, z float64) float64 {
	share := (z - s.ground(c.Vars)) / s.height.Value(c.Vars)
	if s.field.value.Auto == nil {
		return share
	}
	ends := c.Ranges[s.field.value.Auto.Index]
	return ends[0] + share*(ends[1]-ends[0])
}

func surfacesAmong(parts []part) (surfaces []*surface) {
	for _, p := range parts {
		if s, ok := p.drawing.(*surface); ok {
			surfaces = append(surfaces, s)
		}
	}
	return surfaces
}

// axisValues returns the values that an axis shows at two of its coordinates. They are those
// coordinates, except along z under a surface, where they are the field's values. If several surfaces
// have different values there, none would be true of all, and both results are NaN.
func (c *canvas) axisValues(axis int, from, to float64) (low, high float64) {
	if axis != 2 || c.surfaces == nil {
		return from, to
	}
	low, high = c.surfaces[0].valueAt(c, from), c.surfaces[0].valueAt(c, to)
	for _, s := range c.surfaces {
		if s.valueAt(c, from) != low || s.valueAt(c, to) != high || math.IsInf(high, 0) {
			return math.NaN(), math.NaN()
		}
	}
	return low, high
}

func (s *surface) traits() traits { return traits{opaque: true, edges: true} }

func (s *surface) draw(c *canvas) {
	s.field.use(c, "surface.glsl", defineIf("COARSE", s.heights != nil))
	if s.heights != nil {
		c.bindBuffer("heights", s.heights, s.heights.Type)
	}
	ground, height := c.world.Length(s.ground(c.Vars)-c.world.Origin[2]), c.world.Length(s.height.Value(c.Vars))
	if s.field.value.Auto == nil && height != 0 {
		ground, height = 0, 1
	}
	c.setFloats("ground", ground)
	c.setFloats("height", height)
	c.setValue("quads", s.quads)
	gl.Enable(gl.CLIP_DISTANCE0)
	c.drawArrays(gl.TRIANGLES, 6*int(s.quads.At(c.Vars, 0))*int(s.quads.At(c.Vars, 1)))
	gl.Disable(gl.CLIP_DISTANCE0)
}
