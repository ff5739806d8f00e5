//go:build linux

package validation

import (
	"fmt"
	"math"
	"math/cmplx"
	"testing"

	"tandem/e2e/internal/validation"
)

// shear is the flow of the kelvin-helmholtz scene before it is disturbed.
type shear struct{ contrast, mach, thickness float64 }

func (s shear) at(y float64) (density, velocity float64) {
	stream := math.Tanh(-math.Cos(2*math.Pi*y) / (2 * math.Pi * s.thickness))
	return 1 + (s.contrast-1)*(1+stream)/2, stream / 2
}

// atLayer integrates the linearised Euler equations for a wave exp(ik(x - ct)), from the middle of a stream to the layer at y = 1/4:
//
//	dp/dy = m q,   dq/dy = k² (1 / m - 1 / γP) p,   where m = ρ (U - c)²
//
// The scene's ripple bends both layers the same way, so the pressure p is 0 in the middle of each stream. It returns p / q.
func (s shear) atLayer(from, k float64, c complex128) complex128 {
	slope := func(y float64, p, q complex128) (dp, dq complex128) {
		density, velocity := s.at(y)
		lag := complex(velocity, 0) - c
		m := complex(density, 0) * lag * lag
		return m * q, complex(k*k, 0) * (1/m - complex(s.mach*s.mach, 0)) * p
	}
	steps := int(5 / s.thickness)
	dy := (0.25 - from) / float64(steps)
	p, q, h := complex128(0), complex128(1), complex(dy, 0)
	for i := range steps {
		y := from + float64(i)*dy
		p1, q1 := slope(y, p, q)
		p2, q2 := slope(y+dy/2, p+h/2*p1, q+h/2*q1)
		p3, q3 := slope(y+dy/2, p+h/2*p2, q+h/2*q2)
		p4, q4 := slope(y+dy, p+h*p3, q+h*q3)
		p, q = p+h/6*(p1+2*p2+2*p3+p4), q+h/6*(q1+2*q2+2*q3+q4)
	}
	return p / q
}

// growthRate finds the c at which the two streams' solutions meet, by the secant method. It is NaN if that does not converge.
func (s shear) growthRate(k float64) float64 {
	mismatch := func(c complex128) complex128 { return s.atLayer(0, k, c) - s.atLayer(0.5, k, c) }
	before, c := 0.3i, 0.01+0.25i
	for range 50 {
		miss := mismatch(c)
		before, c = c, c-miss*(c-before)/(miss-mismatch(before))
		if cmplx.Abs(c-before) < 1e-10 {
			return k * math.Abs(imag(c))
		}
	}
	return math.NaN()
}

// A very thin layer is a vortex sheet, whose growth rate has a closed form in two cases.
func TestLinearTheoryGivesTheVortexSheet(t *testing.T) {
	const k, thin = 20, 1e-4
	half := 1.2 / 2 // Each stream's own Mach number is half that of one past the other.
	for s, want := range map[shear]float64{
		{3, 0, thin}:   k * math.Sqrt(3) / (1 + 3),
		{1, 1.2, thin}: k / 1.2 * math.Sqrt(math.Sqrt(1+4*half*half)-1-half*half),
	} {
		if got := s.growthRate(k); !(math.Abs(got/want-1) < 0.005) {
			t.Errorf("%+v: got %v, want %v", s, got, want)
		}
	}
}

// rateWithin is the slope of the least-squares line through the logarithm of a probe, where that lies in a range.
func (o outcome) rateWithin(probe string, low, high float64) float64 {
	var n, sumT, sumY, sumTT, sumTY float64
	for i, value := range o.probes[probe] {
		if value > high {
			break
		}
		if time, y := o.probes["time"][i], math.Log(value); value > low {
			n, sumT, sumY, sumTT, sumTY = n+1, sumT+time, sumY+y, sumTT+time*time, sumTY+time*y
		}
	}
	return (n*sumTY - sumT*sumY) / (n*sumTT - sumT*sumT)
}

func TestKelvinHelmholtzGrowsAsLinearTheorySays(t *testing.T) {
	l := newLab(t)
	const aspect, k = 0.5, 2 * math.Pi / 0.5
	n := sized(96, 512)
	var curves []validation.Curve
	for _, s := range []shear{{1, 0.5, 0.035}, {2, 0.6, 0.035}, {1, 1.2, 0.025}} {
		// The ripple is no pure eigenmode, so it grows a hundredfold before its rate counts.
		want := s.growthRate(k)
		duration, fastest := 8.5/want, 0.5+1/s.mach
		o := l.run(run{scene: "kelvin-helmholtz", steps: int(duration * fastest * float64(n) / 1.6), set: map[string]any{
			"n": n, "aspect": aspect, "waves": 1, "ripple": 1e-5, "noise": 0,
			"contrast": s.contrast, "mach": s.mach, "thickness": s.thickness, "steps_per_frame": n / 16,
		}})
		const low, high = 3e-4, 3e-3
		tolerance := sized(0.03, 0.005)
		l.between(fmt.Sprintf("growth rate divided by that of linear theory (%.4f), density ratio %v, Mach %v, %d cells high", want, s.contrast, s.mach, n),
			o.rateWithin("cross_speed", low, high)/want, 1-tolerance, 1+tolerance)

		label := fmt.Sprintf("ratio %v, Mach %v", s.contrast, s.mach)
		times, speeds := o.probes["time"], o.probes["cross_speed"]
		theory, anchor := validation.Curve{Label: "theory, " + label, Known: true}, len(times)*2/3
		for i := len(times) / 6; i < len(times); i += len(times) / 12 {
			theory.X, theory.Y = append(theory.X, times[i]), append(theory.Y, speeds[anchor]*math.Exp(want*(times[i]-times[anchor])))
		}
		curves = append(curves, validation.Curve{Label: label, X: times, Y: speeds}, theory)
	}
	l.plot(validation.Plot{
		Name: "kelvin-helmholtz", Title: "Growth of a ripple on a shear layer", X: "time", Y: "rms velocity across the layer", LogY: true, Curves: curves,
	})
}

func TestKelvinHelmholtzConserves(t *testing.T) {
	l := newLab(t)
	n := sized(54, 1080)
	totals := func(steps int) (sums [5]float64, o outcome) {
		o = l.run(run{scene: "kelvin-helmholtz", steps: steps, set: map[string]any{"n": n, "steps_per_frame": 1000}, save: []string{"cells", "dye"}})
		for i, value := range o.saved["cells"] {
			sums[i%4] += value
		}
		for _, value := range o.saved["dye"] {
			sums[4] += value
		}
		return sums, o
	}
	before, _ := totals(0)
	after, o := totals(8 * n)

	l.atLeast(fmt.Sprintf("rms velocity across the streams after %d steps, by when the billows have broken, %d cells high", 8*n, n), o.last("cross_speed"), 0.1)
	l.atMost("relative change of the mass by then", math.Abs(after[0]/before[0]-1), 1e-6)
	l.atMost("relative change of the energy", math.Abs(after[3]/before[3]-1), 1e-6)
	l.atMost("relative change of the dye", math.Abs(after[4]/before[4]-1), 1e-6)
	l.atMost("change of the momentum, divided by the mass", math.Hypot(after[1]-before[1], after[2]-before[2])/before[0], 1e-6)
}
