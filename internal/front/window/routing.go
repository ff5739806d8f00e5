package window

import (
	"github.com/go-gl/glfw/v3.3/glfw"

	"tandem/internal/ui"
	"tandem/internal/ui/panel"
)

// sortEvents gives the panel its events, and leaves the scene's in the backlog. It needs no lock.
func (w *window) sortEvents() {
	w.unsorted = append(w.unsorted, w.inbox.take()...)
	for len(w.unsorted) > 0 {
		e := w.unsorted[0]
		// Whose a key is depends on what the panel makes of the input before it.
		switch e.(type) {
		case pressed, typed:
			if w.panel.Behind() && w.watching && w.view.Frames() > 0 {
				w.rouse()
				return
			}
		}
		if w.unsorted = w.unsorted[1:]; !w.forPanel(e) {
			w.backlog = append(w.backlog, e)
		}
	}
}

func (w *window) offer(in ui.Input) {
	w.panel.Offer(in)
	w.repaint = true
}

// forPanel reports whether the event is the panel's alone.
func (w *window) forPanel(e event) bool {
	p, c := w.panel, &w.controls
	switch e := e.(type) {
	case pointed:
		x, y := (e[0]+1)/2*float64(w.size[0])/w.scale, (1-e[1])/2*float64(w.size[1])/w.scale
		c.onPanel = p.Visible && x < panel.Width && c.down == 0 || c.panelDown
		if w.unhover(); p.Visible {
			w.offer(ui.Input{Kind: ui.Move, X: x, Y: y})
		}
		return c.onPanel
	case left:
		w.unhover()
		if c.inside = false; p.Visible && !c.panelDown {
			w.offer(ui.Input{Kind: ui.Move, X: -1e9})
		}
		return true
	case clicked:
		return w.clickPanel(e)
	case scrolled:
		if c.onPanel {
			w.offer(ui.Input{Kind: ui.Wheel, Notches: float64(e)})
		}
		return c.onPanel
	case typed:
		if p.Typing() {
			w.offer(ui.Input{Kind: ui.Char, Rune: rune(e)})
		} else if e == '?' {
			p.Keys, w.repaint = !p.Keys, true
		}
		return true
	case pressed:
		return w.pressPanel(e)
	}
	return false
}

func (w *window) unhover() {
	w.controls.stir()
	w.gauges.hovered, w.gauges.model.Hover = 0, nil
}

func (w *window) clickPanel(e clicked) bool {
	c := &w.controls
	own := e.down && c.onPanel || !e.down && c.down&(1<<e.button) == 0
	if e.button == glfw.MouseButtonLeft && w.panel.Visible && (own || w.panel.Typing()) {
		c.panelDown = own && e.down
		w.offer(ui.Input{Kind: map[bool]ui.Kind{true: ui.Press, false: ui.Release}[e.down]})
	}
	if c.down &^= 1 << e.button; e.down && !own {
		c.down |= 1 << e.button
	}
	w.unhover()
	return own
}

func (w *window) pressPanel(e pressed) bool {
	p := w.panel
	switch {
	case p.Typing():
		if kind, edits := map[glfw.Key]ui.Kind{
			glfw.KeyEnter: ui.Enter, glfw.KeyKPEnter: ui.Enter, glfw.KeyTab: ui.Enter, glfw.KeyEscape: ui.Cancel,
			glfw.KeyBackspace: ui.Backspace, glfw.KeyDelete: ui.Delete,
			glfw.KeyLeft: ui.Left, glfw.KeyRight: ui.Right, glfw.KeyHome: ui.Home, glfw.KeyEnd: ui.End,
		}[e.key]; edits {
			w.offer(ui.Input{Kind: kind})
		}
	case e.again && e.key != glfw.KeyN && e.key != glfw.KeyRight:
	case e.key == glfw.KeyEscape && p.Keys:
		p.Keys, w.repaint = false, true
	case e.key == glfw.KeyTab && e.mods&glfw.ModAlt == 0:
		p.Visible, w.controls.onPanel, w.controls.panelDown = !p.Visible, false, false
		w.offer(ui.Input{Kind: ui.Release})
		w.backlog = append(w.backlog, exposed{}) // a turn fills in what the panel shows
	default:
		return false
	}
	return true
}
