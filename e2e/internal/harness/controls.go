//go:build linux

package harness

import (
	"fmt"
	"image"
	"math"
	"os"
	"path/filepath"

	"tandem/internal/ui"
)

func (w Window) listing() Listing {
	w.d.s.t.Helper()
	return ReadListing(w.d.s.t, filepath.Join(w.d.s.private("controls"), w.ID+".json"))
}

// StopListing is for a benchmark, which must not time the writing of that file. No control can be found afterwards.
func (w Window) StopListing() {
	w.d.s.t.Helper()
	folder := w.d.s.private("controls")
	w.d.s.check(os.Rename(folder, folder+".old"))
}

// Has reports whether the window shows a control now.
func (w Window) Has(name string) bool {
	w.d.s.t.Helper()
	_, found := w.listing().Find(name)
	return found
}

// Control waits until the window has one of that name, and has done all that it was asked for. Its rectangles are in pixels.
func (w Window) Control(name string) (c ui.Control) {
	w.d.s.t.Helper()
	var l Listing
	w.await(fmt.Sprintf("show %q", name), func() (found bool) {
		l = w.listing()
		c, found = l.Find(name)
		return found && l.Settled
	})
	return Scaled(c, l.Scale)
}

// Controls are all that the window shows, in the scene's pixels.
func (w Window) Controls() []ui.Control { return w.listing().Controls }

// AwaitValue waits until a control shows a value.
func (w Window) AwaitValue(name, value string) {
	w.d.s.t.Helper()
	w.await(fmt.Sprintf("show %q in %q", value, name), func() bool { return w.Control(name).Value == value })
}

// In is a point of a control, given by shares of its width and height. It first scrolls that into sight, with the wheel.
func (w Window) In(name string, across, down float64) (at image.Point) {
	w.d.s.t.Helper()
	w.await(fmt.Sprintf("scroll to %q", name), func() bool {
		c := w.Control(name)
		x, y := c.Rect.X+across*c.Rect.W, c.Rect.Y+down*c.Rect.H
		at = image.Pt(int(x), int(y))
		if c.Area == (ui.Rect{}) || c.Area.Has(x, y) {
			return true
		}
		w.Wheel(int(c.Area.X)+4, int(c.Area.Y)+4, int(math.Copysign(1, c.Area.Y-y)))
		w.await("scroll", func() bool { return w.Control(name).Rect != c.Rect })
		return false
	})
	return at
}

// Gesture does something that a control takes, and waits until the window has done what that asks for.
func (w Window) Gesture(do func()) {
	w.d.s.t.Helper()
	before := w.listing().Gesture
	do()
	w.await("answer", func() bool {
		l := w.listing()
		return l.Gesture > before && l.Settled || !w.Visible()
	})
}

// Press clicks on each of some controls in turn.
func (w Window) Press(names ...string) {
	w.d.s.t.Helper()
	for _, name := range names {
		at := w.In(name, 0.5, 0.5)
		w.Gesture(func() { w.Click(1, at.X, at.Y) })
	}
}

// Pull drags with the left button, from a point of a control.
func (w Window) Pull(from, to image.Point) {
	w.d.s.t.Helper()
	w.Gesture(func() { w.Drag(1, from.X, from.Y, to.X, to.Y) })
}

// Enter types text into a field in place of what it has, and presses Enter.
func (w Window) Enter(field, text string) {
	w.d.s.t.Helper()
	w.Press(field)
	w.Gesture(func() { w.Key("ctrl+a") })
	if text == "" {
		w.Gesture(func() { w.Key("BackSpace") })
	}
	w.Type(text)
	w.Gesture(func() { w.Key("Return") })
}
