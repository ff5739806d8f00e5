package data

import (
	"encoding/hex"
	"fmt"
	"math"
	"slices"
	"testing"

	"tandem/internal/elem"
)

func TestLongDoubles(t *testing.T) {
	const zeros = "0000000000000000000000000000"
	for _, c := range []struct {
		descr, bytes string
		want         []float64
	}{
		{"<f16", "0000000000000080ff3f" + "12ab34cd7f00" + "35c26821a2da0fc900c0" + "000000000000", []float64{1, -math.Pi}},
		{"<f16", "00000000000000000000" + "12ab34cd7f00", []float64{0}}, // the padding is whatever was in memory
		{"<f12", "0000000000000080ff7f" + "0000", []float64{math.Inf(1)}},
		{">f16", "3fff" + zeros + "c000" + zeros + "4001" + zeros + "3ffe" + zeros, []float64{1, -2, 4, 0.5}},
		{">f16", "4000921fb54442d18469898cc51701b8" + "3ffd5555555555555555555555555555", []float64{math.Pi, 1.0 / 3}},
		{">f16", "4000921fb54442d18469898cc51701b8", nil},      // which alone is well formed either way
		{"<f16", "0000000000000080fe7f" + "000000000100", nil}, // 2^16383
	} {
		raw, _ := hex.DecodeString(c.bytes)
		got, err := load(plain("'"+c.descr+"'", fmt.Sprintf("(%d,)", max(len(c.want), 1)), raw), whole(elem.Double, 1))
		if (err != nil) != (c.want == nil) || err == nil && !slices.Equal(numbers(elem.Double, got), c.want) {
			t.Errorf("%s %s: %v, %v; want %v", c.descr, c.bytes, numbers(elem.Double, got), err, c.want)
		}
	}
}
