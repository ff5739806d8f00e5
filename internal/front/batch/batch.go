// Package batch runs a scene with no window, and writes what was asked for.
package batch

import (
	"cmp"
	"context"
	"fmt"

	"tandem/internal/engine"
	"tandem/internal/fault"
	"tandem/internal/files/checkpoint"
	"tandem/internal/gpu/display"
	"tandem/internal/scene"
)

// Order is one run and its outputs.
type Order struct {
	Job        engine.Job
	Steps      int // from the start or the checkpoint; a test has its own
	Every      int // steps between pictures, numbered saves and samples; 0 for the end alone
	Picture    string
	FPS        float64 // of a video
	Saves      []scene.Setting
	Probes     string
	Checkpoint checkpoint.Schedule
	Report     string // where the caller will write the result; its probes are wanted
}

type run struct {
	Order
	machine *engine.Machine
	session *engine.Session
	views   []*engine.View

	end      int // the last step
	saves    []*save
	pictures *pictures
	samples  *samples // nil without a file for them
}

// Run carries out the order. It must be called on the main thread.
func Run(ctx context.Context, machine *engine.Machine, order Order) (engine.Report, error) {
	order.Job.Blind, order.Job.AllWindows = order.Picture == "", drawsAllWindows(order.Picture)
	r := &run{Order: order, machine: machine}
	plan, err := machine.Read(ctx, order.Job)
	if err == nil {
		err = r.check(plan)
	}
	if err != nil {
		return engine.Report{}, err
	}
	var gl *display.Info
	if !order.Job.Blind {
		var release func()
		if gl, release, err = display.Offscreen(); err != nil {
			return engine.Report{}, err
		}
		defer release()
	}
	if r.session, err = machine.Open(ctx, order.Job, gl); err != nil {
		return engine.Report{}, err
	}
	defer r.session.Close()
	for _, o := range r.session.Viewports() {
		v, err := r.session.NewView(o)
		if err != nil {
			return engine.Report{}, err
		}
		defer v.Close()
		r.views = append(r.views, v)
	}
	if order.Job.Test > 0 {
		r.Steps = r.session.Plan.Tests[order.Job.Test-1].Steps
	}
	if err := r.produce(ctx); err != nil {
		return engine.Report{}, err
	}
	if r.Picture+r.Probes+r.Report+r.Checkpoint.Path == "" && len(r.Saves) == 0 {
		fmt.Fprintf(machine.Log, "ran %s, and wrote nothing; for a result, add -o, --save or --probes\n", fault.Count(r.Steps, "step"))
	}
	return r.session.Report()
}

// produce runs with the outputs open. After a failure, those that grow during a run leave the
// earlier files as they were.
func (r *run) produce(ctx context.Context) (err error) {
	if r.saves, err = r.planSaves(r.session.Plan); err != nil {
		return err
	}
	for _, s := range r.saves {
		s.carryOn(r.firstNumber())
	}
	r.pictures = newPictures(len(r.views))
	defer r.pictures.discard()
	if r.Probes != "" {
		if r.samples, err = openSamples(r.Probes, r.session.Plan, r.session.Steps()); err != nil {
			return err
		}
		defer r.samples.discard()
	}
	if r.Checkpoint.Path != "" { // after Ctrl-C, a slow step or file must not cost the checkpoint
		defer r.machine.Board.Saving()()
	}
	switch err = r.simulate(ctx); {
	case err == nil:
		return r.finish()
	case ctx.Err() != nil && r.Checkpoint.Path != "" && !r.session.BlownUp():
		return r.breakOff(ctx)
	}
	_ = r.index() // the files of a series so far are there; the first error says more
	return err
}

// breakOff ends an interrupted run so that it can be resumed.
func (r *run) breakOff(ctx context.Context) error {
	if err := cmp.Or(r.keep(context.WithoutCancel(ctx)), r.finish()); err != nil {
		return err
	}
	step := r.session.Steps()
	return fault.Failedf("interrupted at step %d", step).Try("To go on: --resume %s --steps %d", r.Checkpoint.PathAt(step), r.end-step)
}

// keep writes a checkpoint, after all that a run resumed from it would not write again.
func (r *run) keep(ctx context.Context) error {
	step := r.session.Steps()
	defer r.Checkpoint.Restart(step)
	if err := r.session.Check(ctx); err != nil {
		return err
	}
	return cmp.Or(r.pictures.wait(), r.index(), r.samples.publish(), r.session.Checkpoint(ctx, r.Checkpoint.PathAt(step)))
}

// finish puts in place the outputs that have grown during the run.
func (r *run) finish() error {
	defer r.machine.Board.Saving()()
	return cmp.Or(r.samples.finish(), r.index(), r.pictures.finish())
}

// firstNumber is that of the run's first picture or numbered save, so that a resumed series goes on.
func (r *run) firstNumber() int {
	return (r.session.Steps() + r.Every - 1) / max(r.Every, 1)
}
