//go:build linux

package validation

import (
	"fmt"
	"testing"

	"tandem/e2e/internal/validation"
)

// centreLine is a table of Ghia, Ghia and Shin, J. Comput. Phys. 48 (1982) 387, less its ends on the walls.
type centreLine struct {
	name, along string
	at          []float64
	byReynolds  map[int][]float64
}

// The index is the velocity's component.
var ghia = [2]centreLine{
	{"u", "y", []float64{0.0547, 0.0625, 0.0703, 0.1016, 0.1719, 0.2813, 0.4531, 0.5000, 0.6172, 0.7344, 0.8516, 0.9531, 0.9609, 0.9688, 0.9766}, map[int][]float64{
		100:  {-0.03717, -0.04192, -0.04775, -0.06434, -0.10150, -0.15662, -0.21090, -0.20581, -0.13641, 0.00332, 0.23151, 0.68717, 0.73722, 0.78871, 0.84123},
		1000: {-0.18109, -0.20196, -0.22220, -0.29730, -0.38289, -0.27805, -0.10648, -0.06080, 0.05702, 0.18719, 0.33304, 0.46604, 0.51117, 0.57492, 0.65928},
	}},
	{"v", "x", []float64{0.0625, 0.0703, 0.0781, 0.0938, 0.1563, 0.2266, 0.2344, 0.5000, 0.8047, 0.8594, 0.9063, 0.9453, 0.9531, 0.9609, 0.9688}, map[int][]float64{
		100:  {0.09233, 0.10091, 0.10890, 0.12317, 0.16077, 0.17507, 0.17527, 0.05454, -0.24533, -0.22445, -0.16914, -0.10313, -0.08864, -0.07391, -0.05906},
		1000: {0.27485, 0.29012, 0.30353, 0.32627, 0.37095, 0.33075, 0.32235, 0.02526, -0.31966, -0.42665, -0.51550, -0.39188, -0.33714, -0.27669, -0.21388},
	}},
}

// cubicAt interpolates the values of cells that fill 0 to 1 through the four nearest.
// A straight line would add its own error where the profile bends under the lid.
func cubicAt(cells []float64, at float64) (value float64) {
	at = at*float64(len(cells)) - 0.5
	first := min(max(int(at)-1, 0), len(cells)-4)
	for i := first; i < first+4; i++ {
		term := cells[i]
		for j := first; j < first+4; j++ {
			if j != i {
				term *= (at - float64(j)) / float64(i-j)
			}
		}
		value += term
	}
	return value
}

func TestCavity(t *testing.T) {
	l := newLab(t)
	var curves [2][]validation.Curve
	for _, c := range []struct{ re, n, passes int }{{100, sized(33, 129), 20}, {1000, sized(81, 255), sized(45, 60)}} {
		// The lid takes 10 n steps to pass. An odd n puts cells on the centre lines.
		velocity := l.run(run{scene: "cavity", steps: c.passes * 10 * c.n, set: map[string]any{"n": c.n, "re": c.re}, save: []string{"velocity"}}).saved["velocity"]
		var middles []float64
		var lines [2][]float64
		for i := range c.n {
			middles = append(middles, (float64(i)+0.5)/float64(c.n))
			lines[0] = append(lines[0], velocity[2*(i*c.n+c.n/2)])
			lines[1] = append(lines[1], velocity[2*(c.n/2*c.n+i)+1])
		}
		for k, table := range ghia {
			var ours []float64
			for _, at := range table.at {
				ours = append(ours, cubicAt(lines[k], at))
			}
			l.atMost(fmt.Sprintf("maximum difference from Ghia's centre-line velocity %s, Re %d, %d cells per side", table.name, c.re, c.n), worstGap(ours, table.byReynolds[c.re]), 0.02)
			curves[k] = append(curves[k],
				validation.Curve{Label: fmt.Sprint("Re ", c.re), X: middles, Y: lines[k]},
				validation.Curve{Label: fmt.Sprint("Ghia, Re ", c.re), Known: true, X: table.at, Y: table.byReynolds[c.re]})
		}
	}
	for k, table := range ghia {
		l.plot(validation.Plot{
			Name: "cavity-" + table.name, Title: "Lid-driven cavity: velocity " + table.name + " on the centre line",
			X: table.along, Y: table.name + " / lid speed", Curves: curves[k],
		})
	}
}
