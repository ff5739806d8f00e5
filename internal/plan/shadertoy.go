package plan

import (
	"tandem/internal/fault"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// framesPerSecond is the pace of a scene that has no time step of its own. A usual screen shows that many.
const framesPerSecond = 60

// Declares reports whether the scene has a param, a buffer or an image of that name.
func (r *LayerReader) Declares(name string) bool { return r.planner.plan.Declares(name) }

// Warn tells the user of something that does not stop the scene.
func (r *LayerReader) Warn(e *fault.Error) { r.planner.reader.Warn(e) }

// Step returns the number of completed steps. A window then plays the scene, even if it has no passes.
func (r *LayerReader) Step() *formula.Formula { return r.planner.reader.Clock("step") }

// Seconds returns the time for something that moves at a pace for the eye. That is the scene's own time.
// But without a dt, that only counts steps, and so each step stands for a frame of a screen.
func (r *LayerReader) Seconds() *formula.Formula {
	if r.planner.plan.StatesDT {
		return r.planner.reader.Clock("time")
	}
	return r.Step().Map(func(step float64) float64 { return step / framesPerSecond })
}

// SecondsPerStep returns what a step adds to Seconds. It returns nil after an error.
func (r *LayerReader) SecondsPerStep() *formula.Formula {
	if !r.planner.plan.StatesDT {
		return formula.Const(1.0 / framesPerSecond)
	}
	_, dt := r.Named("dt", r.Layer.Pos)
	return dt
}

// Pointer returns the left button's last drag, as camera.Pointer.InPixels gives it.
func Pointer() *formula.Formula { return formula.Slots(scene.PointerSlot, 4, formula.View) }
