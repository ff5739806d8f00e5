package render

import (
	"slices"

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
	projection    *projectedField // If set, the shader reads this in place of the field.
}

func readFlatField(r *plan.LayerReader) flatField {
	source := r.Buffer("source", plan.Cells(2))
	return flatField{source: source, bounds: r.Bounds(source)}
}

// pick says that the cell under the cursor is found in the field's own plane.
func (f *flatField) pick() plan.Pick {
	return plan.Pick{Of: f.source, Normal: formula.Const(0, 0, 1), At: f.bounds.Component(2)}
}

// tooLargeForGL reports whether OpenGL cannot read the field's value or its colour, or could not share them.
func (f *flatField) tooLargeForGL(r *plan.LayerReader, color plan.Color) bool {
	const largestShared = 1<<31 - 1<<20 // NVIDIA's driver shares under 2 GiB, and a guard follows the buffer.
	return slices.ContainsFunc([]*scene.Buffer{f.value.Buffer, color.By.Buffer}, func(b *scene.Buffer) bool {
		if b == nil || b.Format != nil || b.PerView() {
			return false
		}
		elements := r.AtStart(b.Len())
		return elements/float64(max(b.Planes, 1)) > float64(r.TexelLimit()) || elements*float64(b.Type.Size()) > largestShared
	})
}

// planFlat plans the drawing of a field in its plane. The last two arguments say how its shader finds a
// pixel's colour: whether it interpolates, and how many places each way it averages at most.
func (f *flatField) planFlat(r *plan.LayerReader, color plan.Color, smooth bool, taps int) {
	f.cells = formula.Join(f.source.Size...)
	if !f.tooLargeForGL(r, color) {
		f.planReading(r, newLayerColor(r, color))
		return
	}
	f.projection = newProjectedField(r, f, color, smooth, taps)
	f.defines = "PROJECTED\n"
	if f.value.Buffer != nil { // The shader still needs the value's units.
		f.value = plan.Value{Scalar: scene.Scalar{Buffer: f.projection.values}, Units: f.value.Units, InUnits: true}
		f.defines += valueDefines("source", r.DrawsValue("values", f.value))
	}
}

// planRelief plans the drawing of a field whose heights may bring any of its cells to a pixel.
func (f *flatField) planRelief(r *plan.LayerReader, color plan.Color) {
	if !f.tooLargeForGL(r, color) {
		f.cells = formula.Join(f.source.Size...)
		f.planReading(r, newLayerColor(r, color))
		return
	}
	t := newThinned(r, f.source)
	f.cells, f.value = formula.Join(t.size...), t.value("values", f.value)
	f.planReading(r, t.color(color))
}

// planReading declares the buffers that OpenGL reads, and settles the shader's defines.
func (f *flatField) planReading(r *plan.LayerReader, color layerColor) {
	f.color = color
	f.defines = defineIf("BACKDROP\n", f.source.PerView())
	if f.value.Buffer != nil {
		f.value = r.DrawsValue("values", f.value)
		f.defines += valueDefines("source", f.value)
	}
	r.FetchesFirstPlanes()
}

// use selects a shader, with one more define, and sets the uniforms of field.glsl.
func (f *flatField) use(c *canvas, file, define string) {
	c.useForLayer(file, define, f.defines, f.color.defines)
	if p := f.projection; p != nil {
		c.bindBuffer("projected_colors", p.colors, p.colors.Type)
	} else {
		f.color.bind(c)
	}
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
