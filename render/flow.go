package render

import (
	"tandem/internal/elem"
	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// flow is what arrows and streamlines have in common: a kernel reads the vector field in place,
// and writes a few vertices for OpenGL.
type flow struct {
	source *scene.Buffer
	bounds *formula.Formula
	color  plan.Color
	stroke stroke
}

func readFlow(r *plan.LayerReader, defaultWidth float64) flow {
	f := flow{source: r.Buffer("source", plan.Vectors())}
	f.bounds = r.Bounds(f.source)
	f.color = r.Color(f.source, plan.Mapped)
	f.stroke = readStroke(r, defaultWidth)
	return f
}

// vectors returns the field as a value, which is its vectors' length.
func (f flow) vectors() scene.Scalar { return scene.Scalar{Buffer: f.source, Component: scene.Length} }

// trace plans a kernel of flow.cl that writes count vertices. It returns those and their colour.
func (f flow) trace(r *plan.LayerReader, call plan.Call, vectors plan.Value, count float64) (plan.Places, layerColor) {
	vertices := r.Scratch("vertices", float4, formula.Const(count))
	// The kernel samples what the layer is coloured by at each vertex.
	samples := r.Scratch("colours", float4, formula.Const(count))
	call.WithField(f.source, f.bounds).ReadsValue("source", vectors).With("vertices", vertices).With("elements", samples)
	addColor(r, f.color, call)
	r.Compute([]*scene.Buffer{vertices, samples}, call)
	places, color := plan.Places{Buffer: r.Draws(vertices), InUnits: true}, f.color
	if color.Map != "" {
		return places, newMappedColor(r, color, plan.Value{Scalar: scene.Scalar{Buffer: samples}, Units: color.Units, InUnits: true})
	}
	if color.By.Buffer != nil {
		color.By.Buffer = samples
	}
	return places, newLayerColor(r, color)
}

// directionsOf returns a field of vectors of which only the directions matter, so that any units will do in which floats can hold them.
func directionsOf(r *plan.LayerReader, source *scene.Buffer) plan.Value {
	vectors := scene.Scalar{Buffer: source, Component: scene.Length}
	if source.Type.Scalar == elem.Double {
		return r.AutoRange(vectors, false)
	}
	return plan.Times(vectors, formula.Const(1))
}
