package ui

import "slices"

// entry is the text being typed.
type entry struct {
	id       string
	text     []rune
	caret    int
	selected bool // all of it, so that typing replaces it
	changed  bool
	seen     bool // its field is still laid out
}

// Field shows a value. A click lets the user edit its exact text, which it gives on Enter or on a
// click elsewhere.
func (u *UI) Field(id string, r Rect, shown, exact string) (typed string, done bool) {
	e := &u.entry
	if u.Clicked(id, r) && e.id != id {
		*e = entry{id: id, text: []rune(exact), caret: len([]rune(exact)), selected: true}
	}
	inner := r.Inset(6, 0)
	if e.id != id {
		if u.Fill(r, 4, Well); u.Over(r) {
			u.Fill(r, 4, Well)
		}
		u.Label(inner, shown, 1, Ink)
		return "", false
	}
	if e.seen = true; u.in.Kind == Enter || u.in.Kind == Cancel || u.in.Kind == Press && !u.on(r) {
		typed, done = string(e.text), e.changed && u.in.Kind != Cancel
		*e = entry{}
		return typed, done
	}
	e.edit(u.in)

	u.Fill(r, 4, Accent)
	u.Fill(r.Inset(1, 1), 3, Color{0.04, 0.05, 0.07, 1})
	first := 0
	for u.Width(string(e.text[first:e.caret]), FontSize) > inner.W-12 && first < e.caret {
		first++
	}
	text := u.Fit(string(e.text[first:]), FontSize, inner.W)
	if e.selected {
		u.Fill(Rect{inner.X - 1, r.Y + 3, u.Width(text, FontSize) + 2, r.H - 6}, 0, Chosen)
	} else {
		u.Fill(Rect{inner.X + u.Width(string(e.text[first:e.caret]), FontSize), r.Y + 4, 1, r.H - 8}, 0, Ink)
	}
	u.Text(text, FontSize, inner.X, r.Middle(), 0, Ink)
	return "", false
}

func (e *entry) edit(in Input) {
	if in.Kind < Char {
		return
	}
	from, to := e.caret, e.caret
	switch in.Kind {
	case Backspace:
		from = max(0, from-1)
	case Delete:
		to = min(len(e.text), to+1)
	case Char:
	default:
		e.caret = map[Kind]int{Left: max(0, e.caret-1), Right: min(len(e.text), e.caret+1), Home: 0, End: len(e.text)}[in.Kind]
		e.selected = false
		return
	}
	if e.selected {
		from, to = 0, len(e.text)
	}
	e.text, e.caret, e.selected, e.changed = slices.Delete(e.text, from, to), from, false, true
	if in.Kind == Char {
		e.text, e.caret = slices.Insert(e.text, from, in.Rune), from+1
	}
}
