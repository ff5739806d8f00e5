//go:build linux

package validation

import (
	"fmt"
	"math"
	"math/cmplx"
	"testing"
)

// polarisation is the length of the mean heading, which is about 1/√n for random ones.
func polarisation(vel []float64) float64 {
	var sum complex128
	for i := 0; i < len(vel); i += 2 {
		sum += cmplx.Rect(1, math.Atan2(vel[i+1], vel[i]))
	}
	return cmplx.Abs(sum) / float64(len(vel)/2)
}

func TestBoids(t *testing.T) {
	l := newLab(t)
	n, steps := sized(1001, 30_000), sized(900, 3000)
	order := func(steps int, set map[string]any) float64 {
		set["n"], set["steps_per_frame"] = n, 100
		got := l.run(run{scene: "boids", steps: steps, set: set, save: []string{"vel"}})
		order := polarisation(got.saved["vel"])
		if !(math.Abs(got.last("order")-order) < 1e-4) {
			t.Errorf("the probe order is %v, and the saved headings give %v", got.last("order"), order)
		}
		return order
	}
	chance := 3 / math.Sqrt(float64(n)) // which random headings pass once in e⁹ draws
	l.atMost(fmt.Sprintf("order parameter (polarisation) of %d birds at the start", n), order(0, map[string]any{}), chance)
	l.atLeast(fmt.Sprintf("order parameter after %d steps", steps), order(steps, map[string]any{}), 0.5)
	l.atMost("order parameter after as many steps, for birds that ignore one another", order(steps, map[string]any{"alignment": 0, "cohesion": 0, "separation": 0, "fear": 0}), chance)
}
