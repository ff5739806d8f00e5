package scene

import (
	"tandem/internal/elem"
	"tandem/internal/scene/formula"
)

// Pick says how to find the element of a layer that is under the cursor.
type Pick struct {
	Of *Buffer // nil if the layer cannot tell

	// Of particles: a uint2 whose y is 1 more than the index, or 0. Otherwise Of is a field in
	// the layer's box, seen on the plane at a distance along a normal.
	Found      *Buffer
	Normal, At *formula.Formula
}

// PicksParticles plans the search among positions, whose radii are in the world's units.
func (r *LayerReader) PicksParticles(positions *Buffer, radius Measure) {
	if !r.l.options.Live {
		return
	}
	found := r.Scratch("pick", elem.Type{Scalar: elem.UInt, Width: 2}, formula.Const(1))
	call := NewCall("pick.cl").Viewed().Reads("position", positions).Sized(radius).With("count", positions.Len()).With("picked", found).
		With("cursor", formula.Slots(CursorSlot, 2, formula.View)).With("reach", InPixels(formula.Const(8)))
	each := []*formula.Formula{positions.Len()}
	r.Compute([]*Buffer{found}, call.Of("forget", found.Size), call.Round(false).Of("pick", each, 256), call.Round(true).Of("pick", each, 256))
	r.Layer.Pick = Pick{Of: positions, Found: found}
}
