package render

import (
	"strings"

	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// stroke says how lines are drawn.
type stroke struct {
	width, opacity *formula.Formula
	blend          string
	radius         *radius // Unless it is nil, they are lit tubes, and have no width.
}

func readStroke(r *plan.LayerReader, defaultWidth float64) stroke {
	return stroke{width: r.Pixels("width", defaultWidth), opacity: r.Number("opacity", 1), blend: readBlend(r)}
}

// readBlend reads the key blend. Without it, a layer is opaque unless it has an opacity.
func readBlend(r *plan.LayerReader) string {
	blend := r.Node.Get("blend")
	if blend == nil && r.Node.Get("opacity") != nil {
		return blendAlpha
	}
	return strings.ToUpper(blend.Choice("opaque", "alpha", "add"))
}

func (s *stroke) opaque() bool { return s.blend == blendOpaque }

// Strokes of one colour blend alike in any order, but tubes are lit.
func (s *stroke) traits(color layerColor) traits {
	return traits{opaque: s.opaque(), adds: s.blend == blendAdd, inOrder: color.Constant != nil && s.radius == nil}
}

// use selects a shader that draws strokes or tubes, and sets their thickness and opacity.
func (s *stroke) use(c *canvas, file, defines, colorDefines string) {
	if s.radius != nil {
		useTubes(c, file, s.blend, s.radius, defines, colorDefines)
		c.setValue("opacity", s.opacity)
		return
	}
	c.useForLayer(file, s.blend, defineIf("SOLID", s.opaque() && !c.Pose.Flat), defines, colorDefines)
	c.setValue("width", s.width)
	c.setValue("opacity", s.opacity)
}

// lines joins positions by segments: in pairs, in strips, or as indices say.
type lines struct {
	stroke   stroke
	position plan.Places
	indices  *scene.Buffer
	strip    int // This is the number of positions in each strip, or oneStrip.
	segments *formula.Formula
	color    layerColor
	defines  string
}

// These are the lengths of strip that have a meaning of their own.
const (
	oneStrip   = 0
	stripOfTwo = 2
)

func readLines(r *plan.LayerReader) []drawing {
	position := r.Buffer("position", plan.Positions())
	l := &lines{stroke: readStroke(r, 1)}
	l.strip = readStrip(r)
	if indices := r.Node.Get("indices"); indices != nil {
		l.indices = r.BufferAt(indices, plan.Want{Text: "a buffer of integers, two for each segment, such as uint2", Widths: []int{1, 2}, Whole: true})
		if l.strip != stripOfTwo {
			indices.Errorf("this layer has both strip and indices").Try("Keep one of the two.")
		}
	}
	l.readCount(r, position)
	tubes, ink := asksForTubes(r), plan.Ink
	var size plan.ParticleSize
	if tubes {
		size, ink = r.ParticleSize("radius", 1, position), tubeColor
		checkTubeRadius(r, size)
	}
	color := r.Color(position, ink)
	if r.Failed() {
		return nil
	}
	r.LiesAt(position)
	if tubes {
		l.stroke.radius = newRadius(r, size)
		padExtent(r, size)
	}
	l.position = r.DrawsPositions(position)
	r.DrawsIndices(l.indices)
	l.color = newLayerColor(r, color)
	l.defines = vertexDefines(l.position, l.indices)
	return []drawing{l}
}

// readStrip reads the key strip, which is true, false or a length.
func readStrip(r *plan.LayerReader) int {
	n := r.Node.Get("strip")
	switch {
	case n == nil || n.Value == any(false):
		return stripOfTwo
	case n.Value == any(true):
		return oneStrip
	}
	return r.Count(n, stripOfTwo, 2)
}

// readCount reads how many segments are drawn. The positions may be nil, after an error.
func (l *lines) readCount(r *plan.LayerReader, position *scene.Buffer) {
	switch {
	case position == nil:
		l.segments = r.DrawnCount(formula.Const(0))
	case l.indices != nil:
		l.segments = r.DrawnCount(r.CountLive(l.indices).Map(func(n float64) float64 { return float64(int(n) * l.indices.Type.Width / 2) }))
		if position.LiveCount() != nil {
			r.ShowsFirst(r.CountLive(position))
		}
	default:
		l.segments = r.DrawnCount(r.CountLive(position).Map(l.segmentsAmong))
		r.ShowsFirst(l.segments.Map(l.positionsOf))
	}
}

// segmentsAmong is the number of segments that join so many positions. The last strip may be a short one.
func (l *lines) segmentsAmong(positions float64) float64 {
	count := int(positions)
	if l.strip == oneStrip {
		return float64(max(count-1, 0))
	}
	return float64(count/l.strip*(l.strip-1) + max(count%l.strip-1, 0))
}

// positionsOf is the number of positions that so many segments join. Each strip has one more than it has segments.
func (l *lines) positionsOf(segments float64) float64 {
	if l.strip == oneStrip {
		return segments + min(segments, 1)
	}
	return segments + float64(divideUp(int(segments), l.strip-1))
}

func (l *lines) traits() traits { return l.stroke.traits(l.color) }

func (l *lines) draw(c *canvas) {
	l.stroke.use(c, "lines.glsl", l.defines, l.color.defines)
	l.color.bind(c)
	c.bindVertices(l.position, l.indices)
	strip := l.strip
	if strip == oneStrip {
		strip = max(c.count(l.position.Buffer), 2)
	}
	c.setInt("strip", strip)
	segments := int(l.segments.Value(c.Vars))
	c.setInt("segments", segments)
	c.drawArrays(gl.TRIANGLES, 6*segments)
}
