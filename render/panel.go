package render

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"tandem/internal/scene"
	"tandem/internal/ui"
	"tandem/internal/ui/glyphs"
	"tandem/internal/ui/plot"
)

// panelPainter is the ui.Painter that draws the panel on the overlay. The panel's y runs downwards,
// and the overlay's upwards.
type panelPainter struct{ *canvas }

func (p panelPainter) flip(x, y float64) mgl64.Vec2 { return mgl64.Vec2{x, p.pictureSize()[1] - y} }

// corners returns the lower left and the upper right corner in device pixels.
func (p panelPainter) corners(r ui.Rect) (low, high mgl64.Vec2) {
	return p.devicePixel(p.flip(r.X, r.Y+r.H)), p.devicePixel(p.flip(r.X+r.W, r.Y))
}

func (p panelPainter) Size() (width, height float64) { return p.pictureSize().Elem() }

// Fill cuts a rounded rectangle into nine parts. The four at the corners are quarters of a disc, and
// the others are solid.
func (p panelPainter) Fill(r ui.Rect, radius float64, color ui.Color) {
	if radius == 0 {
		p.drawRect(p.flip(r.X, r.Y+r.H), p.flip(r.X+r.W, r.Y), color)
		return
	}
	low, high := p.corners(r)
	round := math.Floor(min(radius*p.Vars[scene.ScaleSlot], (high[0]-low[0])/2, (high[1]-low[1])/2))
	xs := [4]float64{low[0], low[0] + round, high[0] - round, high[0]}
	ys := [4]float64{low[1], low[1] + round, high[1] - round, high[1]}
	for i := range 9 {
		x, y := i%3, i/3
		if xs[x+1] <= xs[x] || ys[y+1] <= ys[y] {
			continue
		}
		var quarter image.Rectangle
		if isCorner := x != 1 && y != 1; isCorner {
			n := int(round)
			disc := p.glyph(glyphs.Disc(2 * n)).In
			quarter = image.Rect(0, 0, n, n).Add(disc.Min).Add(image.Pt(x/2*n, (1-y/2)*n))
		}
		p.drawQuad(mgl64.Vec2{xs[x], ys[y]}, mgl64.Vec2{xs[x+1] - xs[x], 0}, mgl64.Vec2{0, ys[y+1] - ys[y]}, quarter, color, color)
	}
}

func (p panelPainter) Gradient(r ui.Rect, colors []ui.Color) {
	low, high := p.corners(r)
	step := (high[0] - low[0]) / float64(len(colors)-1)
	for i := range len(colors) - 1 {
		p.drawQuad(mgl64.Vec2{low[0] + float64(i)*step, low[1]}, mgl64.Vec2{0, high[1] - low[1]}, mgl64.Vec2{step, 0}, image.Rectangle{}, colors[i], colors[i+1])
	}
}

func (p panelPainter) Text(text string, size, x, y, align float64, color ui.Color) {
	p.drawText(text, size, p.flip(x, y), mgl64.Vec2{align, 0.5}, false, color)
}

func (p panelPainter) Plot(r ui.Rect, described *plot.Plot) {
	p.drawPlot(described, rect{p.flip(r.X, r.Y+r.H), p.flip(r.X+r.W, r.Y)})
}

func (p panelPainter) Lines(lines [][]ui.Point, width float64, color ui.Color) {
	on := p.beginPlot(color, width)
	defer on.flush()
	for _, line := range lines {
		on.Stroke(pathThrough(p.flipAll(line)))
	}
}

func (p panelPainter) Triangle(corners [3]ui.Point, color ui.Color) {
	on := p.beginPlot(color, 1)
	defer on.flush()
	points := p.flipAll(corners[:])
	for i := range points {
		points[i] = points[i].Mul(p.Vars[scene.ScaleSlot])
	}
	on.fillConvex(points)
}

func (p panelPainter) flipAll(points []ui.Point) []mgl64.Vec2 {
	flipped := make([]mgl64.Vec2, len(points))
	for i, at := range points {
		flipped[i] = p.flip(at[0], at[1])
	}
	return flipped
}

func (p panelPainter) Picture(r ui.Rect, picture *image.NRGBA) {
	p.flushOverlay()
	low, high := p.corners(r)
	p.drawQuad(low, mgl64.Vec2{high[0] - low[0], 0}, mgl64.Vec2{0, high[1] - low[1]}, picture.Rect, ui.Color{}, ui.Color{})
	p.flushWith(p.overlay.textureOf(picture))
}

func (p panelPainter) Fonts() *glyphs.Shaper { return p.fonts() }

func (p panelPainter) Pixel() float64 { return 1 / p.Vars[scene.ScaleSlot] }

func (p panelPainter) Clip(r ui.Rect) {
	p.flushOverlay()
	p.overlay.clip = p.pixels(r)
}

// pixels converts a rectangle to device pixels. The zero rectangle, which means no clipping, stays zero.
func (p panelPainter) pixels(r ui.Rect) image.Rectangle {
	if r == (ui.Rect{}) {
		return image.Rectangle{}
	}
	low, high := p.corners(r)
	return image.Rectangle{image.Pt(int(low[0]), int(low[1])), image.Pt(int(high[0]), int(high[1]))}
}
