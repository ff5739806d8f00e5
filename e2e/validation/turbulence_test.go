//go:build linux

package validation

import (
	"fmt"
	"maps"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"testing"

	"tandem/e2e/internal/validation"
)

// unforced runs the turbulence scene with neither forcing nor drag, from a vorticity on its grid, or from its own if that is nil.
func (l *lab) unforced(n, steps int, vorticity []float64, set map[string]any) outcome {
	l.t.Helper()
	r := run{scene: "turbulence", steps: steps, set: map[string]any{"n": n, "power": 0, "drag": 0}, save: []string{"vorticity", "spectrum"}}
	maps.Copy(r.set, set)
	if vorticity != nil {
		l.WriteArray("initial.npy", fmt.Sprint(n, ", ", n), vorticity...)
		r.load = map[string]string{"initial": "initial.npy"}
	}
	return l.run(r)
}

// onSquare samples a function on n × n points of a square of side 2π.
func onSquare(n int, f func(x, y float64) float64) []float64 {
	values := make([]float64, n*n)
	for i := range values {
		values[i] = f(2*math.Pi*float64(i%n)/float64(n), 2*math.Pi*float64(i/n)/float64(n))
	}
	return values
}

func TestTurbulenceDecaysAsTaylorAndGreen(t *testing.T) {
	l := newLab(t)
	const viscosity, k = 0.05, 2
	n := sized(32, 512)
	vortices := func(time float64) []float64 {
		return onSquare(n, func(x, y float64) float64 {
			return 2 * k * math.Sin(k*x) * math.Sin(k*y) * math.Exp(-2*k*k*viscosity*time)
		})
	}
	o := l.unforced(n, n/2, vortices(0), map[string]any{"viscosity": viscosity, "steps_per_frame": n / 32})

	exact := validation.Curve{Label: "exact", Known: true, X: o.probes["time"]}
	var worst float64
	for i, time := range exact.X {
		exact.Y = append(exact.Y, math.Exp(-4*k*k*viscosity*time)/4)
		worst = max(worst, math.Abs(o.probes["energy"][i]/exact.Y[i]-1))
	}
	l.atLeast(fmt.Sprintf("factor by which the energy of Taylor-Green vortices decays in the run, %d points per side", n), 0.25/o.last("energy"), 10)
	l.atMost("maximum relative error of that energy", worst, 1e-4)
	end := vortices(o.last("time"))
	l.atMost("maximum error of their vorticity at the end, divided by its peak", worstGap(o.saved["vorticity"], end)/slices.Max(end), 1e-4)
	l.plot(validation.Plot{
		Name: "turbulence", Title: "Decay of Taylor-Green vortices", X: "time", Y: "energy", LogY: true,
		Curves: []validation.Curve{{Label: "Tandem", X: exact.X, Y: o.probes["energy"]}, exact},
	})
}

// The truncated equations keep both exactly, so only the time step loses any. It loses most at the shortest waves.
func TestTurbulenceKeepsEnergyAndEnstrophy(t *testing.T) {
	l := newLab(t)
	n := sized(64, 512)
	o := l.unforced(n, 12*n, nil, map[string]any{"viscosity": 0, "cfl": 0.25, "eddies": 5, "steps_per_frame": n})
	change := func(probe string) float64 { return math.Abs(o.last(probe)/o.probes[probe][0] - 1) }

	var fine float64
	for shell, energy := range o.saved["spectrum"] {
		if k := float64(shell + 1); k > 12 {
			fine += k * k * energy
		}
	}
	l.atLeast(fmt.Sprintf("share of the enstrophy that has moved from k ≈ 5 to k > 12 after %d steps without viscosity, %d points per side", 12*n, n), fine/o.last("enstrophy"), 0.2)
	l.atMost("relative change of the energy by then, at `cfl` 0.25", change("energy"), 1e-4)
	l.atMost("relative change of the enstrophy", change("enstrophy"), 1e-3)
}

// galerkin is the vorticity equation on a set of wave vectors, as a plain sum over their triads. It has no grid and no transform.
type galerkin struct {
	waves           [][2]int
	triads          []triad
	viscosity, drag float64
}

// triad says that the velocity of mode p carries the vorticity of mode q, and so changes mode k = p + q.
type triad struct {
	k, p, q  int
	coupling complex128
}

func squareOf(k [2]int) float64 { return float64(k[0]*k[0] + k[1]*k[1]) }

