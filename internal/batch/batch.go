// Package batch runs a scene with no window, and writes what was asked for.
package batch

import (
	"context"
	"encoding/csv"
	"slices"

	"tandem/internal/display"
	"tandem/internal/engine"
	"tandem/internal/picture"
	"tandem/internal/scene"
)

// Order is one run and its outputs.
type Order struct {
	Job     engine.Job
	Steps   int // a test has its own
	Every   int // steps between pictures and samples; 0 for one picture at the end
	Picture string
	Saves   []scene.Setting
	Probes  string
	Report  string // where the caller will write the result; its probes are wanted
}

type run struct {
	Order
	session  *engine.Session
	views    []*engine.View
	samples  *csv.Writer
	pictures int

	nextStop, nextCheck int // the steps of the next output, and of the next look for a blow-up
}

// Run carries out the order. It must be called on the main thread.
func Run(ctx context.Context, machine *engine.Machine, order Order) (engine.Report, error) {
	order.Job.Blind, order.Job.AllWindows = order.Picture == "", drawsAllWindows(order.Picture)
	plan, err := machine.Read(ctx, order.Job)
	if err == nil {
		err = order.check(plan)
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
	r := &run{Order: order}
	if r.session, err = machine.Open(ctx, order.Job, gl); err != nil {
		return engine.Report{}, err
	}
	defer r.session.Close()
	for _, o := range r.session.Outlooks() {
		v, err := r.session.NewView(o)
		if err != nil {
			return engine.Report{}, err
		}
		defer v.Close()
		r.views = append(r.views, v)
	}
	if order.Job.Test > 0 {
		r.Steps = r.session.Scene.Tests[order.Job.Test-1].Steps
	}
	if err := r.withSamples(func() error { return r.simulate(ctx) }); err != nil {
		return engine.Report{}, err
	}
	return r.session.Report()
}

// simulate stops only where something is wanted; the state does not depend on where that is.
func (r *run) simulate(ctx context.Context) error {
	plan := r.session.Scene
	series := r.Every > 0 && r.Picture != ""
	history := r.Probes != "" || r.Report != "" && slices.ContainsFunc(plan.Probes, func(p *scene.Probe) bool { return p.History })
	for {
		done := r.session.Steps() == r.Steps
		// The checks are at fixed steps, so that no outcome depends on the clock.
		if step := r.session.Steps(); done || step >= r.nextCheck || series && step == r.nextStop {
			if err := r.session.Check(ctx); err != nil {
				return err
			}
			r.nextCheck = step + min(max(step, 16), 1024)
		}
		if r.session.Steps() < r.nextStop && !done {
			if err := r.session.Advance(ctx, min(r.nextStop, r.nextCheck)-r.session.Steps()); err != nil {
				return err
			}
			continue
		}
		if history || done && r.Report != "" {
			if err := r.sample(); err != nil {
				return err
			}
		}
		if series && r.session.Steps()%r.Every == 0 || done && !series && r.Picture != "" {
			if err := r.draw(ctx); err != nil {
				return err
			}
		}
		if done {
			return r.save()
		}
		stride, err := r.session.StepsPerFrame()
		switch {
		case r.Every > 0:
			stride = r.Every
		case !history:
			stride = r.Steps
		}
		if err != nil {
			return err
		}
		r.nextStop = min(r.session.Steps()+stride, r.Steps)
	}
}

func (r *run) draw(ctx context.Context) error {
	for i, v := range r.views {
		img, err := v.Photograph(ctx)
		if err == nil {
			err = picture.Write(r.picturePath(r.session.Scene, i, r.pictures), img)
		}
		if err != nil {
			return err
		}
	}
	r.pictures++
	return nil
}
