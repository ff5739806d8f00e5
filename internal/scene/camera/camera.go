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

// Camera is one view's camera. It is for the thread that draws that view.
type Camera struct {
	// Covered is what the window's controls hide of the picture. The view is centred in the rest.
	Covered Margins
	// Inset is what axes and legends take of the rest. A fitted view lies inside them.
	Inset Margins
	// Pointer moves no camera of Tandem's, but stays with the view as the user's moves do.
	Pointer Pointer

	stated     scene.Camera // This is what the scene says. Whatever it leaves out is fitted to the data.
	data       Box
	margin     float64 // A fitted view is larger than the data by this factor.
	up         mgl64.Vec3
	hasDepth   bool // Some layer is not flat.
	drawsBox   bool // Some layer draws a box round the data.
	findsFloor bool // The floor lies under the data.
	missesData bool // The stated camera misses the data, so the view is fitted after all.

	// user is what the user has done on top of the scene's camera, which may itself be moving.
	user scene.Adjustment
}

// Margins are pixels at a picture's left, right, bottom and top.
type Margins = [4]float64

// New makes the camera of a view.
func New(view *plan.View) *Camera {
	c := &Camera{stated: view.Camera, margin: 1, up: mgl64.Vec3{0, 1, 0}, user: view.Camera.Adjust, findsFloor: view.FindsFloor}
	for _, layer := range view.Layers {
		e := layer.Extent
		c.hasDepth = c.hasDepth || e.Deep
		c.drawsBox = c.drawsBox || e.WantBox
		if e.Axes != nil || e.Deep {
			c.margin = 1.06 // A flat field is fitted edge to edge, and anything else gets some room.
		}
		if e.ZUp {
			c.up = mgl64.Vec3{0, 0, 1}
		}
	}
	c.Fit(Empty())
	return c
}

// Inherit takes over the fit and the user's moves from an earlier version of the same camera.
func (c *Camera) Inherit(old *Camera) {
	c.data = old.data
	c.missesData = old.missesData
	c.user = old.user
	c.Pointer = old.Pointer
}

// Moved reports whether the user has moved the camera from where the scene puts it.
func (c *Camera) Moved() bool { return c.user != c.stated.Adjust }

// WantsFit reports whether the view depends on where the data is.
func (c *Camera) WantsFit() bool {
	return c.stated.Eye == nil || c.stated.Target == nil || c.drawsBox || c.findsFloor
}

// StaysFlat reports whether the view is flat in every frame, wherever the data is.
func (c *Camera) StaysFlat(start formula.Vars) bool {
	looksAtData := c.stated.Eye != nil && c.stated.Target == nil
	return !c.stated.Animated() && !looksAtData && c.StartPose(start, mgl64.Vec2{1, 1}).Flat
}

// DrawsBox reports whether the fitted box is drawn, as that of axes.
func (c *Camera) DrawsBox() bool { return c.drawsBox }

// Fit sets the box that the camera frames. An empty box, or a point, becomes a small square.
func (c *Camera) Fit(data Box) {
	if !(data.Low[0] <= data.High[0]) {
		data = Box{}
	}
	if data.Low == data.High {
		unit := mgl64.Vec3{1, 1, 0}.Mul(max(1, data.Low.Len()/1e6)) // Far from zero, 1 would be rounded away.
		data = Box{data.Low.Sub(unit), data.High.Add(unit)}
	}
	c.data = data
}

// FitIfMissed checks whether the scene's camera sees the middle of the fitted box. If it does not, the
// camera frames the box from the scene's direction. This is for loaded data, of which the scene's
// author knew nothing.
func (c *Camera) FitIfMissed(vars formula.Vars, picture mgl64.Vec2) {
	c.missesData = false
	clip := c.StartPose(vars, picture).Matrix().Mul4x1(c.data.Middle().Vec4(1))
	c.missesData = max(math.Abs(clip.X()), math.Abs(clip.Y())) > clip.W()
}

// Fitted gives what Fit and FitIfMissed have found.
func (c *Camera) Fitted() (data Box, missesData bool) { return c.data, c.missesData }

// SetFitted takes the place of Fit and FitIfMissed.
func (c *Camera) SetFitted(data Box, missesData bool) {
	c.Fit(data)
	c.missesData = missesData
}

// Reset undoes the user's moves.
func (c *Camera) Reset() {
	c.user = c.stated.Adjust
	c.Pointer = Pointer{}
}

// Pose places the camera for a picture of that size, in the scene's pixels.
func (c *Camera) Pose(vars formula.Vars, picture mgl64.Vec2) Pose {
	p := c.StartPose(vars, picture)
	back := p.Eye.Sub(p.Target)
	yaw := c.user.Yaw + c.turn(vars)
	// The pitch stops short of the poles, where up would flip.
	polar := math.Acos(mgl64.Clamp(back.Normalize().Dot(p.Up), -1, 1))
	c.user.Pitch = mgl64.Clamp(c.user.Pitch, min(0, 0.01-polar), max(0, math.Pi-0.01-polar))
	right, _, _ := p.Axes()
	back = mgl64.QuatRotate(yaw, p.Up).Mul(mgl64.QuatRotate(c.user.Pitch, right)).Rotate(back)

	shrink := math.Exp(-c.user.Zoom)
	p.Half *= shrink
	if !p.Orthographic {
		back = back.Mul(shrink)
	}
	p.Target = p.Target.Add(c.user.Pan)
	p.Eye = p.Target.Add(back)
	return p
}

// turn is the angle by which the turntable has moved the camera.
func (c *Camera) turn(vars formula.Vars) float64 {
	stepsPerTurn := c.stated.Turntable
	if stepsPerTurn == nil || stepsPerTurn.Value(vars) == 0 {
		return 0
	}
	return 2 * math.Pi * vars[scene.StepSlot] / stepsPerTurn.Value(vars)
}

