package run

import (
	"context"

	"tandem/compute"
	"tandem/internal/scene"
)

// mouse turns what the user's hand has done since the last step into the mouse of each next step.
type mouse struct {
	at      [3]float64
	buttons int

	moved   [3]float64 // It has gone this far since the last step.
	clicked int        // These buttons have gone down since the last step, and may be up again.

	last compute.Mouse // The last step saw this.

	dabs []compute.Mouse // The brushes have yet to be run at these.
}

func (m *mouse) move(to MoveMouse) {
	m.at = to.At
	for axis, distance := range to.By {
		m.moved[axis] += distance
	}
	for i := 1; i <= to.Dabs && m.buttons != 0; i++ {
		dab := m.resting()
		for axis, distance := range to.By {
			dab.At[axis] -= distance * float64(to.Dabs-i) / float64(to.Dabs)
		}
		m.dabs = append(m.dabs, dab)
	}
}

// press begins a stroke, unless another button is down already.
func (r *Run) press(ctx context.Context, buttons int) error {
	m := &r.mouse
	if err := r.arrive(ctx); err != nil {
		return err
	}
	if m.buttons == 0 && r.session.Sim.StepsReadMouse() {
		r.record(moment{document: r.document, place: r.history.Bookmark()})
	}
	m.buttons |= buttons
	if r.clock.mode != playing && r.session.Sim.HasBrushes() {
		m.dabs = append(m.dabs, m.resting())
	} else {
		m.clicked |= buttons
	}
	return nil
}

func (r *Run) release(buttons int) error {
	if r.mouse.buttons&buttons != 0 {
		r.work.touch()
	}
	r.mouse.buttons &^= buttons
	return r.paint()
}

// paint runs the brushes wherever the mouse has been dragged since the last time. So a quick stroke has no
// gaps, and a paused run can be painted.
func (r *Run) paint() error {
	dabs := r.mouse.dabs
	r.mouse.dabs = nil
	if dabs == nil || !r.session.Sim.HasBrushes() || r.BlownUp() || r.halfStepped {
		return nil
	}
	r.changed()
	return r.history.Paint(dabs)
}

// stirs reports whether a paused run must take steps for the mouse to have any effect.
func (r *Run) stirs() bool {
	return r.mouse.buttons|r.mouse.clicked != 0 && r.clock.mode == paused && r.session.Sim.StepsReadMouse() && !r.session.Sim.HasBrushes() && !r.BlownUp()
}

// forget drops what no step has seen.
func (m *mouse) forget() {
	m.moved = [3]float64{}
	m.clicked = 0
	m.dabs = nil
	m.last = compute.Mouse{}
}

// resting is the mouse of a frame without steps.
func (m *mouse) resting() compute.Mouse { return compute.Mouse{At: m.at, Buttons: m.buttons} }

// take gives the mouse for the first of so many steps. In the rest it stays as in the last one given.
// A drag is spread over the steps, so that a brush leaves a stroke and not a dab for each frame.
func (m *mouse) take(steps int) []compute.Mouse {
	end := compute.Mouse{At: m.at, Buttons: m.buttons | m.clicked}
	for axis, distance := range m.moved {
		end.Move[axis] = distance / float64(steps)
	}
	dragging := m.last.Buttons&end.Buttons != 0 && m.moved != [3]float64{}
	m.forget()
	m.last = end
	if !dragging {
		return []compute.Mouse{end}
	}
	path := make([]compute.Mouse, steps)
	for i := range path {
		path[i] = end
		for axis, move := range end.Move {
			path[i].At[axis] -= move * float64(steps-1-i)
		}
	}
	return path
}

// scripted is take for a test's list of positions, from a step on. After the end of the list, the
// mouse rests with no button held.
func scripted(script []scene.Mouse, step, steps int) (path []compute.Mouse) {
	if len(script) == 0 {
		return nil
	}
	for i := step; i < len(script) && len(path) < steps; i++ {
		now := compute.Mouse{At: script[i].At, Buttons: script[i].Buttons}
		for axis := range now.Move {
			now.Move[axis] = now.At[axis] - script[max(i-1, 0)].At[axis]
		}
		path = append(path, now)
	}
	if len(path) < steps {
		path = append(path, compute.Mouse{At: script[len(script)-1].At})
	}
	return path
}

// mouseFor is the mouse in the next steps, where the scene reads it.
func (r *Run) mouseFor(steps int) []compute.Mouse {
	if test := r.session.Job().Test; test > 0 {
		return scripted(r.session.Plan.Tests[test-1].Mouse, r.session.Steps(), steps)
	}
	if !r.session.Sim.ReadsMouse() {
		return nil
	}
	return r.mouse.take(steps)
}
