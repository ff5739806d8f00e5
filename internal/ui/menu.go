package ui

import "slices"

// Item is a line of a menu.
type Item struct {
	Name     string
	Hint     string  // It is written at the right, as a shortcut is.
	Tip      string  // It is a tooltip.
	Swatch   []Color // If set, these are shown at the right.
	Disabled bool
	Ruled    bool // A line parts it from the one before.
}

// Items makes a plain item of each name.
func Items(names ...string) []Item {
	items := make([]Item, len(names))
	for i, name := range names {
		items[i].Name = name
	}
	return items
}

// menu is the one that is open, or has just been chosen from. It is zero if there is none.
type menu struct {
	owner   string
	anchor  Rect
	items   []Item
	current string
	lit     int // The arrow keys have led to this item. It is -1 for none.
	chosen  int // This is one more than the index of the item that was chosen.
}

// Menu opens a list of items beside an anchor if open is set. It returns the one that has been chosen from it, or -1.
func (u *UI) Menu(owner string, anchor Rect, open bool, current string, items func() []Item) (chosen int) {
	if open {
		all := items()
		u.menu = menu{owner: owner, anchor: anchor, items: all, current: current, lit: slices.IndexFunc(all, func(i Item) bool { return i.Name == current })}
		delete(u.scrolls, "Menu")
	}
	if u.menu.owner != owner || u.menu.chosen == 0 {
		return -1
	}
	chosen = u.menu.chosen - 1
	u.menu = menu{}
	return chosen
}

// Choice shows the present one of several items, and lets the user choose another. It returns that, or -1.
func (u *UI) Choice(name string, r Rect, v Value, items func() []Item) int {
	u.Box(r, RaisedColor, u.outlineOf(r))
	inner, ink := r.Inset(1, 0), TextColor
	if v.Dim {
		ink = DimTextColor
	}
	u.Icon(inner.CutRight(22), ChevronIcon, DimTextColor)
	inner.CutLeft(6)
	u.Label(inner, v.Shown, 0, ink)
	return u.Menu(name, r, u.Clicked(name, r, v.Shown), v.Shown, items)
}

const itemHeight = 26

func (u *UI) layOutMenu() {
	m := &u.menu
	if m.owner == "" || m.chosen != 0 {
		return
	}
	u.Raise()
	u.Tip = ""
	box := u.menuBox()
	if u.Took(Cancel) || u.input.Kind == Press && !u.cursorOn(box) && u.level <= u.topLevel {
		*m = menu{}
		return
	}
	for kind, step := range map[Kind]int{Down: 1, Up: len(m.items) - 1} {
		if u.Took(kind) {
			m.lit = (max(m.lit, -1%len(m.items)) + step + len(m.items)) % len(m.items)
		}
	}
	if u.Took(Enter) && m.lit >= 0 && !m.items[m.lit].Disabled {
		m.chosen = m.lit + 1
	}
	u.Card(box)
	u.Scroll("Menu", box.Inset(0, 4), false, func(page *Rect) {
		for i, item := range m.items {
			if item.Ruled {
				u.Fill(page.CutTop(9).Inset(10, 4), 0, RuleColor)
			}
			if u.menuItem(page.CutTop(itemHeight).Inset(4, 0), item, i == m.lit) {
				m.chosen = i + 1
			}
		}
	})
	u.Tooltip(nil, box)
}

// menuBox lies under the anchor, or over it if there is more room, and always in the window.
func (u *UI) menuBox() Rect {
	m := &u.menu
	width, height := u.Size()
	box := Rect{W: m.anchor.W, H: 8}
	for _, item := range m.items {
		box.W = max(box.W, u.Width(item.Name, FontSize)+u.Width(item.Hint, SmallSize)+60)
		box.H += itemHeight
		if item.Ruled {
			box.H += 9
		}
	}
	box.W, box.H = min(box.W, width-8), min(box.H, height-8)
	box.X, box.Y = max(4, min(m.anchor.X, width-box.W-4)), m.anchor.Bottom()+4
	if box.Bottom() > height-4 {
		box.Y = max(4, min(m.anchor.Y-4, height-4)-box.H)
	}
	return box
}

func (u *UI) menuItem(r Rect, item Item, lit bool) (chosen bool) {
	chosen = u.clickedUnless(item.Name, r, StyleIf(item.Disabled, Disabled))
	u.Help(r, item.Tip)
	ink := TextColor
	switch {
	case item.Disabled:
		ink = OutlineColor
	case lit || u.Over(r):
		u.Fill(r, 4, HoverColor)
	}
	if item.Name == u.menu.current {
		ink = AccentColor
	}
	r = r.Inset(8, 0)
	if item.Swatch != nil {
		u.Gradient(r.CutRight(r.W/2).Inset(0, 7), item.Swatch)
	}
	u.Text(item.Hint, SmallSize, r.X+r.W, r.Middle(), 1, DimTextColor)
	u.Label(r, item.Name, 0, ink)
	return chosen
}

// Card draws what a menu, a dialog or a message lies on.
func (u *UI) Card(r Rect) {
	for spread := 6.0; spread > 0; spread -= 2 {
		u.Fill(Rect{r.X, r.Y + 2, r.W, r.H}.Inset(-spread, -spread), 8+spread, Color{0, 0, 0, 0.1})
	}
	u.Fill(r.Inset(-1, -1), 8, RuleColor)
	u.Fill(r, 7, RaisedColor)
}

// Tooltip shows the help of the widget under the cursor, or else other lines, beside the cursor.
// If the cursor is in a rectangle full of controls, the help goes beside that, where it hides none.
func (u *UI) Tooltip(other []string, controls Rect) {
	lines := other
	if u.Tip != "" {
		lines = u.Wrap(u.Tip, 260)
	}
	if lines == nil || u.Holding() {
		return
	}
	width, height := u.Size()
	box := u.BoxFor(lines)
	box.X, box.Y = max(0, min(u.X+16, width-box.W-4)), u.Y+22
	if box.Bottom() > height {
		box.Y = u.Y - 16 - box.H
	}
	if right := controls.X + controls.W + 8; controls.Has(u.X, u.Y) && right+box.W < width {
		box.X, box.Y = right, max(4, min(u.Y-box.H/2, height-box.H-4))
	}
	u.Card(box)
	u.Paragraph(box.Inset(padding, padding/2), lines, TextColor)
}
