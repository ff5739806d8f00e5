package plan

import (
	"math"

	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// planProbes adds a summary for each probe of a buffer. The value at a cell is the sum over that one cell.
func (p *planner) planProbes() {
	p.purpose = "the probes"
	for _, probe := range p.plan.Probes {
		if probe.Of.Buffer == nil {
			continue
		}
		s := summary{name: "probe " + probe.Name, pos: probe.Pos, of: probe.Of, sumType: probe.Of.ReducedType(probe.Reduce)}
		if probe.Cell != nil {
			s.first, s.count = probe.Cell, formula.Const(1)
		}
		p.plan.summaries[probe] = p.deriveSummary(s)
	}
}

// Summary returns the buffer that the device computes for a probe. It is nil for an expression.
func (p *Plan) Summary(probe *scene.Probe) *scene.Buffer { return p.summaries[probe] }

// Record stores a sample of a probe in vars, given the contents of its Summary, if it has one.
// The first sample also starts the probe's history.
func (p *Plan) Record(probe *scene.Probe, vars formula.Vars, summary []byte, first bool) {
	probe.Store(vars, p.sample(probe, vars, summary), first)
}

func (p *Plan) sample(probe *scene.Probe, vars formula.Vars, summary []byte) float64 {
	if probe.Expression != nil {
		return probe.Expression.Value(vars)
	}
	scalar := p.summaries[probe].Type.Scalar
	lane := func(i int) float64 { return scalar.Get(summary[i*scalar.Size():]) }
	switch probe.Reduce {
	case "mean":
		return lane(sumLane) / probe.Of.Len().Value(vars)
	case "rms":
		return math.Sqrt(lane(squaresLane) / probe.Of.Len().Value(vars))
	case "min":
		return lane(minLane)
	case "max":
		return lane(maxLane)
	}
	return lane(sumLane)
}
