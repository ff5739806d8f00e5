// Package camera turns a scene's camera, the extent of its data and the user's dragging into
// matrices. It knows no GPU.
package camera

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"tandem/internal/formula"
	"tandem/internal/scene"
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

// Union is the box round both. The corners of other may be in either order.
func (b Box) Union(other Box) Box {
	for i := range 3 {
		b.Low[i], b.High[i] = min(b.Low[i], other.Low[i], other.High[i]), max(b.High[i], other.Low[i], other.High[i])
	}
	return b
}

// Corner i has the high coordinate on the axes whose bits are set.
func (b Box) Corner(i int) (corner mgl64.Vec3) {
	for axis := range 3 {
		corner[axis] = [2]float64{b.Low[axis], b.High[axis]}[i>>axis&1]
	}
	return corner
}

// Camera is one view's camera.
type Camera struct {
	plan   scene.Camera
	data   Box
	margin float64
	flat   bool
	astray bool // the scene's camera misses the data

	// What the user has done, on top of the scene's camera, which may itself be moving.
	yaw, pitch, zoom float64
	pan              mgl64.Vec3
}

// New makes the camera of a window.
func New(window *scene.Window) *Camera {
	c := &Camera{plan: window.Camera, flat: true, margin: 1}
	for _, layer := range window.Layers {
		c.flat = c.flat && layer.Extent.Flat
		if layer.Extent.Box == nil || !layer.Extent.Flat {
			c.margin = 1.06 // a flat field is fitted edge to edge, and anything else gets some room
		}
	}
	c.Fit(Empty())
	return c
}

// WantsFit reports whether the scene leaves the camera to the data.
func (c *Camera) WantsFit() bool { return c.plan.Eye == nil || c.plan.Target == nil }

// Find frames the fitted box, from the scene's direction, if the scene's camera misses its middle.
// It is for loaded data, which the scene's author knew nothing of.
func (c *Camera) Find(vars formula.Vars, aspect float64) {
	c.astray = false
	clip := c.planned(vars, aspect).Matrix().Mul4x1(c.data.Low.Add(c.data.High).Mul(0.5).Vec4(1))
	c.astray = max(math.Abs(clip.X()), math.Abs(clip.Y())) > clip.W()
}

// Fit sets the box that the camera frames.
func (c *Camera) Fit(data Box) {
	if !(data.Low[0] <= data.High[0]) {
		data = Box{}
	}
	if data.Low == data.High {
		unit := mgl64.Vec3{1, 1, 0}
		data = Box{data.Low.Sub(unit), data.High.Add(unit)}
	}
	c.data = data
}

// Home undoes what the user has done.
func (c *Camera) Home() { c.yaw, c.pitch, c.zoom, c.pan = 0, 0, 0, mgl64.Vec3{} }

// Pose is where a camera is at one moment.
type Pose struct {
	Eye, Target, Up mgl64.Vec3
	FOV, Aspect     float64 // vertical, in radians; width over height
	Flat            bool    // it looks straight down on layers that all lie in one plane

	reach float64 // from the target to the farthest data
}

// Pose places the camera for a picture of the given aspect.
func (c *Camera) Pose(vars formula.Vars, aspect float64) Pose {
	p := c.planned(vars, aspect)
	back := p.Eye.Sub(p.Target)
	right, _, _ := p.axes()
	// Stop short of the poles, where up would flip.
	polar := math.Acos(mgl64.Clamp(back.Normalize().Dot(p.Up), -1, 1))
	c.pitch = mgl64.Clamp(c.pitch, min(0, 0.01-polar), max(0, math.Pi-0.01-polar))
	back = mgl64.QuatRotate(c.yaw, p.Up).Mul(mgl64.QuatRotate(c.pitch, right)).Rotate(back)
	p.Target = p.Target.Add(c.pan)
	p.Eye = p.Target.Add(back.Mul(math.Exp(-c.zoom)))
	return p
}

