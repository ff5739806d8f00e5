package window

import (
	"context"
	"time"

	"tandem/internal/ui"
	"tandem/internal/ui/panel"
)

const (
	unwatchedFrame = time.Second / 60       // paces a simulation whose windows are all minimised
	paintInterval  = 50 * time.Millisecond  // of a panel in which only the figures change
	slowFrame      = 150 * time.Millisecond // past this, the panel is kept alive during the steps
)

// rest is what the render thread does after a frame.
type rest struct {
	shown bool      // it has swapped, and goes straight on
	pace  time.Time // it has stepped without drawing, and goes on then
	until time.Time // it sleeps until roused, or until then if that is set
}

// frame draws once if there is anything new, or only paints the panel again.
func (w *window) frame() (r rest, err error) {
	w.view.Finish() // the last swap, which must not be waited for under the lock
	start := time.Now()
	drew, r, err := w.turn()
	if err != nil || w.closing || !w.watching || !drew && (!w.repaint && !w.behind || w.view.Frames() == 0) {
		return r, err
	}
	w.pen.Lock()
	defer w.pen.Unlock()
	if err = w.present(drew && !w.repaint && time.Since(w.painted) < paintInterval); err != nil {
		return r, err
	}
	if took := time.Since(start) - w.aside; drew {
		w.view.Count(took)
		w.gauges.count(took)
		w.slow = took > slowFrame
	}
	w.native.SwapBuffers()
	if drew {
		w.takeScreenshot()
		w.record()
	}
	return rest{shown: true}, nil
}

// present needs only the pen. What the user does to the panel comes back through the inbox.
// With same, the panel may be shown as it last was.
func (w *window) present(same bool) error {
	defer w.view.Finish()
	w.repaint, w.behind = false, true
	strip := 0.0
	if w.panel.Visible {
		strip = panel.Width
	}
	return w.view.Present(strip, same, func(p ui.Painter) {
		w.painted, w.behind = time.Now(), false
		for _, action := range w.panel.Paint(p, &w.gauges.model) {
			w.send(action)
		}
	})
}

// turn is the part of a frame under the scene's lock. A frame is never cut short.
func (w *window) turn() (drew bool, r rest, err error) {
	w.lock()
	defer w.unlock()
	defer w.retitle()
	if drew, r.pace, err = w.simulate(); err != nil {
		if w.view.Frames() == 0 && !w.session.BlownUp() {
			return false, r, err
		}
		w.stale = w.stale || w.session.BlownUp()
		if err = w.trouble(err); w.stale {
			w.rouse()
		}
	}
	if err != nil || w.closing || !w.watching {
		return false, r, err
	}
	start := time.Now()
	news, until, err := w.measure()
	if w.repaint, r.until, w.aside = w.repaint || news, until, w.aside+time.Since(start); err != nil {
		err = w.trouble(err)
	}
	return drew, r, err
}

func (w *window) simulate() (drew bool, pace time.Time, err error) {
	w.aside = 0
	if err = w.catchUp(); err != nil {
		return false, pace, err
	}
	for w.sortEvents(); len(w.backlog) > 0 && !w.closing; {
		e := w.backlog[0]
		if w.backlog = w.backlog[1:]; err == nil {
			err = w.handle(e)
		}
	}
	if err != nil || w.closing {
		return false, pace, err
	}
	start := time.Now()
	if err = w.lookForBlowUp(); err != nil {
		return false, pace, err
	}
	w.keepIfDue()
	w.aside = time.Since(start)
	if w.watching = !w.minimised && w.size[0] > 0 && w.size[1] > 0; !w.watching {
		pace, err = w.stepUnwatched()
		return false, pace, err
	}
	if w.resized {
		if w.resized, err = false, w.view.Resize(w.size, w.scale); err != nil {
			return false, pace, err
		}
	}
	steps, err := w.due(w)
	if err != nil || w.shown == w.moment && !w.stale {
		return false, pace, err
	}
	w.shown, w.stale = w.moment, false
	if err = w.profiled(steps, func() error { return w.draw(steps) }); w.owed > 0 {
		w.rouse()
	}
	return err == nil, pace, err
}

func (w *window) draw(steps int) (err error) {
	w.view.Camera.Covered = 0
	defer w.noteFrame()
	if w.panel.Visible && w.controls.screenshot == "" && !w.recorder.on && float64(w.size[0])/w.scale > 2*panel.Width {
		w.view.Camera.Covered = panel.Width
	}
	if steps > 0 && (w.pen == &w.onlyPen || w.slow) {
		if steps, err = 0, w.advance(steps); err != nil {
			return err
		}
	}
	if err = w.view.Draw(context.Background(), steps); len(w.windows) > 1 {
		w.view.Finish() // the next holder of the lock may acquire what this is reading
	}
	return err
}

// stepUnwatched keeps the simulation going when no window shows it. The windows then take
// turns as they do when drawing.
func (w *window) stepUnwatched() (pace time.Time, err error) {
	w.stale = true
	if w.watched() || w.paused {
		return pace, nil
	}
	pace = time.Now().Add(unwatchedFrame)
	steps, err := w.due(w)
	if w.shown = w.moment; err == nil && steps > 0 {
		err = w.advance(steps)
	}
	return pace, err
}

// advance runs steps without the pen if they need no OpenGL, so that a slow scene holds up no other.
func (w *window) advance(steps int) error {
	penless := !w.session.Shares()
	if penless {
		w.pen.Unlock()
		defer w.pen.Lock()
	}
	// Only over a picture that is of the present scene and size.
	if w.slow && w.watching && w.panel.Visible && w.gauges.model.Window == w.view.Window && w.view.Presentable() {
		w.session.While(func(done <-chan struct{}) { w.keepPanelAlive(done, penless) })
		defer w.session.While(nil)
	}
	return w.session.Advance(context.Background(), steps)
}

// keepPanelAlive answers the user over the last picture while the device is busy. All else that
// they do waits in the backlog.
func (w *window) keepPanelAlive(done <-chan struct{}, takePen bool) {
	defer w.rouse()
	for {
		select {
		case <-done:
			return
		case <-w.wake:
		}
		if w.sortEvents(); !w.repaint {
			continue
		}
		if takePen {
			w.pen.Lock()
		}
		w.gauges.model.Settled = false
		if err := w.present(false); err == nil { // the next frame meets the same error, and reports it
			w.native.SwapBuffers()
		}
		if takePen {
			w.pen.Unlock()
		}
	}
}

func (w *window) retitle() {
	if title := w.view.Window.Title + w.recorder.status() + w.status(); title != w.title {
		w.title = title
		w.onMain(func() { w.native.SetTitle(title) })
	}
}
