// Package ui is a small immediate-mode toolkit: a function lays out the widgets, once for each
// input and once more to paint, and each widget says what that input did to it. It knows no GPU.
// Lengths are the scene's pixels, from the top left.
package ui

import "slices"

// Rect is a rectangle.
type Rect struct{ X, Y, W, H float64 }

// Has reports whether a point is inside.
func (r Rect) Has(x, y float64) bool { return x >= r.X && x < r.X+r.W && y >= r.Y && y < r.Y+r.H }

// Inset shrinks the rectangle from each side.
func (r Rect) Inset(x, y float64) Rect { return Rect{r.X + x, r.Y + y, r.W - 2*x, r.H - 2*y} }

// Right is its last part of that width.
func (r Rect) Right(width float64) Rect { return Rect{r.X + r.W - width, r.Y, width, r.H} }

// Column is one of n equal parts side by side, with a gap between them.
func (r Rect) Column(i, n int) Rect {
	const gap = 5
	width := (r.W + gap) / float64(n)
	return Rect{r.X + float64(i)*width, r.Y, width - gap, r.H}
}

// Middle is the y of its middle.
func (r Rect) Middle() float64 { return r.Y + r.H/2 }

// Color is sRGB and straight alpha, from 0 to 1.
type Color = [4]float64

// Painter draws.
type Painter interface {
	Size() (width, height float64)
	Pixel() float64 // the size of one of the device's
	Fill(r Rect, radius float64, color Color)
	Gradient(r Rect, colors []Color) // from left to right
	// Text centres a line on y. With align 0 it starts at x, and with 1 it ends there.
	Text(text string, size, x, y, align float64, color Color)
	Width(text string, size float64) float64
	Clip(r Rect) // the zero Rect for nothing
}

// blind measures, and draws nothing.
type blind struct{ Painter }

func (blind) Fill(Rect, float64, Color)                              {}
func (blind) Gradient(Rect, []Color)                                 {}
func (blind) Text(string, float64, float64, float64, float64, Color) {}
func (blind) Clip(Rect)                                              {}

// Kind is a kind of input.
type Kind int

// The kinds.
const (
	none Kind = iota
	Move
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
	X, Y    float64 // of a Move
	Notches float64
	Rune    rune
}

// UI is what lasts from one layout to the next. It is for one thread.
type UI struct {
	Painter
	X, Y float64 // the cursor
	Tip  string  // the help of the widget under it

	queue []Input
	in    Input
	clip  Rect
	held  string // the widget that the button went down on
	entry entry
}

// Offer queues an input for the next Run.
func (u *UI) Offer(in Input) {
	if n := len(u.queue); n > 0 && in.Kind == Move && u.queue[n-1].Kind == Move {
		u.queue = u.queue[:n-1]
	}
	u.queue = append(u.queue, in)
}

// Behind reports whether queued input may yet give or take the keyboard.
func (u *UI) Behind() bool {
	return slices.ContainsFunc(u.queue, func(in Input) bool {
		return in.Kind == Press || in.Kind == Release || in.Kind == Enter || in.Kind == Cancel
	})
}

// Typing reports whether a text field has the keyboard.
func (u *UI) Typing() bool { return u.entry.id != "" }

// Holding reports whether a widget has the mouse.
func (u *UI) Holding() bool { return u.held != "" }

// Run lays out once for each queued input, and then paints.
func (u *UI) Run(p Painter, layout func()) {
	for _, in := range append(u.queue, Input{}) {
		if u.in, u.Painter, u.Tip, u.entry.seen = in, (blind{p}), "", false; in.Kind == none {
			u.Painter = p
		}
		if in.Kind == Move {
			u.X, u.Y = in.X, in.Y
		}
		if layout(); in.Kind == Release {
			u.held = ""
		}
		if !u.entry.seen {
			u.entry = entry{}
		}
	}
	u.queue = u.queue[:0]
}

// Within confines what follows, and the cursor's reach, to r; the zero Rect ends that.
func (u *UI) Within(r Rect) {
	u.clip = r
	u.Clip(r)
}

// Over reports whether the cursor is on r and free.
func (u *UI) Over(r Rect) bool { return u.held == "" && u.on(r) }

func (u *UI) on(r Rect) bool { return r.Has(u.X, u.Y) && (u.clip == Rect{} || u.clip.Has(u.X, u.Y)) }

// Scrolled is how far the wheel turned over r.
func (u *UI) Scrolled(r Rect) float64 {
	if u.in.Kind == Wheel && u.on(r) {
		return u.in.Notches
	}
	return 0
}

// grab reports whether the widget has the mouse, giving it that if the button went down on r.
func (u *UI) grab(id string, r Rect) bool {
	if u.in.Kind == Press && u.Over(r) {
		u.held = id
	}
	return u.held == id
}

// Clicked reports whether the button went down and up on r.
func (u *UI) Clicked(id string, r Rect) bool { return u.grab(id, r) && u.in.Kind == Release && u.on(r) }

// Dragged gives the cursor's place across r, from 0 to 1, whenever a drag that began there moves.
func (u *UI) Dragged(id string, r Rect) (at float64, moved bool) {
	return max(0, min(1, (u.X-r.X)/r.W)), u.grab(id, r.Inset(-6, 0)) && (u.in.Kind == Press || u.in.Kind == Move)
}
