//go:build linux

package validation

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
)

// Chenciner and Montgomery, Ann. Math. 152 (2000) 881. After a third of the period, each body
// is where another started.
func TestFigureEight(t *testing.T) {
	l := newLab(t)
	const x, y, vx, vy, period = 0.97000436, -0.24308753, -0.93240737, -0.86473146, 6.32591398
	start := []float64{x, y, 0, 1, -x, -y, 0, 1, 0, 0, 0, 1}
	l.WriteArray("pos.npy", "3, 4", start...)
	l.WriteArray("vel.npy", "3, 2", -vx/2, -vy/2, -vx/2, -vy/2, vx, vy)
	orbit := run{
		scene: "nbody", steps: 1000, set: map[string]any{"softening": 0, "dt": period / 3000, "steps_per_frame": 100},
		load: map[string]string{"pos": "pos.npy", "vel": "vel.npy"}, save: []string{"pos"},
	}
	l.atMost("figure-eight orbit: position error after a third of the period", worstGap(l.run(orbit).saved["pos"], []float64{0, 0, 0, 1, x, y, 0, 1, -x, -y, 0, 1}), 2e-4)
	orbit.steps = 3000
	end := l.run(orbit)
	l.atMost("figure-eight orbit: position error after one period", worstGap(end.saved["pos"], start), 2e-4)
	l.atMost("figure-eight orbit: energy error", math.Abs(end.last("energy")-0.75*(vx*vx+vy*vy)+2.5/math.Hypot(x, y)), 1e-5)
}

// energyOf is that of softened bodies with G = 1.
func energyOf(pos, vel []float64, softening float64) (energy float64) {
	for i := range len(pos) / 4 {
		own := xyz(vel, i).LenSqr() / 2
		for j := range i {
			own -= pos[4*j+3] / math.Sqrt(xyz(pos, i).Sub(xyz(pos, j)).LenSqr()+softening*softening)
		}
		energy += pos[4*i+3] * own
	}
	return energy
}

func TestPlummerSphere(t *testing.T) {
	l := newLab(t)
	const softening, halfMassRadius = 0.05, 0.768571
	n := sized(601, 16381)
	sphere := run{scene: "nbody", set: map[string]any{"plummer": true, "n": n, "softening": softening, "dt": 0.01, "steps_per_frame": 100}, save: []string{"pos", "vel"}}
	start := l.run(sphere).saved
	sphere.steps = 1000
	end := l.run(sphere).saved
	before, after := energyOf(start["pos"], start["vel"], softening), energyOf(end["pos"], end["vel"], softening)
	l.atMost(fmt.Sprintf("Plummer sphere of %d bodies: relative energy drift over ten time units", n), math.Abs(after/before-1), 1e-3)

	// The published figures are of a sphere with no softening, so they hold at the start. With it, the sphere swells a little.
	radii, kinetic, noise := make([]float64, n), 0.0, 4/math.Sqrt(float64(n)) // four times that of a sample of n
	for i := range n {
		radii[i], kinetic = xyz(start["pos"], i).Len(), kinetic+xyz(start["vel"], i).LenSqr()/2/float64(n)
	}
	slices.Sort(radii)
	l.between("Plummer sphere: initial half-mass radius", radii[n/2], halfMassRadius*(1-noise), halfMassRadius*(1+noise))
	l.between("Plummer sphere: initial kinetic energy", kinetic, 0.25*(1-noise), 0.25*(1+noise))
}

func TestGravityAtAnyCount(t *testing.T) {
	l := newLab(t)
	worst := 0.0
	// One block, an odd and an even number of them, and meetings that take one launch or several.
	for _, c := range []struct {
		n, slices int
		softening float64
	}{{2, 1, 0}, {5, 1, 0}, {515, 9, 0}, {545, 4, 0.1}, {sized(1027, 9001), 5, 0}, {sized(64, 33001), 2, 0.1}} {
		n := c.n
		got := l.run(run{scene: "nbody", set: map[string]any{"n": n, "slices": c.slices, "softening": c.softening, "G": 2}, save: []string{"pos", "acc"}}).saved
		for i := 0; i < n; i += 1 + n/2000 {
			var want mgl64.Vec3
			size := 0.0
			for j := range n {
				if d := xyz(got["pos"], j).Sub(xyz(got["pos"], i)); j != i {
					pull := d.Mul(2 * got["pos"][4*j+3] / math.Pow(d.LenSqr()+c.softening*c.softening, 1.5))
					want, size = want.Add(pull), size+pull.Len()
				}
			}
			worst = max(worst, xyz(got["acc"], i).Sub(want).Len()/size)
		}
	}
	l.atMost("maximum force error against an all-pairs sum in Go, divided by the sum of the magnitudes of the body's pair forces", worst, 1e-4)
}
