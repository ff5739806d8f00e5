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

// boundingBox outlines the data, or bounds of its own, in a 3D view.
type boundingBox struct {
	stroke stroke
	bounds *formula.Formula // It is nil for the box around the data.
	ink    *formula.Formula
}

// axisLabels draws ticks and names along three edges of a box. In a flat view it also draws the frame.
type axisLabels struct {
	box      *boundingBox
	names    [3]string
	textSize float64
	ticks    bool
}

func readAxes(r *plan.LayerReader) []drawing {
	box := &boundingBox{stroke: stroke{width: plan.PixelScale(), opacity: formula.Const(0.8), blend: blendAlpha}}
	box.bounds = r.Bounds(nil)
	box.ink = r.SolidColor("color", plan.Ink)
	size := float64(r.Count(r.Node.Get("size"), 14, 1))
	a := &axisLabels{box: box, names: [3]string{"x", "y", "z"}, textSize: size}
	labels := r.Node.Get("labels")
	for i, n := range labels.List() {
		if i == len(a.names) {
			labels.Errorf("there are %d labels for three axes", len(labels.List())).Try(`As in: labels = ["x (m)", "y (m)", "z (m)"]`)
			break
		}
		a.names[i] = n.Text("")
	}
	a.ticks = r.Node.Get("ticks").Bool(true)

	e := &r.Layer.Extent
	e.WantBox = box.bounds == nil
	e.Inset = [4]float64{2, 2, 2, 2}
	if a.ticks {
		e.Inset = [4]float64{5.5 * size, 1.5 * size, 4 * size, 1.5 * size}
	}
	return []drawing{box, a}
}

// inFrame returns the box as it is in the canvas's frame.
func (b *boundingBox) inFrame(c *canvas) camera.Box {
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
	box := b.inFrame(c)
	edges := 12
	if box.Low.Z() == box.High.Z() {
		edges = 4
	}
	b.stroke.use(c, "box.glsl", "", "")
	c.setBox(box)
	c.setValue("constant_color", b.ink)
	c.drawArrays(gl.TRIANGLES, 6*edges)
}

func (a *axisLabels) traits() traits { return traits{overlay: true} }

func (a *axisLabels) draw(c *canvas) {
	box := a.box.inFrame(c)
	// Bit k of a corner's index says whether it is at the upper end of axis k.
	var corners [8]mgl64.Vec2
	for i := range corners {
		at, visible := c.project(box.Corner(i))
		if !visible {
			return // From inside the box there is no outline to label.
		}
		corners[i] = at
	}
	if c.Pose.Flat {
		for _, edge := range [4][2]int{{0, 1}, {1, 3}, {3, 2}, {2, 0}} {
			c.drawLine(corners[edge[0]], corners[edge[1]], rgba(a.box.ink, c.Vars))
		}
	}
	if !a.ticks {
		return
	}
	for axis := range 3 {
		if start, outward, found := a.outerEdge(corners, axis); found {
			a.labelEdge(c, axis, box.Corner(start), box.Corner(start|1<<axis), outward)
		}
	}
}

// outerEdge finds which of an axis's four edges lies furthest out towards the bottom or the left.
// It returns the corner at which that starts, and the direction away from the box.
// It finds none if all four look too short for labels.
func (a *axisLabels) outerEdge(corners [8]mgl64.Vec2, axis int) (start int, outward mgl64.Vec2, found bool) {
	furthest := math.Inf(-1)
	for i := range corners {
		along := corners[i|1<<axis].Sub(corners[i])
		if along.Len() < 3*a.textSize {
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
			furthest = reach
			start, outward, found = i, normal, true
		}
	}
	return start, outward, found
}

// labelEdge draws one edge's ticks and name, on its outward side.
func (a *axisLabels) labelEdge(c *canvas, axis int, from, to mgl64.Vec3, outward mgl64.Vec2) {
	ink, size := rgba(a.box.ink, c.Vars), a.textSize
	pointAt := func(fraction float64) mgl64.Vec2 {
		at, _ := c.project(from.Add(to.Sub(from).Mul(fraction)))
		return at
	}
	// The text is pushed outward until its box just clears the point. The result is how far it then reaches.
	textBeside := func(text string, at mgl64.Vec2, vertical bool) float64 {
		box := c.measure(text, size)
		if vertical {
			box = mgl64.Vec2{box[1], box[0]}
		}
		depth := math.Abs(outward[0])*box[0] + math.Abs(outward[1])*box[1]
		c.drawText(text, size, at.Add(outward.Mul(depth/2)), mgl64.Vec2{0.5, 0.5}, vertical, ink)
		return depth
	}
	length := pointAt(1).Sub(pointAt(0)).Len()
	maxTicks := min(8, max(2, int(length/(4*size))))
	deepest := 0.0
	for _, tick := range ticks.Linear(from[axis], to[axis], maxTicks) {
		at := pointAt(tick.At)
		c.drawLine(at, at.Add(outward.Mul(0.4*size)), ink)
		depth := textBeside(tick.Label, at.Add(outward.Mul(0.8*size)), false)
		deepest = max(deepest, depth)
	}
	name := a.names[axis]
	vertical := math.Abs(outward[0]) > 0.95 && len(name) > 2
	textBeside(name, pointAt(0.5).Add(outward.Mul(1.6*size+deepest)), vertical)
}
