package render

import (
	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/camera"
	"tandem/internal/scene/formula"
)

// flatField is a 2D field for shaders that include field.glsl, which read it where it lies.
type flatField struct {
	source        *scene.Buffer
	bounds, cells *formula.Formula
	value         scene.Scalar // the number that it shows other than by colour, if any
	color         layerColor
	defines       string
}

func readFlatField(r *plan.LayerReader) flatField {
	source := r.Buffer("source", plan.Cells(2))
	return flatField{source: source, bounds: r.Bounds(source)}
}

func (s *flatField) planDrawing(r *plan.LayerReader, color plan.Color) {
	s.cells, s.color, s.defines = formula.Join(s.source.Size...), newLayerColor(r, color), defineIf("BACKDROP\n", s.source.PerView())
	if s.value.Buffer = r.Draws(s.value.Buffer); s.value.Buffer != nil {
		s.defines += samplerDefines("source", s.value)
	}
}

func (s *flatField) use(c *canvas, file, variant string) {
	c.useForLayer(file, variant, s.defines, s.color.defines)
	s.color.bind(c)
	c.setBox(camera.BoxOf(s.bounds, c.Vars))
	if c.setValue("cells", s.cells); s.value.Buffer != nil {
		c.bindBuffer("source", s.value.Buffer, s.value.Type)
	}
}

func (c *canvas) setBox(b camera.Box) {
	c.setFloats("low", b.Low[:]...)
	c.setFloats("high", b.High[:]...)
}

// longestSide is that of a box, as it is before the run starts.
func longestSide(r *plan.LayerReader, box *formula.Formula) (side float64) {
	for axis := range 3 {
		side = max(side, sideOf(r, box, axis))
	}
	return side
}

func sideOf(r *plan.LayerReader, box *formula.Formula, axis int) float64 {
	return r.AtStart(box.Component(3+axis)) - r.AtStart(box.Component(axis))
}
