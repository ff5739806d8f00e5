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
	stroke
	vertices *scene.Buffer
	color    layerColor
}

func readArrows(r *plan.LayerReader) []drawing {
	f := readFlow(r, 1.5)
	count, scale := r.Count(r.Node.Get("count"), 0, 1), r.Vector(r.Node.Get("scale"), 1, 1)
	if r.Failed() {
		return nil
	}
	if count == 0 {
		count = map[int]int{2: 24, 3: 10}[len(f.source.Size)]
	}
	spacing, grid, total := longestSide(r, f.bounds)/float64(count), []float64{1, 1, 1}, 1.0
	for axis := range f.source.Size {
		grid[axis] = max(1, math.Round(sideOf(r, f.bounds, axis)/spacing))
		total *= grid[axis]
	}
	call := plan.NewCall("flow.cl").ForKernel("arrows", nil).Define("ARROWS", 1).With("grid", formula.Const(grid...)).With("scale", scale)
	if scale == nil {
		call.Define("LONGEST", 1).With("scale", 1.1*spacing).With("speeds", r.AutoRange(scene.Scalar{Buffer: f.source, Component: scene.Length}, false))
	}
	vertices, color := f.trace(r, call, total, 2*total)
	return []drawing{&arrows{f.stroke, r.Draws(vertices), newLayerColor(r, color)}}
}

func (a *arrows) traits() traits { return traits{opaque: a.stroke.traits().opaque, edges: true} }

func (a *arrows) draw(c *canvas) {
	a.use(c, "arrows.glsl", "", a.color.defines)
	a.color.bind(c)
	c.bindBuffer("positions", a.vertices, float4)
	c.drawArrays(gl.TRIANGLES, 9*c.count(a.vertices)/2)
}
