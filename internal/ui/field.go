package ui

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// textEdit is the state of the text field that has the keyboard. It is zero if none has.
type textEdit struct {
	name string
	text []rune
	// The selection lies between these two. The first rune in sight is first.
	caret, anchor, first int

	changed bool
	fresh   bool // The mouse has not been released since the click that gave it the keyboard.
	laidOut bool // The field was part of the current layout. If it is not, the edit is dropped.
}

// fieldOrder is the order in which Tab goes through the fields.
type fieldOrder struct {
	last, now []string
	wanted    string // This one is to get the keyboard.
	reveal    Rect   // It has, and is to be scrolled into sight.
}

func (f *fieldOrder) begin() { f.last, f.now = f.now, f.last[:0] }

// Value is what a field holds.
type Value struct {
	Shown string
	Exact string // Editing starts from this.
	Dim   bool   // It is a default, or follows from something else.
	Text  bool   // It is words, which start at the left, and not a number.
}

// Typed is what an input has done to a field.
type Typed struct {
	Text    string
	Changed bool // The user has settled on a new text.
	Entered bool // They have pressed Enter.
}

// Focus gives the field of that name the keyboard, when it is next laid out.
func (u *UI) Focus(name string) { u.fields.wanted = name }

// Field shows a value, which a click lets the user edit. Enter, Tab or a click elsewhere settles it, and
// Up and Down nudge a number.
func (u *UI) Field(name string, r Rect, v Value) (typed Typed) {
	e := &u.editing
	u.list(name, r, v.Shown)
	if u.level >= u.topLevel {
		u.fields.now = append(u.fields.now, name)
	}
	if pressed := u.Pressed(name, r); pressed && e.name != name {
		u.Focus(name) // The field that has the keyboard must first see the press, wherever it is laid out.
	} else if u.fields.wanted == name && u.input.Kind == 0 {
		text := []rune(v.Exact)
		*e = textEdit{name: name, text: text, caret: len(text), fresh: u.active == name}
		u.fields.wanted = ""
		u.fields.reveal = r
	}
	if e.name == name {
		e.laidOut = true
		typed = u.edit(r, e)
	}
	if e.name == name {
		u.paintEdit(r, e)
		return typed
	}
	u.Box(r, SunkenColor, u.outlineOf(r))
	color := TextColor
	if v.Dim {
		color = DimTextColor
	}
	if v.Text {
		u.Label(r.Inset(7, 0), v.Shown, 0, color)
	} else {
		u.Number(r.Inset(7, 0), v.Shown, 1, color)
	}
	return typed
}

// edit applies the input to the field that has the keyboard.
func (u *UI) edit(r Rect, e *textEdit) (typed Typed) {
	in := u.input
	switch {
	case u.Took(Cancel):
		*e = textEdit{}
	case u.Took(Enter) || u.Took(Tab) || in.Kind == Press && !u.cursorOn(r):
		typed = Typed{string(e.text), e.changed, in.Kind == Enter}
		if order := u.fields.last; in.Kind == Tab && len(order) > 0 {
			step := 1
			if in.Shift {
				step = len(order) - 1
			}
			u.Focus(order[(slices.Index(order, e.name)+step)%len(order)])
		}
		*e = textEdit{}
	case u.Took(Up) || u.Took(Down):
		typed.Changed = e.nudge(in)
		typed.Text = string(e.text)
	case u.Took(Copy) || u.Took(Cut):
		from, to := e.selection()
		u.Copied = string(e.text[from:to])
		if in.Kind == Cut {
			e.replace(from, to, "")
		}
	case in.Kind == Release:
		e.fresh = false
	case in.Kind == Press && in.Double:
		e.handle(Input{Kind: SelectAll})
	case u.active == e.name && !e.fresh && (in.Kind == Press || in.Kind == Move):
		e.moveCaret(u.runeAt(e, u.X-r.X-7), in.Kind == Move || in.Shift)
	default:
		e.handle(in)
	}
	return typed
}

