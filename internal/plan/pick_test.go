package plan

import (
	"encoding/binary"
	"testing"
)

func TestTheNearestOfAllSpansIsPicked(t *testing.T) {
	for _, c := range []struct {
		winners []uint32 // Each span has a nearness, and a particle's number from 1.
		index   int
		found   bool
	}{
		{[]uint32{0, 0, 0, 0}, 0, false},
		{[]uint32{9, 1, 8, 5}, 0, true},
		{[]uint32{8, 1, 0, 0, 0, 0, 0, 0, 9, 5, 7, 2}, 1<<32 + 4, true},
		{[]uint32{9, 3, 9, 1}, 1 << 30, true},
	} {
		contents, err := binary.Append(nil, binary.LittleEndian, c.winners)
		if err != nil {
			t.Fatal(err)
		}
		if index, found := Picked(contents); index != c.index || found != c.found {
			t.Errorf("%v gives %d and %v, want %d and %v", c.winners, index, found, c.index, c.found)
		}
	}
}
