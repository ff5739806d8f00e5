package window

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"tandem/internal/fault"
	"tandem/internal/scene/tomldoc"
	"tandem/internal/ui/panel"
)

// noteTime is how long a passing message is shown.
const noteTime = 3 * time.Second

// catchUp applies what the editor has ready, and brings the window's view up to the scene.
func (w *window) catchUp() error {
	run := w.run
	select {
	case o := <-w.editor.results:
		applied := w.apply(o)
		w.editor.waiting.Add(int64(-o.requests))
		w.editor.verdicts <- applied
		w.changed()
	default:
	}
	changed, err := w.view.Sync()
	if w.stale = w.stale || changed; changed {
		w.gauges.forget()
	}
	if err == nil && w.run != run {
		err = w.sampleStart()
	}
	return err
}

func (w *window) apply(o outcome) (applied bool) {
	r, restart, err := o.revision, "", o.err
	switch {
	case r != nil && len(r.Plan.Windows) != len(w.windows):
		w.session.Discard(r)
		w.replace(r.Job, r.Plan)
		return true
	case r != nil:
		restart, applied, err = w.session.Apply(r, w.view)
		o.passing = !applied && !o.saved
	}
	if applied {
		if w.problem != "" && err == nil {
			fmt.Fprintln(w.machine.Log, "mended")
		}
		w.paused = w.paused && r.Job.File == w.job.File
		w.job, w.unsaved = r.Job, len(r.Job.Edits) > 0
		if w.recover(); o.saved {
			w.session.PrintWarnings()
		}
	}
	switch {
	case err != nil && o.passing:
		w.say(err.Error())
	case err != nil && applied:
		w.fail(w.trouble(err))
	case err != nil:
		w.complain(err)
	case restart != "":
		w.restarted()
		w.say(cmp.Or(o.note, "restarted "+w.job.File.String()+": "+restart))
	case o.note != "":
		w.say(o.note)
	case o.saved:
		fmt.Fprintln(w.machine.Log, "reloaded", w.job.File)
	}
	return applied
}

// say shows a passing message, in the windows and in the terminal.
func (s *stage) say(note string) {
	fmt.Fprintln(s.machine.Log, note)
	s.note, s.noted = note, time.Now()
}

// complain shows an error until it is mended.
func (s *stage) complain(err error) {
	if text := err.Error(); text != s.problem {
		s.problem = text
		fmt.Fprintln(s.machine.Log, text)
		s.changed()
	}
}

// trouble pauses on an error that an edit can mend, and gives back any other. A run of a set
// number of frames has nobody to do that.
func (s *stage) trouble(err error) error {
	e, ok := errors.AsType[*fault.Error](err)
	if !ok || s.options.Frames > 0 || e.Kind != fault.Input && !s.session.BlownUp() || s.machine.Board.Faulted() {
		return err
	}
	s.halted, s.paused, s.owed = s.halted || !s.paused, true, 0
	s.complain(err)
	return nil
}

// recover ends a problem, and the pause that it caused.
func (s *stage) recover() { s.problem, s.paused, s.halted = "", s.paused && !s.halted, false }

// restarted follows a return to step 0.
func (s *stage) restarted() {
	s.owed, s.clicks, s.moved, s.checked = 0, 0, [3]float64{}, time.Time{}
	s.run++
	s.changed()
}

// watchInterval is the least time between two looks for a blow-up.
const watchInterval = 500 * time.Millisecond

func (s *stage) lookForBlowUp() error {
	if time.Since(s.checked) < watchInterval && !s.paused {
		return nil
	}
	s.checked = time.Now()
	return s.session.Check(context.Background())
}

// cameraEdits state the window's camera as the user has left it.
func (w *window) cameraEdits() (edits []tomldoc.Edit) {
	if !w.view.Camera.Moved() {
		return nil
	}
	pose := w.view.Aim()
	eye, target, fov := pose.Plain(float64(w.size[0]) / w.scale)
	// Enough digits to place it to a thousandth of what it sees.
	digits := 4
	for reach := max(eye.Len(), target.Len()); reach > pose.Half && digits < 15; reach /= 10 {
		digits++
	}
	values := [][2]string{{"eye", panel.List(eye[:], digits, false)}, {"target", panel.List(target[:], digits, false)}, {"fov", panel.List([]float64{fov}, 5, false)}}
	if pose.Up != (mgl64.Vec3{0, 1, 0}) {
		values = append(values, [2]string{"up", panel.List(pose.Up[:], 5, false)})
	}
	if pose.Orthographic {
		values = append(values, [2]string{"projection", `"orthographic"`})
	}
	for _, v := range values {
		edits = append(edits, tomldoc.Edit{Path: append(slices.Clone(w.view.Window.CameraPath), v[0]), Value: v[1]})
	}
	return edits
}
