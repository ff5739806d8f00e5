package volumes

import (
	"fmt"
	"math"
)

const axisLetters = "xyz"

type vector = [3]float64

func isFinite(values ...float64) bool {
	for _, v := range values {
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return false
		}
	}
	return true
}

// axisName is the name of an axis of space with its unit, and is empty if that is unknown.
func axisName(axis int, unit string) string {
	if unit == "" {
		return ""
	}
	return fmt.Sprintf("%c (%s)", axisLetters[axis], unit)
}

func axisNames(unit string) [3]string {
	return [3]string{axisName(0, unit), axisName(1, unit), axisName(2, unit)}
}

// completeSteps replaces each step that is zero by one of length 1, at right angles to the others
// and as near as can be to its own axis of the world.
func completeSteps(steps *[3]vector) {
	for i := range steps {
		if steps[i] != (vector{}) {
			continue
		}
		first := normalised(steps[(i+1)%3])
		second := normalised(without(normalised(steps[(i+2)%3]), first))
		for turn := range 3 {
			var world vector
			world[(i+turn)%3] = 1
			rest := without(without(world, first), second)
			if length(rest) > 0.5 { // A unit normal has a component of 1/√3 or more along some axis.
				steps[i] = normalised(rest)
				break
			}
		}
	}
}

func length(v vector) float64 { return math.Hypot(math.Hypot(v[0], v[1]), v[2]) }

func scaled(v vector, factor float64) vector {
	return vector{v[0] * factor, v[1] * factor, v[2] * factor}
}

// normalised returns v with a length of 1, unless it is zero.
func normalised(v vector) vector {
	l := length(v)
	if l == 0 {
		return v
	}
	return vector{v[0] / l, v[1] / l, v[2] / l}
}

// without removes from v its part along a unit vector.
func without(v, unit vector) vector {
	along := scaled(unit, v[0]*unit[0]+v[1]*unit[1]+v[2]*unit[2])
	return vector{v[0] - along[0], v[1] - along[1], v[2] - along[2]}
}
