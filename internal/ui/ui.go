// Package ui is a small immediate-mode toolkit: a function lays out the widgets, once for each
// input and once more to paint, and each widget says what that input did to it. It knows no GPU.
// Lengths are the scene's pixels, from the top left.
//
// Each widget has a name, in words that a user would use. It tells the widget from the others between
// two layouts, and lets a test find it.
package ui

import "slices"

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
	Tab
	Backspace
	Delete
	Left
	Right
	Up
	Down
	Home
	End
	SelectAll
	Copy
	Cut
)

// Input is one thing that the user did.
type Input struct {
	Kind    Kind
	X, Y    float64 // A Move goes to this place.
	Notches float64 // A Wheel turns this far.
	Text    string  // A Char types or pastes this.

	Shift, Control bool
	Double         bool // A Press is the second of a double click.
}

// Control is a widget as it was last painted.
type Control struct {
	Name, Value string
	Rect        Rect
	// Area is the part that scrolls, if the control lies in one. It may be out of sight there.
	Area Rect
}

// UI is the state that lasts from one layout to the next. Only one thread may use it.
type UI struct {
	Painter
	X, Y float64 // This is where the cursor is.
	Tip  string  // A layout sets this to the tooltip of the widget under the cursor.

	// Copied is text for the clipboard. The owner empties it.
	Copied string
	// Gesture counts the user's acts. It stays the same throughout a drag.
	Gesture uint64
	// Controls are those that take input, if Lists is set.
	Controls []Control
	Lists    bool

	queue []Input
	input Input // The current layout handles this. It is zero for one that only paints.
	clip  Rect

	active  string // The mouse button went down on the widget with this name, and is still down.
	grabbed Point  // It went down there.
	pressed Input  // This was the Press.
	focused string // The arrow keys move the slider with this name.
	editing textEdit
	fields  fieldOrder
	menu    menu
	scrolls map[string]*scrollState

	// A dialog or a menu lies on a higher level than what it covers. Only the highest takes input.
	level, topLevel int
	solids          []Rect // The mouse is the interface's there, and not the picture's.
}

// Queue holds an input for the next Run. Of several moves in a row, it keeps the last.
func (u *UI) Queue(in Input) {
	if n := len(u.queue); n > 0 && in.Kind == Move && u.queue[n-1].Kind == Move {
		u.queue = u.queue[:n-1]
	}
	u.queue = append(u.queue, in)
}

// FocusPending reports whether queued input may change who gets the keyboard or the mouse, so that
// TakesKeys and Covers are not up to date.
func (u *UI) FocusPending() bool {
	return slices.ContainsFunc(u.queue, func(in Input) bool { return slices.Contains([]Kind{Press, Release, Enter, Cancel, Tab}, in.Kind) })
}

// Typing reports whether a text field has the keyboard.
func (u *UI) Typing() bool { return u.editing.name != "" }

// TakesKeys reports whether a field, a menu or a dialog has the keyboard.
func (u *UI) TakesKeys() bool { return u.Typing() || u.Modal() }

// Modal reports whether a menu or a dialog is open.
func (u *UI) Modal() bool { return u.topLevel > 0 }

// Holding reports whether a widget has the mouse.
func (u *UI) Holding() bool { return u.active != "" }

// Covers reports whether the mouse is the interface's at a point.
func (u *UI) Covers(x, y float64) bool {
	return u.topLevel > 0 || slices.ContainsFunc(u.solids, func(r Rect) bool { return r.Has(x, y) })
}

// Solid keeps the mouse from the picture in a rectangle.
func (u *UI) Solid(r Rect) { u.solids = append(u.solids, r) }

// Raise puts what is laid out next over all that has been, which then takes no input.
func (u *UI) Raise() { u.level++ }

// Run calls layout for each queued input, and then to paint.
func (u *UI) Run(p Painter, layout func()) {
	for _, in := range u.queue {
		u.layOut(Measurer{p}, in, layout)
		if in.Kind != Move && in.Kind != Char { // What it has opened or chosen must be there for the next input.
			u.layOut(Measurer{p}, Input{}, layout)
		}
	}
	u.queue = u.queue[:0]
	u.layOut(p, Input{}, layout)
}

