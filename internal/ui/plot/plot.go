// Package plot describes a plot as plain data, and draws it through the vg.Canvas of gonum. The plot layer,
// the panel's probes, vector files and the manual's charts all use it. It knows no GPU.
//
// Lengths are the canvas's points, which are the scene's pixels, from the bottom left.
package plot

import (
	"image/color"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"tandem/internal/curve"
	"tandem/internal/ui/glyphs"
)

// Plot is series of points between two axes.
type Plot struct {
	Title  string
	X, Y   Axis
	Series []Series
	Legend Legend
	Grid   bool
	// Bare leaves out everything but the series, which then fill the area.
	Bare bool

	// TextSize is that of the labels. The plot's other lengths are in proportion to it.
	TextSize float64
	// Ink is the colour of text and axes. Paper is what they are seen against, which the plot does not paint.
	Ink, Paper Color
}

// Color is sRGB and straight alpha, from 0 to 1.
type Color [4]float64

// Axis is the scale of x or of y.
type Axis struct {
	Label string
	Log   bool
	// Range has the values at the axis's two ends. If it is nil, or for an end that the axis cannot
	// show, such as NaN, they follow the data.
	Range *[2]float64
	// Names, if set, label the values 0, 1, 2 and so on, in place of numbers.
	Names []string
}

// Series is one curve.
type Series struct {
	Label string // Without one, the legend leaves the series out.

	Points []curve.Point
	// Function, if set, gives y for any x, in place of Points.
	Function func(x float64) float64
	// Span, if set, is the interval of x that the series stands for. An automatic axis covers it, steps
	// reach its ends, and a Function is drawn only there.
	Span *[2]float64
	// Notes are written to the right of the points with the same indices.
	Notes []string

	Style  Style
	Color  Color
	Width  float64   // This is the width of its line.
	Dashes []float64 // These are the lengths of dashes and of the spaces between them, in turn.
	Fill   bool      // The area between its line and zero is shaded.

	Marker     Marker  // It is drawn at each point, in any style.
	MarkerSize float64 // This is its diameter.
}

// Style is how a series joins its points.
type Style string

// These are the styles.
const (
	Line    Style = "line"
	Markers Style = "markers" // Nothing joins them.
	Steps   Style = "steps"   // Each value holds halfway to its neighbours.
	Bars    Style = "bars"
	Rows    Style = "rows" // These are level bars, from x = 0.
)

// Marker is the shape of a point. The empty one is none.
type Marker string

// These are the markers.
const (
	Disc     Marker = "disc"
	Ring     Marker = "ring"
	Square   Marker = "square"
	Diamond  Marker = "diamond"
	Triangle Marker = "triangle"
	Cross    Marker = "cross"
	Plus     Marker = "plus"
)

// Legend says where the series' labels go. The zero value is the place that covers the least data.
type Legend struct {
	Hidden bool
	Below  bool // It stands under the axis of x, where it covers nothing.
	// At, if set, is its place in the frame, from 0 to 1 along each axis.
	At *[2]float64
}

// Device is what a plot is drawn on.
type Device struct {
	Canvas vg.Canvas
	Fonts  *glyphs.Shaper // It measures text.
	// Pixel is the size of the smallest detail that shows. Points closer than this along x are thinned.
	Pixel float64
	// Scratch, if set, is memory in which long paths are built. The canvas must then keep no path that it is given.
	Scratch *vg.Path
}

// SeriesColor returns the default colour of the series with an index. The colours differ in lightness too, and the
// first ones on light paper are those of Okabe and Ito, which readers with any kind of colour vision can tell apart.
func SeriesColor(index int, paper Color) Color {
	colors := [...]uint32{0x5aaeff, 0xff9d45, 0x45d6a0, 0xf583b8, 0xb49aff, 0xf2dc5c, 0x6fe3f0, 0xb8bec8}
	if 0.3*paper[0]+0.6*paper[1]+0.1*paper[2] > 0.55 {
		colors = [...]uint32{0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0x6f4cb8, 0xe69f00, 0x56b4e9, 0x666666}
	}
	rgb := colors[index%len(colors)]
	return Color{float64(rgb>>16) / 255, float64(rgb>>8&255) / 255, float64(rgb&255) / 255, 1}
}

// faded returns the colour with a share of its alpha.
func (c Color) faded(share float64) Color {
	c[3] *= share
	return c
}

func (c Color) nrgba() color.NRGBA {
	channel := func(i int) uint8 {
		if !(c[i] > 0) {
			return 0
		}
		return uint8(math.Round(255 * min(c[i], 1)))
	}
	return color.NRGBA{R: channel(0), G: channel(1), B: channel(2), A: channel(3)}
}

// RGBA implements color.Color.
func (c Color) RGBA() (r, g, b, a uint32) { return c.nrgba().RGBA() }

// Drawn says where a plot has put its values.
type Drawn struct {
	// Frame is the rectangle between the axes' ends, and X and Y are the values there.
	Frame vg.Rectangle
	X, Y  [2]float64
	// HasValues says, for x and for y, that the series have some value that the axis can show.
	HasValues [2]bool
	// NothingPositive says that the axis is logarithmic and has values, none of which it can show.
	NothingPositive [2]bool
	// Negative says that some of those are below zero.
	Negative bool
}

// drawer holds what is worked out while a plot is drawn.
type drawer struct {
	*Plot
	Device
	em     float64     // This is the size of the text, which shrinks in a small area.
	frame  draw.Canvas // It clips to the rectangle between the axes.
	x, y   scale
	curves [][]curve.Point // These are the points of each series, with those of a Function worked out.
	places [][]curve.Point // This is where those lie on the canvas.
}

// Draw draws the plot in an area of the device's canvas.
func (p *Plot) Draw(device Device, area vg.Rectangle) Drawn {
	d := &drawer{Plot: p, Device: device}
	d.layOut(area)
	if size := d.frame.Size(); !(size.X >= 1 && size.Y >= 1) {
		return Drawn{}
	}
	drawn := d.chooseRanges()
	d.placeSeries()
	legend := d.placeLegend(area)
	drawn.Frame, drawn.X, drawn.Y = d.frame.Rectangle, d.x.ends, d.y.ends
	d.Canvas.Push()
	defer d.Canvas.Pop()
	if p.Bare {
		d.drawSeries()
		return drawn
	}
	xMarks, yMarks := d.xMarks(), d.yMarks()
	if p.Grid {
		d.drawGrid(xMarks, yMarks)
	}
	d.drawSeries()
	d.drawAxes(area, xMarks, yMarks)
	if drawn.NothingPositive != [2]bool{} {
		d.text("no positive values", d.em, d.frame.Center(), anchor{0.5, 0.5}, d.Ink.faded(0.6))
	}
	d.drawLegend(legend)
	return drawn
}

// emptyPath returns a path to build on, until the next call.
func (d *drawer) emptyPath() *vg.Path {
	if d.Scratch == nil {
		return &vg.Path{}
	}
	*d.Scratch = (*d.Scratch)[:0]
	return d.Scratch
}

func point(x, y float64) vg.Point { return vg.Point{X: vg.Length(x), Y: vg.Length(y)} }

// fillRect fills the rectangle between two corners.
func (d *drawer) fillRect(a, b vg.Point, c Color) {
	d.Canvas.SetColor(c.nrgba())
	d.Canvas.Fill(vg.Rectangle{Min: a, Max: b}.Path())
}

func lineStyle(c Color, width float64) draw.LineStyle {
	return draw.LineStyle{Color: c.nrgba(), Width: vg.Length(width)}
}
