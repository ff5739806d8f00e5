// Package headless drives a served run that has no window of its own: that of `tandem serve`, or of `tandem render --listen`.
package headless

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"tandem/internal/engine"
	"tandem/internal/front/server/api"
	"tandem/internal/front/window"
	"tandem/internal/gpu/display"
	"tandem/internal/run"
)

const (
	// frame paces a run that is playing, as a screen would. So it has the same speed whether or not anybody watches.
	frame = time.Second / 60
	// Steps that no frame paces are taken for about so long between two looks at the requests.
	watchedSpan, unwatchedSpan = 20 * time.Millisecond, 100 * time.Millisecond
)

// OptionalGL is display.Offscreen for a run that can do without pictures. Without OpenGL it warns, and gives nil.
func OptionalGL(machine *engine.Machine) (gl *display.Info, release func()) {
	gl, release, err := display.Offscreen()
	if err != nil {
		fmt.Fprintln(machine.Log, "warning: the server has no pictures and no page, since", err)
		return nil, func() {}
	}
	return gl, release
}

// Host shares the main thread out among a run's commands, its steps and its pages.
type Host struct {
	machine *engine.Machine
	pages   *window.Pages
	woken   chan struct{}

	nextFrame time.Time
	successor *run.Setup // If set, an edit has ended the run, and this is to take its place.
}

// NewHost sets the setup's Wake and OnEvent, and so comes before its Open.
func NewHost(machine *engine.Machine, setup *run.Setup, server *api.Server) *Host {
	h := &Host{machine: machine, woken: make(chan struct{}, 1)}
	setup.Wake = h.wake
	h.pages = window.NewPages(machine, window.Options{Files: setup.Files, Drafts: setup.Drafts, Server: server}, setup, h.hear)
	return h
}

// wake may be called by any thread.
func (h *Host) wake() {
	select {
	case h.woken <- struct{}{}:
	default:
	}
}

func (h *Host) hear(e run.Event) {
	switch e := e.(type) {
	case run.Recovery:
		text, _ := json.Marshal([]run.Recovery{e}) // Plain data always encodes.
		h.machine.Board.Reply(text)
	case run.Reopen:
		h.successor = e.Setup
	}
}

// Drive serves the run until done has a reply, and gives that reply's error. It stops sooner if ctx ends, if the run fails,
// or if another is to take its place. Done may be nil.
func (h *Host) Drive(ctx context.Context, r *run.Run, d *run.Driver, done <-chan run.Reply) (err error) {
	if err := r.Halt(d.Attend(ctx)); err != nil {
		return err
	}
	h.machine.Board.Transcript.OnChange(h.wake)
	defer h.machine.Board.Transcript.OnChange(nil)
	h.pages.Attach(r, d)
	defer func() { err = errors.Join(err, h.pages.Close()) }()
	for h.successor == nil {
		select {
		case reply := <-done:
			return reply.Err
		case <-ctx.Done():
			return r.Session().Interrupted(ctx)
		default:
		}
		again, err := h.turn(ctx, r, d)
		if err := r.Halt(err); err != nil {
			return err
		}
		if len(done) == 0 && !d.Hurried() {
			h.sleep(ctx, again)
		}
	}
	return nil
}

// turn does all that is due. It says when to call it again if nothing wakes the host, or gives the zero time.
func (h *Host) turn(ctx context.Context, r *run.Run, d *run.Driver) (again time.Time, err error) {
	span := unwatchedSpan
	if h.pages.Watched() {
		span = watchedSpan
	}
	if err := d.Attend(ctx); err != nil {
		return again, err
	}
	if d.Hurried() {
		if err := d.Hurry(ctx, span, nil); err != nil {
			return again, err
		}
		if err := d.Attend(ctx); err != nil { // Whoever waits for the steps comes before the pages.
			return again, err
		}
	}
	isPaced, err := h.stepFrame(ctx, r, d)
	if err != nil {
		return again, err
	}
	again, err = h.pages.Turn()
	if isPaced && (again.IsZero() || h.nextFrame.Before(again)) {
		again = h.nextFrame
	}
	return again, err
}

// stepFrame takes the steps of one frame, if it is time. It reports whether there may be more at nextFrame.
func (h *Host) stepFrame(ctx context.Context, r *run.Run, d *run.Driver) (isPaced bool, err error) {
	now := time.Now()
	if r.IsFixed() || r.Session().Sim.Static() && !r.Status().Paused {
		return false, nil
	}
	if now.Before(h.nextFrame) {
		return true, nil
	}
	steps, err := d.StepsDue()
	if err != nil || steps == 0 && r.Status().Paused {
		return false, err
	}
	h.nextFrame = h.nextFrame.Add(frame)
	if h.nextFrame.Before(now) { // Time that has been lost is not made up.
		h.nextFrame = now.Add(frame)
	}
	return true, d.Advance(ctx, steps, nil)
}

func (h *Host) sleep(ctx context.Context, until time.Time) {
	var alarm <-chan time.Time
	if !until.IsZero() {
		alarm = time.After(time.Until(until))
	}
	select {
	case <-h.woken:
	case <-alarm:
	case <-ctx.Done():
	}
}
