package scene

import (
	"slices"

	"tandem/internal/scene/formula"
	"tandem/internal/scene/tomldoc"
)

// Camera is a view as the scene states it. A part that is nil is chosen to fit the data.
type Camera struct {
	Eye, Target, Up, FOV *formula.Formula
	Orthographic         bool
	Turntable            *formula.Formula // steps for one turn round the target
	Source               string           // as written, in a form that compares
}

// readCamera takes values that may follow the clock, for a camera that moves by itself.
func (l *loader) readCamera(n *tomldoc.Node) Camera {
	n = n.Table()
	defer n.Done()
	s := scope{loader: l, allow: formula.Clock}
	c := s.readPose(n)
	c.Up, c.Turntable = s.vector(n.Get("up"), 3, 3), l.fixed().scalar(n.Get("turntable"))
	c.Source = n.Source()
	c.Orthographic = n.Get("projection").Choice("perspective", "orthographic") == "orthographic"
	if c.Up != nil && Vec3(c.Up, l.scene.start) == [3]float64{} {
		n.Get("up").Errorf("up has no direction").Try("As in: up = [0, 1, 0]")
	}
	l.readKeyframes(n.Get("keyframes"), &c)
	return c
}

func (s scope) readPose(n *tomldoc.Node) Camera {
	c := Camera{Eye: s.vector(n.Get("eye"), 3, 3), Target: s.vector(n.Get("target"), 3, 3), FOV: s.scalar(n.Get("fov"))}
	vars := s.scene.start
	if c.FOV != nil && !(c.FOV.Value(vars) > 0 && c.FOV.Value(vars) < 180) {
		n.Get("fov").Errorf("fov is %v", c.FOV.Value(vars)).Try("It is the vertical angle in degrees, between 0 and 180.")
	}
	if c.Eye != nil && c.Target != nil && Vec3(c.Eye, vars) == Vec3(c.Target, vars) {
		n.Get("eye").Errorf("eye and target are the same point").Try("Move the eye away from the target.")
	}
	return c
}

// track is one of the camera's values at the keyframes that give it.
type track struct {
	steps  []float64
	values []*formula.Formula
}

func (l *loader) readKeyframes(list *tomldoc.Node, c *Camera) {
	var tracks [3]track
	last := -1
	for _, n := range list.List() {
		n = n.Table()
		step, pose := l.fixedInts(n.Need("step", "100"), 1, 0, "step"), l.fixed().readPose(n)
		if n.Done(); step == nil {
			continue
		}
		if step[0] <= last {
			n.Errorf("this keyframe is at step %d, and the one before at %d", step[0], last).Try("List them in the order of their steps.")
			continue
		}
		last = step[0]
		for i, f := range []*formula.Formula{pose.Eye, pose.Target, pose.FOV} {
			if f != nil {
				tracks[i].steps, tracks[i].values = append(tracks[i].steps, float64(last)), append(tracks[i].values, f)
			}
		}
	}
	for i, value := range []**formula.Formula{&c.Eye, &c.Target, &c.FOV} {
		if t := tracks[i]; t.values != nil {
			*value = &formula.Formula{Needs: formula.Clock}
			for component := range t.values[0].Width() {
				(*value).Parts = append((*value).Parts, func(v formula.Vars) float64 { return t.at(v, component) })
			}
		}
	}
}

// at is a cubic through the keyframes that rests at the first and the last, and never
// overshoots one (the slopes are Fritsch and Butland's).
func (t track) at(vars formula.Vars, component int) float64 {
	value := func(i int) float64 { return t.values[i].At(vars, component) }
	slope := func(i int) float64 {
		if i == 0 || i == len(t.steps)-1 {
			return 0
		}
		before, after := (value(i)-value(i-1))/(t.steps[i]-t.steps[i-1]), (value(i+1)-value(i))/(t.steps[i+1]-t.steps[i])
		if before*after <= 0 {
			return 0
		}
		return 2 * before * after / (before + after)
	}
	i, _ := slices.BinarySearch(t.steps, vars[StepSlot])
	if i == 0 || i == len(t.steps) {
		return value(max(i-1, 0))
	}
	span := t.steps[i] - t.steps[i-1]
	u := (vars[StepSlot] - t.steps[i-1]) / span
	return value(i-1) + (value(i)-value(i-1))*u*u*(3-2*u) + span*u*(1-u)*((1-u)*slope(i-1)-u*slope(i))
}

// Vec3 evaluates a formula's first three components.
func Vec3(f *formula.Formula, vars formula.Vars) [3]float64 {
	return [3]float64{f.At(vars, 0), f.At(vars, 1), f.At(vars, 2)}
}
