package history

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"tandem/internal/fault"
)

// Inspector looks at the state after each pass of a replay. When it reports that it has found
// what it looks for, the replay ends with that step.
type Inspector func(pass string, pos fault.Pos) (found bool, err error)

// Cost is about how long it takes to get from the last origin at or before a step to the present.
// If no origin leads there, reachable is false.
func (h *History) Cost(step int) (cost time.Duration, reachable bool) {
	o := h.originBefore(step)
	if o == nil {
		return 0, false
	}
	return h.now.spent - o.spent, true
}

// GoTo gives the session the state that it had at a step of Span, after that step's inputs. The scene
// stays as it is now, so further steps run with its present params and kernels. Call it outside an acquire.
func (h *History) GoTo(ctx context.Context, step int) error {
	return h.replay(h.originBefore(step), func(from *origin) error {
		if err := h.restore(from); err != nil {
			return err
		}
		return h.playTo(ctx, step, nil)
	})
}

// Inspect runs the steps after from again, up to the present one at most.
func (h *History) Inspect(ctx context.Context, from int, inspect Inspector) error {
	last := h.session.Steps()
	return h.replay(h.originBefore(from), func(o *origin) error {
		if err := h.restore(o); err != nil {
			return err
		}
		if err := h.playTo(ctx, from, nil); err != nil {
			return err
		}
		return h.playTo(ctx, last, &inspection{inspect: inspect})
	})
}

// InspectStart runs the passes that lead to step 0 again. The run must not have left that step.
func (h *History) InspectStart(inspect Inspector) error {
	defer h.attach(&inspection{inspect: inspect})()
	return h.session.Start()
}

// replay brings back the present scene after play, which may have gone through earlier versions.
func (h *History) replay(from *origin, play func(*origin) error) error {
	if from == nil {
		return fault.Failedf("the run can no longer go back to that step").Try("A checkpoint that it started from has been replaced or removed.")
	}
	params := h.session.Sim.Params()
	err := play(from)
	h.edited = true
	if switchErr := h.session.Switch(h.live); switchErr != nil {
		return errors.Join(err, switchErr)
	}
	h.session.Sim.SetParams(params)
	return err
}

func (h *History) restore(o *origin) error {
	if err := h.session.Switch(o.version); err != nil {
		return err
	}
	h.session.Sim.SetParams(o.params)
	h.now = o.position
	return h.load(o)
}

// playTo runs steps with the logged inputs. The inspection may be nil.
func (h *History) playTo(ctx context.Context, last int, in *inspection) error {
	for {
		if err := h.playDue(); err != nil {
			return err
		}
		if h.session.Steps() >= last {
			return nil
		}
		end := min(last, h.nextBreak())
		began := time.Now()
		detach := h.attach(in)
		err := h.session.With(func() error {
			if in != nil { // An inspection looks between any two passes, so none may be fused.
				return h.playSteps(ctx, end, in)
			}
			return h.session.Sim.Batch(func() error { return h.playSteps(ctx, end, nil) })
		})
		detach()
		h.Spend(time.Since(began))
		if err != nil || in.isOver() {
			return err
		}
	}
}

func (h *History) playSteps(ctx context.Context, end int, in *inspection) error {
	for h.session.Steps() < end && !in.isOver() {
		if err := h.session.Interrupted(ctx); err != nil {
			return err
		}
		if err := h.Step(nil); err != nil {
			return err
		}
	}
	return nil
}

// nextBreak is the step of the next input that cannot be played inside an acquire.
func (h *History) nextBreak() int {
	for _, in := range h.log.from(h.now.played) {
		if in.Kind != MouseInput {
			return in.Step
		}
	}
	return math.MaxInt
}

// playDue plays the inputs that came at the present step, outside an acquire.
func (h *History) playDue() error {
	for in := h.due(); in != nil; in = h.due() {
		if err := h.play(in); err != nil {
			return err
		}
		h.now.advance(in)
	}
	return nil
}

func (h *History) play(in *Input) error {
	switch in.Kind {
	case MouseInput: // The position holds the mouse, and each step takes it from there.
	case ParamsInput:
		h.session.Sim.SetParams(in.Params)
	case WriteInput:
		return h.playWrite(in)
	case PaintInput:
		return h.session.Paint(in.Path)
	case VersionInput:
		if err := h.session.Switch(in.version); err != nil {
			return err
		}
		h.session.Sim.SetParams(in.Params)
		return h.session.BeginProbes(nil)
	default:
		panic(fmt.Sprint("play has no case for the input kind ", in.Kind))
	}
	return nil
}

// inspection is an Inspector, and whether it has found anything. Its methods may be called on nil.
type inspection struct {
	inspect Inspector
	found   bool
}

func (in *inspection) isOver() bool { return in != nil && in.found }

// attach has the inspection see the passes of the session's present version.
func (h *History) attach(in *inspection) (detach func()) {
	if in == nil {
		return func() {}
	}
	sim := h.session.Sim
	sim.AfterPass = func(pass string, pos fault.Pos) (err error) {
		if !in.found {
			in.found, err = in.inspect(pass, pos)
		}
		return err
	}
	return func() { sim.AfterPass = nil }
}