// runeAt is the place between two runes that is nearest to a distance from the field's left.
func (u *UI) runeAt(e *textEdit, x float64) int {
	at := e.first
	for at < len(e.text) && u.Width(string(e.text[e.first:at]), FontSize)+u.Width(string(e.text[at]), FontSize)/2 < x {
		at++
	}
	return at
}

// paintEdit draws the field that has the keyboard, scrolled so that the caret is in view.
func (u *UI) paintEdit(r Rect, e *textEdit) {
	u.Box(r, SunkenColor, AccentColor)
	inner := r.Inset(7, 0)
	xOf := func(at int) float64 { return inner.X + u.Width(string(e.text[e.first:max(at, e.first)]), FontSize) }
	e.first = min(e.first, e.caret)
	for xOf(e.caret) > inner.X+inner.W && e.first < e.caret {
		e.first++
	}
	u.Within(r.Inset(4, 0), func() {
		from, to := e.selection()
		u.Fill(Rect{xOf(from), r.Y + 4, xOf(to) - xOf(from), r.H - 8}, 0, SelectedColor)
		u.Fill(Rect{xOf(e.caret), r.Y + 4, 1, r.H - 8}, 0, TextColor)
		u.Text(string(e.text[e.first:]), FontSize, inner.X, r.Middle(), 0, TextColor)
	})
}

func (e *textEdit) selection() (from, to int) { return min(e.caret, e.anchor), max(e.caret, e.anchor) }

// handle applies a key to the text, and ignores any other input.
func (e *textEdit) handle(in Input) {
	from, to := e.selection()
	before, after := from, to
	if from == to || in.Shift && in.Kind != Backspace && in.Kind != Delete {
		before, after = max(0, e.caret-1), min(len(e.text), e.caret+1)
	}
	switch in.Kind {
	case Char:
		e.replace(from, to, strings.NewReplacer("\r\n", " ", "\n", " ", "\t", " ").Replace(strings.TrimRight(in.Text, "\r\n")))
	case Backspace:
		e.replace(before, to, "")
	case Delete:
		e.replace(from, after, "")
	case Left:
		e.moveCaret(before, in.Shift)
	case Right:
		e.moveCaret(after, in.Shift)
	case Home:
		e.moveCaret(0, in.Shift)
	case End:
		e.moveCaret(len(e.text), in.Shift)
	case SelectAll:
		e.anchor, e.caret = 0, len(e.text)
	}
}

func (e *textEdit) moveCaret(to int, selecting bool) {
	e.caret = to
	if !selecting {
		e.anchor = to
	}
}

func (e *textEdit) replace(from, to int, text string) {
	e.text = slices.Replace(e.text, from, to, []rune(text)...)
	e.changed = true
	e.moveCaret(from+utf8.RuneCountInString(text), false)
}

// number matches one that is no part of a name. Its groups are the number without its exponent, and its decimals.
var number = regexp.MustCompile(`(?:^|[^\w.#])(-?\d+(?:\.(\d*))?)`)

// nudge changes the number at the caret, or else the last before it, by one in its last digit. Shift makes that ten.
func (e *textEdit) nudge(in Input) (changed bool) {
	text, caret := string(e.text), len(string(e.text[:e.caret]))
	all := number.FindAllStringSubmatchIndex(text, -1)
	all = slices.DeleteFunc(all, func(m []int) bool {
		return m[2] > caret || m[2] >= 2 && strings.ContainsAny(text[m[2]-2:m[2]-1], "eE") && text[m[2]-1] != ' '
	})
	if len(all) == 0 {
		return false
	}
	m := all[len(all)-1]
	value, _ := strconv.ParseFloat(text[m[2]:m[3]], 64) // The pattern admits nothing else.
	decimals := m[5] - m[4]
	step := math.Pow10(-decimals)
	if in.Shift {
		step *= 10
	}
	if in.Kind == Down {
		step = -step
	}
	e.replace(utf8.RuneCountInString(text[:m[2]]), utf8.RuneCountInString(text[:m[3]]), strconv.FormatFloat(value+step, 'f', decimals, 64))
	e.changed = false // The caller takes it at once.
	return true
}
