package render

import (
	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// flow is what arrows and streamlines have in common: a kernel reads the field where it lies,
// and writes a few vertices for OpenGL.
type flow struct {
	source *scene.Buffer
	bounds *formula.Formula
	color  plan.Color
	stroke stroke
}

func readFlow(r *plan.LayerReader, width float64) flow {
	f := flow{source: r.Buffer("source", plan.Vectors())}
	f.bounds = r.Bounds(f.source)
	f.color, f.stroke = r.Color(f.source, plan.Mapped), readStroke(r, width)
	return f
}

// trace plans a kernel of flow.cl. It gives the vertices, and their colour.
func (f flow) trace(r *plan.LayerReader, call plan.Call, items, vertices float64) (*scene.Buffer, plan.Color) {
	position, elements := r.Scratch("vertices", float4, formula.Const(vertices)), r.Scratch("colours", float4, formula.Const(vertices))
	call.WithField(f.source, f.bounds).Reads("source", f.source).With("vertices", position).With("elements", elements)
	addColor(r, f.color, call)
	r.Compute([]*scene.Buffer{position, elements}, call.ForKernel(call.Kernel, []*formula.Formula{formula.Const(items)}))
	color := f.color
	if color.By.Buffer != nil {
		color.By.Buffer = elements
	}
	return position, color
}
