//go:build linux

package validation

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
)

// forceErrors compares acc with all pairs for a sample of the bodies, and gives the relative errors in rising order.
func forceErrors(got outcome, softening float64, sample int) (errors []float64) {
	pos := got.saved["pos"]
	n := len(pos) / 4
	for _, i := range rand.New(rand.NewPCG(5, 6)).Perm(n)[:min(sample, n)] {
		var ax, ay, az float64
		for j := range n {
			x, y, z := pos[4*j]-pos[4*i], pos[4*j+1]-pos[4*i+1], pos[4*j+2]-pos[4*i+2]
			if squared := x*x + y*y + z*z + softening*softening; j != i {
				pull := pos[4*j+3] / (squared * math.Sqrt(squared))
				ax, ay, az = ax+pull*x, ay+pull*y, az+pull*z
			}
		}
		want := mgl64.Vec3{ax, ay, az}
		errors = append(errors, xyz(got.saved["acc"], i).Sub(want).Len()/want.Len())
	}
	slices.Sort(errors) // NaN comes first
	return errors
}

// clumps is Plummer spheres of several sizes, with bodies of unequal mass.
func clumps(n int) []float64 {
	random := rand.New(rand.NewPCG(7, 8))
	normal := func() mgl64.Vec3 { return mgl64.Vec3{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()} }
	var centres []mgl64.Vec4
	for range 12 {
		centres = append(centres, normal().Vec4(0.02+0.2*random.Float64()))
	}
	return float4s(n, func(i int) mgl64.Vec4 {
		centre := centres[i%len(centres)]
		r := centre.W() / math.Sqrt(math.Pow(random.Float64(), -2.0/3)-1)
		return centre.Vec3().Add(normal().Normalize().Mul(r)).Vec4((0.5 + random.Float64()) / float64(n))
	})
}

// Softening and theta are left as the scene has them, unless a case says otherwise.
func TestCosmos(t *testing.T) {
	judge := func(l *lab, state string, n int, r run) {
		r.scene, r.save = "cosmos", []string{"pos", "acc"}
		errors := forceErrors(l.run(r), 0.6/math.Cbrt(float64(n)), sized(500, 250))
		l.atMost(fmt.Sprintf("median relative force error against an all-pairs sum in Go, for %d of %d bodies %s", len(errors), n, state), errors[len(errors)/2], 0.02)
		l.t.Logf("99th percentile %.4f", errors[len(errors)*99/100])
		if math.IsNaN(errors[0]) {
			l.t.Error("a force is NaN")
		}
	}
	t.Run("own", func(t *testing.T) {
		n, steps := sized(4099, 1_000_000), sized(150, 800)
		judge(newLab(t), fmt.Sprintf("after %d steps", steps), n, run{steps: steps, set: map[string]any{"n": n, "steps_per_frame": steps, "dt": sized(0.016, 0.003)}})
	})
	t.Run("clumps", func(t *testing.T) {
		l, n := newLab(t), sized(40_001, 1<<22)
		l.WriteArray("pos.npy", fmt.Sprint(n, ", 4"), clumps(n)...)
		judge(l, "in 12 Plummer spheres", n, run{load: map[string]string{"pos": "pos.npy"}})
	})
	// With nothing taken as a group, the tree must meet each body once.
	t.Run("opened", func(t *testing.T) {
		l, n := newLab(t), sized(513, 32_769)
		l.WriteArray("pos.npy", fmt.Sprint(n, ", 4"), clumps(n)...)
		errors := forceErrors(l.run(run{
			scene: "cosmos", set: map[string]any{"theta": 0, "softening": 0}, load: map[string]string{"pos": "pos.npy"}, save: []string{"pos", "acc"},
		}), 0, 513)
		l.atMost(fmt.Sprintf("maximum relative force error with `theta` and `softening` set to 0, %d bodies", n), max(errors[0], errors[len(errors)-1]), 1e-4)
	})
}

// The walk treats a body's own block, bodies that share a place, and members without mass apart from the rest.
func TestCosmosMeetsEachBodyOnce(t *testing.T) {
	for _, c := range []struct {
		n         int
		softening float64
	}{{5, 0}, {65, 0}, {203, 0}, {203, 0.05}} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			l, pos := newLab(t), clumps(c.n)
			clear(pos[:3]) // The members past the end of the tree are at the origin too.
			for i := 1; i < c.n; i++ {
				if i%3 == 0 { // These fill several blocks.
					copy(pos[4*i:4*i+3], pos[4:7])
				}
				if i%7 == 0 {
					pos[4*i+3] = 0
				}
			}
			l.WriteArray("pos.npy", fmt.Sprint(c.n, ", 4"), pos...)
			got := l.run(run{
				scene: "cosmos", set: map[string]any{"theta": 0, "softening": c.softening},
				load: map[string]string{"pos": "pos.npy"}, save: []string{"pos", "acc"},
			})
			pos, acc := got.saved["pos"], got.saved["acc"]
			for i := range c.n {
				var force mgl64.Vec3
				var potential float64
				for j := range c.n {
					if d := xyz(pos, j).Sub(xyz(pos, i)); d.Len() > 0 {
						distance := math.Hypot(d.Len(), c.softening)
						force = force.Add(d.Mul(pos[4*j+3] / (distance * distance * distance)))
						potential -= pos[4*j+3] / distance
					}
				}
				forceError, potentialError := xyz(acc, i).Sub(force).Len()/force.Len(), math.Abs(acc[4*i+3]/potential-1)
				if !(forceError < 1e-4 && potentialError < 1e-4) {
					t.Fatalf("body %d has %v, want %v and a potential of %v", i, acc[4*i:4*i+4], force, potential)
				}
			}
		})
	}
}
