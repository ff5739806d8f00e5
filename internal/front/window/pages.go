package window

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"tandem/internal/engine"
	"tandem/internal/front/server/api"
	"tandem/internal/run"
)

// Pages are the windows that browsers have on a run. They have no thread of their own: the one that drives the
// run gives them turns, under the run's lock, and draws them with its GL context. They take no steps.
type Pages struct {
	group  *group
	server *api.Server
	driver *run.Driver
	wake   func() // Any thread may call it, to ask for a turn.

	open    []*window
	count   int        // So many have been opened.
	left    []leftPage // These have closed, the latest last.
	restEnd time.Time  // No page is drawn before then.
}

// pageFrame is the least time between two frames of a page.
const pageFrame = time.Second / 60

// NewPages is for a run that has no window on the desktop. It sets the setup's OnEvent, which gives each event to hear too.
// The caller calls Attach when the run is open.
func NewPages(machine *engine.Machine, options Options, setup *run.Setup, hear func(run.Event)) *Pages {
	g := &group{machine: machine, options: options, setup: setup}
	g.pages = &Pages{group: g, server: options.Server, wake: setup.Wake}
	setup.OnEvent = func(e run.Event) {
		g.hear(e)
		hear(e)
	}
	return g.pages
}

// Attach lets requests and viewers in, after the run's first Attend. The caller calls Close before the run's.
func (p *Pages) Attach(r *run.Run, driver *run.Driver) {
	p.group.run = r
	p.driver = driver
	p.server.Attach(r, p.wake)
}

// Watched reports whether there is a viewer.
func (p *Pages) Watched() bool { return len(p.open) > 0 }

// Turn handles what the viewers have done, and draws for those that have room for a frame. It says when it wants
// another turn if nothing wakes it, or gives the zero time. Its error is the run's own.
func (p *Pages) Turn() (again time.Time, err error) {
	p.admit()
	var next deadline
	var drawing time.Duration
	began := time.Now()
	for _, w := range slices.Clone(p.open) {
		if err := w.attendPage(); err != nil {
			return next.Time, err
		}
		if w.visibility == closing {
			if err := p.close(w); err != nil {
				return next.Time, err
			}
			continue
		}
		if w.export != nil {
			next.by(began)
		}
		took, wanted, err := w.showPage(p.restEnd, began)
		if err != nil {
			return next.Time, err
		}
		next.by(wanted)
		drawing += took
	}
	if drawing > 0 {
		p.restEnd = began.Add(max(pageFrame, drawing+p.restFactor()*drawing))
	}
	return next.Time, nil
}

// restFactor says how many times as long as the pages have taken to draw the run then has to itself.
func (p *Pages) restFactor() time.Duration {
	switch {
	case p.driver.Hurried() || p.server.InUse():
		return 4
	case !p.group.run.Status().Paused:
		return 1
	}
	return 0
}

func (p *Pages) admit() {
	for _, viewer := range p.server.Arrivals() {
		p.count++
		w, err := p.newPage(viewer)
		if err != nil {
			p.group.run.Warn(err)
			viewer.Close()
			continue
		}
		p.open = append(p.open, w)
	}
}

// close frees a page, and lets go of whatever its viewer was holding.
func (p *Pages) close(w *window) error {
	p.open = slices.DeleteFunc(p.open, func(other *window) bool { return other == w })
	if buttons := w.input.grab.buttons; buttons != 0 {
		p.group.run.Send(run.PressMouse{Buttons: buttons})
	}
	err := w.endWork()
	p.remember(w)
	w.content.Discard()
	w.page.viewer.End(fmt.Sprintf("It has come to step %d.", p.group.run.Status().Step))
	return err
}

// Close ends all pages. Their viewers may come again, to the next run.
func (p *Pages) Close() error {
	var errs []error
	for len(p.open) > 0 {
		errs = append(errs, p.close(p.open[0]))
	}
	return errors.Join(errs...)
}
