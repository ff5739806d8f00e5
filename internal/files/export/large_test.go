package export

import (
	"math"
	"strings"
	"testing"

	"tandem/internal/elem"
)

func TestCountsThatReadersKeepIn32BitsAreRefused(t *testing.T) {
	for _, c := range []struct {
		name    string
		axes    []int
		refused bool
	}{
		{"a.vti", []int{math.MaxInt32}, false},
		{"a.vti", []int{65536, 81920}, false},
		{"a.vti", []int{math.MaxInt32 + 1}, true},
		{"a.vti", []int{5 << 30, 1}, true},
		{"a.ply", []int{math.MaxInt32}, false},
		{"a.ply", []int{65536, 32768}, true},
		{"a.npy", []int{5 << 30}, false},
		{"a.csv", []int{5 << 30}, false},
		{"a.vtp", []int{5 << 30}, false},
	} {
		_, err := For(c.name, []Field{{Name: "u", Type: elem.Type{Scalar: elem.UChar, Width: 2}, Axes: c.axes}})
		if (err != nil) != c.refused {
			t.Errorf("%s of %v: %v", c.name, c.axes, err)
		}
	}
}

func TestVTKCountsPast32Bits(t *testing.T) {
	const count = 5 << 30
	v := newVTK("PolyData", "", Set{})
	v.addSequence("connectivity", indexType(count), count, 0, 1)
	v.addSequence("offsets", indexType(count), count, 1, 1)
	for _, want := range []string{`header_type="UInt64"`, `type="Int64" Name="offsets"`, `offset="42949672968"`} {
		if !strings.Contains(v.xml.String(), want) {
			t.Errorf("there is no %s in:\n%s", want, &v.xml)
		}
	}
}
