//go:build linux

package validation

import (
	"fmt"
	"math"
	"slices"
	"testing"
)

// upCrossings are the places, along x, at which y rises through zero.
func upCrossings(x, y []float64) (at []float64) {
	for i := 1; i < len(y); i++ {
		if y[i-1] < 0 && y[i] >= 0 {
			at = append(at, x[i-1]+(x[i]-x[i-1])*y[i-1]/(y[i-1]-y[i]))
		}
	}
	return at
}

// Case 2D-2 of Schäfer and Turek (1996). The lift swings once for each pair of eddies.
func TestKarman(t *testing.T) {
	l := newLab(t)
	const swings = 4
	ny, speed := sized(82, 246), 0.04
	passage := float64(ny) / 4.1 / speed // steps in which the mean flow moves one diameter
	got := l.run(run{scene: "karman", steps: int(sized(28.0, 40) * passage), set: map[string]any{
		"ny": ny, "speed": speed, "re": 100, "aspect": "2.2 / 0.41", "blockage": "0.1 / 0.41",
		"steps_per_frame": int(passage / 10), "stride": 1000, // the smoke plays no part
	}})
	if slices.ContainsFunc(got.probes["lift"], math.IsNaN) {
		t.Fatalf("the lift has a NaN, which hides a crossing: %v", got.probes["lift"])
	}
	rises := upCrossings(got.probes["step"], got.probes["lift"])
	if len(rises) <= swings {
		t.Fatalf("the lift rises through zero only at steps %v", rises)
	}
	period := (rises[len(rises)-1] - rises[len(rises)-1-swings]) / swings
	l.between(fmt.Sprintf("Strouhal number, %d cells across", ny), passage/period, 0.295, 0.305)
}
