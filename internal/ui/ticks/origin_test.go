package ticks

import (
	"fmt"
	"testing"

	"tandem/internal/elem"
)

func TestAnOriginIsAddedWithoutRounding(t *testing.T) {
	for _, c := range []struct {
		choose        chooser
		first, second float64
		origin        elem.Number
		want          string
	}{
		{Linear, -50, 50, elem.FromInt(412450), "{[{0 412400} {0.5 412450} {1 412500}] }"},
		{Linear, 211, 1211, elem.FromInt(1767225600123456789), "{[{0 7.0} {0.5 7.5} {1 8.0}] ×10³ +1.76722560012345×10¹⁸}"},
		{Linear, 0, 2, elem.FromInt(1767225600123456789), "{[{0 0} {0.5 1} {1 2}] +1767225600123456789}"},
	} {
		short := func(tick Tick) bool { return len(tick.Label) < 7 }
		if got := fmt.Sprint(c.choose(c.first, c.second, Room{Origin: c.origin, Intervals: 2, Fits: short})); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}
