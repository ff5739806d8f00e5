package window

import (
	"time"

	"tandem/internal/run/drafts"
	"tandem/internal/ui"
	"tandem/internal/ui/panel"
)

// paintState says how the panel on the screen compares with what it should show.
type paintState int

const (
	painted paintState = iota
	lagging            // Its figures are those of an earlier frame.
	changed            // The user or the run has changed it, which must show at once.
)

// paintInterval is that of a panel in which only the figures change.
const paintInterval = sampleInterval

// overlay is the panel over a window's picture, with what it shows. It is the render thread's own.
type overlay struct {
	panel     *panel.Panel
	gauges    *gauges
	listing   listing
	state     paintState
	paintedAt time.Time
}

func newOverlay(showPanel bool, store drafts.Store) overlay {
	o := overlay{gauges: &gauges{}}
	o.panel = panel.New(&o.gauges.model, showPanel, store)
	return o
}

// mayLag reports whether a new frame may show the panel as it last was.
func (o *overlay) mayLag() bool { return o.state != changed && time.Since(o.paintedAt) < paintInterval }

func (o *overlay) offer(in ui.Input) {
	o.panel.Queue(in)
	o.state = changed
}

// present puts the last frame and the panel in the back buffer, and needs only the GL lock. What
// the user does to the panel comes back through the backlog.
func (w *window) present(mayLag bool) error {
	defer w.content.Finish()
	o := &w.overlay
	o.state = lagging
	width, _ := w.surface.page()
	margins := o.panel.Margins(width, o.gauges.model.Static)
	return w.content.Present(margins, mayLag, func(p ui.Painter) {
		o.state = painted
		o.paintedAt = time.Now()
		wanted := o.panel.Wants()
		actions := o.panel.Paint(p)
		for _, action := range actions {
			if action, _ := action.(panel.Command); action == panel.CancelExport && w.export != nil {
				w.export.cancel() // The backlog waits for the very work that is to be stopped.
			}
			w.input.backlog = append(w.input.backlog, action)
		}
		if len(actions) > 0 || !wanted.Same(o.panel.Wants()) || margins != o.panel.Margins(width, o.gauges.model.Static) {
			o.state = changed
			w.wake()
		}
		w.copyText(o.panel.Copied)
		o.panel.Copied = ""
		m := &o.gauges.model
		o.listing.write(&o.panel.UI, o.state == painted && len(w.input.backlog) == 0 && m.Settled && m.Goal == m.Step)
	})
}
