package render

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl64"
	"gonum.org/v1/plot/vg"

	"tandem/internal/scene"
)

// Fill draws a rectangle on whole pixels, so that bars are sharp.
func (p *plotCanvas) Fill(path vg.Path) {
	if isCircle := len(path) == 3 && path[1].Type == vg.ArcComp && path[1].Angle >= 2*math.Pi; isCircle {
		middle := p.inScene(path[1].Pos).Mul(p.canvas.Vars[scene.ScaleSlot])
		p.addSegment(middle, middle, middle, middle, 2*float64(path[1].Radius)*p.magnification())
		return
	}
	p.eachOutline(path, func(o outline) {
		switch {
		case o.isUpright() && len(o.points) == 4:
			p.fillSharply(o.points[0], o.points[2])
		case len(o.points) > 4 || math.Abs(o.points[0][1]-o.points[len(o.points)-1][1]) <= shortestSegment:
			p.fillToBase(o.points)
		default:
			p.fillConvex(o.points)
		}
	})
}

// fillSharply fills the finished picture's pixels that are nearest to a rectangle, and at least one each way.
func (p *plotCanvas) fillSharply(a, b mgl64.Vec2) {
	pixel := float64(max(p.canvas.Supersample, 1))
	var low, size mgl64.Vec2
	for i := range low {
		low[i] = pixel * math.Round(min(a[i], b[i])/pixel+1e-3)
		size[i] = max(pixel, pixel*math.Round(max(a[i], b[i])/pixel+1e-3)-low[i])
	}
	p.canvas.drawQuad(p.inTile(low), mgl64.Vec2{size[0], 0}, mgl64.Vec2{0, size[1]}, image.Rectangle{}, p.color, p.color)
}

func (p *plotCanvas) inTile(at mgl64.Vec2) mgl64.Vec2 {
	return mgl64.Vec2{at[0] - float64(p.canvas.Corner[0]), at[1] - float64(p.canvas.Corner[1])}
}

// fillConvex fills a marker.
func (p *plotCanvas) fillConvex(corners []mgl64.Vec2) {
	for i := 2; i < len(corners); i++ {
		p.fillQuad(corners[0], corners[i-1], corners[i], corners[i])
	}
	if p.color[3] == 1 { // This line would show through a translucent shape.
		p.addLine(outline{corners, true}, 1)
	}
}

// fillToBase fills a shape whose first and last corner lie on a level base, which no side crosses.
func (p *plotCanvas) fillToBase(corners []mgl64.Vec2) {
	base := corners[0][1]
	for i, b := range corners[1:] {
		if a := corners[i]; a[0] != b[0] {
			p.fillQuad(mgl64.Vec2{a[0], base}, a, b, mgl64.Vec2{b[0], base})
		}
	}
}

// fillQuad takes the corners in their order round it.
func (p *plotCanvas) fillQuad(a, b, c, d mgl64.Vec2) {
	o := &p.canvas.overlay
	o.vertices = append(o.vertices, make([]vertex, 6)...)
	v := (*[6]vertex)(o.vertices[len(o.vertices)-6:])
	x, y := float64(p.canvas.Corner[0]), float64(p.canvas.Corner[1])
	v[0].set(a[0]-x, a[1]-y, -1, 0, &p.color)
	v[1].set(b[0]-x, b[1]-y, -1, 0, &p.color)
	v[2].set(c[0]-x, c[1]-y, -1, 0, &p.color)
	v[5].set(d[0]-x, d[1]-y, -1, 0, &p.color)
	v[3], v[4] = v[0], v[2]
}
