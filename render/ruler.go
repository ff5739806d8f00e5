package render

import (
	"math"
	"strings"

	"github.com/go-gl/mathgl/mgl64"
	"gonum.org/v1/plot/vg"

	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
	"tandem/internal/ui/glyphs"
	"tandem/internal/ui/ticks"
)

// ruler is a line between two points of the world, with its length beside it. Nothing hides it.
type ruler struct {
	ends     [2]*formula.Formula
	unit     string
	textSize float64
	ink      *formula.Formula
}

func readRuler(r *plan.LayerReader) []drawing {
	m := &ruler{unit: r.Node.Get("unit").Text(""), ink: r.SolidColor("color", plan.Ink)}
	m.textSize = float64(r.Count(r.Node.Get("size"), 14, 1))
	for i, key := range []string{"from", "to"} {
		end := r.Vector(r.Node.Need(key, "[0, 0, 0]"), 2, 3)
		if end == nil {
			return nil
		}
		m.ends[i] = formula.Join(end, formula.Const(0))
	}
	return []drawing{m}
}

func (m *ruler) traits() traits { return traits{overlay: true} }

func (m *ruler) draw(c *canvas) {
	from, to := mgl64.Vec3(scene.Vec3(m.ends[0], c.Vars)), mgl64.Vec3(scene.Vec3(m.ends[1], c.Vars))
	project := projection(c.Pose, c.tile())
	a, depthA := project(from)
	b, depthB := project(to)
	if !(depthA > 0 && depthB > 0) {
		return
	}
	across := mgl64.Vec2{0, 1}
	if way := b.Sub(a); way.Len() > 0 {
		across = mgl64.Vec2{-way[1], way[0]}.Mul(math.Copysign(1, way[0]) / way.Len())
	}
	// A rim in the opposite shade keeps it legible over any colour.
	ink := rgba(m.ink, c.Vars)
	rim := color4{0, 0, 0, 0.7}
	if ink[0]+ink[1]+ink[2] < 1.5 {
		rim = color4{1, 1, 1, 0.7}
	}
	tick, width := across.Mul(0.4*m.textSize), 1.5*lineWidth(m.textSize)
	lines := [][2]mgl64.Vec2{{a, b}, {a.Sub(tick), a.Add(tick)}, {b.Sub(tick), b.Add(tick)}}
	c.strokeSmoothly(lines, width+2*lineWidth(m.textSize), rim)
	c.strokeSmoothly(lines, width, ink)

	way := to.Sub(from)
	text := strings.TrimSpace(ticks.Value(math.Hypot(math.Hypot(way[0], way[1]), way[2]), 4) + " " + m.unit)
	size := mgl64.Vec2{c.fonts().Width(text) + 0.7, glyphs.CapHeight + 0.7}.Mul(m.textSize)
	clearance := (math.Abs(across[0])*size[0]+math.Abs(across[1])*size[1])/2 + 0.4*m.textSize
	box := rectAround(a.Add(b).Mul(0.5).Add(across.Mul(clearance)), size)
	c.drawRect(box.low, box.high, rim)
	c.drawText(text, m.textSize, box.middle(), mgl64.Vec2{0.5, 0.5}, false, ink)
}

// strokeSmoothly draws antialiased lines, in the picture or in the vector file that is being drawn.
func (c *canvas) strokeSmoothly(lines [][2]mgl64.Vec2, width float64, color color4) {
	for _, line := range lines {
		if v := c.vectorCanvas(); v != nil {
			strokeLine(v, line[0], line[1], width, color)
			continue
		}
		on := c.beginPlot(color, width)
		on.Stroke(pathThrough(line[:]))
		on.flush()
	}
}

func pathThrough(points []mgl64.Vec2) (path vg.Path) {
	for i, p := range points {
		at := vg.Point{X: vg.Length(p[0]), Y: vg.Length(p[1])}
		if i == 0 {
			path.Move(at)
		} else {
			path.Line(at)
		}
	}
	return path
}