func (c *Camera) planned(vars formula.Vars, aspect float64) Pose {
	p := Pose{Target: c.data.Low.Add(c.data.High).Mul(0.5), Up: mgl64.Vec3{0, 1, 0}, FOV: mgl64.DegToRad(40), Aspect: aspect}
	if c.plan.Target != nil {
		p.Target = scene.Vec3(c.plan.Target, vars)
	}
	if c.plan.Up != nil {
		p.Up = mgl64.Vec3(scene.Vec3(c.plan.Up, vars)).Normalize()
	}
	if c.plan.FOV != nil {
		p.FOV = mgl64.DegToRad(c.plan.FOV.Value(vars))
	}
	var back mgl64.Vec3
	if c.plan.Eye != nil {
		back = mgl64.Vec3(scene.Vec3(c.plan.Eye, vars)).Sub(p.Target)
	}
	fit := back.Len() == 0
	if fit {
		back = mgl64.Vec3{0, 0, 1}
		if c.data.Low.Z() != c.data.High.Z() {
			back = mgl64.QuatBetweenVectors(mgl64.Vec3{0, 1, 0}, p.Up).Rotate(mgl64.Vec3{0.5, 0.45, 1}.Normalize())
		}
	}
	if c.astray {
		p.Target, back, fit = c.data.Low.Add(c.data.High).Mul(0.5), back.Normalize(), true
	}
	for _, up := range []mgl64.Vec3{{0, 1, 0}, {0, 0, -1}} {
		if back.Normalize().Cross(p.Up).Len() < 1e-6 {
			p.Up = up
		}
	}
	if p.Eye = p.Target.Add(back); fit {
		p.Eye = p.Target.Add(back.Mul(c.fittingDistance(p)))
	}
	p.Flat = c.flat && back.X() == 0 && back.Y() == 0
	p.reach = c.data.High.Sub(c.data.Low).Len()
	return p
}

// fittingDistance is the least distance along p's direction from which all the data is seen.
func (c *Camera) fittingDistance(p Pose) (distance float64) {
	right, up, back := p.axes()
	slope := math.Tan(p.FOV/2) / c.margin
	for i := range 8 {
		v := c.data.Corner(i).Sub(p.Target)
		distance = max(distance, v.Dot(back)+max(math.Abs(v.Dot(right))/p.Aspect, math.Abs(v.Dot(up)))/slope)
	}
	return distance
}

func (p Pose) axes() (right, up, back mgl64.Vec3) {
	back = p.Eye.Sub(p.Target).Normalize()
	right = p.Up.Cross(back).Normalize()
	return right, back.Cross(right), back
}

// Matrix is the view-projection matrix.
func (p Pose) Matrix() mgl64.Mat4 {
	distance := p.Eye.Sub(p.Target).Len()
	return mgl64.Perspective(p.FOV, p.Aspect, distance/100, max(distance, p.reach)*1000).Mul4(mgl64.LookAtV(p.Eye, p.Target, p.Up))
}

// Point is what is seen at a place in the picture, -1 to 1 each way, on the plane that faces
// the camera through its target.
func (p Pose) Point(at mgl64.Vec2) mgl64.Vec3 {
	right, up, _ := p.axes()
	half := p.Eye.Sub(p.Target).Len() * math.Tan(p.FOV/2)
	return p.Target.Add(right.Mul(at.X() * half * p.Aspect)).Add(up.Mul(at.Y() * half))
}

// Orbit turns the camera round its target by a drag, given like the argument of Point.
func (c *Camera) Orbit(p Pose, drag mgl64.Vec2) {
	c.yaw -= drag.X() * p.Aspect * math.Pi / 2
	c.pitch += drag.Y() * math.Pi / 2
}

// Pan moves the camera so that the picture follows a drag.
func (c *Camera) Pan(p Pose, drag mgl64.Vec2) { c.pan = c.pan.Sub(p.Point(drag).Sub(p.Target)) }

// Zoom moves in by notches of the wheel. A flat view keeps the point under the cursor in place.
func (c *Camera) Zoom(p Pose, notches float64, cursor mgl64.Vec2) {
	before := c.zoom
	if c.zoom = mgl64.Clamp(c.zoom+notches*0.15, -12, 16); p.Flat {
		c.Pan(p, cursor.Mul(math.Exp(before-c.zoom)-1))
	}
}
