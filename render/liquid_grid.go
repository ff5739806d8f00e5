package render

import (
	"math"

	"tandem/internal/elem"
	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// These are the sizes of kernels/engine/liquid_grid.h.
const (
	brickCells    = 8 * 8 * 8
	brickNodes    = 11 * 11 * 11
	brickDyeNodes = 5 * 5 * 5
	levelWords    = 5 * 2048
	censusWords   = 7 // A count for each attempt follows them.
)

// liquidParticles is what a liquid's grid is made from.
type liquidParticles struct {
	position         *scene.Buffer
	count, smoothing *formula.Formula
	radius           plan.ParticleSize
	color            plan.Color
}

// bricksFor returns the number of bricks that there is room for. A body of liquid has some hundreds of
// particles in a brick, but a lone drop may need eight bricks.
func bricksFor(particles float64) float64 {
	return max(min(8*particles, 4096+math.Floor(particles/64)), 1)
}

// planGrid returns the kernels that build the grid, and gives its buffers to reader.
func (l liquidParticles) planGrid(r *plan.LayerReader, reader plan.Call) []plan.Call {
	// Each attempt has cells that are so many times the size of the first's.
	attempts := []float64{1, 1.4, 2, 4, 16, 256}

	room := l.position.Len().Map(bricksFor)
	perBrick := func(name string, t elem.Type, n float64) *scene.Buffer {
		return r.Scratch(name, t, room.Map(func(bricks float64) float64 { return bricks * n }))
	}
	dyed, dyeNodes := l.color.Constant == nil, 1.0
	if dyed {
		dyeNodes = brickDyeNodes
	}
	table := perBrick("table of bricks", uint2, 4)
	sums := perBrick("densities", uint1, brickNodes)
	shared := map[string]any{
		"table":     table,
		"slots":     table.Len(),
		"frame":     r.Scratch("frame of the grid", float4, formula.Const(1)),
		"census":    r.Scratch("census of the grid", elem.Type{Scalar: elem.Int, Width: 1}, formula.Const(float64(censusWords+len(attempts)))),
		"levels":    r.Scratch("levels of the grid", uint1, formula.Const(levelWords)),
		"nodes":     plan.Cast{Buffer: sums, As: float1},
		"blurred":   perBrick("blurred densities", float1, brickNodes),
		"summaries": perBrick("summaries of bricks", uint1, 1),
		"kinds":     perBrick("kinds of cells", elem.Type{Scalar: elem.UChar, Width: 1}, brickCells),
		"dyes":      perBrick("dyes", uint4, dyeNodes),
	}
	call := plan.NewCall("liquid_grid.cl").Define("ATTEMPTS", len(attempts)).ReadsPositions("position", l.position).WithSize(l.radius.InWorld()).
		With("count", l.count).With("room", room).With("sums", sums).
		With("blocks", perBrick("places of bricks", elem.Type{Scalar: elem.Int, Width: 4}, 1)).
		With("volumes", r.Scratch("volumes", float2, l.position.Len()))
	for name, value := range shared {
		call.With(name, value)
		reader.With(name, value)
	}
	reader.Flag("DYED", dyed)
	addColor(r, l.color, call)

	// Work is spread widely even on a CPU, since llvmpipe ends a work-item's loops after 65,535 turns.
	const widest = 1 << 15
	lanes, spread := 128, plan.Items(widest)
	if r.CPU {
		lanes = 16
	}
	eachBrick := []*formula.Formula{formula.Const(float64(lanes)), room.Map(func(bricks float64) float64 { return min(bricks, widest) })}
	eachParticle := []*formula.Formula{l.count}
	fourEach := []*formula.Formula{l.count.Map(func(n float64) float64 { return 4 * n })}

	calls := []plan.Call{call.ForKernel("reset", plan.Items(levelWords), 128), call.ForKernel("measure", spread, 128)}
	for i, growth := range attempts {
		cell := l.smoothing.Map(func(smoothing float64) float64 { return 2 * smoothing * growth })
		attempt := call.WithOwn("attempt", i).With("cell_in_radii", cell)
		calls = append(calls, attempt.ForKernel("lay_out", spread, 128), attempt.ForKernel("claim", eachParticle, 128))
	}
	calls = append(calls, call.ForKernel("empty", eachBrick, lanes, 1))
	for round := range 3 {
		inRound := call.WithOwn("round", round)
		if round > 0 {
			calls = append(calls, inRound.ForKernel("weigh", eachParticle, 128))
		}
		calls = append(calls, inRound.ForKernel("deposit", fourEach, 128))
	}
	if dyed {
		calls = append(calls, call.ForKernel("dye", fourEach, 128))
	}
	for _, kernel := range []string{"finish", "classify", "blur"} {
		calls = append(calls, call.ForKernel(kernel, eachBrick, lanes, 1))
	}
	return calls
}
