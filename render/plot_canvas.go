package render

import (
	"image"
	"image/color"
	"math"

	"github.com/go-gl/mathgl/mgl64"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"

	"tandem/internal/scene"
	"tandem/internal/ui/plot"
)

// drawPlot draws a plot in a part of the picture, or of the vector file that is being drawn.
func (c *canvas) drawPlot(p *plot.Plot, in rect) plot.Drawn {
	area := vgRect(in)
	if vector := c.vectorCanvas(); vector != nil {
		const printedPixel = 0.25 // This is finer than print shows.
		return p.Draw(plot.Device{Canvas: vector, Fonts: c.fonts(), Pixel: printedPixel}, area)
	}
	on := c.beginPlot(color4{0, 0, 0, 1}, 1)
	defer on.flush()
	return p.Draw(plot.Device{Canvas: on, Fonts: c.fonts(), Pixel: 1 / c.Vars[scene.ScaleSlot], Scratch: &on.path}, area)
}

// beginPlot returns the overlay as a vg.Canvas, with a colour and a line width. The caller calls flush.
func (c *canvas) beginPlot(color color4, width float64) *plotCanvas {
	on := &c.plots
	on.canvas = c
	on.plotState = plotState{transform: mgl64.Ident3(), color: color, width: width}
	return on
}

// plotCanvas is the vg.Canvas that draws on the overlay. It does what package plot asks of one: the shapes
// that it fills are convex or stand on a level base, its text is level or reads upwards, and it has no Bézier curves or pictures.
type plotCanvas struct {
	canvas *canvas
	plotState
	saved []plotState

	segments []segment // These are yet to be drawn, and all have the present colour.

	// These keep their memory from frame to frame, since a panel may have dozens of plots.
	path   vg.Path
	points []mgl64.Vec2
}

// plotState is what Push saves.
type plotState struct {
	transform mgl64.Mat3 // It leads to the scene's pixels.
	color     color4
	width     float64
	dashes    []vg.Length
	dashStart vg.Length
}

// flush draws the segments. Among shapes of one colour the order makes no difference, so segments wait
// until the colour changes, and a thousand markers take two draw calls.
func (p *plotCanvas) flush() {
	p.canvas.drawSegments(p.segments)
	p.segments = p.segments[:0]
}

func (p *plotCanvas) SetColor(c color.Color) {
	if c == nil {
		c = color.Black
	}
	straight, _ := color.NRGBAModel.Convert(c).(color.NRGBA)
	p.useColor(color4{float64(straight.R) / 255, float64(straight.G) / 255, float64(straight.B) / 255, float64(straight.A) / 255})
}

func (p *plotCanvas) useColor(c color4) {
	if c != p.color {
		p.flush()
	}
	p.color = c
}

func (p *plotCanvas) SetLineWidth(width vg.Length) { p.width = float64(width) }

func (p *plotCanvas) SetLineDash(pattern []vg.Length, offset vg.Length) {
	p.dashes = pattern
	p.dashStart = offset
}

func (p *plotCanvas) Rotate(radians float64) {
	p.transform = p.transform.Mul3(mgl64.HomogRotate2D(radians))
}

func (p *plotCanvas) Translate(by vg.Point) {
	p.transform = p.transform.Mul3(mgl64.Translate2D(float64(by.X), float64(by.Y)))
}

func (p *plotCanvas) Scale(x, y float64) { p.transform = p.transform.Mul3(mgl64.Scale2D(x, y)) }

func (p *plotCanvas) Push() { p.saved = append(p.saved, p.plotState) }

func (p *plotCanvas) Pop() {
	last := len(p.saved) - 1
	p.useColor(p.saved[last].color)
	p.plotState = p.saved[last]
	p.saved = p.saved[:last]
}

func (p *plotCanvas) DrawImage(vg.Rectangle, image.Image) {}

// inScene returns a point in the scene's pixels.
func (p *plotCanvas) inScene(at vg.Point) mgl64.Vec2 {
	m, x, y := &p.transform, float64(at.X), float64(at.Y)
	return mgl64.Vec2{m[0]*x + m[3]*y + m[6], m[1]*x + m[4]*y + m[7]}
}

// magnification returns how many device pixels make one of the canvas's points.
func (p *plotCanvas) magnification() float64 {
	return math.Sqrt(math.Abs(p.transform.Det())) * p.canvas.Vars[scene.ScaleSlot]
}

func (p *plotCanvas) FillString(face font.Face, at vg.Point, text string) {
	vertical := math.Abs(p.transform[1]) > math.Abs(p.transform[0])
	size := float64(face.Font.Size) * math.Sqrt(math.Abs(p.transform.Det()))
	p.canvas.drawText(text, size, p.inScene(at), mgl64.Vec2{}, vertical, p.color)
}

// outline is one connected part of a path, in the device pixels of the whole picture.
type outline struct {
	points []mgl64.Vec2
	closed bool
}

// eachOutline cuts a path into its parts, and its arcs into lines. The points are lent.
func (p *plotCanvas) eachOutline(path vg.Path, use func(outline)) {
	o, scale := outline{points: p.points[:0]}, p.canvas.Vars[scene.ScaleSlot]
	add := func(at vg.Point) {
		point := p.inScene(at).Mul(scale)
		if n := len(o.points); n == 0 || point.Sub(o.points[n-1]).LenSqr() > shortestSegment*shortestSegment {
			o.points = append(o.points, point)
		}
	}
	end := func() {
		if n := len(o.points); o.closed && n > 1 && o.points[0].Sub(o.points[n-1]).Len() <= shortestSegment {
			o.points = o.points[:n-1]
		}
		if len(o.points) > 1 {
			use(o)
		}
		o = outline{points: o.points[:0]}
	}
	for i := range path {
		switch part := &path[i]; part.Type {
		case vg.MoveComp:
			end()
			add(part.Pos)
		case vg.ArcComp:
			// The chords then lie within a twentieth of a pixel of the arc.
			chords := math.Ceil(math.Abs(part.Angle) * math.Sqrt(2.5*min(float64(part.Radius)*p.magnification(), 1e4)))
			for k := 0.0; k <= chords; k++ {
				sin, cos := math.Sincos(part.Start + part.Angle*k/chords)
				add(part.Pos.Add(vg.Point{X: part.Radius * vg.Length(cos), Y: part.Radius * vg.Length(sin)}))
			}
		case vg.CloseComp:
			o.closed = true
			end()
		default:
			add(part.Pos)
		}
	}
	end()
	p.points = o.points
}

// isUpright reports whether the outline is one level or upright line, or a rectangle of such lines.
func (o outline) isUpright() bool {
	n := len(o.points)
	if n != 2 && (n != 4 || !o.closed) {
		return false
	}
	for i, a := range o.points {
		if b := o.points[(i+1)%n]; math.Abs(a[0]-b[0]) > 1e-6 && math.Abs(a[1]-b[1]) > 1e-6 {
			return false
		}
	}
	return true
}
