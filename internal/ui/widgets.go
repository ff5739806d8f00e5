package ui

import "strings"

// FontSize is that of ordinary text.
const FontSize = 13

// The palette.
var (
	Backdrop = Color{0.075, 0.082, 0.102, 1}
	Well     = Color{1, 1, 1, 0.06}
	Raised   = Color{1, 1, 1, 0.11}
	Lit      = Color{1, 1, 1, 0.19}
	Ink      = Color{0.91, 0.92, 0.94, 1}
	Faint    = Color{0.58, 0.61, 0.67, 1}
	Accent   = Color{0.35, 0.62, 1, 1}
	Chosen   = Color{0.2, 0.4, 0.74, 1}
	Alarm    = Color{0.42, 0.08, 0.1, 0.96}
)

// Fit shortens text to a width.
func (u *UI) Fit(text string, size, width float64) string {
	if u.Width(text, size) <= width {
		return text
	}
	runes := []rune(text)
	for runes = runes[:min(len(runes), 200)]; len(runes) > 0 && u.Width(string(runes)+"…", size) > width; {
		runes = runes[:len(runes)-1]
	}
	return string(runes) + "…"
}

// Label writes text in r: at its left with align 0, at its right with 1.
func (u *UI) Label(r Rect, text string, align float64, color Color) {
	u.Text(u.Fit(text, FontSize, r.W), FontSize, r.X+align*r.W, r.Middle(), align, color)
}

// Wrap breaks text into lines of a width.
func (u *UI) Wrap(text string, width float64) (lines []string) {
	for paragraph := range strings.SplitSeq(strings.ReplaceAll(text, "\t", "  "), "\n") {
		line := ""
		for _, word := range strings.SplitAfter(paragraph, " ") {
			if strings.TrimSpace(line) != "" && u.Width(line+word, FontSize) > width {
				lines, line = append(lines, line), ""
			}
			for _, r := range word { // a path may be longer than a line
				if u.Width(word, FontSize) > width && u.Width(line+string(r), FontSize) > width {
					lines, line = append(lines, line), ""
				}
				line += string(r)
			}
		}
		lines = append(lines, line)
	}
	return lines
}

// Button reports a click.
func (u *UI) Button(id string, r Rect, text string, chosen bool) bool {
	clicked, color := u.Clicked(id, r), Raised
	switch {
	case chosen:
		color = Chosen
	case u.Over(r) || u.held == id:
		color = Lit
	}
	u.Fill(r, 5, color)
	u.Label(r.Inset(3, 0), text, 0.5, Ink)
	return clicked
}

// Checkbox reports a click on its box or its text.
func (u *UI) Checkbox(id string, r Rect, text string, on bool) bool {
	box, color := Rect{r.X, r.Middle() - 7, 14, 14}, Lit
	if on {
		color = Chosen
	}
	if u.Fill(box, 4, color); on {
		u.Fill(box.Inset(4, 4), 2, Ink)
	}
	u.Label(Rect{r.X + 22, r.Y, r.W - 22, r.H}, text, 0, Ink)
	return u.Clicked(id, r)
}

// Slider shows a place from 0 to 1 and gives the one dragged to. Its track may be a gradient.
func (u *UI) Slider(id string, r Rect, at float64, track []Color) (float64, bool) {
	r = r.Inset(6, 0)
	to, moved := u.Dragged(id, r)
	if !(at >= 0) {
		at = 0
	}
	bar, x := Rect{r.X - 6, r.Middle() - 2, r.W + 12, 4}, r.X+min(at, 1)*r.W
	if track != nil {
		u.Gradient(bar.Inset(0, -2), track)
	} else {
		u.Fill(bar, 2, Lit)
		bar.W = x - bar.X
		u.Fill(bar, 2, Accent)
	}
	radius := 6.0
	if u.Over(r) || u.held == id {
		radius = 7
	}
	u.Fill(Rect{x - radius, r.Middle() - radius, 2 * radius, 2 * radius}, radius, Ink)
	return to, moved
}

// Plot draws values, which are not NaN, across r between their least and their greatest.
func (u *UI) Plot(r Rect, values []float64, low, high float64) {
	u.Fill(r, 4, Well)
	r = r.Inset(4, 5)
	height := func(x float64) float64 {
		at := min(x/r.W, 1) * float64(len(values)-1)
		i := min(int(at), len(values)-2)
		if high == low {
			return r.Middle()
		}
		return r.Y + r.H*(high-values[i]-(values[i+1]-values[i])*(at-float64(i)))/(high-low)
	}
	for x, step := 0.0, u.Pixel(); x < r.W && len(values) > 1; x += step {
		a, b := height(x), height(x+step)
		u.Fill(Rect{r.X + x, max(a, b), step, r.Y + r.H + 4 - max(a, b)}, 0, Color{Accent[0], Accent[1], Accent[2], 0.14})
		u.Fill(Rect{r.X + x, min(a, b) - 0.75, step, max(a-b, b-a) + 1.5}, 0, Accent)
	}
}
