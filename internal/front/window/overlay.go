package window

import (
	"time"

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
const paintInterval = 50 * time.Millisecond

// overlay is the panel over a window's picture, with what it shows. It is the render thread's own.
type overlay struct {
	panel     *panel.Panel
	gauges    gauges
	state     paintState
	paintedAt time.Time
}

func newOverlay(showPanel bool) overlay { return overlay{panel: panel.New(showPanel)} }

// mayLag reports whether a new frame may show the panel as it last was.
func (o *overlay) mayLag() bool { return o.state != changed && time.Since(o.paintedAt) < paintInterval }

func (o *overlay) offer(in ui.Input) {
	o.panel.Queue(in)
	o.state = changed
}

// present puts the last frame and the panel in the back buffer, and needs only the GL lock. What
// the user does to the panel comes back through the inbox.
func (w *window) present(mayLag bool) error {
	defer w.content.Finish()
	o := &w.overlay
	o.state = lagging
	strip := 0.0
	if o.panel.Visible {
		strip = panel.Width
	}
	return w.content.Present(strip, mayLag, func(p ui.Painter) {
		o.state = painted
		o.paintedAt = time.Now()
		for _, action := range o.panel.Paint(p, &o.gauges.model) {
			w.send(action)
		}
	})
}
