package render

import (
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// flow is what arrows and streamlines have in common: a kernel reads the field where it lies,
// and writes a few vertices for OpenGL.
type flow struct {
	source *scene.Buffer
	bounds *formula.Formula
	color  scene.Color
	pen    pen
}

func readFlow(r *scene.LayerReader, width float64) flow {
	f := flow{source: r.Buffer("source", scene.Vectors())}
	f.bounds = r.Bounds(f.source)
	f.color, f.pen = r.Color(f.source, scene.Mapped), readPen(r, width)
	return f
}

// trace plans a kernel of flow.cl. It gives the vertices, and their colour.
func (f flow) trace(r *scene.LayerReader, call scene.Call, items, vertices float64) (*scene.Buffer, scene.Color) {
	position, elements := r.Scratch("vertices", float4, formula.Const(vertices)), r.Scratch("colours", float4, formula.Const(vertices))
	call.Field(f.source, f.bounds).Reads("source", f.source).With("vertices", position).With("elements", elements)
	addColor(r, f.color, call)
	r.Compute([]*scene.Buffer{position, elements}, call.Of(call.Kernel, []*formula.Formula{formula.Const(items)}))
	color := f.color
	if color.By.Buffer != nil {
		color.By.Buffer = elements
	}
	return position, color
}
