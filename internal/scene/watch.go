package scene

import (
	"math"

	"tandem/internal/elem"
	"tandem/internal/scene/formula"
)

// planWatch gives each buffer of floats that has not opted out a pass that looks for NaN and
// infinity. It leaves the first such index in Alarms, at the buffer's own index.
func (l *loader) planWatch() {
	s := l.scene
	exempt := make([]bool, len(s.Buffers))
	for i, b := range s.Buffers {
		exempt[i] = b.unwatched
	}
	s.AddSwapped(exempt)
	for i, b := range s.Buffers {
		if exempt[i] || !b.Type.Scalar.Real() || b.PerView() || s.Step == nil {
			continue
		}
		if s.Alarms == nil {
			s.Alarms = l.private("blow-up watch", uint1, b.Pos, formula.Const(float64(len(s.Buffers))))
		}
		call := NewCall("watch.cl").With("alarms", s.Alarms).With("slot", b.Index)
		if b.Format != nil {
			b.Watch = l.call(call.Reads("source", b).Of("watch_image", b.Size), b.Pos)
			continue
		}
		exponent := map[elem.Scalar]int{elem.Half: 0x7C00, elem.Float: 0x7F80, elem.Double: 0x7FF0}[b.Type.Scalar]
		call.With("source", Cast{b, elem.Type{Scalar: elem.UShort, Width: 1}}).With("count", b.Len()).With("exponent", exponent).
			With("words", b.Type.Scalar.Size()/2).With("lanes", b.Type.Lanes()).With("width", b.Type.Width)
		b.Watch = l.call(call.Of("watch", []*formula.Formula{b.Len()}, 256), b.Pos)
	}
}

// Given reports whether NaN or infinity in b's starting contents may be the scene's own choice.
func (b *Buffer) Given() bool {
	for lane := range b.Type.Width {
		if v := b.Type.Scalar.Get(b.Fill[lane*b.Type.Scalar.Size():]); math.IsNaN(v) || math.IsInf(v, 0) {
			return true
		}
	}
	return b.Values != nil || b.File != nil || b.Load != nil
}
