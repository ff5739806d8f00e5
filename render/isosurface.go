package render

import (
	"math"
	"strings"

	"tandem/internal/elem"
	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// readIsosurface plans the lit surface on which a 3D field has one value.
func readIsosurface(r *plan.LayerReader) []drawing {
	source := r.Buffer("source", plan.Cells(3))
	bounds := r.Bounds(source)
	r.Node.Need("level", "0.5")
	shown := r.Scalar(source)
	color := r.Color(source, "#e0a458")
	level := r.Number("level", 0)
	r.Number("sampling", 1) // Scenes may have this key, but a ray visits every cell.
	solid := r.Node.Get("solid").Choice("neither", "above", "below")
	rays := readResolution(r)
	opacity := r.Number("opacity", 1)
	if r.Failed() {
		return nil
	}
	r.Layer.Pick = plan.Pick{Of: source}
	value, level := r.AtLevels(shown, level)
	call := plan.NewCall("isosurface.cl").WithField(source, bounds).ReadsValue("source", value).With("level", level).With("opacity", opacity)
	if solid != "neither" {
		call.Define("SOLID", strings.ToUpper(solid))
	}
	addColor(r, color, call)
	call.With("bricks", planBricks(r, call, value, level))
	if r.Node.Get("opacity") == nil {
		return planRaycast(r, call, rays, false)
	}
	call.Define("TRANSLUCENT", 1).With("hits", pixelScratch(r))
	planKernels := func(image *viewImage) { image.march(rays, "cast", "smooth") }
	return []drawing{&translucentKernels{call: call, format: "rgba16f", inOrder: true, box: bounds, plan: planKernels}}
}

// planBricks plans a coarse grid that says where the surface is not, so that rays pass quickly there.
// It does not depend on the view.
func planBricks(r *plan.LayerReader, call plan.Call, value plan.Value, level *formula.Formula) *scene.Buffer {
	const side = 4
	var size []*formula.Formula
	for _, cells := range value.Size {
		size = append(size, cells.Map(func(n float64) float64 { return math.Floor(n/side) + 1 }))
	}
	bricks := r.Scratch("bricks", elem.Type{Scalar: elem.UChar, Width: 1}, size...)
	call.Define("BRICK", side)
	survey := plan.NewCall("bricks.cl").Define("BRICK", side).Define("DIMS", 3)
	survey.ReadsValue("source", value).With("cells", value.Extent()).With("level", level).With("bricks", bricks)
	r.Compute([]*scene.Buffer{bricks}, survey.ForKernel("survey", size, 16, 4))
	return bricks
}
