//go:build linux

package windows

import (
	"fmt"
	"image"
	"testing"

	"tandem/e2e/internal/harness"
)

// From 5 away with a field of 40°, one unit is 33 of the window's 120 pixels.
func TestOrbitPanAndZoom(t *testing.T) {
	d := newDesk(t)
	d.run("dots")
	w := d.x.Window("Dots")
	home := d.rendered("dots", 0)
	d.awaitPicture(w, home)
	for _, c := range []struct {
		name       string
		do         func()
		red, green image.Point
	}{
		{"half an orbit", func() { w.Drag(1, 20, 60, 140, 60) }, image.Pt(80, 60), image.Pt(47, 60)},
		{"a pan", func() { w.Drag(3, 80, 60, 60, 90) }, image.Pt(60, 90), image.Pt(93, 90)},
		{"a pan with Shift", func() { d.holding("shift", func() { w.Drag(1, 80, 60, 90, 20) }) }, image.Pt(90, 20), image.Pt(123, 20)},
		{"a zoom in", func() { w.Wheel(10, 10, 4) }, image.Pt(80, 60), image.Pt(140, 60)},
		{"a zoom out", func() { w.Wheel(10, 10, -4) }, image.Pt(80, 60), image.Pt(98, 60)},
	} {
		c.do()
		harness.Eventually(t, c.name, func() bool {
			shot := w.Shot()
			return at(shot, red, c.red.X, c.red.Y) && at(shot, green, c.green.X, c.green.Y)
		})
		w.Key("c")
		d.awaitPicture(w, home)
	}
}

func TestKernelsGetTheMouseUnlessAltIsHeld(t *testing.T) {
	d := newDesk(t)
	p := d.run("paper", "--set", "work=5000000") // a tap then falls between two frames
	w := d.x.Window("Paper")
	awaitInk := func(want image.Rectangle) {
		harness.Eventually(t, fmt.Sprint("ink at ", want), func() bool { box, _ := find(w.Shot(), red); return box == want })
	}
	cell := image.Rect(32, 16, 48, 32)
	w.Click(1, 40, 24)
	awaitInk(cell)
	d.holding("alt", func() { w.Drag(1, 70, 70, 102, 118) })
	awaitInk(cell.Add(image.Pt(32, 48)))
	w.Close()
	if got := d.finish(p)[0].Probes["inked"]; got != 1 {
		t.Errorf("%v cells are inked, want the one that was clicked", got)
	}
}

func TestADragLeavesAWholeStroke(t *testing.T) {
	d := newDesk(t)
	p := d.run("paper", "--set", "steps_per_frame=16")
	w := d.x.Window("Paper")
	for _, c := range []struct {
		xdotool []string
		ink     image.Rectangle
	}{
		{[]string{"mousemove", "--window", w.ID, "24", "24", "mousedown", "1"}, image.Rect(16, 16, 32, 32)},
		{[]string{"mousemove", "--window", w.ID, "104", "24"}, image.Rect(16, 16, 112, 32)},
	} {
		d.x.Xdotool(c.xdotool...)
		harness.Eventually(t, fmt.Sprint("ink at ", c.ink), func() bool { box, _ := find(w.Shot(), red); return box == c.ink })
	}
	d.x.Xdotool("mouseup", "1")
	w.Close()
	if got := d.finish(p)[0].Probes["inked"]; got != 6 {
		t.Errorf("%v cells are inked, want the 6 that the mouse jumped along", got)
	}
}

func (d desk) holding(key string, do func()) {
	d.x.Xdotool("keydown", key)
	do()
	d.x.Xdotool("keyup", key)
}
