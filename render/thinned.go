package render

import (
	"math"

	"tandem/internal/elem"
	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// thinned stands in for a field that is too large for OpenGL, where a shader may read any of its cells.
// It keeps evenly spaced cells.
type thinned struct {
	r     *plan.LayerReader
	field *scene.Buffer
	size  []*formula.Formula
}

func newThinned(r *plan.LayerReader, field *scene.Buffer) thinned {
	most := min(1<<26, float64(r.TexelLimit()))
	across, along := r.AtStart(field.Size[0]), r.AtStart(field.Size[1])
	stride := math.Ceil(math.Sqrt(across * along / most))
	for math.Ceil(across/stride)*math.Ceil(along/stride) > most {
		stride = math.Ceil(1.01 * stride)
	}
	return thinned{r, field, []*formula.Formula{formula.Const(math.Ceil(across / stride)), formula.Const(math.Ceil(along / stride))}}
}

// copy completes a call that reads the field, and returns the buffer of that type which it fills.
func (t thinned) copy(role string, call plan.Call, element elem.Type) *scene.Buffer {
	to := t.r.Scratch("thinned "+role, element, t.size...)
	call.Define("TO", element).With("to", to).With("cells", t.field.Extent()).With("kept", formula.Join(t.size...))
	t.r.Compute([]*scene.Buffer{to}, call.ForKernel("thin", t.size, 32, 4))
	return to
}

// value returns a thinned value, which is in its units already.
func (t thinned) value(role string, v plan.Value) plan.Value {
	samples := t.copy(role, plan.NewCall("thin.cl").ReadsValue("source", v), float1)
	return plan.Value{Scalar: scene.Scalar{Buffer: samples}, Units: v.Units, InUnits: true}
}

// color is newLayerColor for the thinned field.
func (t thinned) color(color plan.Color) layerColor {
	switch {
	case color.By.Buffer == nil:
		return newLayerColor(t.r, color)
	case color.Map != "":
		return newMappedColor(t.r, color, t.value("colours", color.Value()))
	}
	call := plan.NewCall("thin.cl")
	addColor(t.r, color, call)
	element := float4
	if color.Packed() || color.By.Type.Scalar == elem.UChar && color.Unit == 255 {
		element.Scalar = elem.UChar
	}
	color.By.Buffer = t.copy("colours", call, element)
	return newLayerColor(t.r, color)
}
