package scene

import (
	"math"

	"tandem/internal/scene/formula"
)

// Coding says how a private buffer of floats holds numbers that may be beyond the range of a float.
// Each float counts units of 2^Unit. The number is that, raised to Power with its sign kept.
type Coding struct {
	Unit  *formula.Formula
	Power int // It is 1 or 2.
}

// Decode returns the number that a float stands for. Without a Coding, that is the float itself.
func (c *Coding) Decode(stored float64, v formula.Vars) float64 {
	if c == nil {
		return stored
	}
	return math.Copysign(math.Pow(math.Ldexp(stored, int(c.Unit.Value(v))), float64(c.Power)), stored)
}
