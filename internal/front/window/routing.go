package window

import (
	"time"

	"github.com/go-gl/glfw/v3.3/glfw"
	"github.com/go-gl/mathgl/mgl64"

	"tandem/internal/ui"
	"tandem/internal/ui/panel"
)

// place is where the cursor is.
type place int

const (
	outside place = iota
	overPicture
	overPanel
	holdingPanel // The left button went down on the panel, which has the cursor until it goes up.
)

// input is the events that a window has yet to handle, and what it remembers of the mouse.
type input struct {
	unsorted []event // It is not known yet whether these are the panel's.
	backlog  []event // These are the scene's, and wait for the run's lock.

	place       place
	cursor      mgl64.Vec2 // This is its last place over the picture.
	cursorKnown bool
	buttons     int // These went down on the picture.
	grab        grab
	moved       time.Time
}

func (in *input) onPanel() bool { return in.place == overPanel || in.place == holdingPanel }

// hovering reports whether the cursor is over the picture, with no button down.
func (in *input) hovering() bool { return in.place == overPicture && in.cursorKnown && in.buttons == 0 }

// sortEvents gives the panel its events, and leaves the scene's in the backlog. It needs no lock.
func (w *window) sortEvents() {
	in := &w.input
	in.unsorted = append(in.unsorted, w.inbox.take()...)
	for len(in.unsorted) > 0 {
		e := in.unsorted[0]
		// Whose a key is depends on what the panel makes of the input before it.
		switch e.(type) {
		case pressed, typed:
			if w.overlay.panel.FocusPending() && w.visibility == visible && w.content.Frames() > 0 {
				w.wake()
				return
			}
		}
		in.unsorted = in.unsorted[1:]
		if !w.offerToPanel(e) {
			in.backlog = append(in.backlog, e)
		}
	}
}

// offerToPanel reports whether the event is the panel's alone.
func (w *window) offerToPanel(e event) bool {
	o, in := &w.overlay, &w.input
	switch e := e.(type) {
	case pointed:
		return w.pointPanel(e)
	case left:
		w.endHover()
		if in.place == holdingPanel {
			return true
		}
		in.place = outside
		if o.panel.Visible {
			o.offer(ui.Input{Kind: ui.Move, X: -1e9})
		}
		return true
	case clicked:
		return w.clickPanel(e)
	case scrolled:
		if in.onPanel() {
			o.offer(ui.Input{Kind: ui.Wheel, Notches: float64(e)})
		}
		return in.onPanel()
	case typed:
		if o.panel.Typing() {
			o.offer(ui.Input{Kind: ui.Char, Rune: rune(e)})
		} else if e == '?' {
			o.panel.Keys = !o.panel.Keys
			o.state = changed
		}
		return true
	case pressed:
		return w.pressPanel(e)
	}
	return false
}

// endHover follows whatever the mouse does.
func (w *window) endHover() {
	w.input.moved = time.Now()
	w.overlay.gauges.hovered = stale
	w.overlay.gauges.model.Hover = nil
}

func (w *window) pointPanel(e pointed) bool {
	o, in := &w.overlay, &w.input
	x := (e[0] + 1) / 2 * w.surface.width()
	y := (1 - e[1]) / 2 * float64(w.surface.size[1]) / w.surface.scale
	switch {
	case in.place == holdingPanel:
	case o.panel.Visible && x < panel.Width && in.buttons == 0:
		in.place = overPanel
	default:
		in.place = overPicture
	}
	w.endHover()
	if o.panel.Visible {
		o.offer(ui.Input{Kind: ui.Move, X: x, Y: y})
	}
	return in.onPanel()
}

func (w *window) clickPanel(e clicked) bool {
	o, in := &w.overlay, &w.input
	button := 1 << e.button
	isPanels := e.down && in.onPanel() || !e.down && in.buttons&button == 0
	// A click anywhere ends the typing of a value.
	if e.button == glfw.MouseButtonLeft && o.panel.Visible && (isPanels || o.panel.Typing()) {
		kind := ui.Release
		if e.down {
			kind = ui.Press
		}
		o.offer(ui.Input{Kind: kind})
		if isPanels && e.down {
			in.place = holdingPanel
		} else if in.place == holdingPanel {
			in.place = overPanel
		}
	}
	in.buttons &^= button
	if e.down && !isPanels {
		in.buttons |= button
	}
	w.endHover()
	return isPanels
}

func (w *window) pressPanel(e pressed) bool {
	o := &w.overlay
	switch {
	case o.panel.Typing():
		editingKeys := map[glfw.Key]ui.Kind{
			glfw.KeyEnter: ui.Enter, glfw.KeyKPEnter: ui.Enter, glfw.KeyTab: ui.Enter, glfw.KeyEscape: ui.Cancel,
			glfw.KeyBackspace: ui.Backspace, glfw.KeyDelete: ui.Delete,
			glfw.KeyLeft: ui.Left, glfw.KeyRight: ui.Right, glfw.KeyHome: ui.Home, glfw.KeyEnd: ui.End,
		}
		if kind, edits := editingKeys[e.key]; edits {
			o.offer(ui.Input{Kind: kind})
		}
	case e.repeated && e.key != glfw.KeyN && e.key != glfw.KeyRight:
		// Only the keys that take a step do so again while they are held.
	case e.key == glfw.KeyEscape && o.panel.Keys:
		o.panel.Keys = false
		o.state = changed
	case e.key == glfw.KeyTab && e.mods&glfw.ModAlt == 0:
		w.togglePanel()
	default:
		return false
	}
	return true
}

func (w *window) togglePanel() {
	o, in := &w.overlay, &w.input
	o.panel.Visible = !o.panel.Visible
	o.offer(ui.Input{Kind: ui.Release})
	if in.onPanel() {
		in.place = overPicture
	}
	in.backlog = append(in.backlog, exposed{}) // The next turn fills in what the panel shows.
}
