package ui

import "slices"

// textEdit is the state of the text field that has the keyboard. It is zero if none has.
type textEdit struct {
	id       string
	text     []rune
	caret    int
	selected bool // All of the text is selected, so typing replaces it.
	changed  bool
	laidOut  bool // The field was part of the current layout. If it is not, the edit is dropped.
}

// Field shows a value as the text shown. A click lets the user edit it, starting from the text exact.
// After a change, Enter or a click elsewhere returns the typed text with done set.
func (u *UI) Field(id string, r Rect, shown, exact string) (typed string, done bool) {
	e := &u.editing
	clicked := u.Clicked(id, r)
	if clicked && e.id != id {
		text := []rune(exact)
		*e = textEdit{id: id, text: text, caret: len(text), selected: true}
	}
	if e.id != id {
		u.Fill(r, 4, FieldColor)
		if u.Over(r) {
			u.Fill(r, 4, FieldColor) // The colour is translucent, so a second coat brightens it.
		}
		u.Number(r.Inset(6, 0), shown, 1, TextColor)
		return "", false
	}
	e.laidOut = true
	clickedElsewhere := u.input.Kind == Press && !u.cursorOn(r)
	if u.input.Kind == Enter || u.input.Kind == Cancel || clickedElsewhere {
		typed = string(e.text)
		done = e.changed && u.input.Kind != Cancel
		*e = textEdit{}
		return typed, done
	}
	e.handle(u.input)
	u.paintEdit(r, e)
	return "", false
}

// paintEdit draws the field that has the keyboard, scrolled so that the caret is in view.
func (u *UI) paintEdit(r Rect, e *textEdit) {
	u.Fill(r, 4, AccentColor)
	u.Fill(r.Inset(1, 1), 3, Color{0.04, 0.05, 0.07, 1})
	inner := r.Inset(6, 0)
	first := 0
	for u.Width(string(e.text[first:e.caret]), FontSize) > inner.W-12 && first < e.caret {
		first++
	}
	text := u.Fit(string(e.text[first:]), FontSize, inner.W)
	if e.selected {
		u.Fill(Rect{inner.X - 1, r.Y + 3, u.Width(text, FontSize) + 2, r.H - 6}, 0, SelectedColor)
	} else {
		u.Fill(Rect{inner.X + u.Width(string(e.text[first:e.caret]), FontSize), r.Y + 4, 1, r.H - 8}, 0, TextColor)
	}
	u.Text(text, FontSize, inner.X, r.Middle(), 0, TextColor)
}

// handle applies a key to the text, and ignores any other input.
func (e *textEdit) handle(in Input) {
	before, after := max(0, e.caret-1), min(len(e.text), e.caret+1)
	switch in.Kind {
	case Char:
		e.replace(e.caret, e.caret, in.Rune)
	case Backspace:
		e.replace(before, e.caret)
	case Delete:
		e.replace(e.caret, after)
	case Left:
		e.moveCaret(before)
	case Right:
		e.moveCaret(after)
	case Home:
		e.moveCaret(0)
	case End:
		e.moveCaret(len(e.text))
	}
}

func (e *textEdit) moveCaret(to int) {
	e.caret = to
	e.selected = false
}

// replace puts runes in place of the selection or, without one, of the text from from to to.
func (e *textEdit) replace(from, to int, runes ...rune) {
	if e.selected {
		from, to = 0, len(e.text)
	}
	e.text = slices.Replace(e.text, from, to, runes...)
	e.changed = true
	e.moveCaret(from + len(runes))
}
