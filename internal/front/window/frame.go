package window

import (
	"context"
	"fmt"
	"time"

	"tandem/internal/scene/camera"
	"tandem/internal/ui"
)

const (
	hiddenFrame = time.Second / 60       // It paces a run whose windows are all minimised.
	slowFrame   = 150 * time.Millisecond // Past this, the panel is kept alive during the steps.
	hurrySpan   = 60 * time.Millisecond  // A script's steps get about so long between two frames.
)

// nextFrame draws once if there is anything new, or only paints the panel again.
func (w *window) nextFrame() (rest, error) {
	w.gl.Lock()
	w.content.Finish() // This waits for the last swap, which must not be done under the run's lock.
	w.gl.Unlock()
	start := time.Now()
	drew, next, err := w.takeTurn()
	if err != nil || w.visibility != visible {
		return next, err
	}
	if !drew && (w.overlay.state == painted || w.content.Frames() == 0) {
		return next, nil
	}
	w.gl.Lock()
	defer w.gl.Unlock()
	if err := w.present(drew && w.overlay.mayLag()); err != nil {
		return next, err
	}
	if drew {
		took := time.Since(start) - w.frame.overhead
		w.content.Count(took)
		w.overlay.gauges.count(took)
		w.frame.slow = took > slowFrame
	}
	w.native.SwapBuffers()
	if drew {
		w.capture()
	}
	return rest{kind: swapped}, nil
}

// takeTurn is the part of a frame under the run's lock.
func (w *window) takeTurn() (drew bool, next rest, err error) {
	w.lock()
	defer w.unlock()
	defer w.retitle()
	r := w.group.run
	pagesAgain, err := w.turnPages()
	if err := r.Halt(err); err != nil {
		return false, next, err
	}
	defer func() { next.until = earlier(next.until, pagesAgain) }()
	drew, next, err = w.driveRun()
	if err != nil && w.content.Frames() == 0 && !r.BlownUp() {
		return false, next, err // There is no picture to show the error over.
	}
	if err := r.Halt(err); err != nil || w.visibility != visible {
		return false, next, err
	}
	start := time.Now()
	next.until, err = w.measure()
	w.frame.overhead += time.Since(start)
	return drew, next, r.Halt(err)
}

// driveRun handles the user's input, and takes and draws the steps that are due.
// A frame is never cut short, so the run gets no context that could end.
func (w *window) driveRun() (drew bool, next rest, err error) {
	start := time.Now()
	err = w.handleInput()
	w.frame.overhead = time.Since(start)
	if err != nil || w.visibility == closing {
		return false, next, err
	}
	w.visibility = w.surface.visibility()
	if err := w.advanceExport(); err != nil {
		return false, next, err
	}
	if err := w.driver.Hurry(context.Background(), hurrySpan, w.aroundSteps); err != nil {
		return false, next, err
	}
	if w.visibility == hidden {
		next, err = w.stepHidden()
		return false, next, err
	}
	if err := w.content.Resize(w.surface.size, w.surface.scale(), w.covered()); err != nil {
		return false, next, err
	}
	steps, err := w.stepsDue()
	if err != nil || steps == 0 && w.isCurrent() && !w.frame.outdated {
		return false, next, err
	}
	err = w.profiled(steps > 0, func() error { return w.draw(steps) })
	w.frame.changes = w.group.run.Status().Changes
	w.frame.outdated = false
	return err == nil, next, err
}

// covered is what the next frame leaves for the controls. In a tiny window they lie over the picture.
func (w *window) covered() camera.Margins {
	const leastSide = 100
	width, height := w.surface.page()
	margins := w.overlay.panel.Margins(width, w.group.run.Session().Sim.Static())
	if free := (ui.Rect{W: width, H: height}).Less(margins); w.recorder.wantsFrame() || min(free.W, free.H) < leastSide {
		return camera.Margins{}
	}
	return margins
}

// isCurrent reports whether the window has shown the run as it is.
func (w *window) isCurrent() bool { return w.frame.changes == w.group.run.Status().Changes }

// stepsDue is 0 for a window that has not shown the present state, so that a second window does
// not double the speed.
func (w *window) stepsDue() (steps int, err error) {
	if w.isIdle() {
		return 0, nil
	}
	if w.isCurrent() {
		steps, err = w.driver.StepsDue()
	}
	if steps == 0 {
		w.driver.ShowMouse()
		// At a low speed the frames go on, and pace the steps.
		w.frame.outdated = w.frame.outdated || !w.group.run.Status().Paused
	}
	return steps, err
}

// isIdle reports whether the scene is one that steps do not change, so that there is no use in taking any.
func (w *window) isIdle() bool {
	return w.group.options.Frames == 0 && w.group.run.Session().Sim.Static()
}

func (w *window) draw(steps int) error {
	defer w.recorder.noteFrame(w.group.run.Session())
	if w.frame.slow {
		if err := w.driver.Advance(context.Background(), steps, w.aroundSteps); err != nil {
			return err
		}
		steps = 0
	}
	err := w.driver.Frame(context.Background(), steps)
	if len(w.group.windows) > 1 {
		w.content.Finish() // The next holder of the lock may acquire what this window is reading.
	}
	return err
}

// stepHidden keeps the run going when no window shows it. The windows then take turns as they
// do when they draw.
func (w *window) stepHidden() (rest, error) {
	r := w.group.run
	w.frame.outdated = true
	if w.group.anyVisible() || r.Status().Paused || w.isIdle() {
		return rest{}, nil
	}
	next := rest{kind: stepping, until: time.Now().Add(hiddenFrame)}
	steps, err := w.stepsDue()
	if err == nil {
		err = w.driver.Advance(context.Background(), steps, w.aroundSteps)
	}
	w.frame.changes = r.Status().Changes
	return next, err
}

// aroundSteps runs a batch of steps. During a slow one the panel answers the user.
func (w *window) aroundSteps(batch func() error) error {
	session := w.group.run.Session()
	// The panel is painted over the last picture, which must be of the present scene and size.
	hasPicture := w.overlay.gauges.model.Window == w.content.Plan && w.content.Presentable() && !session.Sim.TrackingNeedsView()
	if (w.frame.slow && w.overlay.panel.Visible || w.export != nil) && w.visibility == visible && hasPicture && w.native != nil {
		session.While(w.keepPanelAlive)
		defer session.While(nil)
	}
	return batch()
}

// keepPanelAlive answers the user over the last picture while the device is busy. All else that
// they do waits in the backlog.
func (w *window) keepPanelAlive(done <-chan struct{}) {
	defer w.wake()
	for {
		select {
		case <-done:
			return
		case <-w.woken:
		}
		w.sortEvents()
		if w.overlay.state != changed {
			continue
		}
		w.gl.Lock()
		w.overlay.gauges.model.Settled = false
		if err := w.present(false); err == nil { // The next frame meets the same error, and reports it.
			w.native.SwapBuffers()
		}
		w.gl.Unlock()
	}
}

func (w *window) retitle() {
	title, status := w.content.Plan.Title, w.group.run.Status()
	if status.Unsaved {
		title += "*"
	}
	if w.recorder.recording() {
		title += " (recording)"
	}
	if status.Paused && !w.isIdle() && w.page == nil { // A page has the step in each frame.
		title += fmt.Sprintf(" (paused at step %d)", status.Step)
	}
	if title != w.title {
		w.title = title
		w.system.setTitle(title)
	}
}
