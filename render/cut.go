package render

import "github.com/go-gl/mathgl/mgl64"

// cuts is a set of the planes of a layer's clip. From the lowest bit on, they are the box's three lower faces,
// its three upper ones, and the free plane.
type cuts int

const (
	clipPlanes      = 7
	noCuts     cuts = 0
	allCuts    cuts = 1<<clipPlanes - 1
)

// enteredCuts returns the planes through which lines of sight pass into what the clip keeps. They leave by the others, if at all.
func enteredCuts(c *canvas) cuts {
	region := func(i int) float64 { return c.clip.Value.At(c.Vars, i) }
	pose := c.Pose.In(c.world)
	// A plane keeps the points whose product with outwards is at most limit.
	isEntered := func(outwards mgl64.Vec3, limit float64) bool {
		if pose.Orthographic {
			return outwards.Dot(pose.Target.Sub(pose.Eye)) < 0
		}
		return outwards.Dot(pose.Eye) > limit
	}
	entered := noCuts
	for corner, sign := range [2]float64{-1, 1} {
		for axis := range 3 {
			var outwards mgl64.Vec3
			outwards[axis] = sign
			if isEntered(outwards, sign*region(4*corner+axis)) {
				entered |= 1 << (3*corner + axis)
			}
		}
	}
	if isEntered(mgl64.Vec3{region(8), region(9), region(10)}, region(11)) {
		entered |= 1 << (clipPlanes - 1)
	}
	return entered
}
