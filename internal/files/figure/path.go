package figure

import (
	"math"
	"slices"
	"strings"

	"github.com/go-text/typesetting/font/opentype"
	"gonum.org/v1/plot/vg"

	"tandem/internal/ui/glyphs"
)

// matrix is an affine transform, in the order of both formats: x' = [0]x + [2]y + [4] and y' = [1]x + [3]y + [5].
type matrix [6]float64

func scaling(x, y float64) matrix    { return matrix{x, 0, 0, y, 0, 0} }
func translation(by vg.Point) matrix { return matrix{1, 0, 0, 1, float64(by.X), float64(by.Y)} }

func rotation(radians float64) matrix {
	sin, cos := math.Sincos(radians)
	return matrix{cos, sin, -sin, cos, 0, 0}
}

// after returns the transform that applies first, and then m.
func (m matrix) after(first matrix) (both matrix) {
	for i := 0; i < 6; i += 2 {
		both[i] = m[0]*first[i] + m[2]*first[i+1]
		both[i+1] = m[1]*first[i] + m[3]*first[i+1]
	}
	both[4] += m[4]
	both[5] += m[5]
	return both
}

func (m matrix) apply(p vg.Point) vg.Point {
	moved := m.after(translation(p))
	return vg.Point{X: vg.Length(moved[4]), Y: vg.Length(moved[5])}
}

func (m matrix) meanScale() float64 { return math.Sqrt(math.Abs(m[0]*m[3] - m[1]*m[2])) }

func (m matrix) String() string {
	var words []string
	for _, factor := range m[:4] {
		words = append(words, decimal(factor, 8))
	}
	return strings.Join(words, " ") + " " + lengths(m[4], m[5])
}

// path has only the kinds of segment that both formats know.
type path []segment

type segment struct {
	kind   segmentKind
	points []vg.Point // The last is where it ends.
}

type segmentKind int

const (
	moveTo segmentKind = iota
	lineTo
	cubicTo
	closePath
)

func (p *path) add(kind segmentKind, points ...vg.Point) { *p = append(*p, segment{kind, points}) }

// end returns the point at which the next segment starts.
func (p path) end() vg.Point {
	closed := false
	for _, s := range slices.Backward(p) {
		closed = closed || s.kind == closePath
		if !closed || s.kind == moveTo {
			return s.points[len(s.points)-1]
		}
	}
	return vg.Point{}
}

func (p *path) addQuadratic(control, to vg.Point) {
	p.add(cubicTo, between(p.end(), control, 2.0/3), between(to, control, 2.0/3), to)
}

func between(a, b vg.Point, share vg.Length) vg.Point { return a.Add(b.Sub(a).Scale(share)) }

// addArc draws a line to the arc's start, and then a cubic for each quarter of a turn.
func (p *path) addArc(arc vg.PathComp) {
	radial := func(angle float64) vg.Point { return rotation(angle).apply(vg.Point{X: arc.Radius}) }
	p.add(lineTo, arc.Pos.Add(radial(arc.Start)))
	sweep := max(-2*math.Pi, min(arc.Angle, 2*math.Pi))
	pieces := math.Ceil(math.Abs(sweep) / (math.Pi / 2))
	step := sweep / pieces
	reach := vg.Length(4.0 / 3 * math.Tan(step/4))
	for i := 0.0; i < pieces; i++ {
		from, to := arc.Start+i*step, arc.Start+(i+1)*step
		start, end := arc.Pos.Add(radial(from)), arc.Pos.Add(radial(to))
		p.add(cubicTo, start.Add(radial(from+math.Pi/2).Scale(reach)), end.Sub(radial(to+math.Pi/2).Scale(reach)), end)
	}
}

func pathOf(given vg.Path) (p path) {
	for _, c := range given {
		switch {
		case c.Type == vg.MoveComp:
			p.add(moveTo, c.Pos)
		case c.Type == vg.LineComp:
			p.add(lineTo, c.Pos)
		case c.Type == vg.ArcComp:
			p.addArc(c)
		case c.Type == vg.CloseComp:
			p.add(closePath)
		case len(c.Control) == 1:
			p.addQuadratic(c.Control[0], c.Pos)
		default:
			p.add(cubicTo, c.Control[0], c.Control[1], c.Pos)
		}
	}
	return p
}

// transformed returns a copy that a file can hold. It has a gap for each segment with a point that cannot
// be written, and starts with a move there as at its beginning.
func (p path) transformed(m matrix) (placed path) {
	begun := false
	for _, s := range p {
		points := make([]vg.Point, len(s.points))
		for i, point := range s.points {
			points[i] = m.apply(point)
		}
		switch {
		case slices.ContainsFunc(points, func(p vg.Point) bool { return !isWritable(p) }):
			begun = false
		case begun:
			placed.add(s.kind, points...)
		case s.kind != closePath:
			placed.add(moveTo, points[len(points)-1])
			begun = true
		}
	}
	return placed
}

// coordinates writes the points of a segment.
func (s segment) coordinates() string {
	var all []vg.Length
	for _, p := range s.points {
		all = append(all, p.X, p.Y)
	}
	return lengths(all...)
}

// outlineOf returns a glyph of the text as a path in the drawing.
func (t *text) outlineOf(g glyphs.Placed) (p path) {
	for _, s := range g.Outline {
		var points [3]vg.Point
		for i, point := range s.Args {
			points[i] = vg.Point{X: vg.Length(point.X), Y: vg.Length(point.Y)}
		}
		switch s.Op {
		case opentype.SegmentOpMoveTo:
			p.add(moveTo, points[0])
		case opentype.SegmentOpLineTo:
			p.add(lineTo, points[0])
		case opentype.SegmentOpQuadTo:
			p.addQuadratic(points[0], points[1])
		case opentype.SegmentOpCubeTo:
			p.add(cubicTo, points[:]...)
		}
	}
	unit := t.size / float64(g.Font.Units)
	return p.transformed(t.transform.after(matrix{unit, 0, 0, unit, g.X * t.size, g.Y * t.size}))
}

// runs cuts the text where a glyph has another font than the one before, or does not stand at that one's advance.
func (t *text) runs() (all [][]glyphs.Placed) {
	start := 0
	for i, g := range t.Glyphs {
		if i+1 < len(t.Glyphs) {
			next := t.Glyphs[i+1]
			gap := next.X - g.X - g.Advance/float64(g.Font.Units)
			if next.Font == g.Font && next.Y == g.Y && math.Abs(gap) < 1e-3 {
				continue
			}
		}
		all = append(all, t.Glyphs[start:i+1])
		start = i + 1
	}
	return all
}
