package ui

import (
	"math"
	"strings"

	"tandem/internal/ui/glyphs"
)

// These are the sizes of text, and the distance between its lines.
const (
	FontSize   = 13
	SmallSize  = 11
	TitleSize  = 15
	LineHeight = 18

	padding = 10
)

// drawnSize returns the size that text really has, which is a whole number of the device's pixels.
func (u *UI) drawnSize(size float64) float64 {
	return float64(glyphs.Pixels(size/u.Pixel())) * u.Pixel()
}

// Width returns the width of a line of text.
func (u *UI) Width(text string, size float64) float64 {
	return u.Fonts().Width(text) * u.drawnSize(size)
}

// Fit shortens text to a width, and ends it with an ellipsis if it had to.
func (u *UI) Fit(text string, size, width float64) string {
	return u.Fonts().Shorten(text, width/u.drawnSize(size)+1e-9)
}

// Wrap breaks text into lines of a width.
func (u *UI) Wrap(text string, width float64) []string {
	return u.Fonts().Wrap(text, width/u.drawnSize(FontSize))
}

// Label writes text in r: at its left with align 0, at its right with 1.
func (u *UI) Label(r Rect, text string, align float64, color Color) {
	u.Text(u.Fit(text, FontSize, r.W), FontSize, r.X+align*r.W, r.Middle(), align, color)
}

// Number is like Label, but first shrinks text that is too wide, since a number without its end is another number.
func (u *UI) Number(r Rect, text string, align float64, color Color) {
	const smallest = 8
	size := float64(FontSize)
	if width := u.Width(text, size); width > r.W {
		size = max(smallest, math.Floor(u.drawnSize(size)*r.W/width/u.Pixel())*u.Pixel())
	}
	u.Text(u.Fit(text, size, r.W), size, r.X+align*r.W, r.Middle(), align, color)
}

// Paragraph writes lines from the top of r.
func (u *UI) Paragraph(r Rect, lines []string, color Color) {
	for _, line := range lines {
		if row := r.CutTop(LineHeight); u.Shows(row) {
			u.Text(line, FontSize, row.X, row.Middle(), 0, color)
		}
	}
}

// Prose wraps text, writes it at the top of a page, and cuts that part off.
func (u *UI) Prose(page *Rect, text string, color Color) Rect {
	lines := u.Wrap(text, page.W)
	r := page.CutTop(float64(len(lines)) * LineHeight)
	u.Paragraph(r, lines, color)
	return r
}

// BoxFor returns a rectangle at the origin that holds lines of text with a margin.
func (u *UI) BoxFor(lines []string) (box Rect) {
	for _, line := range lines {
		box.W = max(box.W, math.Ceil(u.Width(strings.TrimRight(line, " "), FontSize))+2*padding)
	}
	box.H = float64(len(lines))*LineHeight + padding
	return box
}
