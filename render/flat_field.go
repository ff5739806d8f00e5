package render

import (
	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/camera"
	"tandem/internal/scene/formula"
)

// flatField is a 2D field for a shader that includes field.glsl.
type flatField struct {
	source        *scene.Buffer
	bounds, cells *formula.Formula
	value         plan.Value // This is the number that is shown as height or contours, if any.
	color         layerColor
	defines       string
}

func readFlatField(r *plan.LayerReader) flatField {
	source := r.Buffer("source", plan.Cells(2))
	return flatField{source: source, bounds: r.Bounds(source)}
}

// pick says that the cell under the cursor is found in the field's own plane.
func (f *flatField) pick() plan.Pick {
	return plan.Pick{Of: f.source, Normal: formula.Const(0, 0, 1), At: f.bounds.Component(2)}
}

// planDrawing declares the buffers that OpenGL reads, and settles the shader's defines. A field that
// is too large for OpenGL is replaced by an excerpt, with bounds and cells of its own.
func (f *flatField) planDrawing(r *plan.LayerReader, color plan.Color, shape fieldShape) {
	if tooLargeForGL(r, f.value.Buffer) || tooLargeForGL(r, color.By.Buffer) {
		e := newExcerpt(r, f.source, f.bounds, shape)
		f.bounds, f.cells = e.bounds(), e.cells()
		f.color = e.color(color)
		f.value = e.value("values", f.value)
	} else {
		f.cells = formula.Join(f.source.Size...)
		f.color = newLayerColor(r, color)
	}
	f.defines = defineIf("BACKDROP\n", f.source.PerView())
	if f.value.Buffer != nil {
		f.value = r.DrawsValue("values", f.value)
		f.defines += valueDefines("source", f.value)
	}
}

// use selects a shader, with one more define, and sets the uniforms of field.glsl.
func (f *flatField) use(c *canvas, file, define string) {
	c.useForLayer(file, define, f.defines, f.color.defines)
	f.color.bind(c)
	c.setBox(camera.BoxOf(f.bounds, c.Vars))
	c.setValue("cells", f.cells)
	c.setTile("tile")
	if f.value.Buffer != nil {
		c.bindValue("source", "source_units", f.value)
	}
}

// longestSide returns the longest side of a box, as it is before the run starts.
func longestSide(r *plan.LayerReader, box *formula.Formula) float64 {
	return max(0, sideOf(r, box, 0), sideOf(r, box, 1), sideOf(r, box, 2))
}

func sideOf(r *plan.LayerReader, box *formula.Formula, axis int) float64 {
	return r.AtStart(box.Component(3+axis)) - r.AtStart(box.Component(axis))
}
