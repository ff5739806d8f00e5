package scene

import (
	"math"
	"slices"

	"tandem/internal/scene/formula"
	"tandem/internal/scene/tomldoc"
)

// Camera is a view as the scene states it. A part that is nil is chosen to fit the data.
type Camera struct {
	Eye, Target, Up, FOV *formula.Formula
	Orthographic         bool
	Turntable            *formula.Formula // This is the number of steps for one turn around the target.
	Source               string           // This is its table's text in a normal form, which a reload compares.

	// Shift moves the target away from the picture's middle, by shares of the picture's height.
	Shift [2]float64
	// Adjust is applied to all the rest, as dragging with the mouse is.
	Adjust Adjustment
	// Keyframes are the entries of its animation.
	Keyframes []Keyframe

	Reads []formula.Read // Its values need these from the device.
}

// Adjustment moves a camera from where it would be.
type Adjustment struct {
	Yaw, Pitch float64 // These are in radians.
	Zoom       float64 // This is the logarithm of the magnification.
	Pan        [3]float64
}

// Keyframe is a pose of a camera's animation.
type Keyframe struct {
	Step   int
	Source string // This is its table, as TOML.
}

// Animated reports whether the camera moves by itself.
func (c *Camera) Animated() bool {
	return c.Turntable != nil || slices.ContainsFunc([]*formula.Formula{c.Eye, c.Target, c.FOV}, func(f *formula.Formula) bool { return f != nil && f.Needs != 0 })
}

// readCamera reads a camera. Its values may follow the clock or a buffer, so that it moves by itself.
func (l *loader) readCamera(n *tomldoc.Node) Camera {
	n = n.Table()
	defer n.Done()
	var reads []formula.Read
	s := scope{loader: l, allow: formula.Clock | formula.Device, reads: &reads}
	c := s.readPose(n)
	c.Up = s.vector(n.Get("up"), 3, 3)
	c.Turntable = l.fixed().scalar(n.Get("turntable"))
	c.Source = n.Source()
	c.Reads = reads
	c.Orthographic = n.Get("projection").Choice("perspective", "orthographic") == "orthographic"
	if c.Up != nil && c.Up.Reads == nil && Vec3(c.Up, l.scene.start) == [3]float64{} {
		n.Get("up").Errorf("up has no direction").Try("As in: up = [0, 1, 0]")
	}
	l.readKeyframes(n.Get("keyframes"), &c)
	l.readFixed(n.Get("shift"), c.Shift[:])
	c.Adjust = l.readAdjustment(n.Get("adjust").Table())
	return c
}

func (l *loader) readAdjustment(n *tomldoc.Node) (a Adjustment) {
	defer n.Done()
	degrees, zoom := make([]float64, 2), []float64{1}
	l.readFixed(n.Get("orbit"), degrees)
	l.readFixed(n.Get("zoom"), zoom)
	l.readFixed(n.Get("pan"), a.Pan[:])
	if !(zoom[0] > 0) {
		n.Get("zoom").Errorf("zoom is %v", zoom[0]).Try("It is a magnification, above 0.")
		return a
	}
	a.Yaw, a.Pitch = degrees[0]*math.Pi/180, degrees[1]*math.Pi/180
	a.Zoom = math.Log(zoom[0])
	return a
}

// readFixed reads a vector that never changes. It leaves into as it is if n is absent or wrong.
func (l *loader) readFixed(n *tomldoc.Node, into []float64) {
	f := l.fixed().vector(n, len(into), len(into))
	if f == nil {
		return
	}
	for i := range into {
		into[i] = f.At(l.scene.start, i)
	}
}

// readPose reads the keys that a camera and a keyframe have in common.
func (s scope) readPose(n *tomldoc.Node) Camera {
	c := Camera{Eye: s.vector(n.Get("eye"), 3, 3), Target: s.vector(n.Get("target"), 3, 3), FOV: s.scalar(n.Get("fov"))}
	vars := s.scene.start
	if c.FOV != nil && c.FOV.Reads == nil && !(c.FOV.Value(vars) > 0 && c.FOV.Value(vars) < 180) {
		n.Get("fov").Errorf("fov is %v", c.FOV.Value(vars)).Try("It is the vertical angle in degrees, between 0 and 180.")
	}
	if c.Eye != nil && c.Target != nil && formula.Following(c.Eye, c.Target).Reads == nil && Vec3(c.Eye, vars) == Vec3(c.Target, vars) {
		n.Get("eye").Errorf("eye and target are the same point").Try("Move the eye away from the target.")
	}
	return c
}

// readKeyframes replaces each of c's values that a keyframe gives by a curve through the keyframes.
func (l *loader) readKeyframes(list *tomldoc.Node, c *Camera) {
	var eye, target, fov track
	previous := -1
	for _, n := range list.List() {
		n = n.Table()
		step, ok := l.fixedInt(n.Need("step", "100"), 0, "step")
		pose := l.fixed().readPose(n)
		n.Done()
		if !ok {
			continue
		}
		if step <= previous {
			n.Errorf("this keyframe is at step %d, and the one before at %d", step, previous).Try("List them in the order of their steps.")
			continue
		}
		previous = step
		c.Keyframes = append(c.Keyframes, Keyframe{step, n.Inline()})
		eye.add(step, pose.Eye)
		target.add(step, pose.Target)
		fov.add(step, pose.FOV)
	}
	c.Eye = eye.curveOr(c.Eye)
	c.Target = target.curveOr(c.Target)
	c.FOV = fov.curveOr(c.FOV)
}

// track is one of the camera's values, at the keyframes that give it.
type track struct {
	steps  []float64
	values []*formula.Formula
}

// add appends a keyframe's value, unless that is nil.
func (t *track) add(step int, value *formula.Formula) {
	if value != nil {
		t.steps = append(t.steps, float64(step))
		t.values = append(t.values, value)
	}
}

// curveOr returns the track as a formula of the step, or fallback if the track is empty.
func (t *track) curveOr(fallback *formula.Formula) *formula.Formula {
	if t.values == nil {
		return fallback
	}
	curve := &formula.Formula{Needs: formula.Clock}
	for component := range t.values[0].Width() {
		curve.Parts = append(curve.Parts, func(v formula.Vars) float64 { return t.at(v, component) })
	}
	return curve
}

// at evaluates a cubic Hermite spline through the keyframes. It is at rest at the first and the last.
// Its slopes are Fritsch and Butland's, with which it never overshoots a keyframe.
func (t *track) at(vars formula.Vars, component int) float64 {
	value := func(i int) float64 { return t.values[i].At(vars, component) }
	slope := func(i int) float64 {
		if i == 0 || i == len(t.steps)-1 {
			return 0
		}
		before := (value(i) - value(i-1)) / (t.steps[i] - t.steps[i-1])
		after := (value(i+1) - value(i)) / (t.steps[i+1] - t.steps[i])
		if before*after <= 0 {
			return 0
		}
		return 2 * before * after / (before + after)
	}
	next, _ := slices.BinarySearch(t.steps, vars[StepSlot])
	if next == 0 {
		return value(0)
	}
	last := next - 1
	if next == len(t.steps) {
		return value(last)
	}
	span := t.steps[next] - t.steps[last]
	u := (vars[StepSlot] - t.steps[last]) / span
	return value(last) + (value(next)-value(last))*u*u*(3-2*u) + span*u*(1-u)*((1-u)*slope(last)-u*slope(next))
}

// Vec3 evaluates a formula's first three components.
func Vec3(f *formula.Formula, vars formula.Vars) [3]float64 {
	return [3]float64{f.At(vars, 0), f.At(vars, 1), f.At(vars, 2)}
}
