package plan

import (
	"cmp"
	"fmt"
	"math"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// filter says which values a summary counts. The numbers are those of kernels/engine/summary.h.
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

// Extremes reads the least and the greatest value from the contents of a summary.
func Extremes(summary *scene.Buffer, contents []byte) (low, high float64) {
	number := summary.Type.Scalar
	return number.Get(contents[minLane*number.Size():]), number.Get(contents[maxLane*number.Size():])
}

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

	// components, if above 1, asks for a result for each of so many components, from that of `of` on.
	components int

	// sumType is float, double, long or ulong. With that of Scalar.ReducedType, the minimum and the maximum are exact.
	sumType elem.Scalar
	// squares asks for the sum of the squares, and nothing else. It needs a floating-point sumType.
	squares bool

	// first and count select a run of elements. By default it starts at 0, and has them all.
	first, count *formula.Formula
}

// deriveSummary plans a summary as a derive pass, and returns the buffer of its result.
func (p *planner) deriveSummary(s summary) *scene.Buffer {
	result, passes := p.planSummary(s)
	p.derive(s.pos, []*scene.Buffer{result}, passes...)
	return result
}

// planSummary returns a buffer with a vector of four for each component, and the passes that leave the result in it.
// The work is split in the same way on every run, so that a sum of floats comes out the same.
func (p *planner) planSummary(s summary) (*scene.Buffer, Group) {
	s.first, s.count = cmp.Or(s.first, formula.Const(0)), cmp.Or(s.count, s.of.Len())
	s.components = max(s.components, 1)
	result := p.newPrivate(s.name, elem.Type{Scalar: s.sumType, Width: 4}, s.pos, formula.Const(float64(s.components)))
	if !p.options.CPU {
		return result, p.summariseOnGPU(s, result)
	}
	var passes Group
	for at := range s.components {
		passes = append(passes, p.summariseOnCPU(s, result, at)...)
		s.of.Component++
	}
	return result, passes
}

// summaryCall starts a call of the device's summary kernels with what all of them need.
func (p *planner) summaryCall(s summary) Call { return readingCall(p.kernelFile("summary"), s) }

// readingCall starts a call of kernels that read a summary's values through kernels/engine/summary.h.
func readingCall(file string, s summary) Call {
	source := s.of.Buffer
	call := NewCall(file).summing(s.sumType).Flag("SQUARES", s.squares).
		Define("SCALAR", source.Type.Scalar).Define("SCALAR_"+string(source.Type.Scalar), 1).Define("WIDTH", source.Type.Width)
	if s.marked {
		call.Define("MARKED", 1)
	}
	if source.Format != nil {
		call.Define("IMAGE", len(source.Size)).Define("READ", readFunction(source.Format))
	}
	return call
}

// summarising adds the arguments that say which values are summed up.
func (c Call) summarising(s summary) Call {
	return c.With("source", Lanes{s.of.Buffer}).With("first", s.first).With("count", s.count).
		With("component", int(s.of.Component)).With("counts", int(s.filter))
}

// summariseOnCPU has each work-item sum up a part of the values, and merges the parts in two steps into result[at].
func (p *planner) summariseOnCPU(s summary, result *scene.Buffer, at int) Group {
	const perItem, mergeItems = 64, 256
	maxItems := max(1<<10, mergeItems*groupsFor(p.plan.TypicalLen(s.of.Buffer), mergeItems))
	items := s.count.Map(func(n float64) float64 {
		return math.Min(float64(maxItems), math.Ceil(n/perItem/mergeItems)*mergeItems)
	})
	// The first kernel's partial results come first in parts, and those of the first merge after them.
	parts := p.private(fmt.Sprint(maxItems, " sums of ", result.Type), result.Type, s.pos, formula.Const(float64(maxItems+mergeItems)))
	summarise := p.summaryCall(s).summarising(s).With("parts", parts)
	mergeMany := p.summaryCall(s).With("parts", parts).With("first", 0).With("count", items).With("out", parts).With("at", maxItems)
	mergeLast := p.summaryCall(s).With("parts", parts).With("first", maxItems).With("count", mergeItems).With("out", result).With("at", at)

	first := p.launch(summarise.ForKernel("summarise", []*formula.Formula{items}, 64), s.pos)
	first.Action.(*Launch).Pad = false // The number of items is a multiple of the group already.
	return Group{
		first,
		p.launch(mergeMany.ForKernel("merge", Items(mergeItems)), s.pos),
		p.launch(mergeLast.ForKernel("merge", Items(1)), s.pos),
	}
}

// summariseOnGPU has each work-group sum up a part of the values, and one group for each component merge the parts.
func (p *planner) summariseOnGPU(s summary, result *scene.Buffer) Group {
	// Reading plain numbers is fast only with many reads under way. Lengths and pixels take too much code for that.
	isLength := s.of.Component == scene.Length
	perItem := 32
	if isLength || s.of.Format != nil {
		perItem = 8
	}
	groupSize := p.fittingGroup(256)
	maxGroups := max(4096, groupsFor(p.plan.TypicalLen(s.of.Buffer), groupSize))
	groups := s.count.Map(func(n float64) float64 {
		return math.Min(float64(maxGroups), math.Ceil(n/float64(perItem*groupSize)))
	})
	items := groups.Map(func(n float64) float64 { return n * float64(s.components*groupSize) })
	maxParts := maxGroups * s.components
	parts := p.private(fmt.Sprint(maxParts, " sums of ", result.Type), result.Type, s.pos, formula.Const(float64(maxParts)))
	call := p.summaryCall(s).summarising(s).Define("GROUP", groupSize).Define("RUN", perItem).Flag("LENGTH", isLength).
		With("parts", parts).With("part_count", groups).With("components", s.components).With("out", result)
	return Group{
		p.launch(call.ForKernel("summarise", []*formula.Formula{items}, groupSize), s.pos),
		p.launch(call.ForKernel("merge", Items(float64(s.components*groupSize)), groupSize), s.pos),
	}
}
