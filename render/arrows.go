package render

import (
	"math"

	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// arrows shows a vector field at the points of an even grid.
type arrows struct {
	stroke   stroke
	vertices *scene.Buffer // It has two vertices for each arrow.
	color    layerColor
}

func readArrows(r *plan.LayerReader) []drawing {
	f := readFlow(r, 1.5)
	count := r.Count(r.Node.Get("count"), 0, 1)
	scale := r.Vector(r.Node.Get("scale"), 1, 1)
	if r.Failed() {
		return nil
	}
	if count == 0 {
		count = 24
		if len(f.source.Size) == 3 {
			count = 10
		}
	}
	// The longest side gets count arrows, and the others as many as the same spacing gives.
	spacing := longestSide(r, f.bounds) / float64(count)
	grid := []float64{1, 1, 1}
	for axis := range f.source.Size {
		grid[axis] = max(1, math.Round(sideOf(r, f.bounds, axis)/spacing))
	}
	total := grid[0] * grid[1] * grid[2]

	call := plan.NewCall("flow.cl").Define("ARROWS", 1).With("grid", formula.Const(grid...))
	var vectors plan.Value
	if scale != nil {
		vectors = plan.ParticleSize{Scale: scale, By: f.vectors()}.InWorld().Value()
	} else { // The longest arrow is then a little longer than the spacing.
		vectors = r.AutoRange(f.vectors(), false)
		call.Define("LONGEST", 1).With("longest", plan.InWorld(formula.Const(1.1*spacing)))
	}
	vertices, color := f.trace(r, call.ForKernel("arrows", plan.Items(total)), vectors, 2*total)
	return []drawing{&arrows{stroke: f.stroke, vertices: vertices.Buffer, color: color}}
}

func (a *arrows) traits() traits {
	t := a.stroke.traits(a.color)
	t.edges = true
	return t
}

func (a *arrows) draw(c *canvas) {
	a.stroke.use(c, "arrows.glsl", "", a.color.defines)
	a.color.bind(c)
	c.bindBuffer("positions", a.vertices, float4)
	c.drawArrays(gl.TRIANGLES, 9*c.count(a.vertices)/2) // An arrow is three triangles.
}
