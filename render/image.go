package render

import (
	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// imageLayer draws a 2D buffer or image. A window-sized one is drawn pixel for pixel, wherever
// the camera is.
type imageLayer struct {
	field          flatField
	opacity        *formula.Formula
	smooth, opaque bool
}

func readImage(r *plan.LayerReader) []drawing {
	l := &imageLayer{field: readFlatField(r), opacity: r.Number("opacity", 1)}
	l.opaque = r.Node.Get("opacity") == nil
	l.smooth = r.Node.Get("filter").Choice("nearest", "smooth") == "smooth"
	color := r.Color(l.field.source, plan.Own)
	if r.Failed() {
		return nil
	}
	r.Layer.Pick = l.field.pick()
	l.field.planFlat(r, color, l.smooth, 4)
	return []drawing{l}
}

func (l *imageLayer) traits() traits {
	return traits{opaque: l.opaque, sparse: true, field: true, inOrder: true, unplaced: l.field.source.PerView()}
}

func (l *imageLayer) draw(c *canvas) {
	l.field.use(c, "image.glsl", defineIf("SMOOTH", l.smooth))
	c.setValue("opacity", l.opacity)
	// The offset puts it behind the lines and points that lie in its plane.
	gl.Enable(gl.POLYGON_OFFSET_FILL)
	gl.PolygonOffset(3*float32(c.Vars[scene.ScaleSlot]), 8)
	c.drawArrays(gl.TRIANGLE_STRIP, 4)
	gl.Disable(gl.POLYGON_OFFSET_FILL)
}
