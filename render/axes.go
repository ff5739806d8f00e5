package render

import (
	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl64"

	"tandem/internal/elem"
	"tandem/internal/plan"
	"tandem/internal/scene/camera"
	"tandem/internal/scene/formula"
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
	origins  [3]elem.Number // The labels add these to the coordinates; see in.
}

func readAxes(r *plan.LayerReader) []drawing {
	box := &boundingBox{stroke: stroke{opacity: formula.Const(0.8), blend: blendAlpha}}
	box.bounds = r.Bounds(nil)
	box.ink = r.SolidColor("color", plan.Ink)
	size := float64(r.Count(r.Node.Get("size"), 14, 1))
	box.stroke.width = plan.InPixels(formula.Const(lineWidth(size)))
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
	r.Layer.Extent.WantBox = box.bounds == nil
	return []drawing{box, a}
}

// inset returns what the axes take at the picture's left, right, bottom and top, with text of a size.
func (a *axisLabels) inset(size float64) [4]float64 {
	if !a.ticks {
		edge := 1 + lineWidth(a.textSize)
		return [4]float64{edge, edge, edge, edge}
	}
	return [4]float64{5.5 * size, 1.5 * size, 4 * size, 1.5 * size}
}

// at returns the box as it is at one moment.
func (b *boundingBox) at(pose camera.Pose, vars formula.Vars) camera.Box {
	if b.bounds != nil {
		return camera.BoxOf(b.bounds, vars)
	}
	return pose.Data
}

func (b *boundingBox) traits() traits {
	return traits{sparse: true, field: true, inOrder: true, faint: true}
}

func (b *boundingBox) draw(c *canvas) {
	if c.Pose.Flat {
		return
	}
	box := b.at(c.Pose, c.Vars)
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
	ink := rgba(a.box.ink, c.Vars)
	g := a.in(c).arrange(c.overlay.layout, c.Pose, c.Vars, projection(c.Pose, c.tile()), c.axisValues)
	width := lineWidth(a.textSize)
	if g.flat {
		c.drawLoop([]mgl64.Vec2{g.corners[0], g.corners[1], g.corners[3], g.corners[2]}, width, ink)
	}
	for _, mark := range g.marks {
		c.drawLine(mark[0], mark[1], width, ink)
	}
	for _, l := range g.labels {
		c.drawLabel(l, ink)
	}
}
