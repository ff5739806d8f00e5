package plan

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// Clip is the part of space in which a layer is drawn: that inside a box, and behind a plane.
type Clip struct {
	// Value is in the view's units. It holds the box's corners in its components 0 to 2 and 4 to 6, the
	// plane's unit normal in 8 to 10, and the plane's distance from the origin in 11.
	Value *formula.Formula
	// Caps says that a cut through a body shows a face.
	Caps bool
}

// unbounded is far out of sight in any view's units, and its products with slopes are still floats.
const unbounded = 1e15

// NewClip makes the clip of a box of six components, and of a plane with a unit normal. Either may be nil.
func (r *LayerReader) NewClip(box, normal, at *formula.Formula, caps bool) *Clip {
	// Caps on one cut would fight for each pixel, so each lies a little behind those of the earlier layers.
	rank := 0.0
	if caps {
		rank = float64(r.earlierCaps())
	}
	var inputs []*formula.Formula
	for _, f := range []*formula.Formula{box, normal, at} {
		if f != nil {
			inputs = append(inputs, f)
		}
	}
	component := func(w World, v formula.Vars, i int) float64 {
		part, axis := i/4, i%4
		inset := rank * max(2/v[scene.WindowSlot+1], 5e-4) // That is most of a pixel, and more than a depth's rounding.
		switch {
		case part < 2 && axis < 3 && box != nil:
			return mgl64.Clamp(w.Length(box.At(v, 3*part+axis)-w.Origin[axis])-float64(2*part-1)*inset, -unbounded, unbounded)
		case part < 2:
			return float64(2*part-1) * unbounded
		case part == 2 && axis < 3 && normal != nil:
			return normal.At(v, axis)
		case part == 2 && normal != nil:
			return w.Plane(scene.Vec3(normal, v), at.Value(v)) - inset
		case part == 2 && axis == 3:
			return unbounded
		}
		return 0
	}
	return &Clip{Value: perView(16, component, inputs...), Caps: caps}
}

// earlierCaps returns the most layers with caps that come before this one in any of its views.
func (r *LayerReader) earlierCaps() (most int) {
	earlier := r.Earlier()
	for _, window := range r.planner.plan.Scene.Windows {
		for _, view := range window.Views {
			count := 0
			for i, layer := range earlier {
				if layer.Clip != nil && layer.Clip.Caps && slices.Contains(view.LayerIndices, i) {
					count++
				}
			}
			if slices.Contains(view.LayerIndices, len(earlier)) {
				most = max(most, count)
			}
		}
	}
	return most
}

// WithClip adds the argument of clip.h. The clip may be nil.
func (c Call) WithClip(clip *Clip) Call {
	if clip == nil {
		return c.With("clip", formula.Const(make([]float64, 16)...))
	}
	return c.Define("CLIP", 1).Flag("CAPS", clip.Caps).With("clip", clip.Value)
}
