package engine

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"tandem/compute"
	"tandem/internal/fault"
	"tandem/internal/scene"
)

// watch is what it takes to find a blow-up again: where to start from, and all input since.
type watch struct {
	origin *compute.Snapshot // nil for step 0, or
	stored stored            // a checkpoint
	inputs []input
	mouse  [7]float64
	spent  time.Duration // on the steps since the origin
	lost   bool          // the steps since then cannot be repeated

	begun   bool // the starting state has been checked
	clean   int  // the last step at which all was finite
	tripped bool
}

// input is a change that came before a step: of the params, or else of the mouse.
type input struct {
	step   int
	params map[string][]float64
	mouse  [7]float64
}

// Limits on what is kept for a replay.
const (
	maxInputs   = 1 << 18
	maxSnapshot = 64 << 20
)

func (w *watch) spend(steps int, start time.Time) {
	if steps > 0 {
		w.spent += time.Since(start)
	}
}

func (w *watch) log(in input) {
	if n := len(w.inputs); in.params != nil && n > 1 && w.inputs[n-1].step == in.step && w.inputs[n-1].params != nil {
		w.inputs = w.inputs[:n-1] // no step has seen those
	}
	if w.lost = w.lost || len(w.inputs) >= maxInputs; w.lost {
		w.inputs = nil
	} else {
		w.inputs = append(w.inputs, in)
	}
}

func (s *Session) logMouse() {
	if now := [7]float64(s.Sim.Vars[scene.MouseSlot:]); now != s.watch.mouse && s.Sim.Watches() {
		s.watch.mouse = now
		s.watch.log(input{step: s.Steps(), mouse: now})
	}
}

// Check looks for NaN and infinity in what the steps write. If there is any, it runs the steps
// again to find the pass, stays at the end of that step, and gives an error that says so. It then
// stops looking, until a reset. The first call should be at step 0.
func (s *Session) Check(ctx context.Context) error {
	w := &s.watch
	if w.tripped || !s.Sim.Watches() || w.begun && w.clean == s.Steps() {
		return nil
	}
	return s.link.With(func() error {
		alarm, err := s.Sim.Check(!w.begun)
		if err != nil || alarm == nil {
			w.begun, w.clean = true, s.Steps()
			return err
		}
		w.tripped = true
		limit := s.machine.Config.Limits.Replay
		if w.lost || w.stored.gone() || limit > 0 && w.spent > limit {
			return s.blowUp(alarm, fmt.Sprintf("between steps %d and %d", w.clean, s.Steps()), alarm.Buffer.Pos,
				"The run is too long, or has changed too much, to be repeated for the exact place. Reset it, or raise replay under [limits] in config.toml.\n")
		}
		return s.replay(ctx, alarm)
	})
}

// BlownUp reports whether Check has found something.
func (s *Session) BlownUp() bool { return s.watch.tripped }

// replay goes fast up to the last clean step, and from there checks after every pass.
func (s *Session) replay(ctx context.Context, seen *compute.Alarm) (err error) {
	w, sim, last := &s.watch, s.Sim, s.Steps()
	vague := s.blowUp(seen, fmt.Sprintf("between steps %d and %d", w.clean, last), seen.Buffer.Pos,
		"It did not when the steps were run again, so a kernel has a race, or reads what nothing wrote.\n")
	defer sim.SetParams(sim.Params())
	defer sim.Recall(sim.History()) // which a new start forgets
	defer func() { sim.AfterPass = nil }()
	var found error
	starting := true
	look := func(pass string, pos fault.Pos) error {
		alarm, err := sim.Check(starting)
		if alarm != nil {
			when := fmt.Sprintf("in step %d", sim.Steps()+1)
			if starting {
				when = "before the first step"
			}
			found, sim.AfterPass = s.blowUp(alarm, when+", in the pass "+pass, pos, ""), nil
		}
		return err
	}
	inputs := w.inputs[1:]
	if sim.SetParams(w.inputs[0].params); w.origin != nil {
		err = sim.Restore(w.origin)
	} else if w.stored.path != "" {
		err = s.rewind()
	} else {
		if !w.begun {
			sim.AfterPass = look
		}
		err = sim.Start()
	}
	starting = false
	sim.SetMouse(scene.Mouse{}, [3]float64{})
	for err == nil && found == nil && sim.Steps() < last {
		for ; len(inputs) > 0 && inputs[0].step <= sim.Steps(); inputs = inputs[1:] {
			if in := inputs[0]; in.params != nil {
				sim.SetParams(in.params)
			} else {
				sim.SetMouse(scene.Mouse{At: [3]float64(in.mouse[:]), Buttons: int(in.mouse[6])}, [3]float64(in.mouse[3:]))
			}
		}
		if sim.Steps() >= w.clean {
			sim.AfterPass = look
		}
		s.slot.Step(sim.Steps() + 1)
		if err = s.interrupted(ctx); err == nil {
			err = sim.Step()
		}
	}
	for _, result := range []error{err, found} {
		if result != nil {
			return result
		}
	}
	return vague
}

func (s *Session) blowUp(alarm *compute.Alarm, when string, pos fault.Pos, note string) error {
	b := alarm.Buffer
	values, err := s.Sim.Element(s.Sim.NewView(s.Plan.Windows[0]), b, alarm.Index)
	if err != nil {
		return err
	}
	what := "infinite"
	if slices.ContainsFunc(values, math.IsNaN) {
		what = "NaN"
	}
	return fault.Failedf("%s turned %s %s: first at %s = %s", b.Name, what, when, s.elementName(b, alarm.Index), numbers(values)).At(pos).
		Try("%sLook for too large a dt, a division by zero, the root of a negative number, or a read beyond a buffer's edge. If it is meant, give %s watch = false.", note, b.Name)
}

// elementName is as in "u[3, 4]".
func (s *Session) elementName(b *scene.Buffer, index int) string {
	var cell []string
	for _, size := range slices.Backward(b.Axes(s.Sim.Vars)) {
		cell, index = append(cell, fmt.Sprint(index%size)), index/size
	}
	return b.Name + "[" + strings.Join(cell, ", ") + "]"
}

func numbers(values []float64) string {
	words := make([]string, len(values))
	for i, v := range values {
		if words[i] = fmt.Sprintf("%.5g", v); v == math.Trunc(v) && math.Abs(v) < 1e15 {
			words[i] = fmt.Sprintf("%.0f", v)
		}
	}
	if len(words) == 1 {
		return words[0]
	}
	return "(" + strings.Join(words, ", ") + ")"
}
