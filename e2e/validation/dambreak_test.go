//go:build linux

package validation

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"tandem/e2e/internal/validation"
)

func TestDamBreak(t *testing.T) {
	l := newLab(t)
	// The experiment's gate took time to lift, so its T is that of a simulation plus the delay.
	const width, gravity, delay = 0.5, 9.81, 0.175
	across := sized(11, 36)
	spacing := width / float64(across)
	got := l.run(run{
		scene: "dam-break", steps: 53 * across,
		set: map[string]any{"across": across, "depth": sized(5*spacing, 1), "steps_per_frame": 5},
	})
	ours := validation.Curve{Label: "Tandem, with T + 0.175"}
	for i, time := range got.probes["time"] {
		ours.X = append(ours.X, time*math.Sqrt(2*gravity/width)+delay)
		ours.Y = append(ours.Y, (got.probes["front"][i]+spacing/2)/width) // the probe is a particle's middle
	}
	known := l.columns(l.Fixture("martin_moyce_front.csv"))
	var worst float64
	for k, at := range known["T"] {
		i, _ := slices.BinarySearch(ours.X, at)
		if i == len(ours.X) {
			t.Fatalf("the run ends before T = %v", at)
		}
		front := ours.Y[i-1] + (ours.Y[i]-ours.Y[i-1])*(at-ours.X[i-1])/(ours.X[i]-ours.X[i-1])
		t.Logf("T = %.2f: Z = %.3f, and %.2f in the experiment", at, front, known["Z"][k])
		worst = max(worst, math.Abs(front/known["Z"][k]-1))
	}
	l.atMost(fmt.Sprintf("maximum relative difference from Martin and Moyce's position of the water front, %d particles across", across), worst, 0.1)
	l.plot(validation.Plot{
		Name: "dam-break", Title: "Dam break: position of the water front", X: "T = t √(2g / a)", Y: "Z = front position / a",
		Curves: []validation.Curve{ours, {Label: "Martin and Moyce", Known: true, X: known["T"], Y: known["Z"]}},
	})
}
