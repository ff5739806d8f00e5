package ticks

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

type chooser func(first, second float64, most int) []Tick

func TestLabels(t *testing.T) {
	for _, c := range []struct {
		choose        chooser
		first, second float64
		most          int
		want          string
	}{
		{Linear, 0, 1, 5, "0 0.2 0.4 0.6 0.8 1.0"},
		{Linear, 1.2, -1.2, 5, "−1.0 −0.5 0 0.5 1.0"},
		{Linear, 0, float64(float32(0.7)), 7, "0 0.1 0.2 0.3 0.4 0.5 0.6 0.7"},
		{Linear, 1000.1, 1000.3, 2, "1000.1 1000.2 1000.3"},
		{Linear, 0, 1.5e7, 3, "0 5e6 1.0e7 1.5e7"},
		{Linear, -2e-9, 2e-9, 2, "−2e−9 0 2e−9"},
		{Linear, 0.3, 4.7, 1, "2 4"},
		{Linear, 3, 3, 5, "3"},
		{Linear, 0, 0, 5, "0"},
		{Linear, 0, math.Inf(1), 5, ""},
		{Linear, math.NaN(), 1, 5, ""},
		{Log, 0.01, 100, 5, "0.01 0.1 1 10 100"},
		{Log, 1, 100, 6, "1 2 5 10 20 50 100"},
		{Log, 1e-12, 1e12, 4, "1e−12 1e−6 1e0 1e6 1e12"},
		{Log, 2, 4, 2, "2 3 4"},
		{Log, 7, 7, 5, "7"},
	} {
		var labels []string
		for _, tick := range c.choose(c.first, c.second, c.most) {
			labels = append(labels, tick.Label)
		}
		if got := strings.Join(labels, " "); got != c.want {
			t.Errorf("%v to %v in %d gives %q, want %q", c.first, c.second, c.most, got, c.want)
		}
	}
}

// A reader needs two ticks for a scale, and each label must be the value at its place.
func TestEveryRangeGetsATrueScale(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	power := func(from, to float64) float64 { return math.Pow(10, from+(to-from)*random.Float64()) }
	for i := range 20000 {
		choose, place := chooser(Linear), func(v float64) float64 { return v }
		first, most := power(-20, 20), 2+random.IntN(8)
		second := first * (1 + power(-5, 2))
		switch i % 4 {
		case 0:
			first = -first
		case 1:
			choose, place, second = Log, math.Log, first*math.Pow(10, power(-2, 1.3))
		}
		if random.IntN(2) == 0 {
			first, second = second, first
		}
		all := choose(first, second, most)
		if len(all) < 2 || len(all) > max(most+2, 5) {
			t.Fatalf("%v to %v in %d gives %v", first, second, most, all)
		}
		for _, tick := range all {
			value, err := strconv.ParseFloat(strings.ReplaceAll(tick.Label, "−", "-"), 64)
			at := (place(value) - place(first)) / (place(second) - place(first))
			if err != nil || !(math.Abs(at-tick.At) < 1e-6 && math.Abs(at-0.5) < 0.501) {
				t.Fatalf("%v to %v has %+v, whose label is at %v", first, second, tick, at)
			}
		}
	}
}
