//go:build linux

package validation

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
)

// xyz is an element of a saved float4 buffer.
func xyz(values []float64, i int) mgl64.Vec3 { return mgl64.Vec3(values[4*i : 4*i+3]) }

// float4s draws n elements, rounded as the device will hold them.
func float4s(n int, draw func(i int) mgl64.Vec4) (values []float64) {
	for i := range n {
		for _, v := range draw(i) {
			values = append(values, float64(float32(v)))
		}
	}
	return values
}

func TestSpheres(t *testing.T) {
	l := newLab(t)
	n, checked := sized(3001, 1_000_003), sized(3001, 400)
	const damping, friction = 0.15, 0.06
	// A cloud clear of the dish and the ball, so dense that a sphere overlaps about three others.
	radius := 0.22 / math.Cbrt(float64(n))
	frequency := 1 / radius
	dt := 0.2 / frequency
	random := rand.New(rand.NewPCG(3, 4))
	inCube := func(middle mgl64.Vec4, side float64) func(int) mgl64.Vec4 {
		return func(int) mgl64.Vec4 {
			return middle.Add(mgl64.Vec4{random.Float64() - 0.5, random.Float64() - 0.5, random.Float64() - 0.5}.Mul(side))
		}
	}
	pos, vel := float4s(n, inCube(mgl64.Vec4{0, 3, 0, 1}, 0.5)), float4s(n, inCube(mgl64.Vec4{0.03, 0.2, -0.05}, 1))
	l.WriteArray("pos.npy", fmt.Sprint(n, ", 4"), pos...)
	l.WriteArray("vel.npy", fmt.Sprint(n, ", 4"), vel...)
	after := func(steps int) []float64 {
		return l.run(run{
			scene: "spheres", steps: steps, load: map[string]string{"pos": "pos.npy", "vel": "vel.npy"}, save: []string{"vel"},
			set: map[string]any{"radius": radius, "frequency": frequency, "dt": dt, "gravity": 0, "damping": damping, "friction": friction},
		}).saved["vel"]
	}

	next, contacts := after(1), 0
	var worst, squares float64
	for k := range checked {
		i := k * (n / checked)
		var want mgl64.Vec3
		for j := range n {
			x, y, z := pos[4*j]-pos[4*i], pos[4*j+1]-pos[4*i+1], pos[4*j+2]-pos[4*i+2]
			if j == i || x*x+y*y+z*z >= 4*radius*radius {
				continue
			}
			d, v := mgl64.Vec3{x, y, z}, xyz(vel, j).Sub(xyz(vel, i))
			along := d.Mul(v.Dot(d) / d.Dot(d))
			spring := d.Normalize().Mul(frequency * (d.Len() - 2*radius))
			want = want.Add(spring.Add(along.Mul(damping)).Add(v.Sub(along).Mul(friction)).Mul(frequency))
			contacts++
		}
		worst = max(worst, xyz(next, i).Sub(xyz(vel, i)).Mul(1/dt).Sub(want).Len())
		squares += want.Dot(want)
	}
	if contacts < 2*checked {
		t.Errorf("%d spheres have only %d contacts", checked, contacts)
	}
	l.atMost(fmt.Sprintf("maximum force error against an all-pairs sum in Go, divided by the RMS force, for %d of %d spheres", checked, n),
		worst/math.Sqrt(squares/float64(checked)), 1e-5)

	const steps = 20 // too few for any to reach the dish
	end := after(steps)
	var net mgl64.Vec3
	var exchanged float64
	for i := range n {
		change := xyz(end, i).Sub(xyz(vel, i))
		net, exchanged = net.Add(change), exchanged+change.Len()
	}
	l.atMost(fmt.Sprintf("change of total momentum in %d steps, divided by the momentum exchanged", steps), net.Len()/exchanged, 1e-6)
}
