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
	sheet
	width, opacity *formula.Formula
	levels         *formula.Formula
	count          int
	extremes       *scene.Buffer
}

func readContours(r *plan.LayerReader) []drawing {
	k := &contours{sheet: readSheet(r), width: r.Pixels("width", 1), opacity: r.Number("opacity", 1)}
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
	k.use(c, "contours.glsl", flag("LISTED", k.levels != nil))
	c.value("width", k.width)
	c.value("opacity", k.opacity)
	if c.int("count", k.count); k.levels != nil {
		c.list("levels", k.levels)
	} else {
		c.source("extremes", k.extremes, float4)
	}
	c.arrays(gl.TRIANGLE_STRIP, 4)
}
