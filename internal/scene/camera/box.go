package camera

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// Box is an axis-aligned box. The zero Box is a point; start a union from Empty.
type Box struct{ Low, High mgl64.Vec3 }

// Empty is the box that holds nothing.
func Empty() Box {
	inf := math.Inf(1)
	return Box{mgl64.Vec3{inf, inf, inf}, mgl64.Vec3{-inf, -inf, -inf}}
}

// BoxOf evaluates a formula of two corners.
func BoxOf(f *formula.Formula, vars formula.Vars) Box {
	return Box{scene.Vec3(f, vars), mgl64.Vec3{f.At(vars, 3), f.At(vars, 4), f.At(vars, 5)}}
}

// Union returns the smallest box round both. The corners of other may be in either order.
func (b Box) Union(other Box) Box {
	for i := range 3 {
		b.Low[i] = min(b.Low[i], other.Low[i], other.High[i])
		b.High[i] = max(b.High[i], other.Low[i], other.High[i])
	}
	return b
}

// Corner returns one of the eight corners. It has the high coordinate on the axes whose bits are set in i.
func (b Box) Corner(i int) (corner mgl64.Vec3) {
	corner = b.Low
	for axis := range 3 {
		if i>>axis&1 == 1 {
			corner[axis] = b.High[axis]
		}
	}
	return corner
}

// Middle is the box's centre.
func (b Box) Middle() mgl64.Vec3 { return b.Low.Add(b.High).Mul(0.5) }
