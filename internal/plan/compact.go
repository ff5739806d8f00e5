package plan

import (
	"tandem/internal/fault"
	"tandem/internal/scene"
)

// planCompact counts the kept elements before each one, which gives the new order. The values then move as after a sort.
func (p *planner) planCompact(compact scene.Compact, pos fault.Pos) Group {
	length := p.plan.TypicalLen(compact.Keep)
	before := p.scratch("kept before", uint1, pos, length+1)
	order := p.scratch("order", uint1, pos, length)
	keepBits := unsignedLike(compact.Keep.Type)
	call := NewCall("compact.cl").Define("KEEP", keepBits).Flag("REAL", compact.Keep.Type.Scalar.Real()).Define("COUNT", compact.Count.Type).
		With("keep", Cast{compact.Keep, keepBits}).With("before", before).With("order", order).With("count", compact.Count).With("length", length)

	passes := Group{p.launch(call.ForKernel("mark", Items(length+1), 256), pos)}
	passes = append(passes, p.planScan(scene.Scan{Of: before, Into: before}, 0, pos)...)
	passes = append(passes, p.launch(call.ForKernel("arrange", Items(length), 256), pos))
	for _, values := range compact.Values {
		passes = append(passes, p.planGather(values, order, length, pos)...)
	}
	return passes
}
