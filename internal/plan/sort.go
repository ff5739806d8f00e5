package plan

import (
	"math"
	"math/bits"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// planSort plans a radix sort. For each digit the keys move from one buffer to another, and a word moves with each.
// If the values are one word each, that is the value. Otherwise it is the key's first index, and the values move once, at the end.
func (p *planner) planSort(sort scene.Sort, pos fault.Pos) Group {
	count := p.plan.TypicalLen(sort.Keys)
	keys := sort.Keys
	nextKeys := p.scratch("sorted", keys.Type, pos, count)

	hasValues := len(sort.Values) > 0
	carriesValues := len(sort.Values) == 1 && sort.Values[0].Type.Size() == uint1.Size() && sort.Values[0].Planes <= 1
	var words, nextWords *scene.Buffer
	switch {
	case carriesValues:
		words = sort.Values[0]
		nextWords = p.scratch("next order", words.Type, pos, count)
	case hasValues:
		words = p.scratch("order", uint1, pos, count)
		nextWords = p.scratch("next order", uint1, pos, count)
	default: // The kernels never touch the words, so any buffer will do as the argument.
		words, nextWords = nextKeys, nextKeys
	}

	planRound, maxDigitBits := p.sortRoundOnGPU, bits.Len(uint(p.fittingGroup(sortGroup)))-1
	if p.options.CPU {
		planRound, maxDigitBits = p.sortRoundOnCPU, 8
	}
	rounds := (sort.Bits + maxDigitBits - 1) / maxDigitBits
	digitBits := (sort.Bits + rounds - 1) / rounds
	digits := 1 << digitBits

	var passes Group
	scalar, keyBits := keys.Type.Scalar, unsignedLike(keys.Type)
	for shift := 0; shift < sort.Bits; shift += digitBits {
		call := NewCall(p.kernelFile("sort")).Define("KEY", keyBits).Define("DIGITS", digits).
			Flag("REAL", scalar.Real()).Flag("SIGNED", !scalar.Unsigned()).
			With("keys", Cast{keys, keyBits}).With("next_keys", Cast{nextKeys, keyBits}).
			With("words", Cast{words, uint1}).With("next_words", Cast{nextWords, uint1}).
			With("has_words", hasValues).With("numbering", shift == 0 && !carriesValues).
			With("count", count).With("shift", shift).With("mask", 1<<min(digitBits, sort.Bits-shift)-1)
		passes = append(passes, planRound(call, keys, float64(digits), pos)...)
		keys, nextKeys = nextKeys, keys
		words, nextWords = nextWords, words
	}
	if keys != sort.Keys {
		passes = append(passes, &Pass{Pos: pos, Action: Copy{keys, sort.Keys}})
	}
	for _, values := range sort.Values {
		switch {
		case !carriesValues:
			passes = append(passes, p.planGather(values, words, count, pos)...)
		case words != values:
			passes = append(passes, &Pass{Pos: pos, Action: Copy{words, values}})
		}
	}
	return passes
}

// sortRoundOnCPU counts the digits of each tile of the keys, scans the counts, and moves the keys.
func (p *planner) sortRoundOnCPU(call Call, keys *scene.Buffer, digits float64, pos fault.Pos) Group {
	const perItem = 4096
	groupSize := p.fittingGroup(2)
	tiles := math.Ceil(p.plan.TypicalLen(keys) / float64(groupSize*perItem))
	over := Items(tiles * float64(groupSize))
	tallies := p.scratch("tallies", uint1, pos, tiles*digits)
	call.Define("GROUP", groupSize).Define("RUN", perItem).With("tallies", tallies)

	passes := Group{p.launch(call.ForKernel("tally", over, groupSize), pos)}
	passes = append(passes, p.planScan(scene.Scan{Of: tallies, Into: tallies}, 0, pos)...)
	return append(passes, p.launch(call.ForKernel("scatter", over, groupSize), pos))
}

// sortGroup is the size of a GPU's work-groups in a sort. They need an item for each value of a digit.
const sortGroup = 256

// sortRoundOnGPU is like sortRoundOnCPU. But a GPU's tiles are many, so only the counts of spans of them are scanned.
func (p *planner) sortRoundOnGPU(call Call, keys *scene.Buffer, digits float64, pos fault.Pos) Group {
	const maxSpans = 1024
	perItem := p.keysPerItem(keys.Type)
	groupSize := p.fittingGroup(sortGroup)
	tiles := math.Ceil(p.plan.TypicalLen(keys) / float64(groupSize*perItem))
	span := math.Ceil(tiles / maxSpans)
	spans := math.Ceil(tiles / span)
	tileTallies := p.scratch("tallies", uint1, pos, tiles*digits)
	spanTallies := p.scratch("span tallies", uint1, pos, spans*digits)
	call.Define("GROUP", groupSize).Define("RUN", perItem).
		With("tile_tallies", tileTallies).With("span_tallies", spanTallies).With("span", span).With("spans", spans)

	passes := Group{p.launch(call.ForKernel("tally", Items(spans*float64(groupSize)), groupSize), pos)}
	passes = append(passes, p.planScan(scene.Scan{Of: spanTallies, Into: spanTallies}, 0, pos)...)
	return append(passes, p.launch(call.ForKernel("scatter", Items(tiles*float64(groupSize)), groupSize), pos))
}

// keysPerItem sizes a GPU's tiles. The larger they are, the longer the runs of keys that are written side by side.
// A tile must fit in local memory, of which every GPU has 32 KiB and NVIDIA's have 48.
func (p *planner) keysPerItem(key elem.Type) int {
	isWide := key.Size() == 8
	switch {
	case p.options.NVIDIA && isWide:
		return 18
	case p.options.NVIDIA:
		return 32
	case isWide:
		return 12
	}
	return 22
}

// planGather puts the count elements of each of b's planes in the given order.
func (p *planner) planGather(b, order *scene.Buffer, count float64, pos fault.Pos) Group {
	sorted := p.scratch("sorted", b.Type, pos, p.plan.TypicalLen(b))
	word, words := wordsOf(b.Type)
	call := NewCall("gather.cl").Define("WORD", word).Define("WORDS", words).
		With("from", Cast{b, word}).With("to", Cast{sorted, word}).With("order", order).With("count", count)
	over := []*formula.Formula{formula.Const(count * float64(words)), formula.Const(float64(max(b.Planes, 1)))}
	return Group{
		p.launch(call.ForKernel("gather", over, 256), pos),
		{Pos: pos, Action: Copy{sorted, b}},
	}
}

// wordsOf says how a kernel moves an element without knowing its type: as so many words of an unsigned type.
func wordsOf(t elem.Type) (word elem.Type, count int) {
	if t.Struct == nil {
		return unsignedLike(t), 1
	}
	word = elem.Word(t.Size())
	return word, t.Size() / word.Size()
}

// unsignedLike returns the unsigned type that has the size of t.
func unsignedLike(t elem.Type) elem.Type {
	bySize := map[int]elem.Scalar{1: elem.UChar, 2: elem.UShort, 4: elem.UInt, 8: elem.ULong}
	return elem.Type{Scalar: bySize[t.Scalar.Size()], Width: t.Lanes()}
}
