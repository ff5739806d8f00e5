package run

import (
	"context"
	"io"
	"strings"

	"tandem/internal/fault"
)

// Play has the run take steps by itself. With Until it pauses at that step, and replies as Step does.
type Play struct{ Until int }

func (p Play) execute(ctx context.Context, d *Driver, c *call) error {
	r := d.run
	if r.options.Fixed {
		r.hold(false)
		return nil
	}
	if err := r.arrive(ctx); err != nil {
		return err
	}
	if p.Until == 0 {
		if err := r.rewindSeries(ctx); err != nil {
			return err
		}
	}
	r.answerWaiting(nil) // The steps that they wait for are replaced by these.
	r.clock.mode = playing
	r.clock.until = never
	r.clock.owed = 0
	if p.Until > 0 {
		r.clock.until = p.Until
		r.answerAtRest(c)
	}
	r.changed()
	return nil
}

// Pause stops the steps.
type Pause struct{}

func (Pause) execute(_ context.Context, d *Driver, _ *call) error {
	if d.run.options.Fixed {
		d.run.hold(true)
		return nil
	}
	d.run.clock.mode = paused
	d.run.clock.owed = 0
	d.run.changed()
	return nil
}

// Step pauses the run, and has it take so many steps. It replies after the last, or sooner if
// another command pauses or plays the run. The reply says how far it has come.
type Step struct{ Count int }

func (s Step) execute(ctx context.Context, d *Driver, c *call) error {
	d.run.clock.hurried = true
	d.stride = 1 // The steps may have become slower since the last were taken.
	return d.run.owe(ctx, s.Count, c)
}

// owe pauses the run, and has a call answered after so many more steps.
func (r *Run) owe(ctx context.Context, steps int, c *call) error {
	if err := r.arrive(ctx); err != nil {
		return err
	}
	if r.clock.mode == playing {
		r.clock.mode = paused
		r.changed()
	}
	r.clock.owed += min(max(steps, 0), never-r.session.Steps()-r.clock.owed)
	c.goal = r.session.Steps() + r.clock.owed
	r.answerAtRest(c)
	return nil
}

// Advance is Step for a program, which must not go on unawares from a state that has blown up.
type Advance struct {
	Count  int
	ToGoal bool // The steps end sooner if the expression of SetGoal holds.
	Every  *int // If set, it is the gap between the probes' samples, or 0 for none.

	// Dropped, if set, is asked when the command's turn comes. If it says so, no step is taken.
	Dropped func() bool
}

func (a Advance) execute(ctx context.Context, d *Driver, c *call) error {
	r := d.run
	if r.refuseBlownUp(c) {
		return nil
	}
	if a.Dropped != nil && a.Dropped() {
		c.goal = never
		return nil
	}
	r.ended = nil
	r.clock.request = &a
	return Step{a.Count}.execute(ctx, d, c)
}

// refuseBlownUp keeps a program from working on a state that the watch has given up.
func (r *Run) refuseBlownUp(c *call) (refused bool) {
	if !r.BlownUp() {
		return false
	}
	what, _, _ := strings.Cut(r.problem, "\n")
	c.reply.Err = fault.Failedf("the run has blown up: %s", what).Try("Seek an earlier step, which brings back what had been written by then, or reset the run.")
	return true
}

// SetSpeed sets a factor on the steps of a frame. It leaves dt alone.
type SetSpeed struct{ Factor float64 }

func (s SetSpeed) execute(_ context.Context, d *Driver, c *call) error {
	if !(s.Factor > 0 && s.Factor <= 1e6) {
		c.reply.Err = fault.Inputf(fault.Pos{}, "the speed is %v", s.Factor).Try("Give a factor above 0, up to a million.")
		return nil
	}
	d.run.clock.speed = s.Factor
	return nil
}

// Reset goes back to step 0, also in a resumed run, and begins a new history.
type Reset struct{}

func (Reset) execute(_ context.Context, d *Driver, c *call) error {
	r := d.run
	if r.refuseJump(c) {
		return nil
	}
	if place := r.placeBeforeRestart(); place != nil {
		r.record(moment{document: r.document, place: place})
		if r.history.MayHavePaint() {
			r.Say("started again" + paintIsGone)
		}
	}
	if r.clock.mode == halted || r.BlownUp() {
		r.mended()
	}
	return r.restart()
}

