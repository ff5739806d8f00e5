package plan

import (
	"math"
	"slices"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// Overflow is a scan or a reduce whose results may not fit their buffer. Only its kernel can tell.
type Overflow struct {
	Kind string
	Pos  fault.Pos
	Into *scene.Buffer
}

// mayOverflow reports whether some sum of so many terms would be wrong as an into. Between two floats
// of one type that is left to the blow-up watch, since the sum is then infinite.
func mayOverflow(of, into elem.Scalar, terms float64) bool {
	if into.Real() {
		return of == elem.Double && into != elem.Double
	}
	if !of.Unsigned() && into.Unsigned() {
		return true
	}
	magnitude := func(t elem.Scalar) float64 {
		if t.Unsigned() {
			return math.Ldexp(1, 8*t.Size())
		}
		return math.Ldexp(1, 8*t.Size()-1)
	}
	return terms*magnitude(of) > magnitude(into)
}

// checking has a call's kernels test their results, as overflow.h describes.
func (p *planner) checking(call Call, o Overflow) Call {
	plan := p.plan
	if plan.OverflowFlags == nil {
		count := Computed(func(formula.Vars) float64 { return float64(len(plan.Overflows)) })
		plan.OverflowFlags = p.newPrivate("overflows", uint1, o.Pos, count)
	}
	if !slices.Contains(plan.Overflows, o) { // The components of a vector share one.
		plan.Overflows = append(plan.Overflows, o)
	}
	return call.Define("CHECKED", 1).With("flags", plan.OverflowFlags).With("flag", slices.Index(plan.Overflows, o))
}
