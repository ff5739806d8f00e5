//go:build linux

package validation

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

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
		set: map[string]any{"across": across, "depth": sized(5*spacing, 1), "rock_radius": 0, "steps_per_frame": 5},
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

// water is particles in the tank of dam-break, with the scene's constants.
type water struct {
	pos, vel []float64
	tank     mgl64.Vec3
	h        float64
}

// image is a particle, or a reflection of it in the walls.
type image struct {
	particle int
	pos, vel mgl64.Vec3
}

// images reflects every particle in every combination of the five walls.
func (w water) images() (all []image) {
	type reflection struct{ sign, shift float64 }
	none, low := reflection{1, 0}, reflection{-1, 0}
	for _, x := range []reflection{none, low, {-1, 2 * w.tank.X()}} {
		for _, y := range []reflection{none, low} {
			for _, z := range []reflection{none, low, {-1, 2 * w.tank.Z()}} {
				flip, shift := mgl64.Diag3(mgl64.Vec3{x.sign, y.sign, z.sign}), mgl64.Vec3{x.shift, y.shift, z.shift}
				for j := range len(w.pos) / 4 {
					all = append(all, image{j, flip.Mul3x1(xyz(w.pos, j)).Add(shift), flip.Mul3x1(xyz(w.vel, j))})
				}
			}
		}
	}
	return all
}

// neighbours lists the images within reach of each particle.
func (w water) neighbours() [][]image {
	images, lists := w.images(), make([][]image, len(w.pos)/4)
	for i := range lists {
		p := xyz(w.pos, i)
		for _, other := range images {
			if math.Abs(p[0]-other.pos[0]) < w.h && p.Sub(other.pos).Len() < w.h {
				lists[i] = append(lists[i], other)
			}
		}
	}
	return lists
}

// accelerations sums pressure and viscosity over all pairs, and adds gravity.
func (w water) accelerations() []mgl64.Vec3 {
	const sound, viscosity, gravity = 30, 0.05, 9.81
	const tension = 0.25 * gravity * 0.5
	const scale = 21 / (2 * math.Pi) / 8 / 1.0338 // This is Wendland's constant, times a particle's mass over h³.
	neighbours := w.neighbours()
	pressures := make([]float64, len(neighbours))
	for i := range pressures {
		var density float64
		for _, other := range neighbours[i] {
			q := xyz(w.pos, i).Sub(other.pos).Len() / w.h
			density += scale * math.Pow(1-q, 4) * (1 + 4*q)
		}
		pressures[i] = max(sound*sound*(density-1)/(density*density), -tension)
	}
	all := make([]mgl64.Vec3, len(pressures))
	for i := range all {
		all[i] = mgl64.Vec3{0, -gravity, 0}
		for _, other := range neighbours[i] {
			offset, relativeVelocity := xyz(w.pos, i).Sub(other.pos), xyz(w.vel, i).Sub(other.vel)
			viscous := viscosity * sound * w.h / 2 * -relativeVelocity.Dot(offset) / (offset.LenSqr() + 0.0025*w.h*w.h)
			slope := 20 * scale * math.Pow(1-offset.Len()/w.h, 3) / (w.h * w.h)
			all[i] = all[i].Add(offset.Mul((pressures[i] + pressures[other.particle] + viscous) * slope))
		}
	}
	return all
}

func TestDamBreakMeetsEachNeighbourOnce(t *testing.T) {
	const n, dt = 1024, 1e-5
	l, random := newLab(t), rand.New(rand.NewPCG(1, 2))
	within := func(low, size mgl64.Vec3) mgl64.Vec4 {
		return low.Add(mgl64.Diag3(size).Mul3x1(mgl64.Vec3{random.Float64(), random.Float64(), random.Float64()})).Vec4(1)
	}
	boxes := [][2]mgl64.Vec3{
		{{0.01, 0.01, 0.01}, {0.2, 0.15, 0.15}}, // This corner is so crowded that a run of slots takes several windows.
		{{2.6, 0.01, 0.15}, {0.39, 0.3, 0.34}},
		{{1, 1.4, 0.01}, {0.3, 0.5, 0.48}}, // This spray crosses the top of the grid.
		{{1, 0.01, 0.1}, {0.6, 0.15, 0.15}},
	}
	w := water{
		pos:  float4s(n, func(i int) mgl64.Vec4 { return within(boxes[i%4][0], boxes[i%4][1]) }),
		vel:  float4s(n, func(int) mgl64.Vec4 { return within(mgl64.Vec3{-1, -1, -1}, mgl64.Vec3{2, 2, 2}) }),
		tank: mgl64.Vec3{3, 1.2, 0.5}, h: 0.125,
	}
	l.WriteArray("pos.npy", fmt.Sprint(n, ", 4"), w.pos...)
	l.WriteArray("vel.npy", fmt.Sprint(n, ", 4"), w.vel...)
	got := l.run(run{
		scene: "dam-break", steps: 1, set: map[string]any{"across": 8, "depth": 0.5, "rock_radius": 0, "dt": dt},
		load: map[string]string{"pos": "pos.npy", "vel": "vel.npy"}, save: []string{"vel"},
	})
	for i, want := range w.accelerations() {
		found := xyz(got.saved["vel"], i).Sub(xyz(w.vel, i)).Mul(1 / dt)
		// Floats near 1 m/s are 6e-8 apart, and an acceleration is a difference of them over dt.
		if !(found.Sub(want).Len() < 1e-3*want.Len()+2e-7/dt) {
			t.Fatalf("particle %d at %v accelerates by %v, want %v", i, xyz(w.pos, i), found, want)
		}
	}
}
