package render

import (
	"image/color"
	"math"

	"github.com/go-gl/mathgl/mgl64"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"

	"tandem/internal/files/figure"
)

// Vectors calls draw, and returns the overlays of the last picture that it takes. Those pictures lack them.
func (r *Renderer) Vectors(draw func() error) (*figure.Drawing, error) {
	o := &r.canvas.overlay
	o.vector = figure.NewDrawing(r.canvas.fonts())
	defer func() { o.vector = nil }()
	if err := draw(); err != nil {
		return nil, err
	}
	return o.vector, nil
}

// vectorCanvas returns what overlays draw on while a vector file is being drawn, and otherwise nil.
// Its origin is the picture's bottom left, and one of its points is one of the scene's pixels.
// Its FillString takes only the size from the font, and sets the text as drawText does.
func (c *canvas) vectorCanvas() vg.Canvas {
	if c.overlay.vector == nil {
		return nil
	}
	return c.overlay.vector
}

// The functions below draw the overlay's shapes on a vector canvas. They round nothing to pixels.

func vgPoint(p mgl64.Vec2) vg.Point { return vg.Point{X: vg.Length(p[0]), Y: vg.Length(p[1])} }
func vgRect(r rect) vg.Rectangle    { return vg.Rectangle{Min: vgPoint(r.low), Max: vgPoint(r.high)} }

func vgColor(c color4) color.NRGBA {
	level := func(share float64) uint8 { return uint8(math.Round(255 * max(0, min(share, 1)))) }
	return color.NRGBA{R: level(c[0]), G: level(c[1]), B: level(c[2]), A: level(c[3])}
}

func loopThrough(corners []mgl64.Vec2) (path vg.Path) {
	path.Move(vgPoint(corners[0]))
	for _, corner := range corners[1:] {
		path.Line(vgPoint(corner))
	}
	path.Close()
	return path
}

func fillRect(v vg.Canvas, r rect, color color4) {
	v.SetColor(vgColor(color))
	v.Fill(vgRect(r).Path())
}

func strokeLine(v vg.Canvas, from, to mgl64.Vec2, width float64, color color4) {
	var path vg.Path
	path.Move(vgPoint(from))
	path.Line(vgPoint(to))
	strokePath(v, path, width, color)
}

func strokePath(v vg.Canvas, path vg.Path, width float64, color color4) {
	v.SetColor(vgColor(color))
	v.SetLineWidth(vg.Length(width))
	v.SetLineDash(nil, 0)
	v.Stroke(path)
}

// fillText draws a line of text from the start of its baseline, along a direction.
func fillText(v vg.Canvas, text string, size float64, start, along mgl64.Vec2, color color4) {
	v.Push()
	defer v.Pop()
	v.SetColor(vgColor(color))
	v.Translate(vgPoint(start))
	v.Rotate(math.Atan2(along[1], along[0]))
	v.FillString(font.Face{Font: font.Font{Size: vg.Length(size)}}, vg.Point{}, text)
}
