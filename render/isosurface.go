package render

import "tandem/internal/plan"

// readIsosurface plans the lit surface on which a 3D field has one value.
func readIsosurface(r *plan.LayerReader) []drawing {
	source := r.Buffer("source", plan.Cells(3))
	bounds := r.Bounds(source)
	r.Node.Need("level", "0.5")
	value := r.Scalar(source)
	color := r.Color(source, "#e0a458")
	call := plan.NewCall("isosurface.cl").With("level", r.Number("level", 0)).With("sampling", r.Number("sampling", 1))
	rays := readResolution(r)
	if r.Failed() {
		return nil
	}
	call.WithField(source, bounds).ReadsScalar("source", value)
	addColor(r, color, call)
	return planRaycast(r, call, rays, false)
}
