package window

import (
	"time"

	"github.com/go-gl/glfw/v3.3/glfw"
	"github.com/go-gl/mathgl/mgl64"

	"tandem/internal/engine"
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

	place   place
	pointer pointed // This is where the cursor is, as far as the events have been sorted.

	cursor      mgl64.Vec2 // This is its last place over the picture.
	cursorKnown bool
	buttons     int // These went down on the picture.
	grab        grab
	moved       time.Time
	line        *engine.Hit // A tool is drawing a line from here.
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
		if w.mustWait(e) {
			w.wake()
			return
		}
		in.unsorted = in.unsorted[1:]
		if !w.offerToPanel(e) {
			in.backlog = append(in.backlog, e)
		}
	}
}

// mustWait reports whether it is too early to say whose an event is. That depends on what the panel
// makes of the input before it, and on whether an earlier key opens a dialog.
func (w *window) mustWait(e event) bool {
	switch e := e.(type) {
	case clicked:
		if !e.down {
			return false
		}
	case pressed, typed, pasted, closed:
	default:
		return false
	}
	return w.overlay.panel.FocusPending() && w.visibility == visible && w.content.Frames() > 0
}

// offerToPanel reports whether the event is the panel's alone.
func (w *window) offerToPanel(e event) bool {
	o, in := &w.overlay, &w.input
	switch e := e.(type) {
	case pointed:
		return w.pointPanel(e)
	case left:
		w.endHover()
		if in.place != holdingPanel {
			in.place = outside
			o.offer(ui.Input{Kind: ui.Move, X: -1e9})
		}
	case clicked:
		return w.clickPanel(e)
	case scrolled:
		w.locate()
		if in.onPanel() {
			o.offer(ui.Input{Kind: ui.Wheel, Notches: float64(e)})
		}
		return in.onPanel()
	case pasted:
		if o.panel.Typing() {
			o.offer(ui.Input{Kind: ui.Char, Text: string(e)})
		}
	case typed:
		if o.panel.Typing() || e == '?' && o.panel.TakesKeys() {
			o.offer(ui.Input{Kind: ui.Char, Text: string(rune(e))})
		} else if e == '?' {
			o.panel.ShowHelp()
			o.state = changed
		}
	case pressed:
		return w.pressPanel(e)
	default:
		return false
	}
	return true
}

// endHover follows whatever the mouse does.
func (w *window) endHover() {
	w.input.moved = time.Now()
	w.overlay.gauges.hovered = stale
	w.overlay.gauges.model.Hover = nil
}

// locate finds what the cursor is on, which a dialog that opens or closes changes too.
func (w *window) locate() {
	in := &w.input
	at := w.surface.pixelAt(mgl64.Vec2(in.pointer))
	switch {
	case in.place == holdingPanel:
	case w.overlay.panel.Covers(at[0], at[1]) && in.buttons == 0:
		in.place = overPanel
	default:
		in.place = overPicture
	}
}

func (w *window) pointPanel(e pointed) bool {
	o, in := &w.overlay, &w.input
	wasOnPanel := in.onPanel()
	in.pointer = e
	w.locate()
	w.endHover()
	at := w.surface.pixelAt(mgl64.Vec2(e))
	o.panel.Queue(ui.Input{Kind: ui.Move, X: at[0], Y: at[1]})
	if o.panel.Visible || wasOnPanel || in.onPanel() {
		o.state = changed
	}
	return in.onPanel()
}

func (w *window) clickPanel(e clicked) bool {
	o, in := &w.overlay, &w.input
	if wasOnPanel := in.onPanel(); e.down && in.place != outside {
		w.locate()
		if wasOnPanel && !in.onPanel() { // The picture has not heard where the cursor is.
			in.backlog = append(in.backlog, in.pointer)
		}
	}
	button := 1 << e.button
	isPanels := e.down && in.onPanel() || !e.down && in.buttons&button == 0
	// A click anywhere ends the typing of a value.
	if e.button == glfw.MouseButtonLeft && (isPanels || o.panel.Typing()) {
		o.offer(e.asInput())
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
	o, input := &w.overlay, e.asInput()
	switch {
	case o.panel.TakesKeys() && input.Kind != 0, input.Kind == ui.Up || input.Kind == ui.Down:
		o.offer(input)
	case o.panel.Typing() && e.withControl() && !o.panel.Modal():
		// A shortcut such as Save is meant for the value that has been typed too. It is sorted again after that.
		o.offer(ui.Input{Kind: ui.Enter})
		w.input.unsorted = append([]event{e}, w.input.unsorted...)
	case o.panel.TakesKeys(), e.repeated && !e.repeats():
	case input.Kind == ui.Tab && e.mods&glfw.ModAlt == 0:
		w.togglePanel()
	default:
		return false
	}
	return true
}

func (w *window) togglePanel() {
	o, in := &w.overlay, &w.input
	o.panel.Visible = !o.panel.Visible
	o.panel.Tool = panel.MoveTool
	o.offer(ui.Input{Kind: ui.Release})
	if in.place == holdingPanel {
		in.place = overPanel
	}
	in.backlog = append(in.backlog, exposed{}) // The next turn fills in what the panel shows.
}
