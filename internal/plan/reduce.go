package plan

import (
	"slices"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/scene"
)

// planReduce summarises the buffer once for each component of the result.
func (p *planner) planReduce(reduce scene.Reduce, pos fault.Pos) Group {
	of, into := reduce.Of, reduce.Into
	var passes Group
	for lane, component := range reduce.Components {
		values := scene.Scalar{Buffer: of, Component: component}
		sumType := values.ReducedType(reduce.By)
		if into.Type.Scalar == elem.Double && sumType.Real() {
			sumType = elem.Double
		}
		name := "reduction of " + of.Name + " to " + into.Name
		result, summarise := p.planSummary(summary{name: name, pos: pos, of: values, sumType: sumType, squares: reduce.By == "rms"})
		call := NewCall("reduce.cl").summing(sumType).Define("INTO", into.Type.Scalar).Define("BY", slices.Index(scene.Reductions(), reduce.By)).
			Flag("INTO_REAL", into.Type.Scalar.Real()).With("summary", result).With("into", Lanes{into}).With("lane", lane).With("count", of.Len())
		if mayOverflow(of.Type.Scalar, into.Type.Scalar, p.mostTerms(reduce)) {
			p.checking(call, Overflow{Kind: "reduce", Pos: pos, Into: into})
		}
		passes = append(passes, summarise...)
		passes = append(passes, p.launch(call.ForKernel("conclude", Items(1)), pos))
	}
	return passes
}

// mostTerms says how many times as large as an element the result may be.
func (p *planner) mostTerms(reduce scene.Reduce) float64 {
	switch {
	case reduce.By != "sum":
		return 1
	case reduce.Of.PerView():
		return 1 << 32 // No view has more pixels.
	}
	return p.plan.TypicalLen(reduce.Of)
}
