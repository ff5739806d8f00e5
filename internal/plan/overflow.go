package plan

import (
	"fmt"
	"math"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/scene"
)

// Overflow is a scan or a reduce whose results may not fit their buffer.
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
func (p *planner) checking(call Call, o Overflow) {
	flag := p.flag(Failure{
		Pos: o.Pos, What: fmt.Sprintf("a result of this %s does not fit in %s, %s", o.Kind, o.Into.Name, fault.A(o.Into.Kind())),
		Remedy: fmt.Sprintf("Give %s a type that holds it, such as long or double.", o.Into.Name),
	})
	call.Define("CHECKED", 1).With("flags", p.plan.Flags).With("flag", flag)
}
