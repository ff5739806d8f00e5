//go:build linux

package page

import (
	"encoding/json"
	"fmt"
	"image"
	"math"
	"os"
	"path/filepath"
	"slices"

	"tandem/internal/ui"
)

// listing is what the server says of a viewer's controls. Scale turns their rectangles into the picture's pixels.
type listing struct {
	Scale    float64
	Gesture  uint64
	Settled  bool
	Controls []ui.Control
}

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

// listing is empty until the viewer has first been painted.
func (p *tab) listing() (l listing) {
	p.t.Helper()
	if text, err := os.ReadFile(filepath.Join(p.controls, fmt.Sprintf("page%d.json", p.socket))); err == nil {
		p.check(json.Unmarshal(text, &l))
	}
	return l
}

// find takes the last control of a name, which lies on top.
func (l listing) find(name string) (ui.Control, bool) {
	for _, c := range slices.Backward(l.Controls) {
		if c.Name == name {
			return c, true
		}
	}
	return ui.Control{}, false
}

func (p *tab) has(name string) bool {
	p.t.Helper()
	_, found := p.listing().find(name)
	return found
}

// control waits until the panel has one of that name, and has done all that it was asked for. Its rectangles are in CSS pixels.
func (p *tab) control(name string) (c ui.Control) {
	p.t.Helper()
	var l listing
	p.await(fmt.Sprintf("the control %q", name), func() (found bool) {
		l = p.listing()
		c, found = l.find(name)
		return found && l.Settled
	})
	scale := l.Scale / p.density
	for _, r := range []*ui.Rect{&c.Rect, &c.Area} {
		*r = ui.Rect{X: r.X * scale, Y: r.Y * scale, W: r.W * scale, H: r.H * scale}
	}
	return c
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
