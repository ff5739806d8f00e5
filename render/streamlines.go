package render

import "tandem/internal/plan"

// readStreamlines plans the curves that follow a vector field through a set of seeds.
func readStreamlines(r *plan.LayerReader) []drawing {
	f := readFlow(r, 1.25)
	call := plan.NewCall("flow.cl").ForKernel("streamlines", nil)
	seeds, count := r.Node.Get("seeds"), 0.0
	if !r.IsBuffer(seeds) {
		count = float64(r.Count(seeds, 200, 1))
	} else if b := r.BufferAt(seeds, plan.Positions()); b != nil {
		count = r.AtStart(b.Len())
		call.Reads("seeds", b)
	}
	steps := (r.Count(r.Node.Get("segments"), 200, 2) + 1) / 2
	length := r.Vector(r.Node.Get("length"), 1, 1)
	if r.Failed() {
		return nil
	}
	if call.With("steps", steps).With("reach", length); length == nil {
		call.With("reach", longestSide(r, f.bounds)/2)
	}
	l := &lines{stroke: f.stroke, strip: 2*steps + 1}
	var color plan.Color
	l.position, color = f.trace(r, call, 2*count, count*float64(l.strip))
	return l.planDrawing(r, color)
}
