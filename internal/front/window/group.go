package window

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"tandem/internal/engine"
	"tandem/internal/fault"
	"tandem/internal/gpu/display"
	"tandem/internal/run"
	"tandem/internal/run/drafts"
)

// group is one run and the windows on it. The first window's thread opens and closes the run,
// because the CL context is derived from that window's GL context.
type group struct {
	machine *engine.Machine
	options Options
	desktop *desktop // It is nil for a run that only pages show.
	job     int      // This is its place among the desktop's.
	setup   *run.Setup
	windows []*window
	pages   *Pages // It is nil unless the run is served. The first window's thread gives them their turns.

	opened chan struct{} // It is closed once run is set, or never will be.
	others atomic.Int32  // It counts the windows after the first that have yet to end.
	report engine.Report // It is set when the run has been closed.

	// gl, if set, is held while calling OpenGL, and is taken after mu. The session gives it up while
	// OpenCL works. It does not change once opened is closed.
	gl sync.Locker

	// mu is the run's lock. It guards the run, the rest of this struct and each window's visibility.
	// A window holds it from the acquire to the end of its drawing, and never during its own swap.
	mu        sync.Mutex
	run       *run.Run
	atOpening uint64 // This is the run's count of changes before any frame.
	note      string
	noted     time.Time
	warning   string
	offer     *drafts.Draft // An earlier run has kept this work on the scene.
	successor *run.Setup    // If set, it opens when this group has closed.
}

// noteTime is how long a passing message is shown.
const noteTime = 3 * time.Second

// newGroup creates all the windows before any of their contexts is current, as WGL demands of a
// share group. It runs on the main thread.
func newGroup(d *desktop, job int, setup *run.Setup) (*group, error) {
	g := &group{machine: d.machine, options: d.options, desktop: d, job: job, setup: setup, opened: make(chan struct{})}
	setup.Wake = g.wakeAll
	setup.OnEvent = g.hearOnDesktop
	if server := d.options.Server; server != nil {
		g.pages = &Pages{group: g, server: server, wake: g.wakeAll}
	}
	var first *display.Window
	for i, spec := range setup.Job.WindowSpecs(setup.Plan, d.machine.Config.Size) {
		native, err := display.NewWindow(spec.Plan.Title, spec.Size, first)
		if err != nil {
			return nil, err
		}
		if i == 0 {
			first = native
		}
		g.windows = append(g.windows, newNativeWindow(g, i, native, spec.Plan.Title))
	}
	g.others.Store(int32(len(g.windows) - 1))
	return g, nil
}

// open starts the run. It runs on the first window's thread, and gives that window its driver.
func (g *group) open(ctx context.Context, gl *display.Info) error {
	r, err := g.setup.Open(ctx, gl)
	if err != nil {
		return err
	}
	first := g.windows[0]
	if err := g.play(ctx, r, first); err != nil {
		if first.driver != nil {
			first.content.Close()
		}
		r.Close()
		return err
	}
	if g.gl == nil && len(g.windows) > 1 && r.Session().Shares() && gl.AcquireUsesFirstContext() {
		g.gl = new(sync.Mutex)
		g.gl.Lock() // The caller holds the first window's lock, and unlocks this one.
		first.gl = g.gl
		r.Session().SetGLLock(g.gl)
	}
	g.run = r
	g.atOpening = r.Status().Changes
	if g.pages != nil {
		g.pages.Attach(r, first.driver)
	}
	return nil
}

func (g *group) play(ctx context.Context, r *run.Run, first *window) error {
	if len(r.Session().Plan.Windows) != len(g.windows) {
		return fault.Inputf(fault.Pos{File: g.setup.Job.File.String()}, "the scene changed while it was opening").Try("Run it again.")
	}
	if err := first.attach(r); err != nil {
		return err
	}
	err := first.driver.Attend(ctx)
	if r.BlownUp() {
		return r.Halt(err)
	}
	return err
}

// close follows the end of every other window, on the first one's thread.
func (g *group) close(ctx context.Context) (err error) {
	first := g.windows[0]
	if g.pages != nil {
		err = g.pages.Close()
	}
	g.report, err = first.driver.Finish(ctx, err)
	first.content.Close()
	g.run.Close()
	if next := g.successor; next != nil && err == nil {
		g.desktop.onMain(func() { g.desktop.open(ctx, g.job, next) })
	}
	return err
}

// hear takes the run's events, under its lock.
func (g *group) hear(e run.Event) {
	if g.pages != nil {
		g.pages.server.Hear(e)
	}
	switch e := e.(type) {
	case run.Note:
		g.note = string(e)
		g.noted = time.Now()
	case run.Warning:
		g.warning = string(e)
	case run.Recovery:
		if g.offer != nil && !g.offer.IsOf(e.Draft) { // The scene has been saved as another.
			g.offer = nil
		}
	case run.Opened:
		g.offer = nil
		if options := g.options; e.Draft.ID == "" && options.Frames == 0 {
			kept := options.Drafts.List()
			if i := slices.IndexFunc(kept, e.Draft.IsOf); i >= 0 {
				g.offer = &kept[i]
			}
		}
	}
}

// hearOnDesktop is hear for a group with windows of its own.
func (g *group) hearOnDesktop(e run.Event) {
	g.hear(e)
	switch e := e.(type) {
	case run.Recovery:
		g.desktop.keepRecovery(g.job, e)
	case run.Reopen:
		g.successor = e.Setup
		for _, w := range g.windows {
			w.send(closed{})
		}
	}
}

// wakeAll may be called by any thread.
func (g *group) wakeAll() {
	for _, w := range g.windows {
		w.wake()
	}
}

// anyVisible reports whether a window is showing the run.
func (g *group) anyVisible() bool {
	return slices.ContainsFunc(g.windows, func(w *window) bool { return w.visibility == visible })
}
