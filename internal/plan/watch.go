package plan

import (
	"slices"

	"tandem/internal/elem"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// Watch is a pass that looks for NaN and infinity in a buffer. Plan.Alarms has two words for each
// buffer, at twice its index: the first element that is NaN, and the first that is infinite.
type Watch struct {
	Buffer *scene.Buffer
	Pass   *Pass
}

// planWatches adds a watch for each buffer of floats that has not opted out.
func (p *planner) planWatches() {
	plan := p.plan
	if plan.Step == nil {
		return
	}
	p.purpose = "the blow-up watch"
	buffers := slices.Clone(plan.Buffers)
	exempt := make([]bool, len(buffers))
	for i, b := range buffers {
		exempt[i] = b.Unwatched
	}
	plan.AddSwapped(exempt)
	for i, b := range buffers {
		if exempt[i] || !b.Type.Scalar.Real() || b.PerView() {
			continue
		}
		if plan.Alarms == nil {
			plan.Alarms = p.newPrivate("blow-up watch", uint1, b.Pos, formula.Const(float64(2*len(buffers))))
		}
		plan.Watches = append(plan.Watches, Watch{Buffer: b, Pass: p.launch(watchCall(b, plan.Alarms), b.Pos)})
	}
}

func watchCall(b, alarms *scene.Buffer) Call {
	call := NewCall("watch.cl").With("alarms", alarms).With("slot", b.Index)
	if b.Format != nil {
		return call.Reads("source", b).ForKernel("watch_image", b.Size)
	}
	// One kernel serves all three types, since it tests only the exponent in a number's top 16 bits.
	exponentMask := map[elem.Scalar]int{elem.Half: 0x7C00, elem.Float: 0x7F80, elem.Double: 0x7FF0}[b.Type.Scalar]
	call.With("source", Cast{b, elem.Type{Scalar: elem.UShort, Width: 1}}).With("count", b.Len()).With("exponent", exponentMask).
		With("words", b.Type.Scalar.Size()/2).With("lanes", b.Type.Lanes()).With("width", b.Type.Width)
	return call.ForKernel("watch", EachElement(b), 256)
}