// GoTo gives the run the state that it had at a step, to the byte, and pauses it. The scene stays as
// it is now. The later steps can be reached again until the run takes a step or gets an input.
type GoTo struct{ Step int }

func (g GoTo) execute(ctx context.Context, d *Driver, c *call) error {
	r := d.run
	if r.refuseJump(c) {
		return nil
	}
	if first, last := r.Span(); g.Step < first || g.Step > last {
		c.reply.Err = fault.Inputf(fault.Pos{}, "step %d is not in the run's history", g.Step).Try("Give a step from %d to %d.", first, last)
		return nil
	}
	r.clock.mode = paused
	if r.BlownUp() {
		r.mended()
	}
	r.watch.wentBack(g.Step)
	r.wentBack(g.Step)
	if err := r.history.GoTo(ctx, g.Step); err != nil {
		return err
	}
	return r.checkIfDue(ctx) // The history goes on past a blow-up, as far as the steps had come when that was found.
}

// Seek is GoTo for a timeline that is being dragged. It takes the nearest step of the history, and
// replies at once. The run gets there a part at a time, unless another Seek comes first.
type Seek struct{ Step int }

func (s Seek) execute(_ context.Context, d *Driver, c *call) error {
	if !d.run.refuseJump(c) {
		d.run.seekTo(s.Step)
	}
	return nil
}

// Nudge pauses the run, and moves it by so many steps. Forwards, it follows the history as far as that
// goes, unless the scene has been edited since the run went back.
type Nudge struct{ Steps int }

func (n Nudge) execute(ctx context.Context, d *Driver, c *call) error {
	r := d.run
	_, last := r.Span()
	if to := r.goal() + n.Steps; n.Steps < 0 || to <= last && !r.seek.edited {
		return Seek{to}.execute(ctx, d, c)
	}
	if r.clock.owed == 0 { // Steps that are asked for one by one get a frame each.
		r.clock.hurried = false
	}
	return r.owe(ctx, n.Steps, c)
}

// refuseJump keeps a run with scheduled outputs from going back, which would write their steps twice.
func (r *Run) refuseJump(c *call) (refused bool) {
	if r.outputs.Empty() {
		return false
	}
	c.reply.Err = fault.Inputf(fault.Pos{}, "a run that writes outputs cannot go back").Try("Resume another run from a checkpoint.")
	return true
}

// MoveMouse says where the mouse is, and how far it has come, in the coordinates that kernels see.
// With a button down, the scene's brushes are also run at so many Dabs along the way.
type MoveMouse struct {
	At, By [3]float64
	Dabs   int
}

func (m MoveMouse) execute(_ context.Context, d *Driver, _ *call) error {
	d.run.mouse.move(m)
	return nil
}

// PressMouse says that buttons have gone down or up. The left one is 1, the right 2, the middle 4.
// A click between two steps is not lost: the next step sees the button down.
type PressMouse struct {
	Buttons int
	Down    bool
}

func (p PressMouse) execute(ctx context.Context, d *Driver, _ *call) error {
	if p.Down {
		return d.run.press(ctx, p.Buttons)
	}
	return d.run.release(p.Buttons)
}

// Checkpoint writes the whole state. Without a path it goes where the run's schedule says or else,
// under an unused name, into the folder for screenshots.
type Checkpoint struct{ Path string }

func (cp Checkpoint) execute(ctx context.Context, d *Driver, c *call) error {
	r := d.run
	if err := r.settleForCheckpoint(ctx); err != nil {
		return err
	}
	c.reply.Path, c.reply.Err = r.checkpointAndTell(cp.Path)
	return nil
}

// CopyCheckpoint writes a checkpoint that is the client's own. The run never relies on it.
type CopyCheckpoint struct{ To io.Writer }

func (cp CopyCheckpoint) execute(ctx context.Context, d *Driver, c *call) error {
	r := d.run
	if err := r.settleForCheckpoint(ctx); err != nil {
		return err
	}
	if r.BlownUp() || r.halfStepped {
		c.reply.Err = noCheckpoint("")
		return nil
	}
	return c.refuse(r, r.session.Save(cp.To, r.header()))
}
