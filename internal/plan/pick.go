package plan

import (
	"encoding/binary"

	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// Pick says how to find the element of a layer that is under the cursor.
type Pick struct {
	// Of is the buffer that the element belongs to. It is nil if the layer cannot tell.
	Of *scene.Buffer

	// Found is set for particles. It holds the winner of each Span, for Picked to read.
	Found *scene.Buffer
	// Radius is that of the particles, in the scene's units.
	Radius ParticleSize

	// Without Found, Of is a field in the layer's box. It is seen on the plane that lies at the
	// distance At along Normal or, without those, wherever the layer's surface is.
	Normal, At *formula.Formula
}

// Picked returns the index of the particle under the cursor, given the contents of Pick.Found.
// As within a span, the nearest wins, and of several that are as near, the last.
func Picked(contents []byte) (index int, found bool) {
	var best uint32
	for span := range len(contents) / uint2.Size() {
		words := contents[span*uint2.Size():]
		nearness, number := binary.LittleEndian.Uint32(words), binary.LittleEndian.Uint32(words[4:])
		if number > 0 && nearness >= best {
			best = nearness
			index, found = span*Span+int(number)-1, true
		}
	}
	return index, found
}

// PickParticles plans the search for the particle under the cursor. The radius is in the scene's units.
func (r *LayerReader) PickParticles(positions *scene.Buffer, radius ParticleSize) {
	if !r.planner.options.Live {
		return
	}
	found := r.Scratch("pick", uint2, positions.Len().Map(spansIn))
	call := NewCall("pick.cl").Define("SPAN", Span).WithView().WithClip(r.Layer.Clip).ReadsPositions("position", positions).WithSize(radius.InWorld()).With("count", r.Shown(positions)).
		With("picked", found).With("cursor", formula.Slots(scene.CursorSlot, 2, formula.View)).With("reach", InPixels(formula.Const(8)))
	r.Compute([]*scene.Buffer{found},
		call.ForKernel("forget", found.Size),
		call.ForRound(false).ForKernel("pick", []*formula.Formula{r.Shown(positions)}, 256),
		call.ForRound(true).ForKernel("pick", []*formula.Formula{r.Shown(positions)}, 256))
	r.Layer.Pick = Pick{Of: positions, Found: found, Radius: radius}
}
