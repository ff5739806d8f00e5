package atoms

import (
	"math"
	"math/bits"
	"slices"

	"tandem/internal/files/decode"
)

// ranking gives the number of a frame's ids that are less than one of them.
type ranking func(id int64) (rank int, ok bool)

// bitmapSpan is the most ids for each atom over which a bitmap is smaller than a list.
const bitmapSpan = 32

// parseID reads a whole number that a double holds. It may be printed as a real one, as NumPy does.
func parseID(word []byte) (id int64, ok bool) {
	for _, c := range word {
		if !decode.IsDigit(c) {
			v, ok := decode.Float(word)
			return int64(v), ok && v == math.Trunc(v) && math.Abs(v) < 1e15
		}
		id = 10*id + int64(c-'0')
	}
	return id, len(word) > 0 && len(word) <= decode.DoubleDigits
}

// rankIDs returns nil if the rows have no ids, or have them in increasing order.
func (t *table) rankIDs() (ranking, error) {
	count := t.frame.count
	if t.frame.layout.id < 0 {
		return nil, nil
	}
	// Most frames number their atoms from 1 with few gaps, and need only this pass.
	seen := newBitmap(0, 2*int64(count))
	low, high, isSorted := int64(math.MaxInt64), int64(math.MinInt64), true
	err := t.eachID(func(id int64) bool {
		isSorted = isSorted && id > high
		low, high = min(low, id), max(high, id)
		return !seen.covers(id) || seen.add(id)
	})
	if err != nil || isSorted {
		return nil, err
	}
	if seen.covers(low) && seen.covers(high) {
		return seen.ranking(), nil
	}
	if (high-low)/bitmapSpan > int64(count) {
		return t.rankSparseIDs()
	}
	seen = newBitmap(low, high)
	if err := t.eachID(func(id int64) bool { return !seen.covers(id) || seen.add(id) }); err != nil {
		return nil, err
	}
	return seen.ranking(), nil
}

func (t *table) rankSparseIDs() (ranking, error) {
	ids := make([]int64, 0, t.frame.count)
	err := t.eachID(func(id int64) bool {
		ids = append(ids, id)
		return true
	})
	if err != nil {
		return nil, err
	}
	slices.Sort(ids)
	for i := 1; i < len(ids); i++ {
		if ids[i] == ids[i-1] {
			return nil, repeatedID(t.frame.rows.line+1, ids[i])
		}
	}
	return func(id int64) (int, bool) { return slices.BinarySearch(ids, id) }, nil
}

// eachID gives each row's id to add, which reports whether it is new.
func (t *table) eachID(add func(id int64) bool) error {
	column := t.frame.layout.id
	return t.eachRow(column+1, func(_, line int, words [][]byte) error {
		id, ok := parseID(words[column])
		if !ok {
			return (&property{name: "id", kind: idKind}).refuse(line, words[column])
		}
		if !add(id) {
			return repeatedID(line, id)
		}
		return nil
	})
}

func repeatedID(line int, id int64) error {
	return decode.RefuseLine(line, "two atoms of the frame have the id %d", id).Try("Give each atom its own id, or dump no id column.")
}

// bitmap is a set of ids in a range.
type bitmap struct {
	low   int64
	words []uint64
}

func newBitmap(low, high int64) bitmap { return bitmap{low, make([]uint64, (high-low)/64+1)} }

func (b bitmap) covers(id int64) bool { return uint64(id-b.low)/64 < uint64(len(b.words)) }

// add reports whether an id that the bitmap covers is new to it.
func (b bitmap) add(id int64) bool {
	at := uint64(id - b.low)
	word, bit := &b.words[at/64], uint64(1)<<(at%64)
	isNew := *word&bit == 0
	*word |= bit
	return isNew
}

func (b bitmap) ranking() ranking {
	before := make([]int, len(b.words))
	for i := 1; i < len(before); i++ {
		before[i] = before[i-1] + bits.OnesCount64(b.words[i-1])
	}
	return func(id int64) (int, bool) {
		if !b.covers(id) {
			return 0, false
		}
		at := uint64(id - b.low)
		word, bit := b.words[at/64], uint64(1)<<(at%64)
		return before[at/64] + bits.OnesCount64(word&(bit-1)), word&bit != 0
	}
}
