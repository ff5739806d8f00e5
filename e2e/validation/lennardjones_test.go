//go:build linux

package validation

import (
	"fmt"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"tandem/e2e/internal/validation"
)

// nistLiquid is from the NVT Monte Carlo table of NIST's benchmarks for the Lennard-Jones fluid, at a temperature of 0.85.
// Those runs had 500 atoms, a cutoff of 3 and the standard tail corrections. The largest uncertainties among these rows
// that are known here are those of the last: 0.0024 in the energy, and 0.014 in the pressure.
var nistLiquid = []struct{ density, energy, pressure float64 }{
	{0.776, -5.5121, 0.0067714},
	{0.82, -5.7947, 0.55355},
	{0.86, -6.0305, 1.2660},
}

func meanOf(samples []float64) (mean float64) {
	for _, v := range samples {
		mean += v / float64(len(samples))
	}
	return mean
}

// The quick run has NIST's 500 atoms, and its limits are four standard errors of so short a run. The full one has little
// noise. Its limits allow for NIST's own, and for their small box, which shifts such means by about one part in 500.
func TestLennardJonesStatePoints(t *testing.T) {
	l := newLab(t)
	const temperature, settling, interval = 0.85, 2000, 20
	across, steps := sized(5, 20), sized(6000, 16000)
	energyLimit, pressureLimit := sized(0.025, 0.01), sized(0.12, 0.05)
	ours, theirs := validation.Curve{Label: "Tandem"}, validation.Curve{Label: "NIST", Known: true}
	for _, point := range sized(nistLiquid[:1], nistLiquid) {
		o := l.run(run{scene: "lennard-jones", steps: steps, set: map[string]any{
			"across": across, "temperature": temperature, "density": point.density, "nucleus": 0, "steps_per_frame": interval,
		}})
		mean := func(probe string) float64 { return meanOf(o.probes[probe][settling/interval:]) }
		where := fmt.Sprintf(" at density %v, %d atoms", point.density, 4*across*across*across)
		l.between(fmt.Sprintf("potential energy per atom%s (NIST: %v)", where, point.energy), mean("energy"), point.energy-energyLimit, point.energy+energyLimit)
		l.between(fmt.Sprintf("pressure%s (NIST: %v)", where, point.pressure), mean("pressure"), point.pressure-pressureLimit, point.pressure+pressureLimit)
		l.atMost("relative error of the kinetic temperature"+where, math.Abs(mean("kinetic_temperature")/temperature-1), sized(0.03, 0.003))
		ours.X, ours.Y = append(ours.X, point.density), append(ours.Y, mean("pressure"))
		theirs.X, theirs.Y = append(theirs.X, point.density), append(theirs.Y, point.pressure)
	}
	l.plot(validation.Plot{
		Name: "lennard-jones-pressure", Title: "Lennard-Jones liquid: pressure at a temperature of 0.85",
		X: "density", Y: "pressure", Curves: []validation.Curve{ours, theirs},
	})
}

// The box is large enough for both grids to leave out some of its cells.
func TestLennardJonesAgainstAllPairs(t *testing.T) {
	l := newLab(t)
	const density, cutoff, reach, dt, bins, centres = 0.8, 3.0, 4.5, 0.005, 150, 200
	across := sized(12, 24)
	n := 4 * across * across * across
	side := math.Cbrt(float64(n) / density)
	after := func(steps int, load map[string]string) map[string][]float64 {
		return l.run(run{scene: "lennard-jones", steps: steps, load: load, save: []string{"pos", "vel", "g"}, set: map[string]any{
			"across": across, "density": density, "temperature": 3, "friction": 0, "melting": 0, "centres": centres, "steps_per_frame": 100,
		}}).saved
	}
	now := after(60, nil) // By then the atoms have left their sites, and some have crossed the faces of the box.
	l.WriteArray("pos.npy", fmt.Sprint(n, ", 4"), now["pos"]...)
	l.WriteArray("vel.npy", fmt.Sprint(n, ", 4"), now["vel"]...)
	next := after(1, map[string]string{"pos": "pos.npy", "vel": "vel.npy"})

	var worst, squares float64
	pairs := make([]float64, bins)
	for centre := range centres {
		i := centre * n / centres
		var force mgl64.Vec3
		for j := range n {
			d := xyz(now["pos"], i).Sub(xyz(now["pos"], j))
			for axis := range d {
				d[axis] = side * math.Remainder(d[axis], 1)
			}
			r := d.Len()
			if j != i && r < reach {
				pairs[int(r/reach*bins)]++
			}
			if j != i && r < cutoff {
				force = force.Add(d.Mul(48*math.Pow(r, -14) - 24*math.Pow(r, -8)))
			}
		}
		worst = max(worst, xyz(next["vel"], i).Sub(xyz(now["vel"], i)).Mul(1/dt).Sub(force).Len())
		squares += force.Dot(force)
	}
	l.atMost(fmt.Sprintf("maximum force error against an all-pairs sum in Go, divided by the RMS force, for %d of %d atoms", centres, n),
		worst/math.Sqrt(squares/centres), 1e-3)

	// A distance within rounding of an edge may fall on either side of it.
	var misplaced float64
	for bin, g := range now["g"] {
		inner, outer := float64(bin)*reach/bins, float64(bin+1)*reach/bins
		shell := 4 * math.Pi / 3 * (outer*outer*outer - inner*inner*inner)
		misplaced += math.Abs(g*centres*shell*density - pairs[bin])
	}
	l.atMost("share of the pairs that g(r) has in another bin than an all-pairs count in Go", misplaced/(bins*meanOf(pairs)), 1e-3)
}
