package render

import (
	"tandem/internal/elem"
	"tandem/internal/scene"
)

// originOf returns what was subtracted from the file's values of s. A length has no such number.
func (f *Frame) originOf(s scene.Scalar) elem.Number {
	if s.Buffer == nil || s.Index >= len(f.Origins) {
		return elem.Number{}
	}
	return f.Origins[s.Index].Of(int(s.Component))
}

// plannedOrigin is like originOf, for the room that is made before there is a frame.
func plannedOrigin(s scene.Scalar) elem.Number {
	if s.Buffer == nil {
		return elem.Number{}
	}
	origin, _ := s.Origin() // The frame reports the error.
	return origin.Of(int(s.Component))
}

// axisOrigin returns what was subtracted along an axis from all the view's layers that have a place.
// If they differ, no file's values would be true of all, and the result is zero.
func (c *canvas) axisOrigin(axis int, originOf func(scene.Scalar) elem.Number) elem.Number {
	origins := map[elem.Number]bool{}
	var last elem.Number
	add := func(s scene.Scalar) {
		last = originOf(s)
		origins[last] = true
	}
	if axis == 2 && c.surfaces != nil { // This axis then shows their values.
		for _, s := range c.surfaces {
			add(s.field.value.Scalar)
		}
	} else {
		for _, layer := range c.layers {
			if layer.Positions != nil || layer.Extent.Field != nil {
				add(scene.Scalar{Buffer: layer.Positions, Component: scene.Component(axis)})
			}
		}
	}
	if len(origins) > 1 {
		return elem.Number{}
	}
	return last
}

// in returns the labels with the origins of a canvas's frame, so that they show the files' values.
func (a axisLabels) in(c *canvas) *axisLabels {
	for axis := range a.origins {
		a.origins[axis] = c.axisOrigin(axis, c.originOf)
	}
	return &a
}
