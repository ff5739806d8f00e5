package plan

import (
	"math"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// planSort plans a radix sort. For each digit the keys, with their original indices, move from one
// buffer to another. The values move only once, at the end.
func (p *planner) planSort(sort scene.Sort, pos fault.Pos) Group {
	groupSize, perItem, maxDigitBits := 128, 16, 6
	if p.options.CPU {
		groupSize, perItem, maxDigitBits = 2, 4096, 8
	}
	groupSize = p.fittingGroup(groupSize)
	rounds := (sort.Bits + maxDigitBits - 1) / maxDigitBits
	digitBits := (sort.Bits + rounds - 1) / rounds
	digits := 1 << digitBits
	count := p.plan.TypicalLen(sort.Keys)
	tiles := math.Ceil(count / float64(groupSize*perItem))
	over := Items(tiles * float64(groupSize))

	tallies := p.scratch("tallies", uint1, pos, tiles*float64(digits))
	keys := sort.Keys
	nextKeys := p.scratch("sorted", keys.Type, pos, count)
	// Without values the kernels never touch the indices, so any buffer will do as the argument.
	order, nextOrder := tallies, tallies
	hasValues := len(sort.Values) > 0
	if hasValues {
		order = p.scratch("order", uint1, pos, count)
		nextOrder = p.scratch("next order", uint1, pos, count)
	}

	var passes Group
	scalar, keyBits := keys.Type.Scalar, unsignedLike(keys.Type)
	for shift := 0; shift < sort.Bits; shift += digitBits {
		mask := 1<<min(digitBits, sort.Bits-shift) - 1
		call := NewCall("sort.cl").Define("KEY", keyBits).Define("GROUP", groupSize).Define("RUN", perItem).Define("DIGITS", digits).
			Flag("REAL", scalar.Real()).Flag("SIGNED", !scalar.Unsigned()).
			With("keys", Cast{keys, keyBits}).With("next_keys", Cast{nextKeys, keyBits}).With("order", order).With("next_order", nextOrder).
			With("tallies", tallies).With("count", count).With("shift", shift).With("mask", mask).With("ordered", hasValues)
		passes = append(passes, p.launch(call.ForKernel("tally", over, groupSize), pos))
		passes = append(passes, p.planScan(scene.Scan{Of: tallies, Into: tallies}, 0, pos)...)
		passes = append(passes, p.launch(call.ForKernel("scatter", over, groupSize), pos))
		keys, nextKeys = nextKeys, keys
		order, nextOrder = nextOrder, order
	}
	if keys != sort.Keys {
		passes = append(passes, &Pass{Pos: pos, Action: Copy{keys, sort.Keys}})
	}
	for _, values := range sort.Values {
		passes = append(passes, p.planGather(values, order, count, pos)...)
	}
	return passes
}

// planGather puts the count elements of each of b's planes in the given order.
func (p *planner) planGather(b, order *scene.Buffer, count float64, pos fault.Pos) Group {
	sorted := p.scratch("sorted", b.Type, pos, p.plan.TypicalLen(b))
	element := unsignedLike(b.Type)
	call := NewCall("gather.cl").Define("ELEMENT", element).
		With("from", Cast{b, element}).With("to", Cast{sorted, element}).With("order", order).With("count", count)
	over := []*formula.Formula{formula.Const(count), formula.Const(float64(max(b.Planes, 1)))}
	return Group{
		p.launch(call.ForKernel("gather", over, 256), pos),
		{Pos: pos, Action: Copy{sorted, b}},
	}
}

// unsignedLike returns the unsigned type that has the size of t.
func unsignedLike(t elem.Type) elem.Type {
	bySize := map[int]elem.Scalar{1: elem.UChar, 2: elem.UShort, 4: elem.UInt, 8: elem.ULong}
	return elem.Type{Scalar: bySize[t.Scalar.Size()], Width: t.Lanes()}
}
