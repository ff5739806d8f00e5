package window

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"sync"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"tandem/internal/engine"
	"tandem/internal/gpu/display"
	"tandem/internal/run"
	"tandem/internal/ui"
)

// visibility says whether a window shows its run.
type visibility int

const (
	hidden visibility = iota // It is minimised, has no area, or has yet to appear.
	visible
	closing
)

// surface is the window's framebuffer, as the main thread last reported it.
type surface struct {
	size      [2]int
	density   float64 // This is the screen's factor for HiDPI.
	zoom      float64 // The user has enlarged the interface by this.
	minimised bool
}

func (s surface) visibility() visibility {
	if s.minimised || s.size[0] <= 0 || s.size[1] <= 0 {
		return hidden
	}
	return visible
}

// scale is how many device pixels make one of the scene's.
func (s surface) scale() float64 { return s.density * s.zoom }

// page is the size in the scene's pixels.
func (s surface) page() (width, height float64) {
	return float64(s.size[0]) / s.scale(), float64(s.size[1]) / s.scale()
}

// pixelAt converts a place that runs from -1 to 1 each way, with y upwards, to the scene's pixels from the top left.
func (s surface) pixelAt(at mgl64.Vec2) ui.Point {
	width, height := s.page()
	return ui.Point{(at[0] + 1) / 2 * width, (1 - at[1]) / 2 * height}
}

// lastFrame describes the picture that a window shows.
type lastFrame struct {
	changes  uint64 // The run had this count of changes.
	outdated bool   // It must be drawn again even if the run has not changed.
	slow     bool   // It took so long that the panel must be kept alive during the next steps.

	// overhead is how much of it went to the watch, checkpoints and the panel's figures.
	overhead time.Duration
}

// system is what shows a window: the desktop, or a browser. Only the window's thread calls it.
type system interface {
	setTitle(string)
	setClipboard(string)
	toggleFullscreen()
}

// desktopSystem has the main thread do each thing.
type desktopSystem struct {
	desktop *desktop
	native  *display.Window
}

func (s desktopSystem) setTitle(title string) { s.desktop.onMain(func() { s.native.SetTitle(title) }) }

func (s desktopSystem) setClipboard(text string) {
	s.desktop.onMain(func() { s.native.SetClipboard(text) })
}

func (s desktopSystem) toggleFullscreen() { s.desktop.onMain(s.native.ToggleFullscreen) }

// window is one window and its render thread.
type window struct {
	group  *group
	index  int
	system system

	// One of these is set: the window is on the desktop, or in a browser.
	native *display.Window
	page   *page

	// Any thread may send to these.
	inbox mailbox[event]
	woken chan struct{}

	// The render thread changes this under the run's lock, where the others may read it.
	visibility visibility

	// The rest is the render thread's own.
	gl       sync.Locker // It is the group's GL lock, if that has one.
	driver   *run.Driver
	content  *engine.Window // It has the views that the window shows.
	title    string
	warning  string // It is about something that only this window's user has tried.
	surface  surface
	frame    lastFrame
	input    input
	overlay  overlay
	recorder recorder
	export   *export // It is nil unless one is under way.
	cameras  cameras
	asking   context.CancelFunc // It is set while the system's dialog is open, and closes that.
}

// noLock serves where the driver lets each thread call OpenGL at any time.
type noLock struct{}

func (noLock) Lock()   {}
func (noLock) Unlock() {}

// newWindow gives the list of its controls a name.
func newWindow(g *group, index int, name string) *window {
	w := &window{
		group: g, index: index, gl: noLock{}, woken: make(chan struct{}, 1),
		surface: surface{density: 1, zoom: cmp.Or(g.setup.Job.Scale, 1)}, overlay: newOverlay(g.machine.Config.Panel, g.options.Drafts),
	}
	w.recorder = recorder{machine: g.machine, files: g.options.Files, send: w.send}
	w.overlay.listing = newListing(name, &w.overlay.panel.UI, func() float64 { return w.surface.scale() })
	return w
}

func newNativeWindow(g *group, index int, native *display.Window, title string) *window {
	w := newWindow(g, index, fmt.Sprint(native.Handle()))
	w.native = native
	w.system = desktopSystem{g.desktop, native}
	w.title = title
	w.overlay.panel.Gesture = uint64(index) << 40 // Each window's drags must differ from the others'.
	listen(native, w.send)
	return w
}

// wake ends the render thread's sleep. Any thread may call it.
func (w *window) wake() {
	select {
	case w.woken <- struct{}{}:
	default:
	}
}

func (w *window) lock() {
	w.group.mu.Lock()
	w.gl.Lock()
}

func (w *window) unlock() {
	w.gl.Unlock()
	w.group.mu.Unlock()
}

