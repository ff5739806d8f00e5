//go:build linux

package harness

import (
	"fmt"
	"image"
	"image/color"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// Window is a top-level window. Positions in it are pixels from its top left corner.
// Methods return once the X server has the change; the program may not have answered it yet.
type Window struct {
	d  *Display
	ID string // This is the X window's id in decimal, as xdotool takes it.
}

// Title is the window's title.
func (w Window) Title() string {
	w.d.s.t.Helper()
	return w.d.Xdotool("getwindowname", w.ID)
}

// Size is the window's size in pixels.
func (w Window) Size() (width, height int) {
	w.d.s.t.Helper()
	bounds := w.bounds()
	return bounds.Dx(), bounds.Dy()
}

// Visible reports whether the window is neither minimised nor closed.
func (w Window) Visible() bool {
	w.d.s.t.Helper()
	var visible bool
	w.d.connected(func(x connection) { visible = x.viewable(w.ID) })
	return visible
}

// Listed reports whether the window manager has the window, minimised or not, as a task bar would.
func (w Window) Listed() bool {
	w.d.s.t.Helper()
	_, err := w.d.tool("xdotool", "get_desktop_for_window", w.ID)
	return err == nil
}

// Resize sets the window's size.
func (w Window) Resize(width, height int) {
	w.d.s.t.Helper()
	w.d.Xdotool("windowsize", w.ID, strconv.Itoa(width), strconv.Itoa(height))
	w.await(fmt.Sprintf("be %dx%d", width, height), func() bool { return w.bounds().Size() == image.Pt(width, height) })
}

// Move puts the window's corner at a point of the screen.
func (w Window) Move(x, y int) {
	w.d.s.t.Helper()
	w.d.Xdotool("windowmove", "--", w.ID, strconv.Itoa(x), strconv.Itoa(y))
	w.await(fmt.Sprintf("be at %d,%d", x, y), func() bool { return w.bounds().Min == image.Pt(x, y) })
}

// Close asks the program to close the window, as the title bar's button does, and waits until it is off the screen.
func (w Window) Close() {
	w.d.s.t.Helper()
	var sent bool
	w.d.connected(func(x connection) { sent = x.askToClose(w.ID) })
	if !sent {
		w.d.s.t.Fatalf("window %s is already gone", w.ID)
	}
	w.await("close", func() bool { return !w.Visible() })
}

// Minimise iconifies the window or, with no window manager, unmaps it.
func (w Window) Minimise() {
	w.d.s.t.Helper()
	w.manage("windowminimize", "windowunmap")
	w.await("be minimised", func() bool { return !w.Visible() })
}

// Restore undoes Minimise.
func (w Window) Restore() {
	w.d.s.t.Helper()
	w.manage("windowactivate", "windowmap")
	w.await("be restored", w.Visible)
}

// Key presses and releases a key, named as xdotool does: "space", "F11", "ctrl+s".
func (w Window) Key(name string) {
	w.d.s.t.Helper()
	w.front()
	w.d.Xdotool("key", name)
}

// Type types text.
func (w Window) Type(text string) {
	w.d.s.t.Helper()
	w.front()
	w.d.Xdotool("type", "--", text)
}

// Drop drops files on the window, as a file manager does.
func (w Window) Drop(paths ...string) {
	w.d.s.t.Helper()
	var files []string
	for _, path := range paths {
		files = append(files, (&url.URL{Scheme: "file", Path: path}).String())
	}
	w.d.connected(func(x connection) {
		finished := x.drop(w.ID, strings.Join(files, "\r\n"))
		w.await("take the file", finished)
	})
}

// Hover rests the pointer on a point.
func (w Window) Hover(x, y int) {
	w.d.s.t.Helper()
	w.front()
	w.d.Xdotool(pointTo(w.bounds().Min, x, y)...)
}

// Drag moves the pointer with a button held: 1 is left, 2 middle and 3 right.
func (w Window) Drag(button, x0, y0, x1, y1 int) {
	w.d.s.t.Helper()
	w.front()
	const steps = 8
	origin := w.bounds().Min
	held := strconv.Itoa(button)
	args := append(pointTo(origin, x0, y0), "mousedown", held)
	for i := 1; i <= steps; i++ {
		// The pauses imitate a hand, so that frames may be drawn while the button is down.
		args = slices.Concat(args, []string{"sleep", "0.02"}, pointTo(origin, x0+(x1-x0)*i/steps, y0+(y1-y0)*i/steps))
	}
	w.d.Xdotool(append(args, "mouseup", held)...)
}

// Click presses and releases a button at once, as a touchpad's tap does.
func (w Window) Click(button, x, y int) {
	w.d.s.t.Helper()
	w.front()
	w.d.Xdotool(append(pointTo(w.bounds().Min, x, y), "click", "--delay", "0", strconv.Itoa(button))...)
}

// Wheel turns the wheel over a point: up for positive clicks, down for negative.
func (w Window) Wheel(x, y, clicks int) {
	w.d.s.t.Helper()
	w.front()
	button := "4"
	if clicks < 0 {
		button = "5"
		clicks = -clicks
	}
	turns := slices.Repeat([]string{"click", "--delay", "0", button}, clicks)
	w.d.Xdotool(append(pointTo(w.bounds().Min, x, y), turns...)...)
}

// Shot raises the window and returns the part of it that is on the screen.
func (w Window) Shot() *image.NRGBA {
	w.d.s.t.Helper()
	w.front()
	dump, err := w.d.tool("xwd", "-silent", "-nobdrs", "-id", w.ID)
	w.d.s.check(err)
	picture, err := decodeXWD(dump)
	w.d.s.check(err)
	return picture
}

// Pixel is the colour at a point that no other window covers. It is far quicker than Shot.
func (w Window) Pixel(x, y int) (c color.NRGBA) {
	w.d.s.t.Helper()
	w.d.connected(func(to connection) { c = to.pixel(w.ID, x, y) })
	return c
}

// pointTo returns the arguments of xdotool that move the pointer to x, y from origin.
func pointTo(origin image.Point, x, y int) []string {
	return strings.Fields(fmt.Sprintf("mousemove %d %d", max(origin.X+x, 0), max(origin.Y+y, 0)))
}

// front raises and focuses the window, so that it gets real input and needs no synthetic events.
func (w Window) front() {
	w.d.s.t.Helper()
	if !w.d.managed {
		w.d.Xdotool("windowraise", w.ID, "windowfocus", w.ID)
		return
	}
	w.await("get the focus", func() bool {
		w.d.Xdotool("getwindowname", w.ID, "windowactivate", w.ID) // getwindowname fails at once if the window is gone.
		active, _ := w.d.tool("xdotool", "getactivewindow")
		return strings.TrimSpace(string(active)) == w.ID && w.Visible()
	})
}

// manage runs one of two xdotool commands, depending on whether there is a window manager.
func (w Window) manage(withManager, without string) {
	w.d.s.t.Helper()
	if w.d.managed {
		w.d.Xdotool(withManager, w.ID)
	} else {
		w.d.Xdotool(without, w.ID)
	}
}

func (w Window) bounds() image.Rectangle {
	w.d.s.t.Helper()
	var bounds image.Rectangle
	w.d.connected(func(x connection) { bounds = x.bounds(w.ID) })
	if bounds.Empty() {
		w.d.s.t.Fatalf("window %s is gone", w.ID)
	}
	return bounds
}

func (w Window) await(what string, cond func() bool) {
	w.d.s.t.Helper()
	Eventually(w.d.s.t, "window "+w.ID+" to "+what, cond)
}
