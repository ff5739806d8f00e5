//go:build linux

package validation

import (
	"fmt"
	"math"
	"testing"

	"tandem/e2e/internal/validation"
)

// The energy of Taylor and Green's vortices falls as exp(-4 ν k² t).
func TestWindTunnel(t *testing.T) {
	l := newLab(t)
	const speed, viscosity = 0.05, 0.02
	var curves []validation.Curve
	var times, exact []float64
	for _, c := range []struct {
		bits, n int
		axes    []int
	}{
		{32, sized(51, 128), sized([]int{1, 2}, []int{1, 2, 3})},
		{16, sized(75, 128), sized([]int{3}, []int{1, 2, 3})}, // at 75, rounding to the nearest half is 3% off
	} {
		rate := 4 * viscosity * math.Pow(2*math.Pi/float64(c.n), 2)
		every := int(0.2/rate) | 1 // odd, so that the samples follow both kinds of step
		var worstRate, worstEnergy float64
		var energies []float64
		for _, axis := range c.axes {
			size := [3]int{c.n, c.n, c.n}
			size[axis-1] = sized(1, c.n) // nothing changes along the vortices' axis
			got := l.run(run{scene: "wind-tunnel", steps: 10 * every, set: map[string]any{
				"nx": size[0], "ny": size[1], "n": size[2], "taylor_green": axis, "fp16": c.bits == 16,
				"speed": speed, "re": speed * float64(size[2]) / viscosity, "steps_per_frame": every,
			}})
			times, energies, exact = nil, nil, nil
			for i, step := range got.probes["step"] {
				times, exact = append(times, rate*step), append(exact, math.Exp(-rate*step))
				energies = append(energies, got.probes["energy"][i]/0.25)
				worstEnergy = max(worstEnergy, math.Abs(energies[i]/exact[i]-1))
			}
			last := len(times) - 1
			worstRate = max(worstRate, math.Abs(math.Log(energies[0]/energies[last])/times[last]-1))
		}
		l.atMost(fmt.Sprintf("relative error of the Taylor-Green decay rate, FP%d, %d cells per side", c.bits, c.n), worstRate, 0.01)
		l.atMost(fmt.Sprintf("maximum relative error of the energy while it decays by a factor of e², FP%d", c.bits), worstEnergy, 0.01)
		curves = append(curves, validation.Curve{Label: fmt.Sprint("FP", c.bits), X: times, Y: energies})
	}
	l.plot(validation.Plot{
		Name: "wind-tunnel", Title: "Wind tunnel: decay of Taylor-Green vortices", X: "4 ν k² t", Y: "energy / initial energy", LogY: true,
		Curves: append(curves, validation.Curve{Label: "exact", Known: true, X: times, Y: exact}),
	})
}

// Stokes's first problem: wind that starts at once over a plate has the profile erf(y / 2√(νt)).
func TestWindTunnelWalls(t *testing.T) {
	l := newLab(t)
	const n, ny, steps = 81, 19, 61 // sound from the open faces does not reach the middle in that time
	const speed, viscosity = 0.05, 0.1
	plate := make([]float64, n*ny*n)
	for i := range plate {
		if i/n%ny == 1 {
			plate[i] = 1
		}
	}
	l.WriteArray("plate.npy", fmt.Sprintf("%d, %d, %d", n, ny, n), plate...)
	velocity := l.run(run{
		scene: "wind-tunnel", steps: steps, load: map[string]string{"solid": "plate.npy"}, save: []string{"velocity"},
		set: map[string]any{"nx": n, "ny": ny, "n": n, "fp16": false, "speed": speed, "re": speed * n / viscosity},
	}).saved["velocity"]
	var ours, exact []float64
	for y := 2; y < ny; y++ {
		ours = append(ours, velocity[4*((n/2*ny+y)*n+n/2)])
		exact = append(exact, math.Erf((float64(y)-1.5)/(2*math.Sqrt(viscosity*steps))))
	}
	l.atMost("maximum difference from Stokes's boundary layer over a plate loaded from a file, divided by the wind speed", worstGap(ours, exact), 0.02)
}
