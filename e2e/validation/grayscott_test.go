//go:build linux

package validation

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// react advances (u, v) in float64, on a wrapping grid of n cells along each of its axes.
func react(state []float64, n, axes, steps int, dt, feed, kill float64) []float64 {
	state, next := append([]float64(nil), state...), make([]float64, len(state))
	for range steps {
		for i := 0; i < len(state); i += 2 {
			u, v := state[i], state[i+1]
			var aroundU, aroundV float64
			for axis, stride := 0, 2; axis < axes; axis, stride = axis+1, stride*n {
				at := i / stride % n
				up, down := i+((at+1)%n-at)*stride, i+((at+n-1)%n-at)*stride
				aroundU += state[up] + state[down] - 2*u
				aroundV += state[up+1] + state[down+1] - 2*v
			}
			next[i] = u + dt*(0.2097*aroundU-u*v*v+feed*(1-u))
			next[i+1] = v + dt*(0.1049*aroundV+u*v*v-(feed+kill)*v)
		}
		state, next = next, state
	}
	return state
}

func TestGrayScott(t *testing.T) {
	for _, c := range []struct {
		scene          string
		axes, n, steps int
		dt             float64
	}{
		{"gray-scott", 2, sized(37, 509), sized(101, 300), 1},
		{"gray-scott-3d", 3, sized(19, 67), sized(101, 300), 0.7},
	} {
		t.Run(c.scene, func(t *testing.T) {
			l := newLab(t)
			const feed, kill = 0.026, 0.061
			cells := 1
			for range c.axes {
				cells *= c.n
			}
			// Noisy bands with no symmetry, which touch every edge.
			random := rand.New(rand.NewPCG(1, 2))
			start := make([]float64, 2*cells)
			for i := range cells {
				start[2*i] = 1
				if (i%c.n+2*(i/c.n%c.n)+3*(i/c.n/c.n))%41 < 20 {
					start[2*i], start[2*i+1] = 0.5, 0.2+0.1*random.Float64()
				}
			}
			l.WriteArray("start.npy", strings.Repeat(fmt.Sprint(c.n, ", "), c.axes)+"2", start...)
			got := l.run(run{
				scene: c.scene, steps: c.steps, set: map[string]any{"F": feed, "k": kill, "dt": c.dt},
				load: map[string]string{"state": "start.npy"}, save: []string{"state"},
			})
			l.atMost(fmt.Sprintf("maximum difference from a float64 solver in Go, %d cells per side, %d steps", c.n, c.steps),
				worstGap(got.saved["state"], react(start, c.n, c.axes, c.steps, c.dt, feed, kill)), 1e-5)
		})
	}
}
