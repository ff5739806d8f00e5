package plan

import (
	"cmp"
	"math"
	"math/bits"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// planHistogram plans the three kernels of kernels/engine/histogram.cl. They add up the bins in integers
// that are long enough to be exact, so the order of the atomics does not show.
func (p *planner) planHistogram(h scene.Histogram, pos fault.Pos) Group {
	h.Count = cmp.Or(h.Count, h.Of.Len())
	values := summary{name: rangeName(h.Into), pos: pos, of: h.Of, count: h.Count, filter: finiteValues, sumType: h.Of.ReducedType("min")}
	guess := realType(values.sumType)
	bins := p.plan.TypicalLen(h.Into)
	call := readingCall("histogram.cl", values).Flag("LENGTH", h.Of.Component == scene.Length).Define("GUESS", guess).Define("EDGE", edgeType(h.Of)).
		With("source", Lanes{h.Of.Buffer}).With("count", h.Count).With("component", int(h.Of.Component)).With("bins", bins).
		With("edges", p.scratch("edges", elem.Type{Scalar: elem.Long, Width: 1}, pos, bins+1)).
		With("ruler", p.scratch("ruler", elem.Type{Scalar: guess, Width: 4}, pos, 1))

	passes := p.histogramRange(call, h, values)
	p.histogramSums(call, h, pos)
	tally := p.histogramTally(call, h)
	return append(passes,
		p.launch(call.ForKernel("prepare", Items(bins+1), 64), pos),
		p.launch(tally, pos),
		p.launch(call.ForKernel("conclude", Items(bins), 64), pos))
}

// rangeName is that of the summary which gives a histogram its outer edges, where the scene states none.
func rangeName(into *scene.Buffer) string { return "range of " + into.Name }

// edgeType returns the type to which NumPy rounds the edges: that of the values, or double for integers.
func edgeType(of scene.Scalar) elem.Scalar {
	switch read := of.ReducedType("min"); {
	case of.Type.Scalar == elem.Half && of.Component != scene.Length:
		return elem.Half
	case read.Real():
		return read
	}
	return elem.Double
}

// histogramRange gives the call its outer edges, and returns the passes that find them if the scene states none.
func (p *planner) histogramRange(call Call, h scene.Histogram, values summary) Group {
	isLive := h.Range != nil && h.Range.Needs != 0
	call.Flag("OWN_RANGE", h.Range == nil).Flag("LIVE_RANGE", isLive)
	if h.Range == nil {
		extremes, passes := p.planSummary(values)
		call.With("extremes", extremes)
		return passes
	}
	if isLive {
		flag := p.flag(Failure{Pos: h.Range.Pos, What: "the range of this histogram has become reversed, infinite or NaN", Remedy: scene.HistogramRangeRemedy})
		call.With("flags", p.plan.Flags).With("range_flag", flag)
	}
	call.With("range", formula.Join(wordsOfDouble(h.Range.Component(0)), wordsOfDouble(h.Range.Component(1))))
	return nil
}

// wordsOfDouble returns the low and the high word of a number's bits, which a device without doubles can take too.
func wordsOfDouble(f *formula.Formula) *formula.Formula {
	word := func(shift int) *formula.Formula {
		return f.Map(func(x float64) float64 { return float64(uint32(math.Float64bits(x) >> shift)) })
	}
	return formula.Join(word(0), word(32))
}

// histogramSums gives the call its weights, its result, and the sums that kernels/engine/histogram_sums.h describes.
func (p *planner) histogramSums(call Call, h scene.Histogram, pos fault.Pos) {
	count, into := p.plan.TypicalLen(h.Of.Buffer), h.Into.Type.Scalar
	if h.Of.PerView() {
		count = math.MaxInt32 // No view has more pixels.
	}
	words, isReal := 1, false
	if count > math.MaxInt32 {
		words = 2
	}
	overflows := words > 1 && !into.Real()
	if h.Weights != nil {
		weight := h.Weights.Type.Scalar
		words, isReal = wordsForSumOf(weight), weight.Real()
		overflows = mayOverflow(weight, into, count)
		call.Define("WEIGHT", weight).Define("TERM", scene.Scalar{Buffer: h.Weights}.ReducedType("sum")).
			Flag("HALF_WEIGHTS", weight == elem.Half).With("weights", h.Weights)
	}
	if overflows {
		p.checking(call, Overflow{Kind: "histogram", Pos: pos, Into: h.Into})
	}
	stride := words
	if isReal {
		stride++
	}
	allWords := p.plan.TypicalLen(h.Into) * float64(stride)
	call.Define("WORDS", words).Flag("REAL_WEIGHTS", isReal).Define("LOCAL_WORDS", p.localWords(allWords)).
		Define("INTO", into).Flag("INTO_REAL", into.Real()).With("sums", p.scratch("bin sums", uint1, pos, allWords)).With("into", h.Into)
}

// wordsForSumOf returns how many words hold any sum of 2^40 numbers of a type exactly, with its sign.
func wordsForSumOf(t elem.Scalar) int {
	span := 8 * t.Size() // This counts the bits from that of the smallest number to the top one of the largest.
	switch t {
	case elem.Half, elem.Float:
		span = 149 + 128
	case elem.Double:
		span = 1074 + 1024
	}
	return (span + 40 + 1 + 31) / 32
}

// localWords returns the size of an array in local memory for so many words, or 0 if they do not fit. Every GPU has
// 32 KiB and NVIDIA's have 48, of which a driver may take a little. Few sizes make for few programs to compile.
func (p *planner) localWords(words float64) int {
	most := 8000
	if p.options.NVIDIA {
		most = 12000
	}
	if words > float64(most) {
		return 0
	}
	return min(most, 1<<bits.Len(uint(max(words, 2048))-1))
}

// histogramTally sizes the kernel that reads the values. Every group ends by adding its own sums to those
// of all, so there are only as many groups as keep the device busy.
func (p *planner) histogramTally(call Call, h scene.Histogram) Call {
	// An element may take a hundred turns of inner loops, and groupsFor explains why those must be few.
	const mostPerItem = 512
	groupSize, perItem, busyGroups := p.fittingGroup(256), 16, 1024.0
	if p.options.CPU {
		groupSize, busyGroups = p.fittingGroup(32), 64
	}
	// Reading plain numbers is fast only with many reads under way. Anything else takes too much code for that.
	if h.Weights != nil || h.Of.Component == scene.Length || h.Of.Format != nil {
		perItem = 4
	}
	groups := h.Count.Map(func(n float64) float64 {
		tiles := math.Ceil(n / float64(groupSize*perItem))
		return max(min(tiles, busyGroups), math.Ceil(n/float64(groupSize*mostPerItem)))
	})
	items := groups.Map(func(n float64) float64 { return n * float64(groupSize) })
	return call.Define("GROUP", groupSize).Define("RUN", perItem).With("groups", groups).ForKernel("tally", []*formula.Formula{items}, groupSize)
}
