package camera

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// Pose is where a camera is at one moment, and what part of its view the picture shows.
type Pose struct {
	Eye, Target, Up mgl64.Vec3
	Vertical        mgl64.Vec3 // This is the scene's up. Up differs from it where the camera looks along it.
	Half            float64    // This is half the height that the camera sees at the target.
	Orthographic    bool
	Flat            bool // The camera looks straight down on layers that all lie in one plane.
	Data            Box
	Covered         Margins // See Camera.Covered.

	// The view is a viewport with this aspect ratio inside the picture. Both run from -1 to 1, and the
	// point v of the view is at scale × v + offset in the picture.
	aspect        float64
	scale, offset mgl64.Vec2
	// fitted says that Data has been measured, and is no stand-in.
	fitted bool
	// tight says that depths end at twice the target's distance, which makes them finer.
	tight bool
}

// setViewport puts the view inside the picture's insets, which leave it at least a sixth of the picture.
func (p *Pose) setViewport(picture mgl64.Vec2, inset [4]float64) {
	for axis := range 2 {
		before, after := inset[2*axis]/picture[axis], inset[2*axis+1]/picture[axis]
		shrink := max(1, 1.2*(before+after))
		p.scale[axis] = 1 - (before+after)/shrink
		p.offset[axis] = (before - after) / shrink
	}
	p.aspect = picture[0] * p.scale[0] / (picture[1] * p.scale[1])
}

// Tile returns the pose for a part of the picture, whose corner and size are in pixels from the bottom left.
func (p Pose) Tile(picture, corner, size [2]int) Pose {
	for axis := range 2 {
		zoom := float64(picture[axis]) / float64(size[axis])
		p.scale[axis] *= zoom
		p.offset[axis] = (p.offset[axis]+1)*zoom - 2*float64(corner[axis])/float64(size[axis]) - 1
	}
	return p
}

// Axes returns the camera's own axes, in world coordinates.
func (p Pose) Axes() (right, up, back mgl64.Vec3) {
	back = p.Eye.Sub(p.Target).Normalize()
	right = p.Up.Cross(back).Normalize()
	return right, back.Cross(right), back
}

// Lowest returns the least height of the data's box, along Vertical.
func (p Pose) Lowest() float64 {
	lowest := math.Inf(1)
	for i := range 8 {
		lowest = min(lowest, p.Data.Corner(i).Dot(p.Vertical))
	}
	return lowest
}

// near is the distance of the near plane, as a share of that of the target.
const near = 1.0 / 1000

func (p Pose) far() float64 {
	distance := p.Eye.Sub(p.Target).Len()
	switch {
	case p.tight:
		return 2 * distance
	case p.fitted:
		return 1000 * max(distance, p.Data.High.Sub(p.Data.Low).Len())
	}
	return 1000 * distance
}

// Matrix is the view-projection matrix. In perspective its near plane only limits the range of depths:
// Tandem's own layers draw what is nearer too.
func (p Pose) Matrix() mgl64.Mat4 {
	distance, far := p.Eye.Sub(p.Target).Len(), p.far()
	x, y := p.Half*p.aspect, p.Half
	projection := mgl64.Frustum(-x*near, x*near, -y*near, y*near, distance*near, far)
	if p.Orthographic {
		projection = mgl64.Ortho(-x, x, -y, y, 0, far)
	}
	crop := mgl64.Translate3D(p.offset[0], p.offset[1], 0).Mul4(mgl64.Scale3D(p.scale[0], p.scale[1], 1))
	return crop.Mul4(projection).Mul4(mgl64.LookAtV(p.Eye, p.Target, p.Up))
}

// Lens returns the pose in the form for casting rays, as kernels/engine/view.h reads it. Inverting
// the matrix in single precision would make the rays jitter.
func (p Pose) Lens() (lens [16]float64) {
	right, up, back := p.Axes()
	for i, axis := range [3]mgl64.Vec3{right, up, back.Mul(-1)} {
		copy(lens[4*i:], axis[:])
		lens[4*i+3] = -axis.Dot(p.Eye)
	}
	half := p.Half
	if !p.Orthographic {
		half /= p.Eye.Sub(p.Target).Len()
	}
	for axis, extent := range [2]float64{half * p.aspect, half} {
		lens[12+axis] = extent / p.scale[axis]
		lens[14+axis] = -extent * p.offset[axis] / p.scale[axis]
	}
	return lens
}

// Point returns the point that is seen at a place in the picture, which runs from -1 to 1 each way.
// The point lies on the plane through the target that faces the camera.
func (p Pose) Point(at mgl64.Vec2) mgl64.Vec3 {
	right, up, _ := p.Axes()
	x, y := (at[0]-p.offset[0])/p.scale[0], (at[1]-p.offset[1])/p.scale[1]
	return p.Target.Add(right.Mul(x * p.Half * p.aspect)).Add(up.Mul(y * p.Half))
}

// Ray is the line of sight through a place in the picture.
func (p Pose) Ray(at mgl64.Vec2) (origin, direction mgl64.Vec3) {
	point := p.Point(at)
	origin = p.Eye
	if p.Orthographic {
		origin = point.Add(p.Eye.Sub(p.Target))
	}
	return origin, point.Sub(origin)
}

// Project returns the place in the picture at which a point is seen, and whether it lies ahead of the camera.
func (p Pose) Project(point mgl64.Vec3) (at mgl64.Vec2, ahead bool) {
	right, up, back := p.Axes()
	from, half := point.Sub(p.Eye), p.Half
	depth := -from.Dot(back)
	if !p.Orthographic {
		half *= depth / p.Eye.Sub(p.Target).Len()
	}
	x, y := from.Dot(right)/(half*p.aspect), from.Dot(up)/half
	return mgl64.Vec2{x*p.scale[0] + p.offset[0], y*p.scale[1] + p.offset[1]}, depth > 0
}

// DepthScale returns the numbers with which shaders/fragment.glsl turns a depth into the camera's z.
func (p Pose) DepthScale() [3]float64 {
	if p.Orthographic {
		return [3]float64{0, 1, p.far()}
	}
	nearest, far := near*p.Eye.Sub(p.Target).Len(), p.far()
	return [3]float64{nearest * far / (far - nearest), nearest / (far - nearest), 0}
}

// Along converts a value of the depth buffer, from 0 to 1, to a multiple of a Ray's direction.
func (p Pose) Along(depth float64) float64 {
	distance, far := p.Eye.Sub(p.Target).Len(), p.far()
	if p.Orthographic {
		return depth * far / distance
	}
	return near * far / (far - depth*(far-near*distance))
}
