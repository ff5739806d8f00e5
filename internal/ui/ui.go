// Package ui is a small immediate-mode toolkit: a function lays out the widgets, once for each
// input and once more to paint, and each widget says what that input did to it. It knows no GPU.
// Lengths are the scene's pixels, from the top left.
package ui

import (
	"slices"

	"tandem/internal/ui/glyphs"
	"tandem/internal/ui/plot"
)

// Rect is a rectangle.
type Rect struct{ X, Y, W, H float64 }

// Has reports whether a point is inside.
func (r Rect) Has(x, y float64) bool { return x >= r.X && x < r.X+r.W && y >= r.Y && y < r.Y+r.H }

// Inset shrinks the rectangle from each side.
func (r Rect) Inset(x, y float64) Rect { return Rect{r.X + x, r.Y + y, r.W - 2*x, r.H - 2*y} }

// Right returns the part of that width at the right edge.
func (r Rect) Right(width float64) Rect { return Rect{r.X + r.W - width, r.Y, width, r.H} }

// Column returns part i of n equal parts side by side, with a gap between them.
func (r Rect) Column(i, n int) Rect {
	const gap = 5
	width := (r.W + gap) / float64(n)
	return Rect{r.X + float64(i)*width, r.Y, width - gap, r.H}
}

// Middle returns the y halfway down.
func (r Rect) Middle() float64 { return r.Y + r.H/2 }

// Color is sRGB and straight alpha, from 0 to 1.
type Color = [4]float64

// Painter draws shapes and text for the widgets.
type Painter interface {
	Size() (width, height float64)
	// Pixel returns the size of one of the device's pixels.
	Pixel() float64
	// Fill draws a rectangle whose corners are rounded by radius.
	Fill(r Rect, radius float64, color Color)
	// Gradient blends through the colours from left to right.
	Gradient(r Rect, colors []Color)
	// Text centres a line on y. With align 0 it starts at x, and with 1 it ends there.
	Text(text string, size, x, y, align float64, color Color)
	// Plot draws a plot in r.
	Plot(r Rect, p *plot.Plot)
	// Fonts measures and breaks text.
	Fonts() *glyphs.Shaper
	// Clip confines later drawing to r. The zero Rect ends that.
	Clip(r Rect)
}

// measurer is a Painter that measures but does not draw, for the layouts that only handle input.
type measurer struct{ Painter }

func (measurer) Fill(Rect, float64, Color)                              {}
func (measurer) Gradient(Rect, []Color)                                 {}
func (measurer) Text(string, float64, float64, float64, float64, Color) {}
func (measurer) Plot(Rect, *plot.Plot)                                  {}
func (measurer) Clip(Rect)                                              {}

// Kind is a kind of input.
type Kind int

// These are the kinds of input. Those from Char on are keys.
const (
	Move Kind = iota + 1
	Press
	Release
	Wheel
	Char
	Enter
	Cancel
	Backspace
	Delete
	Left
	Right
	Home
	End
)

// Input is one thing that the user did.
type Input struct {
	Kind    Kind
	X, Y    float64 // A Move goes to this place.
	Notches float64 // A Wheel turns this far.
	Rune    rune    // A Char types this.
}

// UI is the state that lasts from one layout to the next. Only one thread may use it.
type UI struct {
	Painter
	X, Y float64 // This is where the cursor is.
	Tip  string  // A layout sets this to the tooltip of the widget under the cursor.

	queue   []Input
	input   Input // The current layout handles this. It is zero for the layout that paints.
	clip    Rect
	active  string // The mouse button went down on the widget with this id, and is still down.
	editing textEdit
}

// Queue holds an input for the next Run. Of several moves in a row, it keeps the last.
func (u *UI) Queue(in Input) {
	if n := len(u.queue); n > 0 && in.Kind == Move && u.queue[n-1].Kind == Move {
		u.queue = u.queue[:n-1]
	}
	u.queue = append(u.queue, in)
}

// FocusPending reports whether queued input may change which widget has the keyboard, so that Typing is
// not up to date.
func (u *UI) FocusPending() bool {
	return slices.ContainsFunc(u.queue, func(in Input) bool {
		return in.Kind == Press || in.Kind == Release || in.Kind == Enter || in.Kind == Cancel
	})
}

// Typing reports whether a text field has the keyboard.
func (u *UI) Typing() bool { return u.editing.id != "" }

// Holding reports whether a widget has the mouse.
func (u *UI) Holding() bool { return u.active != "" }

// Run calls layout once for each queued input, and then once more to paint.
func (u *UI) Run(p Painter, layout func()) {
	for _, in := range u.queue {
		u.layOut(measurer{p}, in, layout)
	}
	u.queue = u.queue[:0]
	u.layOut(p, Input{}, layout)
}

func (u *UI) layOut(p Painter, in Input, layout func()) {
	u.Painter = p
	u.input = in
	u.Tip = ""
	u.editing.laidOut = false
	if in.Kind == Move {
		u.X, u.Y = in.X, in.Y
	}
	layout()
	if in.Kind == Release {
		u.active = ""
	}
	if !u.editing.laidOut {
		u.editing = textEdit{}
	}
}

// Within confines later drawing and mouse input to r. The zero Rect ends that.
func (u *UI) Within(r Rect) {
	u.clip = r
	u.Clip(r)
}

// Over reports whether the cursor is on r, and no widget has the mouse.
func (u *UI) Over(r Rect) bool { return u.active == "" && u.cursorOn(r) }

func (u *UI) cursorOn(r Rect) bool {
	return r.Has(u.X, u.Y) && (u.clip == Rect{} || u.clip.Has(u.X, u.Y))
}

// Scrolled returns how far the wheel turned over r.
func (u *UI) Scrolled(r Rect) float64 {
	if u.input.Kind == Wheel && u.cursorOn(r) {
		return u.input.Notches
	}
	return 0
}

// captureMouse gives the widget the mouse if the button has just gone down on r.
func (u *UI) captureMouse(id string, r Rect) {
	if u.input.Kind == Press && u.Over(r) {
		u.active = id
	}
}

// Clicked reports whether the button went down and up on r.
func (u *UI) Clicked(id string, r Rect) bool {
	u.captureMouse(id, r)
	return u.active == id && u.input.Kind == Release && u.cursorOn(r)
}

// Dragged returns the cursor's place across r, from 0 to 1, and whether a drag that began on r has
// just started or moved.
func (u *UI) Dragged(id string, r Rect) (at float64, moved bool) {
	u.captureMouse(id, r.Inset(-6, 0))
	at = max(0, min(1, (u.X-r.X)/r.W))
	moved = u.active == id && (u.input.Kind == Press || u.input.Kind == Move)
	return at, moved
}
