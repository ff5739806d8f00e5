//go:build linux

package validation

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"tandem/e2e/internal/validation"
)

// staggered is a flow through the left and bottom faces of each cell, in a closed box.
type staggered struct {
	width, height int
	flow          []float64
}

// through is the flow along an axis into a cell. Past the last cell is a wall.
func (s staggered) through(x, y, axis int) float64 {
	if x == s.width || y == s.height {
		return 0
	}
	return s.flow[2*(y*s.width+x)+axis]
}

// divergence is the rms of the cells' net outflow.
func (s staggered) divergence() float64 {
	var sum float64
	for i := range s.width * s.height {
		x, y := i%s.width, i/s.width
		sum += math.Pow(s.through(x+1, y, 0)-s.through(x, y, 0)+s.through(x, y+1, 1)-s.through(x, y, 1), 2)
	}
	return math.Sqrt(sum / float64(s.width*s.height))
}

// The solver's settings are the scene's own, and with -full so is everything else.
func TestSmokeAsShipped(t *testing.T) {
	l := newLab(t)
	width, height, steps := sized(80, 640), sized(45, 360), sized(60, 600)
	got := l.run(run{scene: "smoke", steps: steps, set: sized(map[string]any{"n": height, "detail": 1, "tracer_count": 1}, nil), save: []string{"moved", "velocity"}})
	cut := staggered{width, height, got.saved["moved"]}.divergence() / staggered{width, height, got.saved["velocity"]}.divergence()
	l.atLeast(fmt.Sprintf("divergence reduction (RMS before the pressure projection, divided by RMS after it), computed in Go, at step %d on %d × %d cells", steps, width, height), cut, 100)
	l.between("divergence reduction from the scene's own probe, divided by the value computed in Go", 1/got.last("divergence_left")/cut, 0.99, 1.01)

	ours := validation.Curve{Label: "Tandem", X: got.probes["time"][1:]}
	for _, left := range got.probes["divergence_left"][1:] {
		ours.Y = append(ours.Y, 1/left)
	}
	l.atLeast("minimum divergence reduction over all steps, from the probe", slices.Min(ours.Y), 100)
	l.plot(validation.Plot{
		Name: "smoke", Title: fmt.Sprintf("Smoke: pressure projection on %d × %d cells", width, height), X: "time (s)", Y: "divergence before / after", LogY: true,
		Curves: []validation.Curve{ours, {Label: "required", Known: true, X: []float64{0, got.last("time") / 2, got.last("time")}, Y: []float64{100, 100, 100}}},
	})
}

// A flow is made of eddies, from a stream function, and the gradient of a potential. Projection must leave just the eddies.
// Sizes just above a power of two leave the narrowest cells on the coarse levels.
func TestSmokeKeepsOnlyTheEddies(t *testing.T) {
	l := newLab(t)
	random := rand.New(rand.NewPCG(5, 6))
	for _, size := range sized([][2]int{{65, 33}}, [][2]int{{65, 33}, {131, 509}, {1025, 513}}) {
		w, h := size[0], size[1]
		stream, potential := make([]float64, (w+1)*(h+1)), make([]float64, w*h)
		for i := range potential {
			x, y := float64(i%w)/float64(w), float64(i/w)/float64(h)
			potential[i] = float64(h)/3*math.Cos(3*x+2*y) + random.Float64()/10
			if i%w > 0 && i/w > 0 {
				stream[i/w*(w+1)+i%w] = float64(min(w, h))/6*math.Sin(2*math.Pi*x)*math.Sin(math.Pi*y) + random.Float64()/10
			}
		}
		var eddies, whole []float64
		for i := range potential {
			x, y := i%w, i/w
			corner := y*(w+1) + x
			u, v := stream[corner+w+1]-stream[corner], stream[corner]-stream[corner+1]
			eddies = append(eddies, u, v)
			whole = append(whole, u+potential[i]-potential[i-min(x, 1)], v+potential[i]-potential[i-min(y, 1)*w])
		}
		l.WriteArray("velocity.npy", fmt.Sprintf("%d, %d, 2", h, w), whole...)
		got := l.run(run{
			scene: "smoke", steps: 1, set: map[string]any{"n": h, "aspect": float64(w) / float64(h), "dt": 1e-9, "jet_speed": 0, "detail": 1, "tracer_count": 1},
			load: map[string]string{"velocity": "velocity.npy"}, save: []string{"velocity"},
		}).saved["velocity"]
		l.atLeast(fmt.Sprintf("divergence reduction for a flow of eddies plus a gradient field, on %d × %d cells", w, h), staggered{w, h, whole}.divergence()/staggered{w, h, got}.divergence(), 100)
		l.atMost("maximum difference from the eddies after that projection, divided by the maximum of the gradient field", worstGap(got, eddies)/worstGap(whole, eddies), 0.01)
	}
}