func (u *UI) layOut(p Painter, in Input, layout func()) {
	u.Painter = p
	u.input = in
	u.Tip = ""
	u.level = 0
	u.solids = u.solids[:0]
	u.Controls = u.Controls[:0]
	u.editing.laidOut = false
	u.fields.begin()
	switch in.Kind {
	case Move:
		u.X, u.Y = in.X, in.Y
	case Press:
		u.pressed = in
		u.grabbed = Point{u.X, u.Y}
		u.focused = ""
	}
	if in.Kind == Press || in.Kind > Char {
		u.Gesture++
	}
	layout()
	u.layOutMenu()
	u.topLevel = u.level
	if in.Kind == Release {
		u.active = ""
	}
	if !u.editing.laidOut {
		u.editing = textEdit{}
	}
}

// list makes a widget one of the Controls.
func (u *UI) list(name string, r Rect, value string) {
	if u.Lists && u.level >= u.topLevel {
		u.Controls = append(u.Controls, Control{name, value, r, u.clip})
	}
}

// Readout lists something that only shows a value among the Controls.
func (u *UI) Readout(name string, r Rect, value string) { u.list(name, r, value) }

// Within confines the drawing and the mouse input of a layout to r.
func (u *UI) Within(r Rect, layout func()) {
	outer := u.clip
	u.clip = r.within(outer)
	u.Clip(u.clip)
	layout()
	u.clip = outer
	u.Clip(outer)
}

// Shows reports whether any of r is in sight, so that it is worth drawing.
func (u *UI) Shows(r Rect) bool { return r.within(u.clip).H > 0 }

// Over reports whether the cursor is on r, and no widget has the mouse.
func (u *UI) Over(r Rect) bool { return u.active == "" && u.cursorOn(r) }

func (u *UI) cursorOn(r Rect) bool { return u.level >= u.topLevel && r.within(u.clip).Has(u.X, u.Y) }

// Help gives a rectangle a tooltip.
func (u *UI) Help(r Rect, tip string) {
	if u.Over(r) {
		u.Tip = tip
	}
}

// Took reports whether the input is a key of a kind for the present level. No later widget then sees it.
func (u *UI) Took(kind Kind) bool {
	if u.input.Kind != kind || u.level < u.topLevel {
		return false
	}
	u.input.Kind = 0
	return true
}

// Scrolled returns how far the wheel turned over r. No later widget then sees it.
func (u *UI) Scrolled(r Rect) float64 {
	if u.cursorOn(r) && u.Took(Wheel) {
		return u.input.Notches
	}
	return 0
}

// Pressed gives the widget the mouse, and reports that, if the button has just gone down on r.
func (u *UI) Pressed(name string, r Rect) bool {
	if u.input.Kind != Press || !u.Over(r) {
		return false
	}
	u.active = name
	return true
}

// LastPress is the input with which the button last went down.
func (u *UI) LastPress() Input { return u.pressed }

// Clicked reports whether the button went down and up on r.
func (u *UI) Clicked(name string, r Rect, value string) bool {
	u.list(name, r, value)
	u.Pressed(name, r)
	return u.active == name && u.input.Kind == Release && u.cursorOn(r)
}

// Drag is what the mouse does to a widget.
type Drag struct {
	Held  bool
	Began bool  // The button has just gone down.
	Moved bool  // It has, or the mouse has moved since.
	By    Point // This leads from where it went down to the cursor.
}

// Dragged follows a drag that begins on r.
func (u *UI) Dragged(name string, r Rect, value string) Drag {
	u.list(name, r, value)
	began := u.Pressed(name, r)
	held := u.active == name
	return Drag{held, began, began || held && u.input.Kind == Move, Point{u.X - u.grabbed[0], u.Y - u.grabbed[1]}}
}
