package render

import (
	"strings"

	"tandem/internal/plan"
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
	if r.Failed() {
		return nil
	}
	value, level := r.AtLevels(shown, level)
	call := plan.NewCall("isosurface.cl").WithField(source, bounds).ReadsValue("source", value).With("level", level)
	if solid != "neither" {
		call.Define("SOLID", strings.ToUpper(solid))
	}
	addColor(r, color, call)
	return planRaycast(r, call, rays, false)
}
