// Package camera turns a scene's camera, the extent of its data and the user's dragging into
// matrices. It knows no GPU.
package camera

import (
	"cmp"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// Camera is one view's camera.
type Camera struct {
	// Covered is how many pixels at the picture's left are hidden. The view is centred in the rest.
	Covered float64

	plan   scene.Camera
	data   Box
	margin float64
	inset  [4]float64
	up     mgl64.Vec3
	deep   bool
	boxed  bool // a layer draws round the data
	astray bool // the scene's camera misses the data

	// What the user has done, on top of the scene's camera, which may itself be moving.
	yaw, pitch, zoom float64
	pan              mgl64.Vec3
}

// New makes the camera of a window.
func New(window *plan.Window) *Camera {
	c := &Camera{plan: window.Camera, margin: 1, up: mgl64.Vec3{0, 1, 0}}
	for _, layer := range window.Layers {
		e := layer.Extent
		c.deep, c.boxed = c.deep || e.Deep, c.boxed || e.WantBox
		if e.Axes != nil || e.Deep {
			c.margin = 1.06 // a flat field is fitted edge to edge, and anything else gets some room
		}
		if e.ZUp {
			c.up = mgl64.Vec3{0, 0, 1}
		}
		for side, pixels := range e.Inset {
			if side == 1 {
				pixels += c.inset[side] // colour bars stand side by side
			}
			c.inset[side] = max(c.inset[side], pixels)
		}
	}
	c.Fit(Empty())
	return c
}

// Inherit keeps the fit and the user's moves of an earlier version of the same camera.
func (c *Camera) Inherit(old *Camera) {
	c.data, c.astray, c.yaw, c.pitch, c.zoom, c.pan = old.data, old.astray, old.yaw, old.pitch, old.zoom, old.pan
}

// Moved reports whether the user has moved a camera that does not move by itself.
func (c *Camera) Moved() bool {
	for _, f := range []*formula.Formula{c.plan.Eye, c.plan.Target, c.plan.FOV} {
		if f != nil && f.Needs != 0 {
			return false
		}
	}
	return c.plan.Turntable == nil && (c.yaw != 0 || c.pitch != 0 || c.zoom != 0 || c.pan != mgl64.Vec3{})
}

// WantsFit reports whether the view depends on where the data is.
func (c *Camera) WantsFit() bool { return c.plan.Eye == nil || c.plan.Target == nil || c.boxed }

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

// Find frames the fitted box, from the scene's direction, if the scene's camera misses its middle.
// It is for loaded data, which the scene's author knew nothing of.
func (c *Camera) Find(vars formula.Vars, picture mgl64.Vec2) {
	c.astray = false
	clip := c.planned(vars, picture).Matrix().Mul4x1(c.data.Middle().Vec4(1))
	c.astray = max(math.Abs(clip.X()), math.Abs(clip.Y())) > clip.W()
}

// Home undoes what the user has done.
func (c *Camera) Home() { c.yaw, c.pitch, c.zoom, c.pan = 0, 0, 0, mgl64.Vec3{} }

// Pose places the camera for a picture of that size, in the scene's pixels.
func (c *Camera) Pose(vars formula.Vars, picture mgl64.Vec2) Pose {
	p := c.planned(vars, picture)
	back, yaw := p.Eye.Sub(p.Target), c.yaw
	if turn := c.plan.Turntable; turn != nil && turn.Value(vars) != 0 {
		yaw += 2 * math.Pi * vars[scene.StepSlot] / turn.Value(vars)
	}
	right, _, _ := p.Axes()
	// Stop short of the poles, where up would flip.
	polar := math.Acos(mgl64.Clamp(back.Normalize().Dot(p.Up), -1, 1))
	c.pitch = mgl64.Clamp(c.pitch, min(0, 0.01-polar), max(0, math.Pi-0.01-polar))
	back = mgl64.QuatRotate(yaw, p.Up).Mul(mgl64.QuatRotate(c.pitch, right)).Rotate(back)
	if p.Half *= math.Exp(-c.zoom); !p.Orthographic {
		back = back.Mul(math.Exp(-c.zoom))
	}
	p.Target = p.Target.Add(c.pan)
	p.Eye = p.Target.Add(back)
	return p
}

func (c *Camera) planned(vars formula.Vars, picture mgl64.Vec2) Pose {
	p := Pose{Target: c.data.Middle(), Up: c.up, Orthographic: c.plan.Orthographic, Data: c.data}
	if c.plan.Target != nil {
		p.Target = scene.Vec3(c.plan.Target, vars)
	}
	if c.plan.Up != nil {
		p.Up = mgl64.Vec3(scene.Vec3(c.plan.Up, vars)).Normalize()
	}
	slope := math.Tan(mgl64.DegToRad(15))
	if c.plan.FOV != nil {
		slope = math.Tan(mgl64.DegToRad(c.plan.FOV.Value(vars) / 2))
	} else if c.plan.Eye != nil {
		slope = math.Tan(mgl64.DegToRad(20))
	}
	var back mgl64.Vec3
	if c.plan.Eye != nil {
		back = mgl64.Vec3(scene.Vec3(c.plan.Eye, vars)).Sub(p.Target)
	}
	fit := back.Len() == 0
	if fit {
		back = c.bestDirection(p.Up)
	}
	if c.astray {
		p.Target, back, fit = c.data.Middle(), back.Normalize(), true
	}
	for _, up := range []mgl64.Vec3{{0, 1, 0}, {0, 0, -1}} {
		if back.Normalize().Cross(p.Up).Len() < 1e-6 {
			p.Up = up
		}
	}
	var inset [4]float64
	if fit {
		inset = c.inset
	}
	inset[0] += c.Covered
	p.Covered = c.Covered
	p.frame(picture, inset)
	if p.widened = 1; !fit { // a stated camera expects a wide picture, and what is left of it may be narrow
		p.widened = max(1, min(picture[0]/picture[1], 4.0/3)/p.aspect)
	}
	if p.Eye, p.Half = p.Target.Add(back), back.Len()*slope*p.widened; fit {
		p.Eye = p.Target.Add(back.Mul(1 + p.Target.Len())) // a step of 1 would be rounded away beside a large target
		distance, half := c.fitting(p, slope)
		p.Eye, p.Half = p.Target.Add(back.Mul(distance)), half
	}
	p.Flat = !c.deep && c.plan.Turntable == nil && back.X() == 0 && back.Y() == 0
	return p
}

// bestDirection faces data that lies in a plane, and sees any other from above and to one side.
func (c *Camera) bestDirection(up mgl64.Vec3) mgl64.Vec3 {
	if c.data.Low.Z() == c.data.High.Z() && up.Z() == 0 {
		return mgl64.Vec3{0, 0, 1}
	}
	return mgl64.QuatBetweenVectors(mgl64.Vec3{0, 1, 0}, up).Rotate(mgl64.Vec3{0.6, 0.55, 1}.Normalize())
}

// fitting is the least distance along p's direction from which all the data is seen, on a
// turntable from every side, and the Half that goes with it.
func (c *Camera) fitting(p Pose, slope float64) (distance, half float64) {
	right, up, back := p.Axes()
	turns := 1
	if c.plan.Turntable != nil {
		turns = 24
	}
	for i := range 8 * turns {
		v := mgl64.QuatRotate(2*math.Pi*float64(i/8)/float64(turns), p.Up).Rotate(c.data.Corner(i % 8).Sub(p.Target))
		across := max(math.Abs(v.Dot(right))/p.aspect, math.Abs(v.Dot(up))) * c.margin / slope
		if p.Orthographic {
			distance, half = max(distance, across, 1.1*v.Dot(back)), max(half, across*slope)
		} else {
			distance = max(distance, across+v.Dot(back))
		}
	}
	return distance, cmp.Or(half, distance*slope)
}

// Orbit turns the camera round its target by a drag, given like the argument of Point.
func (c *Camera) Orbit(p Pose, drag mgl64.Vec2) {
	c.yaw -= drag.X() * p.aspect * math.Pi / 2
	c.pitch += drag.Y() * math.Pi / 2
}

// Pan moves the camera so that the picture follows a drag.
func (c *Camera) Pan(p Pose, drag mgl64.Vec2) {
	c.pan = c.pan.Sub(p.Point(drag).Sub(p.Point(mgl64.Vec2{})))
}

// Zoom moves in by notches of the wheel. A flat view keeps the point under the cursor in place.
func (c *Camera) Zoom(p Pose, notches float64, cursor mgl64.Vec2) {
	before := c.zoom
	if c.zoom = mgl64.Clamp(c.zoom+notches*0.15, -12, 16); p.Flat {
		c.pan = c.pan.Add(p.Point(cursor).Sub(p.Target).Mul(1 - math.Exp(before-c.zoom)))
	}
}
