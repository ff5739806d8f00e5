package render

import (
	"tandem/internal/plan"
	"tandem/internal/scene/colormap"
	"tandem/internal/scene/formula"
)

// readVolume plans a 3D field as a fog that glows and absorbs.
func readVolume(r *plan.LayerReader) []drawing {
	source := r.Buffer("source", plan.Cells(3))
	bounds := r.Bounds(source)
	value := r.Scalar(source)
	color := r.Color(source, plan.Own)
	density := r.Vector(r.Node.Get("density"), 1, 1)
	call := plan.NewCall("volume.cl").With("sampling", r.Number("sampling", 1))
	rays := readResolution(r)
	readTransfer(r, call)
	if r.Failed() {
		return nil
	}
	if density == nil {
		density = formula.Const(8 / longestSide(r, bounds))
	}
	if colormap.Diverges(color.Map) {
		call.Define("DIVERGING", 1)
	}
	call.WithField(source, bounds).ReadsScalar("source", value).With("density", density)
	addColor(r, color, call)
	return newKernelImage(r, call, false).castRays(r, call, rays, "volume")
}

// readTransfer reads the transfer function, as pairs of a value and its opacity, and gives it to call.
func readTransfer(r *plan.LayerReader, call plan.Call) {
	const maxPairs = 8 // They are passed as one float16.
	n := r.Node.Get("transfer")
	var pairs []*formula.Formula
	for _, item := range n.List() {
		pair := r.Vector(item, 2, 2)
		if pair == nil {
			continue
		}
		if last := len(pairs) - 1; last >= 0 && r.AtStart(pair) < r.AtStart(pairs[last]) {
			item.Errorf("the transfer function's values fall from %v to %v", r.AtStart(pairs[last]), r.AtStart(pair)).Try("List its [value, opacity] pairs by rising value.")
		}
		pairs = append(pairs, pair)
	}
	if n != nil && (len(n.List()) == 0 || len(pairs) > maxPairs) {
		n.Errorf("transfer has %d pairs", len(pairs)).Try("Give 1 to %d, as in: transfer = [[0, 0], [0.5, 0.1], [1, 1]]", maxPairs)
		pairs = nil
	}
	if pairs != nil {
		call.Define("TRANSFER", len(pairs))
	}
	padding := formula.Const(make([]float64, 2*(maxPairs-len(pairs)))...)
	call.With("transfer", formula.Join(append(pairs, padding)...))
}
