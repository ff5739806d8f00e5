package plan

import (
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// Pick says how to find the element of a layer that is under the cursor.
type Pick struct {
	// Of is the buffer that the element belongs to. It is nil if the layer cannot tell.
	Of *scene.Buffer

	// Found is set for particles. It holds one uint2, whose y is the index plus 1, or 0 for no particle.
	Found *scene.Buffer

	// Without Found, Of is a field in the layer's box. It is seen on the plane that lies at the
	// distance At along Normal.
	Normal, At *formula.Formula
}

// PickParticles plans the search for the particle under the cursor. The radius is in the scene's units.
func (r *LayerReader) PickParticles(positions *scene.Buffer, radius ParticleSize) {
	if !r.planner.options.Live {
		return
	}
	found := r.Scratch("pick", uint2, formula.Const(1))
	call := NewCall("pick.cl").WithView().ReadsPositions("position", positions).WithSize(radius.InWorld()).With("count", positions.Len()).
		With("picked", found).With("cursor", formula.Slots(scene.CursorSlot, 2, formula.View)).With("reach", InPixels(formula.Const(8)))
	r.Compute([]*scene.Buffer{found},
		call.ForKernel("forget", found.Size),
		call.ForRound(false).ForKernel("pick", EachElement(positions), 256),
		call.ForRound(true).ForKernel("pick", EachElement(positions), 256))
	r.Layer.Pick = Pick{Of: positions, Found: found}
}
