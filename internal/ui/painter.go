package ui

import (
	"image"

	"tandem/internal/ui/glyphs"
	"tandem/internal/ui/plot"
)

// Color is sRGB and straight alpha, from 0 to 1.
type Color = [4]float64

// These are the colours of the interface. Whatever shows a control has a contrast of 3:1 or more with what
// it lies on, and text has 4.5:1.
var (
	BackgroundColor = Color{0.086, 0.094, 0.114, 1}
	RaisedColor     = Color{0.125, 0.137, 0.165, 1} // Menus, dialogs and chosen rows lie on this.
	SunkenColor     = Color{0.055, 0.06, 0.075, 1}  // Fields and charts lie on this.
	HoverColor      = Color{0.17, 0.185, 0.22, 1}
	RuleColor       = Color{0.19, 0.205, 0.24, 1} // It parts one area from another.
	OutlineColor    = Color{0.405, 0.43, 0.485, 1}
	TextColor       = Color{0.9, 0.915, 0.94, 1}
	DimTextColor    = Color{0.62, 0.65, 0.71, 1}
	AccentColor     = Color{0.42, 0.66, 1, 1}
	SelectedColor   = Color{0.16, 0.29, 0.5, 1}
	MarkColor       = Color{0.98, 0.73, 0.33, 1} // It shows what the user has changed.
	AlarmColor      = Color{1, 0.42, 0.42, 1}
	ErrorColor      = Color{0.42, 0.08, 0.1, 0.96}
)

// Painter draws shapes and text for the widgets.
type Painter interface {
	Size() (width, height float64)
	// Pixel returns the size of one of the device's pixels.
	Pixel() float64
	// Fill draws a rectangle whose corners are rounded by radius.
	Fill(r Rect, radius float64, color Color)
	// Gradient blends through the colours from left to right.
	Gradient(r Rect, colors []Color)
	// Lines draws each list of points as a smooth line.
	Lines(lines [][]Point, width float64, color Color)
	Triangle(corners [3]Point, color Color)
	// Picture stretches one that never changes over r.
	Picture(r Rect, picture *image.NRGBA)
	// Text centres a line on y. With align 0 it starts at x, and with 1 it ends there.
	Text(text string, size, x, y, align float64, color Color)
	// Plot draws a plot in r.
	Plot(r Rect, p *plot.Plot)
	// Fonts measures and breaks text.
	Fonts() *glyphs.Shaper
	// Clip confines later drawing to r. The zero Rect ends that.
	Clip(r Rect)
}

// Measurer is a Painter that measures as another does, and draws nothing.
type Measurer struct{ Painter }

// Fill does nothing.
func (Measurer) Fill(Rect, float64, Color) {}

// Gradient does nothing.
func (Measurer) Gradient(Rect, []Color) {}

// Lines does nothing.
func (Measurer) Lines([][]Point, float64, Color) {}

// Triangle does nothing.
func (Measurer) Triangle([3]Point, Color) {}

// Picture does nothing.
func (Measurer) Picture(Rect, *image.NRGBA) {}

// Text does nothing.
func (Measurer) Text(string, float64, float64, float64, float64, Color) {}

// Plot does nothing.
func (Measurer) Plot(Rect, *plot.Plot) {}

// Clip does nothing.
func (Measurer) Clip(Rect) {}
