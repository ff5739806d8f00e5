package ui

import (
	"tandem/internal/curve"
	"tandem/internal/ui/plot"
)

// These are the colours of the widgets.
var (
	BackgroundColor = Color{0.075, 0.082, 0.102, 1}
	FieldColor      = Color{1, 1, 1, 0.06}
	ButtonColor     = Color{1, 1, 1, 0.11}
	HoverColor      = Color{1, 1, 1, 0.19}
	TextColor       = Color{0.91, 0.92, 0.94, 1}
	DimTextColor    = Color{0.58, 0.61, 0.67, 1}
	AccentColor     = Color{0.35, 0.62, 1, 1}
	SelectedColor   = Color{0.2, 0.4, 0.74, 1}
	ErrorColor      = Color{0.42, 0.08, 0.1, 0.96}
)

// Button draws a button, and reports a click on it.
func (u *UI) Button(id string, r Rect, text string, selected bool) bool {
	clicked := u.Clicked(id, r)
	color := ButtonColor
	switch {
	case selected:
		color = SelectedColor
	case u.Over(r) || u.active == id:
		color = HoverColor
	}
	u.Fill(r, 5, color)
	u.Label(r.Inset(3, 0), text, 0.5, TextColor)
	return clicked
}

// Checkbox draws a box with a label, and reports a click on either.
func (u *UI) Checkbox(id string, r Rect, text string, on bool) bool {
	box, color := Rect{r.X, r.Middle() - 7, 14, 14}, HoverColor
	if on {
		color = SelectedColor
	}
	u.Fill(box, 4, color)
	if on {
		u.Fill(box.Inset(4, 4), 2, TextColor)
	}
	u.Label(Rect{r.X + 22, r.Y, r.W - 22, r.H}, text, 0, TextColor)
	return u.Clicked(id, r)
}

// Slider draws a knob at a place from 0 to 1. It returns the place that the knob was dragged to, and
// whether it was. If track is not nil, the track is a gradient of those colours.
func (u *UI) Slider(id string, r Rect, at float64, track []Color) (float64, bool) {
	r = r.Inset(6, 0)
	to, moved := u.Dragged(id, r)
	if !(at >= 0) {
		at = 0
	}
	bar := Rect{r.X - 6, r.Middle() - 2, r.W + 12, 4}
	x := r.X + min(at, 1)*r.W
	if track != nil {
		u.Gradient(bar.Inset(0, -2), track)
	} else {
		u.Fill(bar, 2, HoverColor)
		bar.W = x - bar.X
		u.Fill(bar, 2, AccentColor)
	}
	radius := 6.0
	if u.Over(r) || u.active == id {
		radius = 7
	}
	u.Fill(Rect{x - radius, r.Middle() - radius, 2 * radius, 2 * radius}, radius, TextColor)
	return to, moved
}

// Sparkline draws points as a line that fills r, with no axes.
func (u *UI) Sparkline(r Rect, points []curve.Point) {
	u.Fill(r, 4, FieldColor)
	scrolledAway := u.clip != Rect{} && (r.Y > u.clip.Y+u.clip.H || r.Y+r.H < u.clip.Y)
	if len(points) < 2 || scrolledAway {
		return
	}
	line := plot.Series{Points: points, Style: plot.Line, Color: AccentColor, Width: 1.5, Fill: true}
	u.Plot(r.Inset(4, 5), &plot.Plot{Series: []plot.Series{line}, Bare: true})
}
