package live

import (
	"context"
	"runtime"
	"time"

	"github.com/go-gl/glfw/v3.3/glfw"

	"tandem/internal/display"
	"tandem/internal/engine"
)

// window is one window and its render thread.
type window struct {
	*stage
	index  int
	title  string
	native *display.Window
	inbox  mailbox[event]
	wake   chan struct{}

	watching bool // it is open and not minimised; under the scene's lock

	// The rest is the render thread's own.
	view      *engine.View
	controls  controls
	size      [2]int
	scale     float64
	resized   bool
	minimised bool
	closing   bool
	stale     bool   // it must draw again though the simulation has not changed
	shown     uint64 // the stage's moment in its last frame
	suffix    string // of its title
}

// unwatchedFrame paces a simulation whose windows are all minimised.
const unwatchedFrame = time.Second / 60

// rouse ends the render thread's sleep. Any thread may call it.
func (w *window) rouse() {
	select {
	case w.wake <- struct{}{}:
	default:
	}
}

// run is the render thread. The thread is never unlocked, so that it ends with the window and
// takes the driver's thread-local state along.
func (w *window) run(ctx context.Context) {
	runtime.LockOSThread()
	gl, err := w.native.Attach()
	if w.index == 0 {
		if err == nil {
			err = w.open(ctx, gl)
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
	w.mu.Lock()
	w.watching = false
	if w.index > 0 && w.view != nil {
		w.view.Close()
	}
	for _, other := range w.windows {
		other.rouse() // a minimised one may now have to keep the simulation going
	}
	w.mu.Unlock()
	if w.index == 0 {
		if w.guests.Wait(); w.session != nil {
			w.fail(w.close(w.view))
		}
	}
}

func (w *window) show(ctx context.Context) (err error) {
	w.mu.Lock()
	w.view, err = w.session.NewView(w.session.Outlooks()[w.index])
	if err == nil && w.index == 0 && w.options.Probes {
		err = w.view.Sample()
	}
	w.mu.Unlock()
	if w.machine.Config.VSync {
		glfw.SwapInterval(1)
	} else {
		glfw.SwapInterval(0)
	}
	w.onMain(w.native.Show)
	for err == nil && !w.closing && ctx.Err() == nil && (w.options.Frames == 0 || w.view.Frames() < w.options.Frames) {
		var idle <-chan time.Time
		var drew bool
		err = w.events.Draw(func() (err error) {
			drew, idle, err = w.frame()
			return err
		})
		switch {
		case drew || err != nil || w.closing:
		case idle != nil:
			<-idle
		default:
			select {
			case <-w.wake:
			case <-ctx.Done():
			}
		}
	}
	return err
}

// frame draws once if there is anything new. If it stepped without drawing, idle says when to go on.
func (w *window) frame() (drew bool, idle <-chan time.Time, err error) {
	w.view.Finish() // the last swap, which must not be waited for under the lock
	start := time.Now()
	if drew, idle, err = w.turn(); !drew || err != nil {
		return false, idle, err
	}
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
	w.mu.Lock()
	defer w.mu.Unlock()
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
		err = w.session.Advance(context.Background(), steps)
	}
	return idle, err
}

func (w *window) retitle() {
	if suffix := w.status(); suffix != w.suffix {
		w.suffix = suffix
		w.onMain(func() { w.native.SetTitle(w.title + suffix) })
	}
}
