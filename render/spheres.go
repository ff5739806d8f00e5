package render

import (
	"math"

	"tandem/internal/elem"
	"tandem/internal/plan"
	"tandem/internal/scene/formula"
)

// readSpheres plans lit spheres, drawn by kernels.
func readSpheres(r *plan.LayerReader) []drawing {
	const room, groups = 1 << 16, 1024 // for the large spheres
	position := r.Buffer("position", plan.Positions())
	r.Node.Need("radius", "0.01")
	radius, color := r.ParticleSize("radius", 1, position), r.Color(position, "#9db8d9")
	call := plan.NewCall("spheres.cl").With("occlusion", r.Number("occlusion", 0.7))
	antialias := r.Number("antialias", 1)
	drawings := readTrails(r, position, color, "alpha")
	if r.Failed() {
		return nil
	}
	r.LiesAt(position)
	r.PickParticles(position, radius)
	if r.Layer.Extent.Pad = radius.Scale; radius.By.Buffer != nil {
		r.Layer.Extent.Pads = r.Summary(radius.By)
	}
	side := 1.0
	if r.AtStart(antialias) != 0 && (r.Node.Get("antialias") != nil || r.AtStart(position.Len()) <= 1<<20) {
		side = 2
	}
	var samples []*formula.Formula
	for _, pixels := range plan.WindowSize() {
		samples = append(samples, pixels.Map(func(n float64) float64 { return n * side }))
	}
	call.Define("SIDE", side).Reads("position", position).With("count", position.Len()).With("room", room).
		With("samples", r.Shared(map[float64]string{1: "sphere pixels", 2: "sphere samples"}[side], uint2, samples...)).
		With("list", r.Shared("large spheres", elem.Type{Scalar: elem.UInt, Width: 1}, formula.Const(room+1)))
	call.WithSize(radius)
	addColor(r, color, call)
	out := newKernelImage(r, call, true)

	// A CPU has few cores, and gains nothing from sharing one sphere among a group.
	lanes := map[bool]int{true: 1, false: 128}[r.CPU]
	listed := position.Len().Map(func(n float64) float64 { return math.Min(n, groups) * float64(lanes) })
	calls := []plan.Call{call.ForKernel("clear", samples)}
	for _, claiming := range []bool{false, true} {
		calls = append(calls, call.ForKernel("forget", []*formula.Formula{formula.Const(1)}),
			call.ForRound(claiming).With("listed", false).ForKernel("cover", []*formula.Formula{position.Len()}, 128),
			call.ForRound(claiming).With("listed", true).ForKernel("cover", []*formula.Formula{listed}, lanes))
	}
	return append(drawings, out.compute(r, append(calls, eachPixel(call, "light"))...)...)
}
