package plan

import (
	"cmp"
	"slices"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/scene"
)

// planReduce summarises the buffer for each component of the result.
func (p *planner) planReduce(reduce scene.Reduce, pos fault.Pos) Group {
	of, into := reduce.Of, reduce.Into
	values := scene.Scalar{Buffer: of, Component: reduce.Components[0]}
	sumType := values.ReducedType(reduce.By)
	if into.Type.Scalar == elem.Double && sumType.Real() {
		sumType = elem.Double
	}
	results, passes := p.planSummary(summary{
		name: "reduction of " + of.Name + " to " + into.Name, pos: pos,
		of: values, count: reduce.Count, components: len(reduce.Components), sumType: sumType, squares: reduce.By == "rms",
	})
	call := NewCall("reduce.cl").summing(sumType).Define("INTO", into.Type.Scalar).Define("BY", slices.Index(scene.Reductions(), reduce.By)).
		Flag("INTO_REAL", into.Type.Scalar.Real()).With("summaries", results).With("into", Lanes{into}).With("count", cmp.Or(reduce.Count, of.Len()))
	if mayOverflow(of.Type.Scalar, into.Type.Scalar, p.mostTerms(reduce)) {
		p.checking(call, Overflow{Kind: "reduce", Pos: pos, Into: into})
	}
	return append(passes, p.launch(call.ForKernel("conclude", EachElement(results)), pos))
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
