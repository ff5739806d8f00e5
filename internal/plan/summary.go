package plan

import (
	"fmt"
	"math"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// filter says which values a summary counts. The numbers are those of kernels/engine/summary.cl.
type filter int

const (
	allValues filter = iota // One NaN then spoils the result.
	finiteValues
	positiveValues
)

// These are the components of a summary's result. A sum is kept in parts, so that it cannot overflow.
const (
	// A sum of integers has 128 bits.
	lowLane, highLane = 0, 1

	// Floats are added up by their magnitude, as in Blue's algorithm for the norm: the ordinary ones as
	// they are, and the large ones scaled down. Only a sum of squares has the small ones, scaled up.
	ordinaryLane, largeLane, smallLane = 0, 1, 2

	// A summary of squares lacks these.
	minLane, maxLane = 2, 3
)

// scaling says, as exponents of two, beyond which magnitude a float is large or small, and by how
// much it is then scaled. Any 2^34 squares of one class then add up within the type's range.
func scaling(t elem.Scalar) (limit, scale int) {
	if t == elem.Double {
		return 400, 600
	}
	return 40, 86
}

// summing adds the macros that describe the sums of a summary.
func (c Call) summing(t elem.Scalar) Call {
	limit, scale := scaling(t)
	powerOfTwo := "0x1p%df"
	if t == elem.Double {
		powerOfTwo = "0x1p%d"
	}
	for name, exponent := range map[string]int{"LARGE": limit, "SMALL": -limit, "GROW": scale, "SHRINK": -scale} {
		c.Define(name, fmt.Sprintf(powerOfTwo, exponent))
	}
	return c.Define("SUM", t).Define("SUM_"+string(t), 1).Flag("REAL", t.Real())
}

// summary asks for the sum, the minimum and the maximum of a buffer's values.
type summary struct {
	name   string // This becomes the name of the result's buffer.
	pos    fault.Pos
	of     scene.Scalar
	filter filter
	marked bool // The elements are integers, and those whose w is not 0 are left out.

	// sumType is float, double, long or ulong. With that of Scalar.ReducedType, the minimum and the maximum are exact.
	sumType elem.Scalar
	// squares asks for the sum of the squares, and nothing else. It needs a floating-point sumType.
	squares bool

	// first and count select a run of elements. If count is nil, all are taken.
	first, count *formula.Formula
}

// deriveSummary plans a summary as a derive pass, and returns the buffer of its result.
func (p *planner) deriveSummary(s summary) *scene.Buffer {
	result, passes := p.planSummary(s)
	p.derive(s.pos, []*scene.Buffer{result}, passes...)
	return result
}

// planSummary returns a buffer of one vector of four, and the passes that leave the result in it.
// The work is split in the same way on every run, so that a sum of floats comes out the same.
func (p *planner) planSummary(s summary) (*scene.Buffer, Group) {
	const perItem, mergeItems = 64, 256
	maxItems := 1 << 17
	if p.options.CPU {
		maxItems = 1 << 10
	}
	source := s.of.Buffer
	maxItems = max(maxItems, mergeItems*groupsFor(p.plan.TypicalLen(source), mergeItems))
	if s.count == nil {
		s.first, s.count = formula.Const(0), source.Len()
	}
	items := s.count.Map(func(n float64) float64 {
		return math.Min(float64(maxItems), math.Ceil(n/perItem/mergeItems)*mergeItems)
	})
	t := elem.Type{Scalar: s.sumType, Width: 4}
	// The first kernel's partial results come first in parts, and those of the first merge after them.
	parts := p.private(fmt.Sprint(maxItems, " sums of ", t), t, s.pos, formula.Const(float64(maxItems+mergeItems)))
	result := p.newPrivate(s.name, t, s.pos, formula.Const(1))

	newCall := func() Call {
		call := NewCall("summary.cl").summing(s.sumType).Flag("SQUARES", s.squares).
			Define("SCALAR", source.Type.Scalar).Define("SCALAR_"+string(source.Type.Scalar), 1).Define("WIDTH", source.Type.Width)
		if s.marked {
			call.Define("MARKED", 1)
		}
		if source.Format != nil {
			call.Define("IMAGE", len(source.Size)).Define("READ", readFunction(source.Format))
		}
		return call.With("parts", parts)
	}
	summarise := newCall().With("source", Lanes{source}).With("first", s.first).With("count", s.count).
		With("component", int(s.of.Component)).With("counts", int(s.filter))
	mergeMany := newCall().With("first", 0).With("count", items).With("out", parts).With("at", maxItems)
	mergeLast := newCall().With("first", maxItems).With("count", mergeItems).With("out", result).With("at", 0)

	first := p.launch(summarise.ForKernel("summarise", []*formula.Formula{items}, 64), s.pos)
	first.Action.(*Launch).Pad = false // The number of items is a multiple of the group already.
	return result, Group{
		first,
		p.launch(mergeMany.ForKernel("merge", Items(mergeItems)), s.pos),
		p.launch(mergeLast.ForKernel("merge", Items(1)), s.pos),
	}
}
