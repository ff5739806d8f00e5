package render

import "tandem/internal/scene"

// readIsosurface plans the lit surface on which a 3D field has one value.
func readIsosurface(r *scene.LayerReader) []drawing {
	source := r.Buffer("source", scene.Cells(3))
	bounds := r.Bounds(source)
	r.Node.Need("level", "0.5")
	value, color := r.Scalar(source), r.Color(source, "#e0a458")
	call := scene.NewCall("isosurface.cl").With("level", r.Number("level", 0)).With("sampling", r.Number("sampling", 1))
	rays := readResolution(r)
	if r.Failed() {
		return nil
	}
	addColor(r, color, call.Field(source, bounds).ReadsScalar("source", value))
	return raycast(r, call, rays, false)
}
