package run

import (
	"context"
	"time"
)

// seeking is a step of the history that the run is on its way to.
type seeking struct {
	wanted bool
	step   int
	// edited says that the scene has been edited since the run went back, so that its next step is a new one.
	edited bool
}

// seekPatience is how long a run replays before it lets a window draw how far it has come.
const seekPatience = 80 * time.Millisecond

// seekTo pauses the run, and has it make for the nearest step of its history.
func (r *Run) seekTo(step int) {
	first, last := r.Span()
	if first > last {
		return
	}
	r.clock.mode = paused
	r.clock.owed = 0
	r.seek = seeking{wanted: true, step: max(first, min(step, last))}
	r.changed()
}

// goal is the step that the run is at, or is making for.
func (r *Run) goal() int {
	if r.seek.wanted {
		return r.seek.step
	}
	return r.session.Steps()
}

// approach takes the run nearer to the step that it seeks, or all the way there if patience allows.
func (r *Run) approach(ctx context.Context, patience time.Duration) error {
	goal := r.seek
	if !goal.wanted || goal.step == r.session.Steps() {
		r.seek.wanted = false
		return nil
	}
	sound := !r.BlownUp() && !r.halfStepped
	if r.BlownUp() {
		r.mended()
	}
	err := r.history.Approach(ctx, goal.step, sound, patience)
	r.watch.wentBack(r.session.Steps())
	r.wentBack(r.session.Steps())
	goal.wanted = err == nil && r.session.Steps() != goal.step
	r.seek = goal
	return err
}

// arrive ends a seek, for whatever must happen at the step that the user has chosen.
func (r *Run) arrive(ctx context.Context) error {
	const unlimited = 1000 * time.Hour
	return r.approach(ctx, unlimited)
}