// work is the render thread. The thread is never unlocked, so that it ends with the window and
// takes the driver's thread-local state along.
func (w *window) work(ctx context.Context) {
	runtime.LockOSThread()
	g, d := w.group, w.group.desktop
	err := w.join(ctx)
	if err == nil && g.run != nil {
		err = w.show(ctx)
	}
	d.fail(err)
	if w.index == 0 && len(g.windows) > 1 {
		d.onMain(w.native.Withdraw)
	}
	w.leave(ctx)
	w.endRecordings()
	w.native.Detach()
	d.onMain(func() {
		w.native.Destroy()
		d.openWindows--
	})
	if w.index > 0 {
		g.others.Add(-1)
		g.wakeAll()
	}
}

// join makes the GL context current, and returns once the run is open or has failed to open.
func (w *window) join(ctx context.Context) error {
	g := w.group
	gl, err := w.native.Attach()
	if w.index == 0 {
		defer close(g.opened)
	} else {
		<-g.opened
	}
	if err != nil {
		return err
	}
	if w.index == 0 {
		gl.Lock = g.desktop.events.LockFor(gl)
		g.gl = gl.Lock
	}
	if g.gl != nil {
		w.gl = g.gl
	}
	w.lock()
	defer w.unlock()
	switch {
	case w.index == 0:
		return g.open(ctx, gl)
	case g.run != nil:
		return w.attach(g.run)
	}
	return nil
}

// attach gives the window its views of the run.
func (w *window) attach(r *run.Run) (err error) {
	w.driver, err = r.NewDriver(r.Session().WindowSpecs()[w.index])
	if err != nil {
		return err
	}
	w.content = w.driver.Window
	return nil
}

// leave gives up the window's part in the run. The first window stays, withdrawn, until the last has left.
func (w *window) leave(ctx context.Context) {
	g := w.group
	w.lock()
	w.visibility = closing
	g.desktop.fail(w.endWork())
	if w.index > 0 && w.content != nil {
		w.content.Close()
	}
	g.wakeAll() // A minimised window may now have to keep the run going.
	w.unlock()
	if w.index > 0 {
		return
	}
	w.awaitOthers()
	if g.run != nil {
		w.lock()
		defer w.unlock()
		g.desktop.fail(g.close(ctx))
	}
}

// awaitOthers is for the first window, whose thread gives the pages their turns until the others have ended.
func (w *window) awaitOthers() {
	g := w.group
	for failed := false; g.others.Load() > 0; {
		var next rest
		if g.run != nil && !failed {
			w.lock()
			again, err := w.turnPages()
			err = g.run.Halt(err)
			w.unlock()
			g.desktop.fail(err)
			next.until, failed = again, err != nil
		}
		w.rest(context.Background(), next)
	}
}

// turnPages is Pages.Turn for the thread that has them. It runs under the run's lock.
func (w *window) turnPages() (again time.Time, err error) {
	if w.index > 0 || w.group.pages == nil {
		return again, nil
	}
	return w.group.pages.Turn()
}

// endWork stops what the window has under way, and tells the run how it has left its cameras.
func (w *window) endWork() error {
	if w.asking != nil {
		w.asking()
	}
	if w.content == nil {
		return nil
	}
	w.noteCameras()
	if w.export == nil {
		return nil
	}
	w.export.cancel()
	return w.endExport(context.Canceled)
}

// show draws frames until the window is to close.
func (w *window) show(ctx context.Context) error {
	d := w.group.desktop
	w.frame.changes = w.group.atOpening
	w.gl.Lock()
	w.native.SetVSync(d.machine.Config.VSync)
	w.gl.Unlock()
	d.onMain(w.native.Show)
	for ctx.Err() == nil && (d.options.Frames == 0 || w.content.Frames() < d.options.Frames) {
		next, err := w.nextFrame()
		if err != nil || w.visibility == closing {
			return err
		}
		w.rest(ctx, next)
	}
	return nil
}

// rest is what the render thread does between two frames.
type rest struct {
	kind  restKind
	until time.Time
}

type restKind int

const (
	sleeping restKind = iota // It sleeps until it is woken, or until the time if that is set.
	swapped                  // It has shown a frame, and goes straight on.
	stepping                 // It has taken steps without drawing, and goes on at the time.
)

func (w *window) rest(ctx context.Context, r rest) {
	switch r.kind {
	case swapped:
		w.native.Pace()
	case stepping:
		time.Sleep(time.Until(r.until))
	case sleeping:
		var alarm <-chan time.Time
		if !r.until.IsZero() {
			alarm = time.After(time.Until(r.until))
		}
		select {
		case <-w.woken:
		case <-alarm:
		case <-ctx.Done():
		}
	}
}
