//go:build linux

package validation

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"tandem/e2e/internal/validation"
)

// onlyFlow are the settings of mesh-heat without sources or cooling, with some more.
func onlyFlow(more map[string]any) map[string]any {
	more["sparks"], more["cooling"], more["relief"] = 0, 0, 0
	return more
}

// amplitude is how much of a shape a temperature has, with the vertices weighted by their masses.
func amplitude(temperature, shape, mass []float64) float64 {
	var along, norm float64
	for v, m := range mass {
		along += m * shape[v] * temperature[v]
		norm += m * shape[v] * shape[v]
	}
	return along / norm
}

// On the unit sphere, a harmonic of degree l decays as exp(-l (l + 1) t), whatever its order and its axis.
func TestMeshHeatSphere(t *testing.T) {
	l := newLab(t)
	const end, samples = 0.06, 4
	n, steps := sized(12, 64), sized(120, 1200)
	sphere := l.run(run{scene: "mesh-heat", set: onlyFlow(map[string]any{"n": n}), save: []string{"pos", "mass"}})
	l.between(fmt.Sprintf("area of the sphere / 4π, %d triangles", 20*n*n), sphere.last("area")/(4*math.Pi), 1-1/float64(n*n), 1.00001)

	// Each is a polynomial whose Laplacian in space is zero. They start together, and must not disturb one another.
	harmonics := []func(x, y, z float64) float64{
		func(x, _, z float64) float64 { return 0.6*x + 0.8*z },
		func(x, y, z float64) float64 { return 2*x*y + y*y - z*z },
		func(x, y, z float64) float64 { return z*z*z - 3*z*x*x + 2*x*y*z },
		func(x, y, _ float64) float64 { return 4 * x * y * (x*x - y*y) },
	}
	mass := sphere.saved["mass"]
	shapes, start := make([][]float64, len(harmonics)), make([]float64, len(mass))
	for i, harmonic := range harmonics {
		for p := range slices.Chunk(sphere.saved["pos"], 4) {
			start[len(shapes[i])] += harmonic(p[0], p[1], p[2])
			shapes[i] = append(shapes[i], harmonic(p[0], p[1], p[2]))
		}
	}
	l.WriteArray("start.npy", fmt.Sprint(len(start), ","), start...)
	times, states := []float64{0}, [][]float64{start}
	for sample := 1; sample <= samples; sample++ {
		got := l.run(run{
			scene: "mesh-heat", steps: steps * sample / samples, set: onlyFlow(map[string]any{"n": n, "dt": end / float64(steps), "steps_per_frame": steps}),
			load: map[string]string{"temperature": "start.npy"}, save: []string{"temperature"},
		})
		times, states = append(times, got.last("time")), append(states, got.saved["temperature"])
	}

	plot := validation.Plot{Name: "mesh-heat", Title: "Heat on a sphere: the decay of its harmonics", X: "time", Y: "amplitude", LogY: true}
	for i, shape := range shapes {
		degree := i + 1
		rate := float64(degree * (degree + 1))
		ours := validation.Curve{Label: fmt.Sprint("degree ", degree), X: times}
		known := validation.Curve{Label: fmt.Sprintf("exp(-%v t)", rate), Known: true, X: times}
		for sample, state := range states {
			ours.Y = append(ours.Y, amplitude(state, shape, mass)/amplitude(start, shape, mass))
			known.Y = append(known.Y, math.Exp(-rate*times[sample]))
		}
		plot.Curves = append(plot.Curves, ours, known)
		// Backward Euler slows the decay by a share of rate dt / 2. Linear elements err by about rate h² / 12, with edges of h = 1.2 / n.
		allowed := rate * (end/float64(steps)/2 + 0.12/float64(n*n))
		l.atMost(fmt.Sprintf("relative error in the rate of decay l(l + 1) of degree %d, %d triangles, %d steps", degree, 20*n*n, steps),
			math.Abs(-math.Log(ours.Y[samples])/times[samples]/rate-1), allowed+1e-4)
	}
	l.plot(plot)
}

