package render

import (
	"math"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl64"

	"tandem/internal/plan"
	"tandem/internal/scene/camera"
	"tandem/internal/scene/formula"
	"tandem/internal/ui/ticks"
)

// boundingBox outlines the data, or bounds of its own.
type boundingBox struct {
	stroke
	bounds, ink *formula.Formula
}

// axisLabels are the ticks and names along three of its edges, and its frame in a flat view.
type axisLabels struct {
	*boundingBox
	names [3]string
	size  float64
	ticks bool
}

func readAxes(r *plan.LayerReader) []drawing {
	b := &boundingBox{stroke: stroke{plan.PixelScale(), formula.Const(0.8), "ALPHA"}, bounds: r.Bounds(nil), ink: r.SolidColor("color", plan.Ink)}
	s := &axisLabels{boundingBox: b, names: [3]string{"x", "y", "z"}, size: float64(r.Count(r.Node.Get("size"), 14, 1))}
	labels := r.Node.Get("labels")
	for i, n := range labels.List() {
		if i == len(s.names) {
			labels.Errorf("there are %d labels for three axes", len(labels.List())).Try(`As in: labels = ["x (m)", "y (m)", "z (m)"]`)
			break
		}
		s.names[i] = n.Text("")
	}
	e := &r.Layer.Extent
	e.WantBox, e.Inset = b.bounds == nil, [4]float64{2, 2, 2, 2}
	if s.ticks = r.Node.Get("ticks").Bool(true); s.ticks {
		e.Inset = [4]float64{5.5 * s.size, 1.5 * s.size, 4 * s.size, 1.5 * s.size}
	}
	return []drawing{b, s}
}

func (b *boundingBox) where(c *canvas) camera.Box {
	if b.bounds != nil {
		return camera.BoxOf(b.bounds, c.Vars)
	}
	return c.Pose.Data
}

func (b *boundingBox) traits() traits { return traits{sparse: true, field: true} }

func (b *boundingBox) draw(c *canvas) {
	if c.Pose.Flat {
		return
	}
	box, edges := b.where(c), 12
	if box.Low.Z() == box.High.Z() {
		edges = 4
	}
	b.use(c, "box.glsl", "", "")
	c.setBox(box)
	c.setValue("constant_color", b.ink)
	c.drawArrays(gl.TRIANGLES, 6*edges)
}

func (s *axisLabels) traits() traits { return traits{overlay: true} }

func (s *axisLabels) draw(c *canvas) {
	box := s.where(c)
	var corners [8]mgl64.Vec2
	for i := range corners {
		var seen bool
		if corners[i], seen = c.project(box.Corner(i)); !seen {
			return // from inside the box there is no outline to label
		}
	}
	for i := 0; i < 4 && c.Pose.Flat; i++ {
		ring := [5]int{0, 1, 3, 2, 0}
		c.drawLine(corners[ring[i]], corners[ring[i+1]], rgba(s.ink, c.Vars))
	}
	for axis := 0; axis < 3 && s.ticks; axis++ {
		// Of the axis's four edges, the one that lies furthest out towards the bottom or the left.
		best, outward, furthest := -1, mgl64.Vec2{}, math.Inf(-1)
		for i := range corners {
			along := corners[i|1<<axis].Sub(corners[i])
			if along.Len() < 3*s.size {
				continue
			}
			normal := mgl64.Vec2{along[1], -along[0]}.Normalize()
			if normal.Dot(mgl64.Vec2{-0.5, -1}) < 0 {
				normal = normal.Mul(-1)
			}
			reach := math.Inf(1)
			for _, other := range corners {
				reach = min(reach, normal.Dot(corners[i].Sub(other)))
			}
			if reach > furthest+1e-6 {
				best, outward, furthest = i, normal, reach
			}
		}
		if best >= 0 {
			s.label(c, axis, box.Corner(best), box.Corner(best|1<<axis), outward)
		}
	}
}

// label draws one edge's ticks and name, on the side given by outward.
func (s *axisLabels) label(c *canvas, axis int, from, to mgl64.Vec3, outward mgl64.Vec2) {
	ink := rgba(s.ink, c.Vars)
	place := func(share float64) mgl64.Vec2 {
		at, _ := c.project(from.Add(to.Sub(from).Mul(share)))
		return at
	}
	// Text is pushed out until its box just clears the point given.
	beside := func(text string, at mgl64.Vec2, upright bool) (depth float64) {
		box := c.measure(text, s.size)
		if upright {
			box = mgl64.Vec2{box[1], box[0]}
		}
		depth = math.Abs(outward[0])*box[0] + math.Abs(outward[1])*box[1]
		c.drawText(text, s.size, at.Add(outward.Mul(depth/2)), mgl64.Vec2{0.5, 0.5}, upright, ink)
		return depth
	}
	deepest := 0.0
	for _, t := range ticks.Linear(from[axis], to[axis], min(8, max(2, int(place(1).Sub(place(0)).Len()/(4*s.size))))) {
		at := place(t.At)
		c.drawLine(at, at.Add(outward.Mul(0.4*s.size)), ink)
		deepest = max(deepest, beside(t.Label, at.Add(outward.Mul(0.8*s.size)), false))
	}
	beside(s.names[axis], place(0.5).Add(outward.Mul(1.6*s.size+deepest)), math.Abs(outward[0]) > 0.95 && len(s.names[axis]) > 2)
}
