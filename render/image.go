package render

import (
	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/camera"
	"tandem/internal/formula"
	"tandem/internal/scene"
)

// field draws a 2D buffer or image, read where it lies.
type field struct {
	bounds, opacity *formula.Formula
	cells           *formula.Formula
	backdrop        bool // it is window-sized, and drawn pixel for pixel wherever the camera is
	smooth          bool
	paint           paint
}

func readImage(r *scene.LayerReader) any {
	source := r.Buffer("source", scene.Want{Text: "a 2D buffer or image with up to four components", Widths: []int{1, 2, 3, 4}, Dims: 2, Images: true})
	f := &field{bounds: r.Bounds(source), opacity: r.Number("opacity", 1), smooth: r.Node.Get("filter").Choice("nearest", "smooth") == "smooth"}
	color := r.Color(source, "")
	if r.Failed() {
		return nil
	}
	f.cells, f.backdrop, f.paint = formula.Join(source.Size...), source.PerView(), newPaint(r, color)
	return f
}

func (f *field) traits() traits { return traits{opaque: true, field: true} }

func (f *field) draw(c *canvas) {
	c.layer("image.glsl", flag("BACKDROP", f.backdrop), flag("SMOOTH", f.smooth), f.paint.defines)
	f.paint.bind(c)
	box := camera.BoxOf(f.bounds, c.Vars)
	c.floats("low", box.Low[:]...)
	c.floats("high", box.High[:]...)
	c.value("cells", f.cells)
	c.value("opacity", f.opacity)
	c.arrays(gl.TRIANGLE_STRIP, 4)
}
