package grid

import (
	"flag"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // rapid declares it
	m.Run()
}

func whole(fit string, size ...int) Place {
	p := Place{Size: [3]int{1, 1, 1}, Dims: len(size), Fit: fit, Align: [3]float64{0.5, 0.5, 0.5}}
	for axis, n := range size {
		p.Size[axis], p.High[axis] = n, float64(n)
	}
	return p
}

// resample gives -1 in the cells that are not covered.
func resample(p Place, width int, nearest bool, values ...float64) []float64 {
	out := slices.Repeat([]float64{-1}, p.Size[0]*p.Size[1])
	field := Field{[3]int{width, len(values) / width, 1}, func(i int) float64 { return values[i] }}
	_ = p.Resample(field, nearest, func(cell int, v float64) error { out[cell] = v; return nil }) // put never fails
	return out
}

func TestResampleKnownAnswers(t *testing.T) {
	corner := whole(Contain, 4, 2)
	corner.Low[0], corner.Align = 1, [3]float64{1, 0}
	for name, c := range map[string][2][]float64{
		"mean":    {resample(whole(Stretch, 2, 1), 4, false, 1, 3, 5, 7, 3, 5, 7, 9), {3, 7}},
		"blend":   {resample(whole(Stretch, 4, 1), 2, false, 0, 4), {0, 1, 3, 4}},
		"nearest": {resample(whole(Stretch, 4, 1), 2, true, 0, 4), {0, 0, 4, 4}},
		"contain": {resample(whole(Contain, 4, 2), 2, false, 1, 2, 3, 4), {-1, 1, 2, -1, -1, 3, 4, -1}},
		"cover":   {resample(whole(Cover, 2, 1), 4, false, 1, 2, 3, 4), {2, 3}},
		"align":   {resample(corner, 2, false, 1, 2, 3, 4), {-1, -1, 1, 2, -1, -1, 3, 4}},
	} {
		if !slices.Equal(c[0], c[1]) {
			t.Errorf("%s gives %v, want %v", name, c[0], c[1])
		}
	}
}

func TestShrinkingKeepsTheMean(t *testing.T) {
	mean := func(values []float64) (m float64) {
		for _, v := range values {
			m += v / float64(len(values))
		}
		return m
	}
	rapid.Check(t, func(t *rapid.T) {
		w, h := rapid.IntRange(1, 20).Draw(t, "w"), rapid.IntRange(1, 20).Draw(t, "h")
		values := rapid.SliceOfN(rapid.Float64Range(0, 1), w*h, w*h).Draw(t, "values")
		got := resample(whole(Stretch, rapid.IntRange(1, w).Draw(t, "x"), rapid.IntRange(1, h).Draw(t, "y")), w, false, values...)
		if !(math.Abs(mean(got)-mean(values)) <= 1e-12) {
			t.Errorf("the mean went from %v to %v", mean(values), mean(got))
		}
	})
}
