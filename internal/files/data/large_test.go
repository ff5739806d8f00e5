package data

import (
	"bytes"
	"runtime"
	"slices"
	"testing"

	"tandem/internal/elem"
	"tandem/internal/files/grid"
)

func TestAnArrayIsResampledFromItsOwnType(t *testing.T) {
	const size = 1 << 20
	values := slices.Concat(bytes.Repeat([]byte{10}, size/2), bytes.Repeat([]byte{200}, size/2))
	a, err := Open("a.npy", inMemory(plain("'|u1'", "(1024, 1024)", values)))
	if err != nil {
		t.Fatal(err)
	}
	fitting := Fitting{Place: grid.Place{Size: [3]int{1, 2, 1}, Dims: 2, High: [3]float64{1, 2, 1}, Fit: grid.Stretch}}
	for _, c := range []struct {
		scalar elem.Scalar
		origin []elem.Number
		want   []float64
	}{
		{elem.UChar, nil, []float64{10, 200}},
		{elem.Float, nil, []float64{10, 200}},
		{elem.Char, []elem.Number{{100}}, []float64{-90, 100}},
	} {
		to, dst := whole(c.scalar, 1), make([]byte, 2*c.scalar.Size())
		to.Origin = c.origin
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		err := a.Resample(dst, to, a.Shape, fitting)
		runtime.ReadMemStats(&after)
		if got := numbers(c.scalar, dst); err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%s gets %v (%v), want %v", c.scalar, got, err, c.want)
		}
		if times := float64(after.TotalAlloc-before.TotalAlloc) / size; times > 2 {
			t.Errorf("%s needs %.1f times the file's size", c.scalar, times)
		}
	}
}
