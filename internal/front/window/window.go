package window

import (
	"context"
	"runtime"
	"sync"
	"time"

	"tandem/internal/engine"
	"tandem/internal/gpu/display"
	"tandem/internal/ui/panel"
)

// window is one window and its render thread.
type window struct {
	*stage
	index  int
	native *display.Window
	inbox  mailbox[event]
	wake   chan struct{}

	watching bool // it is open and not minimised; under the scene's lock

	// The rest is the render thread's own.
	pen       *sync.Mutex // held while calling OpenGL, and taken after the scene's lock
	view      *engine.View
	controls  controls
	recorder  recorder
	size      [2]int
	scale     float64
	resized   bool
	minimised bool
	closing   bool
	stale     bool   // it must draw again though the simulation has not changed
	shown     uint64 // the stage's moment in its last frame
	title     string

	panel             *panel.Panel
	gauges            gauges
	unsorted, backlog []event
	repaint           bool // the panel has changed
	behind            bool // its figures are those of an earlier frame
	painted           time.Time
	slow              bool          // the last frame was
	aside             time.Duration // of this frame, spent on the panel's figures and the watch
}

// rouse ends the render thread's sleep. Any thread may call it.
func (w *window) rouse() {
	select {
	case w.wake <- struct{}{}:
	default:
	}
}

func (w *window) lock() {
	w.mu.Lock()
	w.pen.Lock()
}

func (w *window) unlock() {
	w.pen.Unlock()
	w.mu.Unlock()
}

// work is the render thread. The thread is never unlocked, so that it ends with the window and
// takes the driver's thread-local state along.
func (w *window) work(ctx context.Context) {
	runtime.LockOSThread()
	gl, err := w.native.Attach()
	if err == nil && gl.DrawsAlone() {
		w.pen = &w.onlyPen
	}
	if w.index == 0 {
		if err == nil {
			w.pen.Lock()
			err = w.open(ctx, gl)
			w.pen.Unlock()
		}
		close(w.opened)
	}
	<-w.opened
	if err == nil && w.session != nil {
		err = w.show(ctx)
	}
	w.fail(err)
	if w.index == 0 && len(w.windows) > 1 {
		w.onMain(w.native.Withdraw)
	}
	w.leave()
	w.endRecordings()
	w.native.Detach()
	w.onMain(func() {
		w.native.Destroy()
		w.remaining--
	})
	if w.index > 0 {
		w.guests.Done()
	}
}

// leave gives up the window's part in the scene. The first window stays, hidden, until the last.
func (w *window) leave() {
	w.lock()
	w.watching = false
	if w.index > 0 && w.view != nil {
		w.view.Close()
	}
	for _, other := range w.windows {
		other.rouse() // a minimised one may now have to keep the simulation going
	}
	w.unlock()
	if w.index == 0 {
		if w.guests.Wait(); w.session != nil {
			w.lock()
			defer w.unlock()
			w.fail(w.close(w.view))
		}
	}
}

func (w *window) show(ctx context.Context) (err error) {
	w.lock()
	w.view, err = w.session.NewView(w.session.Viewports()[w.index])
	if err == nil && w.index == 0 {
		err = w.sampleStart()
	}
	w.unlock()
	w.native.SetVSync(w.machine.Config.VSync)
	w.onMain(w.native.Show)
	for err == nil && !w.closing && ctx.Err() == nil && (w.options.Frames == 0 || w.view.Frames() < w.options.Frames) {
		var r rest
		err = w.events.Draw(func() (err error) {
			r, err = w.frame()
			return err
		})
		switch {
		case err != nil || w.closing:
		case r.shown:
			w.native.Pace()
		case !r.pace.IsZero():
			time.Sleep(time.Until(r.pace))
		default:
			w.sleep(ctx, r.until)
		}
	}
	return err
}

func (w *window) sleep(ctx context.Context, until time.Time) {
	var alarm <-chan time.Time
	if !until.IsZero() {
		alarm = time.After(time.Until(until))
	}
	select {
	case <-w.wake:
	case <-alarm:
	case <-ctx.Done():
	}
}
