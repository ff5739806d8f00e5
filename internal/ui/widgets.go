package ui

import (
	"strconv"

	"tandem/internal/curve"
	"tandem/internal/ui/plot"
)

// Style says how much a button stands out.
type Style int

// These are the styles.
const (
	Plain    Style = iota
	Chosen         // It is one of several, and is in effect.
	Primary        // It does what the user most likely wants.
	Disabled       // It takes no click.
)

// StyleIf is a style if a condition holds, and Plain if not.
func StyleIf(condition bool, style Style) Style {
	if condition {
		return style
	}
	return Plain
}

const radius = 5

// Box draws a rounded rectangle with an outline.
func (u *UI) Box(r Rect, fill, outline Color) {
	u.Fill(r, radius, outline)
	u.Fill(r.Inset(1, 1), radius-1, fill)
}

func (u *UI) outlineOf(r Rect) Color {
	if u.Over(r) {
		return DimTextColor
	}
	return OutlineColor
}

func (u *UI) clickedUnless(name string, r Rect, style Style) bool {
	value := map[Style]string{Chosen: "chosen", Primary: "primary", Disabled: "disabled"}[style]
	return u.Clicked(name, r, value) && style != Disabled
}

// Button draws a button, and reports a click on it.
func (u *UI) Button(name string, r Rect, text string, style Style) bool {
	clicked := u.clickedUnless(name, r, style)
	fill, outline, ink := RaisedColor, u.outlineOf(r), TextColor
	switch {
	case style == Chosen:
		fill, outline = SelectedColor, AccentColor
	case style == Primary:
		fill, outline, ink = AccentColor, AccentColor, SunkenColor
	case style == Disabled:
		fill, outline, ink = BackgroundColor, RuleColor, OutlineColor
	case u.Over(r) || u.active == name:
		fill = HoverColor
	}
	u.Box(r, fill, outline)
	u.Label(r.Inset(3, 0), text, 0.5, ink)
	return clicked
}

// ButtonWidth is that of a button with a text.
func (u *UI) ButtonWidth(text string) float64 { return float64(int(u.Width(text, FontSize))) + 22 }

// IconButton draws a button that has only a picture, and reports a click on it.
func (u *UI) IconButton(name string, r Rect, icon Icon, tip string, style Style) bool {
	clicked := u.clickedUnless(name, r, style)
	ink := DimTextColor
	switch {
	case style == Chosen:
		u.Fill(r, radius, SelectedColor)
		ink = TextColor
	case style == Primary:
		u.Fill(r, radius, AccentColor)
		ink = SunkenColor
	case style == Disabled:
		ink = RuleColor
	case u.Over(r) || u.active == name:
		u.Fill(r, radius, HoverColor)
		ink = TextColor
	}
	u.Icon(r, icon, ink)
	u.Help(r, tip)
	return clicked
}

// Checkbox draws a box with a label, and reports a click on either.
func (u *UI) Checkbox(name string, r Rect, text string, on bool) bool {
	box := Rect{r.X, r.Middle() - 8, 16, 16}
	if on {
		u.Fill(box, 4, AccentColor)
		u.Icon(box, CheckIcon, SunkenColor)
	} else {
		u.Box(box, SunkenColor, u.outlineOf(r))
	}
	u.Label(Rect{r.X + 24, r.Y, r.W - 24, r.H}, text, 0, TextColor)
	return u.Clicked(name, r, strconv.FormatBool(on))
}

// Slider draws a knob at a place from 0 to 1. It returns the place that the knob was moved to, and whether
// it was: by a drag, or by Up and Down after one. If track is not nil, the track is a gradient of those colours.
func (u *UI) Slider(name string, r Rect, at float64, track []Color) (to float64, moved bool) {
	const knob = 6
	if !(at >= 0) {
		at = 0
	}
	at = min(at, 1)
	drag := u.Dragged(name, r, strconv.FormatFloat(at, 'g', 3, 64))
	way := r.Inset(knob, 0)
	to, moved = (u.X-way.X)/way.W, drag.Moved
	if drag.Began {
		u.focused = name
	}
	for kind, step := range map[Kind]float64{Up: 0.01, Down: -0.01} {
		if u.focused == name && u.Took(kind) {
			to, moved = at+step, true
		}
	}
	bar := Rect{r.X, r.Middle() - 1.5, r.W, 3}
	x := way.X + at*way.W
	if track != nil {
		u.Gradient(bar.Inset(0, -2.5), track)
	} else {
		u.Fill(bar, 1.5, OutlineColor)
		bar.W = x - bar.X
		u.Fill(bar, 1.5, AccentColor)
	}
	u.Knob(Point{x, r.Middle()}, u.Over(r) || drag.Held, TextColor)
	return max(0, min(to, 1)), moved
}

// Knob draws something that can be dragged.
func (u *UI) Knob(at Point, lit bool, color Color) {
	size := 6.0
	if lit {
		size = 7
	}
	u.Fill(Around(at, size+2), size+2, BackgroundColor)
	u.Fill(Around(at, size), size, color)
}

// Tabs draws a row of names, and returns the one that is chosen.
func (u *UI) Tabs(r Rect, names []string, chosen int) int {
	spare := r.W
	for _, name := range names {
		spare -= u.Width(name, FontSize)
	}
	for i, name := range names {
		tab := r.CutLeft(u.Width(name, FontSize) + min(spare/float64(len(names)), 28))
		if u.clickedUnless(name+" tab", tab, StyleIf(i == chosen, Chosen)) {
			chosen = i
		}
		ink := DimTextColor
		if i == chosen || u.Over(tab) {
			ink = TextColor
		}
		u.Text(name, FontSize, tab.X+tab.W/2, tab.Middle(), 0.5, ink)
		if i == chosen {
			u.Fill(tab.CutBottom(2).Inset(4, 0), 0, AccentColor)
		}
	}
	return chosen
}

// Sparkline draws points as a line that fills r, with no axes.
func (u *UI) Sparkline(r Rect, points []curve.Point) {
	u.Fill(r, 4, SunkenColor)
	if len(points) < 2 || !u.Shows(r) {
		return
	}
	line := plot.Series{Points: points, Style: plot.Line, Color: AccentColor, Width: 1.5, Fill: true}
	u.Plot(r.Inset(4, 5), &plot.Plot{Series: []plot.Series{line}, Bare: true})
}
