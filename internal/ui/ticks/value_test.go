package ticks

import (
	"math"
	"strings"
	"testing"
)

func written(scale Scale) string {
	text := ""
	for _, tick := range scale.Ticks {
		text += tick.Label + " "
	}
	return strings.TrimSpace(text + scale.Note)
}

func TestCoordinatesAreWrittenOutOnAnAxisOfAnyLength(t *testing.T) {
	for _, ends := range [][2]float64{{500000, 504000}, {5648000, 5651000}, {-5651000, -5648000}, {5.6e6, 5.9e6}, {5648340, 5648351}} {
		for _, gap := range []float64{0.1, 0.3, 0.55, 0.8} {
			scale := Linear(ends[0], ends[1], Room{Intervals: 8, Apart: func(a, b Tick) bool { return b.At-a.At > gap }})
			if scale.Note != "" || len(scale.Ticks) < 2 {
				t.Errorf("%v with ticks %v apart gives %s", ends, gap, written(scale))
			}
		}
	}
}

func TestAFactorIsUsedOnlyWhereItShortensTheLabels(t *testing.T) {
	room := Room{Intervals: 2, Fits: func(tick Tick) bool { return len(tick.Label) <= 5 }}
	for ends, want := range map[[2]float64]string{{0, 4e6}: "0 2 4 ×10⁶", {501100, 501300}: "1.1 1.2 1.3 ×10³ +500000"} {
		if got := written(Linear(ends[0], ends[1], room)); got != want {
			t.Errorf("%v gives %q, want %q", ends, got, want)
		}
	}
}

func TestDecadesArePowersOfTenOnABarOfAnyLength(t *testing.T) {
	for intervals := 3; intervals <= 9; intervals++ {
		for ends, want := range map[[2]float64]string{{1e29, 1e32}: "10²⁹ 10³⁰ 10³¹ 10³²", {1e-24, 1e-21}: "10⁻²⁴ 10⁻²³ 10⁻²² 10⁻²¹"} {
			if got := written(Log(ends[0], ends[1], Room{Intervals: intervals})); got != want {
				t.Errorf("%v in %d gives %q, want %q", ends, intervals, got, want)
			}
		}
	}
}

func TestAShortAxisKeepsItsZero(t *testing.T) {
	for gap, want := range map[float64]string{0.3: "−1.5 0 1.5", 0.6: "−1.5 1.5"} {
		room := Room{Intervals: 2, Apart: func(a, b Tick) bool { return math.Abs(b.At-a.At) > gap }}
		if got := written(Linear(-1.99, 1.99, room)); got != want {
			t.Errorf("ticks %v apart are %q, want %q", gap, got, want)
		}
	}
}
