package data

import (
	"fmt"
	"math"
	"slices"
	"testing"
)

func TestSplatsHaveColors(t *testing.T) {
	const header = "element vertex 2\nproperty %s x\nproperty float y\nproperty float z\nproperty float f_dc_0\nproperty float f_dc_1\nproperty float f_dc_2\n"
	want := []float64{0.5, 0.7820948, 0.2179052, 1, 0, 0.6410474}
	for _, format := range plyFormats() {
		for scalar, x := range map[string]any{"float": float32(1), "double": 1.0, "short": int16(1)} {
			row := func(r, g, b float32) []any { return []any{x, float32(2), float32(3), r, g, b} }
			a := openTable(t, plyOf(format, fmt.Sprintf(header, scalar), row(0, 1, -1), row(9, -9, 0.5)))
			_, got, err := readColumns(a, a.Channels())
			if err != nil || !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-6 }) {
				t.Errorf("%s with %s: got %v, %v", format, scalar, got, err)
			}
			if _, got, err := readColumns(a, a.Default); err != nil || !slices.Equal(got, []float64{1, 2, 3, 1, 2, 3}) {
				t.Errorf("%s with %s: the positions are %v, %v", format, scalar, got, err)
			}
		}
	}
}

func TestPackedSplatsAreRefused(t *testing.T) {
	const header = "element chunk 1\nproperty float min_x\nelement vertex 1\nproperty uint packed_position\nproperty uint packed_color\n"
	_, err := Open("a.ply", inMemory(plyOf(plyLittle, header, []any{float32(0)}, []any{uint32(1), uint32(2)})))
	wantRefusal(t, err, "compressed file of Gaussian splats")
}