// newGalerkin takes every wave vector shorter than limit. The opposite of waves[i] is as far from the list's end.
func newGalerkin(limit, viscosity, drag float64) galerkin {
	g, index := galerkin{viscosity: viscosity, drag: drag}, map[[2]int]int{}
	for y := -int(limit); y <= int(limit); y++ {
		for x := -int(limit); x <= int(limit); x++ {
			if k := [2]int{x, y}; squareOf(k) > 0 && squareOf(k) < limit*limit {
				index[k] = len(g.waves)
				g.waves = append(g.waves, k)
			}
		}
	}
	for i, p := range g.waves {
		for j, q := range g.waves {
			// With u = ∂ψ/∂y and v = -∂ψ/∂x, this is the term -(u ∂ω/∂x + v ∂ω/∂y).
			if k, kept := index[[2]int{p[0] + q[0], p[1] + q[1]}]; kept {
				g.triads = append(g.triads, triad{k, i, j, complex(float64(p[1]*q[0]-p[0]*q[1])/squareOf(p), 0)})
			}
		}
	}
	return g
}

func (g galerkin) rates(modes []complex128) []complex128 {
	rates := make([]complex128, len(modes))
	for i, k := range g.waves {
		rates[i] = complex(-g.viscosity*squareOf(k)-g.drag, 0) * modes[i]
	}
	for _, t := range g.triads {
		rates[t.k] += t.coupling * modes[t.p] * modes[t.q]
	}
	return rates
}

// after integrates by the classical Runge-Kutta method.
func (g galerkin) after(modes []complex128, time float64, steps int) []complex128 {
	moved := func(from, rates []complex128, dt float64) []complex128 {
		to := slices.Clone(from)
		for i := range to {
			to[i] += complex(dt, 0) * rates[i]
		}
		return to
	}
	dt := time / float64(steps)
	for range steps {
		a := g.rates(modes)
		b := g.rates(moved(modes, a, dt/2))
		c := g.rates(moved(modes, b, dt/2))
		d := g.rates(moved(modes, c, dt))
		modes = moved(moved(moved(moved(modes, a, dt/6), b, dt/3), c, dt/3), d, dt/6)
	}
	return modes
}

func (g galerkin) vorticity(modes []complex128, n int) []float64 {
	return onSquare(n, func(x, y float64) (sum float64) {
		for i, k := range g.waves {
			sum += real(modes[i] * cmplx.Rect(1, float64(k[0])*x+float64(k[1])*y))
		}
		return sum
	})
}

// Taylor-Green vortices and the invariants would not notice advection that is missing, scaled or reversed. This does,
// and aliasing too, since every mode that is kept starts with some vorticity.
func TestTurbulenceFollowsTheSumOverTriads(t *testing.T) {
	l := newLab(t)
	const viscosity, drag = 0.01, 0.1
	for _, n := range []int{24, sized(25, 49)} {
		g, random := newGalerkin(float64(n)/3, viscosity, drag), rand.New(rand.NewPCG(3, 4))
		start := make([]complex128, len(g.waves))
		for i := range len(start) / 2 {
			start[i] = complex(random.NormFloat64(), random.NormFloat64()) / 4
			start[len(start)-1-i] = cmplx.Conj(start[i])
		}
		o := l.unforced(n, 8*n, g.vorticity(start, n), map[string]any{"viscosity": viscosity, "drag": drag, "cfl": 0.125})
		end := g.after(start, o.last("time"), 16*n)
		want := g.vorticity(end, n)
		l.atMost(fmt.Sprintf("maximum difference of the vorticity from a sum over triads in Go, divided by its peak, %d points per side, %d steps", n, 8*n),
			worstGap(o.saved["vorticity"], want)/slices.Max(want), 1e-4)

		g.triads = nil
		if gap := worstGap(g.vorticity(g.after(start, o.last("time"), 16*n), n), want) / slices.Max(want); !(gap > 0.5) {
			t.Errorf("advection changes the vorticity by only %v of its peak, so the run is too short to test it", gap)
		}

		spectrum := make([]float64, n/3+1)
		for i, k := range g.waves {
			spectrum[int(math.Round(math.Sqrt(squareOf(k))))-1] += math.Pow(cmplx.Abs(end[i]), 2) / squareOf(k) / 2
		}
		if gap := worstGap(o.saved["spectrum"], spectrum[:n/3]) / slices.Max(spectrum); !(gap < 1e-4) {
			t.Errorf("the spectrum is %v, want %v", o.saved["spectrum"], spectrum[:n/3])
		}
	}
}

// From rest, and with nothing to take it away, the energy is what the forcing has put in. About 600 independent
// numbers share it, so chance moves it by about 6%.
func TestTurbulenceIsForcedWithItsPower(t *testing.T) {
	l := newLab(t)
	const power = 0.01
	o := l.unforced(108, 20, nil, map[string]any{"viscosity": 0, "speed": 0, "power": power, "forced": 28})
	l.between("energy gained from rest, divided by `power` × time", o.last("energy")/(power*o.last("time")), 0.85, 1.15)
}
