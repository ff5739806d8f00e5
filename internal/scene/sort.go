package scene

import (
	"math"
	"slices"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/scene/formula"
	"tandem/internal/scene/tomldoc"
)

// indexable reports whether b's elements can be numbered in 31 bits, as those of a sort or a grid are.
func (s scope) indexable(n *tomldoc.Node, b *Buffer) bool {
	if b != nil && (b.PerView() || b.Planes > 0 || s.length(b) > math.MaxInt32) {
		n.Errorf("%s is %s", b.Name, s.describe(b)).Try("Here it must have a fixed size, no planes, and fewer than 2^31 elements.")
		return false
	}
	return b != nil
}

func (s scope) sort(n *tomldoc.Node) block {
	key, limit := n.Need("keys", `"keys"`), n.Get("bits")
	keys := s.operand(key, wideScalars, wideScalar)
	ok, written := s.indexable(key, keys), []*Buffer{keys}
	for _, item := range n.Get("values").List() {
		switch b := s.operand(item, "any type", func(elem.Type) bool { return true }); {
		case b == nil || !ok:
		case slices.Contains(written, b):
			item.Errorf("the sort names %s twice", b.Name).Try("Name each buffer once.")
		case b.PerView() || s.length(b) != s.length(keys)*float64(max(b.Planes, 1)):
			item.Errorf("%s, %s, does not go with %s, %s", b.Name, s.describe(b), keys.Name, s.describe(keys)).Try("Give both the same size.")
		default:
			written = append(written, b)
		}
	}
	if !ok {
		return block{}
	}
	bits := 8 * keys.Type.Size()
	if given := s.ints(limit, 1, 1, "bits"); given != nil {
		if given[0] > bits || !keys.Type.Scalar.Unsigned() {
			limit.Errorf("%s cannot be sorted by its lowest %d bits", keys.Name, given[0]).Try("bits is for keys of uint, up to 32, and of ulong, up to 64.")
		}
		bits = min(bits, given[0])
	}
	return block{s.planSort(n.Pos, keys, written[1:], bits), written}
}

// planSort moves the keys to and fro, a digit at a time and with their indices. The values move once.
func (l *loader) planSort(pos fault.Pos, keys *Buffer, values []*Buffer, bits int) (passes Group) {
	group, run, widest := 128, 16, 6
	if l.options.CPU {
		group, run, widest = 2, 4096, 8
	}
	rounds := (bits + widest - 1) / widest
	width := (bits + rounds - 1) / rounds
	count := l.length(keys)
	tiles := math.Ceil(count / float64(group*run))
	over := []*formula.Formula{formula.Const(tiles * float64(group))}
	tallies := l.scratch("tallies", uint1, pos, tiles*float64(int(1)<<width))
	from, to := keys, l.scratch("sorted", keys.Type, pos, count)
	order, next := tallies, tallies // never touched, without values
	if len(values) > 0 {
		order, next = l.scratch("order", uint1, pos, count), l.scratch("next order", uint1, pos, count)
	}
	scalar, key := keys.Type.Scalar, bytesOf(keys.Type)
	for shift := 0; shift < bits; shift += width {
		call := NewCall("sort.cl").Define("KEY", key).Define("GROUP", group).Define("RUN", run).Define("DIGITS", 1<<width).
			Flag("REAL", scalar.Real()).Flag("SIGNED", !scalar.Unsigned()).
			With("keys", Cast{from, key}).With("next_keys", Cast{to, key}).With("order", order).With("next_order", next).With("tallies", tallies).
			With("count", count).With("shift", shift).With("mask", 1<<min(width, bits-shift)-1).With("ordered", len(values) > 0)
		passes = append(passes, l.call(call.Of("tally", over, group), pos))
		passes = append(passes, l.planScan(pos, tallies, tallies, 0, false, false)...)
		passes = append(passes, l.call(call.Of("scatter", over, group), pos))
		from, to, order, next = to, from, next, order
	}
	if from != keys {
		passes = append(passes, &Pass{Pos: pos, Action: Copy{from, keys}})
	}
	for _, b := range values {
		sorted, element := l.scratch("sorted", b.Type, pos, l.length(b)), bytesOf(b.Type)
		call := NewCall("gather.cl").Define("ELEMENT", element).With("from", Cast{b, element}).With("to", Cast{sorted, element}).With("order", order).With("count", count)
		over := []*formula.Formula{formula.Const(count), formula.Const(float64(max(b.Planes, 1)))}
		passes = append(passes, l.call(call.Of("gather", over, 256), pos), &Pass{Pos: pos, Action: Copy{sorted, b}})
	}
	return passes
}

// bytesOf is an unsigned type of the size of t.
func bytesOf(t elem.Type) elem.Type {
	return elem.Type{Scalar: map[int]elem.Scalar{1: elem.UChar, 2: elem.UShort, 4: elem.UInt, 8: elem.ULong}[t.Scalar.Size()], Width: t.Lanes()}
}
