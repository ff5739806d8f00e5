package live

import (
	"context"
	"time"
)

// unwatchedFrame paces a simulation whose windows are all minimised.
const unwatchedFrame = time.Second / 60

// frame draws once if there is anything new. If it stepped without drawing, idle says when to go on.
func (w *window) frame() (drew bool, idle <-chan time.Time, err error) {
	w.view.Finish() // the last swap, which must not be waited for under the lock
	start := time.Now()
	if drew, idle, err = w.turn(); !drew || err != nil {
		return false, idle, err
	}
	w.pen.Lock()
	defer w.pen.Unlock()
	if err = w.view.Present(); err != nil {
		return false, nil, err
	}
	w.view.Finish()
	w.view.Count(time.Since(start))
	w.native.SwapBuffers()
	w.takeScreenshot()
	return true, nil, nil
}

// turn is the part of a frame under the scene's lock. A frame is never cut short.
func (w *window) turn() (drew bool, idle <-chan time.Time, err error) {
	w.lock()
	defer w.unlock()
	defer w.retitle()
	for _, e := range w.inbox.take() {
		if err = w.handle(e); err != nil || w.closing {
			return false, nil, err
		}
	}
	if w.watching = !w.minimised && w.size[0] > 0 && w.size[1] > 0; !w.watching {
		idle, err = w.stepUnwatched()
		return false, idle, err
	}
	if w.resized {
		if w.resized, err = false, w.view.Resize(w.size, w.scale); err != nil {
			return false, nil, err
		}
	}
	steps, err := w.due(w)
	if err != nil || w.shown == w.moment && !w.stale {
		return false, nil, err
	}
	w.shown, w.stale = w.moment, false
	if w.pen == &w.onlyPen && steps > 0 {
		if steps, err = 0, w.advance(steps); err != nil {
			return false, nil, err
		}
	}
	if err = w.view.Draw(context.Background(), steps); len(w.windows) > 1 {
		w.view.Finish() // the next holder of the lock may acquire what this is reading
	}
	if w.owed > 0 {
		w.rouse()
	}
	return true, nil, err
}

// stepUnwatched keeps the simulation going when no window shows it. The windows then take
// turns as they do when drawing.
func (w *window) stepUnwatched() (idle <-chan time.Time, err error) {
	w.stale = true
	if w.watched() || w.paused {
		return nil, nil
	}
	idle = time.After(unwatchedFrame)
	steps, err := w.due(w)
	if w.shown = w.moment; err == nil && steps > 0 {
		err = w.advance(steps)
	}
	return idle, err
}

// advance runs steps without the pen if they need no OpenGL, so that a slow scene holds up no other.
func (w *window) advance(steps int) error {
	if !w.session.Shares() {
		w.pen.Unlock()
		defer w.pen.Lock()
	}
	return w.session.Advance(context.Background(), steps)
}

func (w *window) retitle() {
	if suffix := w.status(); suffix != w.suffix {
		w.suffix = suffix
		w.onMain(func() { w.native.SetTitle(w.title + suffix) })
	}
}
