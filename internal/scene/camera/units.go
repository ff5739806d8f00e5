package camera

import (
	"math"

	"tandem/internal/plan"
)

// InUnits returns the units in which what the camera sees has coordinates near 1, and the pose in those.
func (p Pose) InUnits() (plan.World, Pose) {
	// The origin is a multiple of this many units, so it is zero for a scene that lies round zero.
	const grid = 16
	var w plan.World
	if p.Half > 0 && p.Half < math.Inf(1) {
		w.Exponent = -math.Ilogb(p.Half)
	}
	step := math.Ldexp(grid, -w.Exponent)
	for axis, at := range p.Target {
		w.Origin[axis] = math.Round(at/step) * step
	}
	return w, p.In(w)
}

// In returns the pose in some units.
func (p Pose) In(w plan.World) Pose {
	p.Eye = w.Point(p.Eye)
	p.Target = w.Point(p.Target)
	p.Half = w.Length(p.Half)
	p.Data = Box{w.Point(p.Data.Low), w.Point(p.Data.High)}
	return p
}
