package batch

import (
	"context"
	"math"
	"slices"
	"time"

	"tandem/internal/scene"
)

// simulate stops only where something is wanted; the state does not depend on where that is.
// Stops are counted from step 0, so a resumed run has those of an unbroken one.
func (r *run) simulate(ctx context.Context) error {
	start := r.session.Steps()
	r.end = start + min(r.Steps, math.MaxInt-start)
	r.Checkpoint.Restart(start)
	stop, err := r.stopFrom(start)
	if err == nil && (stop != start || !r.sampling()) {
		err = r.atStart()
	}
	nextCheck, stride := start, 1
	for err == nil {
		step := r.session.Steps()
		// The checks are at fixed steps, so that no outcome depends on the clock.
		if step == r.end || step >= nextCheck || step == stop && r.series() {
			if err = r.session.Check(ctx); err != nil {
				return err
			}
			nextCheck = step + min(max(step, 16), 1024)
		}
		stopped := step == stop
		if stopped {
			if err = r.atStop(ctx); err == nil {
				stop, err = r.stopFrom(step + 1)
			}
		}
		if err == nil && r.Checkpoint.Path != "" && (step == r.end || r.Checkpoint.Due(step)) {
			err = r.keep(ctx)
		}
		if err == nil && step == r.end {
			return r.atEnd(ctx, stopped)
		}
		if err == nil {
			stride, err = r.advance(ctx, min(stop, nextCheck, r.Checkpoint.Next(), r.end)-step, stride)
		}
	}
	return err
}

// advance runs up to so many steps. It keeps its stride to a fraction of a second, for the
// progress bar and for checkpoints by the clock.
func (r *run) advance(ctx context.Context, steps, stride int) (next int, err error) {
	began := time.Now()
	err = r.session.Advance(ctx, min(steps, stride))
	if r.samples == nil || !r.samples.file.Direct() { // else they may be on the bar's terminal
		r.machine.Board.Progress(r.Steps-(r.end-r.session.Steps()), r.Steps)
	}
	switch took := time.Since(began); {
	case took < 100*time.Millisecond && steps >= stride:
		return 4 * stride, err
	case took > time.Second:
		return max(1, min(steps, stride)/2), err
	}
	return stride, err
}

// sampling reports whether the probes are wanted all through the run.
func (r *run) sampling() bool {
	return r.Probes != "" || r.remembering() && slices.ContainsFunc(r.session.Plan.Probes, func(p *scene.Probe) bool { return p.Extremes })
}

// remembering reports whether an output depends on the probes' earlier samples.
func (r *run) remembering() bool {
	return (r.Report != "" || r.Checkpoint.Path != "") && r.session.KeepsHistory()
}

// series reports whether files are written all through the run.
func (r *run) series() bool {
	return r.Every > 0 && (r.Picture != "" || slices.ContainsFunc(r.saves, func(s *save) bool { return s.numbered }))
}

// stopFrom is the first stop at or after a step.
func (r *run) stopFrom(step int) (stop int, err error) {
	period := r.Every
	if period == 0 && !r.sampling() {
		return math.MaxInt, nil
	}
	if period == 0 {
		period, err = r.session.StepsPerFrame()
	}
	if err != nil || step%period == 0 {
		return step, err
	}
	return step - step%period + period, nil
}

// atStart takes the first sample, where no stop does.
func (r *run) atStart() error {
	switch {
	case r.Probes != "" && r.Steps > 0:
		return r.sample(r.views[0].Glance)
	case r.remembering():
		return r.views[0].Glance()
	}
	return nil
}

func (r *run) atStop(ctx context.Context) (err error) {
	if r.sampling() {
		err = r.sample(r.views[0].Sample)
	}
	if err != nil || r.Every == 0 {
		return err
	}
	return r.write(ctx, r.session.Steps()/r.Every, true)
}

// atEnd follows the checkpoint, whose history must not have a sample that a longer run would not take.
func (r *run) atEnd(ctx context.Context, stopped bool) (err error) {
	if sampled := stopped && r.sampling(); !sampled && (r.Probes != "" || r.Report != "") {
		err = r.sample(r.views[0].Sample)
	}
	if err != nil {
		return err
	}
	return r.write(ctx, 0, false)
}

// write makes the next files of the series, or else the single ones.
func (r *run) write(ctx context.Context, number int, series bool) (err error) {
	if r.Picture != "" && series == (r.Every > 0) {
		err = r.draw(ctx, number)
	}
	for _, s := range r.saves {
		if err == nil && s.numbered == series {
			err = r.save(s, number)
		}
	}
	return err
}
