package render

import (
	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// colorField draws a 2D buffer or image. A window-sized one is drawn pixel for pixel, wherever
// the camera is.
type colorField struct {
	flatField
	opacity        *formula.Formula
	smooth, opaque bool
}

func readImage(r *plan.LayerReader) []drawing {
	f := &colorField{flatField: readFlatField(r), opacity: r.Number("opacity", 1), opaque: r.Node.Get("opacity") == nil}
	f.smooth = r.Node.Get("filter").Choice("nearest", "smooth") == "smooth"
	color := r.Color(f.source, plan.Own)
	if r.Failed() {
		return nil
	}
	r.Layer.Pick = plan.Pick{Of: f.source, Normal: formula.Const(0, 0, 1), At: f.bounds.Component(2)}
	f.planDrawing(r, color)
	return []drawing{f}
}

func (f *colorField) traits() traits { return traits{opaque: f.opaque, sparse: true, field: true} }

func (f *colorField) draw(c *canvas) {
	f.use(c, "image.glsl", defineIf("SMOOTH", f.smooth))
	c.setValue("opacity", f.opacity)
	// A little back, behind the lines and points that lie in its plane.
	gl.Enable(gl.POLYGON_OFFSET_FILL)
	gl.PolygonOffset(3*float32(c.Vars[scene.ScaleSlot]), 8)
	c.drawArrays(gl.TRIANGLE_STRIP, 4)
	gl.Disable(gl.POLYGON_OFFSET_FILL)
}
