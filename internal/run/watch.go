package run

import (
	"context"
	"fmt"
	"time"

	"tandem/compute"
	"tandem/internal/fault"
)

// Watch says when a run looks for NaN, infinity and writes out of bounds. It always does before a checkpoint or a series' file.
type Watch int

// These are the ways to watch.
const (
	WatchBySteps Watch = iota // It looks at fixed steps, so that no outcome depends on the clock.
	WatchByClock              // It looks twice a second, and whenever it has come to rest.
	WatchNever
)

const (
	watchInterval = 500 * time.Millisecond
	// The steps between two looks grow from the first of these to the second.
	leastWatchSteps, mostWatchSteps = 16, 1024
)

// watchState is what the blow-up watch knows.
type watchState int

const (
	unchecked watchState = iota // It has not looked at the starting state.
	sound
	blownUp // It has stopped looking, until the run goes back.
)

type watch struct {
	state     watchState
	soundStep int // All was finite at this step.

	dueStep int
	dueTime time.Time
}

func (w *watch) wentBack(step int) {
	*w = watch{state: sound, soundStep: min(w.soundStep, step)}
}

// BlownUp reports whether the watch has found NaN, infinity, a write out of bounds or an overflow.
func (r *Run) BlownUp() bool { return r.watch.state == blownUp || r.session.Sim.Failed() }

// nextCheck is the step of the next look, where the steps decide that.
func (r *Run) nextCheck() int {
	if r.options.Watch != WatchBySteps {
		return never
	}
	return r.watch.dueStep
}

func (r *Run) checkIfDue(ctx context.Context) error {
	w, step := &r.watch, r.session.Steps()
	switch r.options.Watch {
	case WatchBySteps:
		if step < w.dueStep {
			return nil
		}
		w.dueStep = step + min(max(step, leastWatchSteps), mostWatchSteps)
	case WatchByClock:
		if time.Now().Before(w.dueTime) && r.clock.remaining(step) > 0 {
			return nil
		}
		w.dueTime = time.Now().Add(watchInterval)
	default:
		return nil
	}
	return r.Check(ctx)
}

// Check looks for NaN and infinity in what the steps write, and for writes out of bounds. If there is any,
// it runs the steps again to find the pass, stays at the end of that step, and gives an error that says so.
// A state that it finds sound may become a snapshot.
func (r *Run) Check(ctx context.Context) error {
	w, step := &r.watch, r.session.Steps()
	if r.BlownUp() || w.state == sound && w.soundStep == step || r.halfStepped {
		return nil
	}
	alarm, err := r.findAlarm()
	if err != nil {
		return err
	}
	if alarm != nil {
		atStart := w.state == unchecked
		w.state = blownUp
		defer r.changed()
		return r.explainBlowUp(ctx, alarm, atStart)
	}
	w.state = sound
	w.soundStep = step
	r.history.SnapshotIfDue()
	return nil
}

func (r *Run) findAlarm() (alarm *compute.Alarm, err error) {
	if !r.session.Sim.Watches() {
		return nil, nil
	}
	err = r.session.With(func() error {
		alarm, err = r.session.Sim.Check()
		return err
	})
	return alarm, err
}

// explainBlowUp runs the steps since the last sound one again, and looks after every pass.
func (r *Run) explainBlowUp(ctx context.Context, seen *compute.Alarm, atStart bool) error {
	from, last := r.watch.soundStep, r.session.Steps()
	var vague *fault.Error
	err := r.session.With(func() (err error) {
		vague, err = r.describe(seen, fmt.Sprintf("between steps %d and %d", from, last), "", seen.Buffer.Pos)
		return err
	})
	if err != nil {
		return err
	}
	cost, reachable := r.history.Cost(from)
	if limit := r.machine.Config.Limits.Replay; !reachable || limit > 0 && cost > limit {
		return vague.Try("The run is too long, or has changed too much, to be repeated for the exact place. Reset it, or raise replay under [limits] in config.toml.\n%s", vague.Fix)
	}
	var exact *fault.Error
	if atStart && last == 0 {
		err = r.history.InspectStart(func(pass string, pos fault.Pos) (bool, error) {
			if err := r.session.Sim.AllowGiven(); err != nil {
				return false, err
			}
			return r.inspect(&exact, "before the first step", pass, pos)
		})
	} else {
		err = r.history.Inspect(ctx, from, func(pass string, pos fault.Pos) (bool, error) {
			return r.inspect(&exact, fmt.Sprint("in step ", r.session.Steps()+1), pass, pos)
		})
	}
	switch {
	case err != nil:
		return err
	case exact != nil:
		return exact
	}
	return vague.Try("It did not when the steps were run again, so a kernel has a race, or reads what nothing wrote.\n%s", vague.Fix)
}

// inspect looks for a blow-up after a pass, inside an acquire, and describes one in found.
func (r *Run) inspect(found **fault.Error, when, pass string, pos fault.Pos) (bool, error) {
	alarm, err := r.session.Sim.Check()
	if alarm == nil {
		return false, err
	}
	*found, err = r.describe(alarm, when, pass, pos)
	return true, err
}

// describe words an alarm, inside an acquire. The pass is empty if it is not known.
func (r *Run) describe(alarm *compute.Alarm, when, pass string, pos fault.Pos) (*fault.Error, error) {
	if alarm.Overrun != nil {
		return alarm.Overrun.Blame(pass, when, pos), nil
	}
	if pass != "" {
		when += ", in the pass " + pass
	}
	name := alarm.Buffer.Name
	element, err := r.session.DescribeElement(alarm.Buffer, alarm.Index)
	what := "infinite"
	if alarm.NaN {
		what = "NaN"
	}
	return fault.Failedf("%s turned %s %s: first at %s", name, what, when, element).At(pos).
		Try("Look for too large a dt, a division by zero, the root of a negative number, or a read beyond a buffer's edge. If it is meant, give %s watch = false.", alarm.Buffer.Whole().Name), err
}

// settle makes sure that the state is that of a whole step, and has been looked at.
func (r *Run) settle(ctx context.Context) error {
	if err := r.undoHalfStep(ctx); err != nil {
		return err
	}
	return r.Check(ctx)
}

// undoHalfStep takes back the passes of a step that has failed, if the history reaches that far.
func (r *Run) undoHalfStep(ctx context.Context) error {
	step := r.session.Steps()
	if first, _ := r.history.Span(); !r.halfStepped || first > step {
		return nil
	}
	if cost, _ := r.history.Cost(step); cost > 2*time.Second {
		r.Say(fmt.Sprintf("step %d failed half-way; running the steps before it again takes about %v", step+1, cost.Round(time.Second)))
	}
	if err := r.history.GoTo(ctx, step); err != nil {
		return err
	}
	r.halfStepped = false
	return nil
}
