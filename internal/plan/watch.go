package plan

import (
	"encoding/binary"
	"slices"

	"tandem/internal/elem"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// Watch is a pass that looks for NaN and infinity in a buffer. Each Span of the buffer has a slot of two
// words in Plan.Alarms: the first element of that span that is NaN, and the first that is infinite.
type Watch struct {
	Buffer *scene.Buffer
	Pass   *Pass

	FirstSlot, Slots int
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
	slots := 0
	for i, b := range buffers {
		if exempt[i] || b.PerView() || len(WatchedFields(b)) == 0 {
			continue
		}
		if plan.Alarms == nil {
			words := Computed(func(formula.Vars) float64 { return float64(2 * slots) }) // It is read once all slots are counted.
			plan.Alarms = p.newPrivate("blow-up watch", uint1, b.Pos, words)
		}
		w := Watch{Buffer: b, FirstSlot: slots, Slots: int(spansIn(plan.TypicalLen(b)))}
		w.Pass = p.launch(p.watchCall(b, plan.Alarms, w.FirstSlot), b.Pos)
		plan.Watches = append(plan.Watches, w)
		slots += w.Slots
	}
}

// WatchedFields lists the parts of b's elements in which NaN is a blow-up. For a buffer of floats that is
// the element itself. What looks like NaN in a union may be a sound value of another of its members.
func WatchedFields(b *scene.Buffer) (fields []elem.Field) {
	for f := range b.AsField().Values() {
		if f.Type.Scalar.Real() && !f.InUnion {
			fields = append(fields, f)
		}
	}
	return fields
}

// watchStructs completes a call for a buffer of structs. It gives the kernel a table of the offset
// and the size of each watched number.
func (p *planner) watchStructs(call Call, b *scene.Buffer) Call {
	var table []byte
	for _, f := range WatchedFields(b) {
		t, _ := f.Value()
		for i := range t.Width {
			table = binary.LittleEndian.AppendUint32(table, uint32(f.Offset+i*t.Scalar.Size()))
			table = binary.LittleEndian.AppendUint32(table, uint32(t.Scalar.Size()))
		}
	}
	count := len(table) / uint2.Size()
	numbers := p.newPrivate("the watched numbers of "+b.Name, uint2, b.Pos, formula.Const(float64(count)))
	numbers.Values = table
	call.Define("NUMBERS", count).With("numbers", numbers).With("count", b.Len()).
		With("source", Cast{b, elem.Type{Scalar: elem.UChar, Width: 1}}).With("stride", b.Type.Size())
	return call.ForKernel("watch_structs", Items(p.plan.TypicalLen(b)*float64(count)), 256)
}

func (p *planner) watchCall(b, alarms *scene.Buffer, slot int) Call {
	call := NewCall("watch.cl").Define("SPAN", Span).With("alarms", alarms).With("slot", slot)
	if b.Type.Struct != nil {
		return p.watchStructs(call, b)
	}
	if b.Format != nil {
		return call.Reads("source", b).ForKernel("watch_image", b.Size)
	}
	// One kernel serves all three types, since it tests only the exponent in a number's top 16 bits.
	exponentMask := map[elem.Scalar]int{elem.Half: 0x7C00, elem.Float: 0x7F80, elem.Double: 0x7FF0}[b.Type.Scalar]
	call.With("source", Cast{b, elem.Type{Scalar: elem.UShort, Width: 1}}).With("count", b.Len()).With("exponent", exponentMask).
		With("words", b.Type.Scalar.Size()/2).With("lanes", b.Type.Lanes()).With("width", b.Type.Width)
	return call.ForKernel("watch", EachElement(b), 256)
}