// awkwardPlate returns a square of so many cells along a side, from -1 to 1, as an export at its worst
// might give it: with slivers, a seam, faces without area, faces of both windings, and unused vertices.
func awkwardPlate(cells int) (points [][2]float64, faces [][3]int) {
	var xs []float64
	for i := range cells + 1 {
		xs = append(xs, 2*float64(i)/float64(cells)-1)
	}
	xs = slices.Insert(xs, cells/2+1, xs[cells/2]+1e-6) // This makes a column of slivers, where the flow is fastest.
	for j := range cells + 1 {
		for _, x := range xs {
			points = append(points, [2]float64{x, 2*float64(j)/float64(cells) - 1})
		}
	}
	for j := range cells {
		for i := range len(xs) - 1 {
			a, b := j*len(xs)+i, (j+1)*len(xs)+i
			if i == cells/4 { // These faces have copies of their left vertices.
				points = append(points, points[a], points[b])
				faces = append(faces, [3]int{len(points) - 2, a + 1, b + 1}, [3]int{len(points) - 2, b + 1, len(points) - 1})
				continue
			}
			faces = append(faces, [3]int{a, a + 1, b + 1}, [3]int{a, b, b + 1})
		}
	}
	faces = append(faces, [3]int{0, 0, 5}, [3]int{3, 3, 3}, [3]int{0, len(xs), 2 * len(xs)})
	return append(points, [2]float64{40, -7}), faces
}

// No heat crosses a boundary, so sin(π x / side) keeps its shape on a square, and decays as exp(-(π / side)² t).
func TestMeshHeatLoaded(t *testing.T) {
	cells, steps := sized(32, 96), sized(100, 900)
	points, faces := awkwardPlate(cells)
	for _, c := range []struct {
		name          string
		scale, offset float64
	}{{"small", 1e-25, 0}, {"large", 1e25, 0}, {"far", 1, 5e6}} {
		t.Run(c.name, func(t *testing.T) {
			l := newLab(t)
			var file strings.Builder
			fmt.Fprintf(&file, "ply\nformat ascii 1.0\nelement vertex %d\nproperty double x\nproperty double y\nproperty double z\n", len(points))
			fmt.Fprintf(&file, "element face %d\nproperty list uchar int vertex_indices\nend_header\n", len(faces))
			var shape, start []float64
			for _, p := range points {
				fmt.Fprintln(&file, c.offset+c.scale*p[0], c.offset+c.scale*0.6*p[1], c.scale*0.8*p[1])
				shape = append(shape, math.Sin(math.Pi*p[0]/2))
				start = append(start, 2+math.Sin(math.Pi*p[0]/2))
			}
			for _, f := range faces {
				fmt.Fprintln(&file, 3, f[0], f[1], f[2])
			}
			l.Write("plate.ply", file.String())
			l.WriteArray("start.npy", fmt.Sprint(len(start), ","), start...)
			const end, rate = 0.1, math.Pi * math.Pi / 2 // In a ball of radius 1, the side is √2.
			got := l.run(run{
				scene: "mesh-heat", steps: steps, set: onlyFlow(map[string]any{"dt": end / float64(steps), "steps_per_frame": steps}),
				load: map[string]string{"mesh": "plate.ply", "temperature": "start.npy"}, save: []string{"temperature", "mass"},
			})
			var worst float64
			for v, mass := range got.saved["mass"] {
				if mass > 0 {
					worst = max(worst, math.Abs(got.saved["temperature"][v]-2-shape[v]*math.Exp(-rate*end)))
				}
			}
			what := fmt.Sprintf("a loaded square with slivers and a seam, %g wide and %g from zero", 2*c.scale, c.offset)
			l.between("area of "+what, got.last("area"), 1.999, 2.001)
			l.atMost("maximum difference from a decaying sine on "+what, worst, sized(3e-3, 5e-4))
			l.atMost("relative change of the heat on "+what, math.Abs(got.last("heat")/got.probes["heat"][0]-1), 1e-5)
		})
	}
}
