package plan

import (
	"cmp"
	"math"
	"math/big"

	"tandem/internal/elem"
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
		s := summary{name: "probe " + probe.Name, pos: probe.Pos, of: probe.Of, count: probe.Count, sumType: probe.Of.ReducedType(probe.Reduce)}
		s.of.Buffer = p.shown(s.of.Buffer, probe.Pos)
		s.squares = probe.Reduce == "rms"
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

func (p *Plan) sample(probe *scene.Probe, vars formula.Vars, summary []byte) elem.Number {
	if probe.Expression != nil {
		return probe.Expression.Number(vars, 0)
	}
	t := p.summaries[probe].Type.Scalar
	lane := func(i int) elem.Number { return t.GetNumber(summary[i*t.Size():]) }
	count, divisor := cmp.Or(probe.Count, probe.Of.Len()).Value(vars), 1.0
	if count == 0 {
		return elem.Number{}
	}
	switch probe.Reduce {
	case "min":
		return lane(minLane)
	case "max":
		return lane(maxLane)
	case "mean", "rms":
		divisor = count
	}
	if !t.Real() {
		sum := lane(highLane).Big()
		sum.Lsh(sum, 64).Add(sum, elem.ULong.GetNumber(summary[lowLane*t.Size():]).Big())
		return quotient(sum, int64(divisor))
	}
	_, scale := scaling(t)
	ordinary, large := lane(ordinaryLane).Float(), lane(largeLane).Float()
	if probe.Reduce == "rms" {
		return elem.FromFloat(rootMean(lane(smallLane).Float(), ordinary, large, scale, divisor))
	}
	if large == 0 {
		return elem.FromFloat(ordinary / divisor)
	}
	return elem.FromFloat(math.Ldexp((large+math.Ldexp(ordinary, -scale))/divisor, scale))
}

// quotient is exact if it is whole, and otherwise the nearest float.
func quotient(sum *big.Int, count int64) elem.Number {
	ratio := new(big.Rat).SetFrac(sum, big.NewInt(count))
	if ratio.IsInt() {
		return elem.FromBig(ratio.Num())
	}
	nearest, _ := ratio.Float64()
	return elem.FromFloat(nearest)
}

// rootMean takes the three sums of squares. A class of values counts only beside the next larger one.
func rootMean(small, ordinary, large float64, scale int, count float64) float64 {
	switch {
	case large != 0:
		return math.Ldexp(math.Sqrt((large+math.Ldexp(ordinary, -2*scale))/count), scale)
	case ordinary != 0:
		return math.Sqrt((ordinary + math.Ldexp(small, -2*scale)) / count)
	}
	return math.Ldexp(math.Sqrt(small/count), -scale)
}

// ProbeBuffers are those that the host reads to give a probe its value.
func (p *Plan) ProbeBuffers(probe *scene.Probe) []*scene.Buffer {
	buffers := p.BuffersRead(probe.Reads())
	if summary := p.Summary(probe); summary != nil {
		return append(buffers, summary)
	}
	return buffers
}
