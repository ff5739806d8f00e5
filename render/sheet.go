package render

import (
	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/camera"
	"tandem/internal/scene/formula"
)

// sheet is a 2D field for shaders that include field.glsl, which read it where it lies.
type sheet struct {
	source        *scene.Buffer
	bounds, cells *formula.Formula
	value         scene.Scalar // the number that it shows other than by colour, if any
	paint         paint
	defines       string
}

func readSheet(r *plan.LayerReader) sheet {
	source := r.Buffer("source", plan.Cells(2))
	return sheet{source: source, bounds: r.Bounds(source)}
}

func (s *sheet) planDrawing(r *plan.LayerReader, color plan.Color) {
	s.cells, s.paint, s.defines = formula.Join(s.source.Size...), newPaint(r, color), flag("BACKDROP\n", s.source.PerView())
	if s.value.Buffer = r.Draws(s.value.Buffer); s.value.Buffer != nil {
		s.defines += reading("source", s.value)
	}
}

func (s *sheet) use(c *canvas, file, variant string) {
	c.layer(file, variant, s.defines, s.paint.defines)
	s.paint.bind(c)
	c.box(camera.BoxOf(s.bounds, c.Vars))
	if c.value("cells", s.cells); s.value.Buffer != nil {
		c.source("source", s.value.Buffer, s.value.Type)
	}
}

func (c *canvas) box(b camera.Box) {
	c.floats("low", b.Low[:]...)
	c.floats("high", b.High[:]...)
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
