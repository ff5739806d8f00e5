package edits

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/camera"
	"tandem/internal/scene/tomldoc"
)

// Camera is a view's camera as the user has it at one step.
type Camera struct {
	View *plan.View
	camera.Stated
	Adjustment scene.Adjustment
	Step       int
}

// Save states what is seen. An animation stays as it is, and gets the user's moves on top.
func (c Camera) Save() []tomldoc.Edit {
	if !c.View.Camera.Animated() {
		return c.Place()
	}
	a := c.Adjustment
	var entries []string
	if a.Yaw != 0 || a.Pitch != 0 {
		entries = append(entries, "orbit = "+Rounded(10, mgl64.RadToDeg(a.Yaw), mgl64.RadToDeg(a.Pitch)))
	}
	if a.Zoom != 0 {
		entries = append(entries, "zoom = "+Floats(5, math.Exp(a.Zoom)))
	}
	if a.Pan != [3]float64{} {
		entries = append(entries, "pan = "+Rounded(c.Half, a.Pan[:]...))
	}
	return c.editing(Set(c.View.CameraPath, "adjust", Table(entries...).Inline()))
}

// Place puts the camera at the pose. One that follows keyframes gets a keyframe at the present step.
func (c Camera) Place() []tomldoc.Edit {
	if c.View.Camera.Keyframes != nil {
		return c.AddKeyframe()
	}
	return c.editing(append(c.pose(c.View.CameraPath), c.lens()...)...)
}

func (c Camera) pose(path []string) []tomldoc.Edit {
	return []tomldoc.Edit{
		Set(path, "eye", Rounded(c.Half, c.Eye[:]...)), Set(path, "target", Rounded(c.Half, c.Target[:]...)), Set(path, "fov", Floats(5, c.FOV)),
	}
}

// lens states what a keyframe cannot. A key that has its default is left out.
func (c Camera) lens() []tomldoc.Edit {
	var up, projection, shift string
	if c.Up != (mgl64.Vec3{0, 1, 0}) || slices.ContainsFunc(c.View.Layers, func(l *plan.Layer) bool { return l.Extent.ZUp }) {
		up = Floats(5, c.Up[:]...)
	}
	if c.Orthographic {
		projection = `"orthographic"`
	}
	if c.Shift.Len() > 1e-4 {
		shift = Rounded(0.1, c.Shift[:]...)
	}
	path := c.View.CameraPath
	return []tomldoc.Edit{Set(path, "up", up), Set(path, "projection", projection), Set(path, "shift", shift), Set(path, "adjust", "")}
}

// Set changes one key of the camera, and keeps the view where the user has moved it.
func (c Camera) Set(key, value string) []tomldoc.Edit {
	edit := Set(c.View.CameraPath, key, value)
	if c.Adjustment != c.View.Camera.Adjust {
		return append(c.Save(), edit)
	}
	return c.editing(edit)
}

// Fit has the camera frame the data again.
func (c Camera) Fit() (edits []tomldoc.Edit) {
	for _, key := range []string{"eye", "target", "fov", "shift", "adjust"} {
		edits = append(edits, Set(c.View.CameraPath, key, ""))
	}
	return c.editing(edits...)
}

// editing starts a view that has so far used another's camera off with a copy of it.
func (c Camera) editing(edits ...tomldoc.Edit) []tomldoc.Edit {
	if !c.View.BorrowsCamera || c.View.Camera.Source == "" {
		return edits
	}
	return append([]tomldoc.Edit{{Path: c.View.CameraPath, Value: c.View.Camera.Source}}, edits...)
}

// AddKeyframe has the camera's animation pass through the pose at the present step.
func (c Camera) AddKeyframe() []tomldoc.Edit {
	entries := []string{"step = " + tomldoc.Index(c.Step)}
	for _, edit := range c.pose(nil) {
		entries = append(entries, edit.Path[0]+" = "+edit.Value)
	}
	frames := append(c.keyframesBut(c.Step), scene.Keyframe{Step: c.Step, Source: Table(entries...).Inline()})
	slices.SortFunc(frames, func(a, b scene.Keyframe) int { return a.Step - b.Step })
	return c.editing(append(c.lens(), c.listing(frames))...)
}

// RemoveKeyframe takes out the one at a step. Without the last, the camera stays where it is.
func (c Camera) RemoveKeyframe(step int) []tomldoc.Edit {
	frames := c.keyframesBut(step)
	if len(frames) == 0 {
		return c.editing(slices.Concat([]tomldoc.Edit{c.listing(nil)}, c.pose(c.View.CameraPath), c.lens())...)
	}
	return c.editing(c.listing(frames))
}

func (c Camera) keyframesBut(step int) []scene.Keyframe {
	return slices.DeleteFunc(slices.Clone(c.View.Camera.Keyframes), func(k scene.Keyframe) bool { return k.Step == step })
}

// listing writes a keyframe on each line.
func (c Camera) listing(frames []scene.Keyframe) tomldoc.Edit {
	if len(frames) == 0 {
		return Set(c.View.CameraPath, "keyframes", "")
	}
	text := "[\n"
	for _, k := range frames {
		text += "  " + k.Source + ",\n"
	}
	return Set(c.View.CameraPath, "keyframes", text+"]")
}

// From returns the camera at the same distance from its target, on the side that a direction points to.
func (c Camera) From(direction mgl64.Vec3) Camera {
	c.Eye = c.Target.Add(direction.Mul(c.Eye.Sub(c.Target).Len()))
	if c.Up.Cross(direction).Len() < 1e-6 { // Up must not lie along the line of sight.
		c.Up = mgl64.Vec3{0, 1, 0}
		if direction.Y() != 0 {
			c.Up = mgl64.Vec3{0, 0, -direction.Y()}
		}
	}
	return c
}

// Round returns the camera moved sideways, so that it looks at a point and orbits that.
func (c Camera) Round(pivot mgl64.Vec3) Camera {
	back := c.Eye.Sub(c.Target)
	if depth := c.Eye.Sub(pivot).Dot(back.Normalize()); depth > 0 && !c.Orthographic {
		back = back.Normalize().Mul(depth)
	}
	c.Target = pivot
	c.Eye = pivot.Add(back)
	return c
}
