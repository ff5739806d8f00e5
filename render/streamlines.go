package render

import (
	"tandem/internal/fault"
	"tandem/internal/plan"
	"tandem/internal/scene/formula"
)

// readStreamlines plans the curves that follow a vector field through a set of seeds.
func readStreamlines(r *plan.LayerReader) []drawing {
	f := readFlow(r, 1.25)
	f.stroke.radius = readTubeRadius(r)
	call := plan.NewCall("flow.cl")
	seeds := readSeeds(r, call)
	// Each curve is traced in both directions from its seed, with half of the segments each way.
	stepsEachWay := (r.Count(r.Node.Get("segments"), 200, 2) + 1) / 2
	length := r.Vector(r.Node.Get("length"), 1, 1)
	if r.Failed() {
		return nil
	}
	if length == nil {
		length = formula.Float(longestSide(r, f.bounds) / 2)
	}
	call.With("steps", stepsEachWay).With("reach", plan.InWorld(length))
	vectors := directionsOf(r, f.source)
	strip := 2*stepsEachWay + 1
	vertices, color := f.trace(r, call.ForKernel("streamlines", plan.Items(2*seeds)), vectors, seeds*float64(strip))
	return []drawing{&lines{
		stroke:   f.stroke,
		position: vertices,
		strip:    strip,
		segments: formula.Const(seeds * float64(strip-1)),
		color:    color,
		defines:  vertexDefines(vertices, nil),
	}}
}

// readSeeds returns the number of seeds. If they are the positions in a buffer, it gives that to call.
func readSeeds(r *plan.LayerReader, call plan.Call) float64 {
	n := r.Node.Get("seeds")
	if !r.IsBuffer(n) {
		return float64(r.Count(n, 200, 1))
	}
	positions := r.BufferAt(n, plan.Positions())
	if positions == nil {
		return 0
	}
	if positions.LiveCount() != nil {
		r.Fail(fault.Inputf(n.Pos, "the frames of %s differ in length, and streamlines have a fixed number of seeds", positions.Name).Try("Take the seeds from one frame, as with frame = 0."), n.Pos)
		return 0
	}
	call.ReadsPositions("seeds", positions)
	return r.AtStart(positions.Len())
}
