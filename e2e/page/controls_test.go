//go:build linux

package page

import (
	"fmt"
	"image"
	"math"
	"os"
	"path/filepath"

	"tandem/e2e/internal/harness"
	"tandem/internal/ui"
)

// latestSocket is the highest number of a socket that has a listing, or 0.
func (s *server) latestSocket() (latest int) {
	s.t.Helper()
	entries, err := os.ReadDir(s.controls)
	s.check(err)
	for _, entry := range entries {
		var number int
		if _, err := fmt.Sscanf(entry.Name(), "page%d.json", &number); err == nil {
			latest = max(latest, number)
		}
	}
	return latest
}

func (p *tab) listing() harness.Listing {
	p.t.Helper()
	return harness.ReadListing(p.t, filepath.Join(p.controls, fmt.Sprintf("page%d.json", p.socket)))
}

func (p *tab) has(name string) bool {
	p.t.Helper()
	_, found := p.listing().Find(name)
	return found
}

// control waits until the panel has one of that name, and has done all that it was asked for. Its rectangles are in CSS pixels.
func (p *tab) control(name string) (c ui.Control) {
	p.t.Helper()
	var l harness.Listing
	p.await(fmt.Sprintf("the control %q", name), func() (found bool) {
		l = p.listing()
		c, found = l.Find(name)
		return found && l.Settled
	})
	return harness.Scaled(c, l.Scale/p.density)
}

func (p *tab) awaitValue(name, value string) {
	p.t.Helper()
	p.await(fmt.Sprintf("%q in %q", value, name), func() bool { return p.control(name).Value == value })
}

// in is a point of a control, given by shares of its width and height. It first scrolls that into sight, with the wheel.
func (p *tab) in(name string, across, down float64) (at image.Point) {
	p.t.Helper()
	p.await(fmt.Sprintf("%q to be in sight", name), func() bool {
		c := p.control(name)
		x, y := c.Rect.X+across*c.Rect.W, c.Rect.Y+down*c.Rect.H
		at = image.Pt(int(x), int(y))
		if c.Area == (ui.Rect{}) || c.Area.Has(x, y) {
			return true
		}
		p.wheel(image.Pt(int(c.Area.X)+4, int(c.Area.Y)+4), math.Copysign(100, y-c.Area.Y), 0)
		p.await("the panel to scroll", func() bool { return p.control(name).Rect != c.Rect })
		return false
	})
	return at
}

// gesture does something that a control takes, and waits until the server has done what that asks for.
func (p *tab) gesture(do func()) {
	p.t.Helper()
	before := p.listing().Gesture
	do()
	p.await("the panel to answer", func() bool {
		l := p.listing()
		return l.Gesture > before && l.Settled
	})
}

// press clicks on each of some controls in turn.
func (p *tab) press(names ...string) {
	p.t.Helper()
	for _, name := range names {
		at := p.in(name, 0.5, 0.5)
		p.gesture(func() { p.click(at) })
	}
}

// edit clicks on a field, and selects its text.
func (p *tab) edit(field string) {
	p.t.Helper()
	p.press(field)
	p.awaitThat("document.activeElement === typing")
	p.key("a", control)
}

// hidePanel leaves the whole tab to the scene.
func (p *tab) hidePanel() {
	p.t.Helper()
	p.key("Tab", 0)
	p.await("the controls to go", func() bool { return !p.has("Menu") })
}