// StartPose is the pose before the turntable and the user have moved it.
func (c *Camera) StartPose(vars formula.Vars, picture mgl64.Vec2) Pose {
	p := Pose{Target: c.data.Middle(), Up: c.up, Orthographic: c.stated.Orthographic, Data: c.data, Covered: c.Covered}
	p.fitted = c.WantsFit() || c.missesData
	if c.stated.Target != nil {
		p.Target = scene.Vec3(c.stated.Target, vars)
	}
	if c.stated.Up != nil {
		p.Up = mgl64.Vec3(scene.Vec3(c.stated.Up, vars)).Normalize()
	}

	// back points from the target to the eye. If the view is fitted, it is only a direction.
	var back mgl64.Vec3
	if c.stated.Eye != nil {
		back = mgl64.Vec3(scene.Vec3(c.stated.Eye, vars)).Sub(p.Target)
	}
	fit := back.Len() == 0
	if fit {
		back = c.bestDirection(p.Up)
	}
	if c.missesData {
		fit = true
		p.Target = c.data.Middle()
		back = back.Normalize()
	}
	p.Vertical = p.Up
	// Up must not be parallel to the line of sight.
	for _, up := range []mgl64.Vec3{{0, 1, 0}, {0, 0, -1}} {
		if back.Normalize().Cross(p.Up).Len() < 1e-6 {
			p.Up = up
		}
	}
	p.Flat = !c.hasDepth && c.stated.Turntable == nil && back.X() == 0 && back.Y() == 0

	var inset [4]float64
	if fit {
		inset = c.Inset
	}
	for side, pixels := range c.Covered {
		inset[side] += pixels
	}
	p.setViewport(picture, inset)
	p.offset = p.offset.Add(mgl64.Vec2{c.stated.Shift[0] * picture[1] / picture[0], c.stated.Shift[1]}.Mul(2 * p.scale[1]))

	slope := math.Tan(mgl64.DegToRad(c.fieldOfView(vars) / 2))
	if fit {
		// fitDistance needs only the direction, but a step of 1 would be rounded away beside a large target.
		p.Eye = p.Target.Add(back.Mul(1 + p.Target.Len()))
		distance, half := c.fitDistance(p, slope)
		p.Eye = p.Target.Add(back.Mul(distance))
		p.Half = half
		return p
	}
	p.Eye = p.Target.Add(back)
	p.Half = back.Len() * slope * widening(picture, p.aspect)
	return p
}

// widening makes up for a narrow part that is not covered, since a stated camera expects a wide picture.
func widening(picture mgl64.Vec2, aspect float64) float64 {
	return max(1, min(picture[0]/picture[1], 4.0/3)/aspect)
}

// fieldOfView is the vertical one, in degrees.
func (c *Camera) fieldOfView(vars formula.Vars) float64 {
	switch {
	case c.stated.FOV != nil:
		return c.stated.FOV.Value(vars)
	case c.stated.Eye != nil:
		return 40
	}
	return 30
}

// bestDirection faces data that lies in a plane, and sees any other from above and to one side.
func (c *Camera) bestDirection(up mgl64.Vec3) mgl64.Vec3 {
	if c.data.Low.Z() == c.data.High.Z() && up.Z() == 0 {
		return mgl64.Vec3{0, 0, 1}
	}
	return mgl64.QuatBetweenVectors(mgl64.Vec3{0, 1, 0}, up).Rotate(mgl64.Vec3{0.6, 0.55, 1}.Normalize())
}

// fitDistance returns the least distance along p's direction from which all the data is seen, and the
// Half that goes with it. On a turntable, the data must be seen from every side. slope is the tangent
// of half the field of view.
func (c *Camera) fitDistance(p Pose, slope float64) (distance, half float64) {
	right, up, back := p.Axes()
	turns := 1
	if c.stated.Turntable != nil {
		turns = 24
	}
	for turn := range turns {
		rotation := mgl64.QuatRotate(2*math.Pi*float64(turn)/float64(turns), p.Up)
		for corner := range 8 {
			v := rotation.Rotate(c.data.Corner(corner).Sub(p.Target))
			// The corner is just in view from this far in front of it.
			needed := max(math.Abs(v.Dot(right))/p.aspect, math.Abs(v.Dot(up))) * c.margin / slope
			if p.Orthographic {
				distance = max(distance, needed, 1.1*v.Dot(back))
				half = max(half, needed*slope)
			} else {
				distance = max(distance, needed+v.Dot(back))
			}
		}
	}
	return distance, cmp.Or(half, distance*slope)
}

// Orbit turns the camera round its target by a drag, in units in which the picture runs from -1 to 1.
func (c *Camera) Orbit(p Pose, drag mgl64.Vec2) {
	c.user.Yaw -= drag.X() * p.aspect * math.Pi / 2
	c.user.Pitch += drag.Y() * math.Pi / 2
}

// Pan moves the camera so that the picture follows a drag.
func (c *Camera) Pan(p Pose, drag mgl64.Vec2) {
	c.user.Pan = mgl64.Vec3(c.user.Pan).Sub(p.Point(drag).Sub(p.Point(mgl64.Vec2{})))
}

// Zoom moves in by notches of the wheel. A flat view keeps the point under the cursor in place.
func (c *Camera) Zoom(p Pose, notches float64, cursor mgl64.Vec2) {
	before := c.user.Zoom
	c.user.Zoom = mgl64.Clamp(c.user.Zoom+notches*0.15, -12, 16)
	if p.Flat {
		c.user.Pan = mgl64.Vec3(c.user.Pan).Add(p.Point(cursor).Sub(p.Target).Mul(1 - math.Exp(before-c.user.Zoom)))
	}
}
