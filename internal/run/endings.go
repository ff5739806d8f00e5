package run

import (
	"fmt"

	"tandem/internal/fault"
	"tandem/internal/scene"
)

// endingNow looks at the scene's until and at the run's own, inside an acquire. It returns the one that holds, or nil.
// Before a step it looks only at those that follow the clock: a probe such as a residual may be 0 until a step has set it.
func (d *Driver) endingNow(afterStep bool) (*scene.Condition, error) {
	for _, c := range [...]*scene.Condition{d.run.ownUntil(), d.run.session.Plan.End} {
		if c == nil || !afterStep && !c.FollowsClock() {
			continue
		}
		holds, err := d.Window.Holds(c)
		if err != nil {
			return nil, fault.Locate(err, c.Pos)
		}
		if holds {
			return c, nil
		}
	}
	return nil, nil
}

// ownUntil is the until of a job, or that of the Advance whose steps are being taken. It may be nil.
func (r *Run) ownUntil() *scene.Condition {
	if request := r.clock.request; r.options.Interactive && (request == nil || !request.ToGoal) {
		return nil
	}
	return r.session.Plan.Goal
}

// comeToEnd drops the steps that are still due. A run that was playing goes on after an edit or a reset.
func (r *Run) comeToEnd() {
	r.clock.owed = 0
	r.stop()
	if r.options.PausesOnMistakes {
		r.notify(Note(fmt.Sprintf("ended at step %d, since %s", r.session.Steps(), r.ended.Text)))
	}
}

// Ended is the condition at which the last steps came to an end, or nil if they were all taken.
func (r *Run) Ended() *scene.Condition { return r.ended }

// MissedGoal gives an error if the run has an until of its own, and has stopped without reaching it.
func (r *Run) MissedGoal() error {
	goal, step := r.session.Plan.Goal, r.session.Steps()
	switch {
	case goal == nil || r.ended == goal:
		return nil
	case r.ended != nil:
		e := fault.Failedf("%s did not hold by step %d, where the scene ends, since %s", goal.Text, step, r.ended.Text).At(goal.Pos)
		if p := r.session.Plan.Playback; p != nil && step == p.Last {
			return e.Try("The series has no further frames. Choose a condition that holds in one of them.")
		}
		return e.Try("Let the scene run longer: its until is at %s.", r.ended.Pos)
	}
	if goal.FollowsClock() && goal.Formula.Value(r.session.Sim.Vars) != 0 { // It held from the start, and no step was asked for.
		return nil
	}
	return fault.Failedf("%s did not hold by step %d, at time %v", goal.Text, step, r.session.Time()).At(goal.Pos).
		Try("Allow more steps, or leave their number out to allow any.")
}
