package render

import (
	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/plan"
	"tandem/internal/scene/formula"
)

// contours draws a 2D field's lines of equal value. They are at listed levels, or at a number of
// levels that are spread through the field's range, on the scale of its colours.
type contours struct {
	field          flatField
	width, opacity *formula.Formula
	count          int
	levels         *formula.Formula // These are the samples of the listed levels, if there are any.
}

func readContours(r *plan.LayerReader) []drawing {
	k := &contours{field: readFlatField(r), width: r.Pixels("width", 1), opacity: r.Number("opacity", 1)}
	shown := r.Scalar(k.field.source)
	color := r.Color(k.field.source, plan.Ink)
	if levels := r.Node.Get("levels"); levels.IsArray() {
		k.levels = r.Vector(levels, 1, 16)
	} else {
		k.count = r.Count(levels, 10, 1)
	}
	if r.Failed() {
		return nil
	}
	if k.levels != nil {
		k.count = k.levels.Width()
		k.field.value, k.levels = r.AtLevels(shown, k.levels)
	} else {
		k.field.value = r.AutoRange(shown, color.Log && color.By == shown)
	}
	r.Layer.Pick = k.field.pick()
	k.field.planFlat(r, color, true, 1)
	return []drawing{k}
}

func (k *contours) traits() traits {
	return traits{sparse: true, field: true, inOrder: true, unplaced: k.field.source.PerView()}
}

func (k *contours) draw(c *canvas) {
	k.field.use(c, "contours.glsl", defineIf("LISTED", k.levels != nil))
	c.setValue("width", k.width)
	c.setValue("opacity", k.opacity)
	c.setInt("count", k.count)
	if k.levels != nil {
		c.setList("levels", k.levels)
	}
	c.drawArrays(gl.TRIANGLE_STRIP, 4)
}
