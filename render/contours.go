package render

import (
	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// contours draws a 2D field's lines of equal value: at listed levels, or at a number of them
// spread through its range.
type contours struct {
	flatField
	width, opacity *formula.Formula
	levels         *formula.Formula
	count          int
	extremes       *scene.Buffer
}

func readContours(r *plan.LayerReader) []drawing {
	k := &contours{flatField: readFlatField(r), width: r.Pixels("width", 1), opacity: r.Number("opacity", 1)}
	k.value = r.Scalar(k.source)
	color, levels := r.Color(k.source, plan.Ink), r.Node.Get("levels")
	if !levels.IsArray() {
		k.count = r.Count(levels, 10, 1)
	} else if k.levels = r.Vector(levels, 1, 16); k.levels != nil {
		k.count = k.levels.Width()
	}
	if r.Failed() {
		return nil
	}
	if k.levels == nil {
		k.extremes = r.Draws(r.AutoRange(k.value, false))
	}
	r.Layer.Pick = plan.Pick{Of: k.source, Normal: formula.Const(0, 0, 1), At: k.bounds.Component(2)}
	k.planDrawing(r, color)
	return []drawing{k}
}

func (k *contours) traits() traits { return traits{sparse: true, field: true} }

func (k *contours) draw(c *canvas) {
	k.use(c, "contours.glsl", defineIf("LISTED", k.levels != nil))
	c.setValue("width", k.width)
	c.setValue("opacity", k.opacity)
	if c.setInt("count", k.count); k.levels != nil {
		c.setList("levels", k.levels)
	} else {
		c.bindBuffer("extremes", k.extremes, float4)
	}
	c.drawArrays(gl.TRIANGLE_STRIP, 4)
}
