package plan

import (
	"slices"

	"tandem/internal/fault"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// planGrid plans a counting sort of the particles by cell.
func (p *planner) planGrid(grid scene.Grid, pos fault.Pos) Group {
	if !slices.Contains(p.plan.Buffers, grid.Into) { // Several passes may build the same grid.
		p.addBuffer(grid.Into)
	}
	particles := p.plan.TypicalLen(grid.Position)
	counts := p.scratch("cell counts", uint1, pos, grid.CellCount())
	homes := p.scratch("homes", uint2, pos, particles)
	arrivals := p.scratch("order", uint1, pos, particles)
	call := NewCall("grid.cl").Reads("position", grid.Position).With("grid", grid.Into).
		With("counts", counts).With("homes", homes).With("arrivals", arrivals).
		With("count", particles).With("radius", grid.Radius).With("cells", formula.Const(grid.Cells[:]...))
	eachParticle := func(kernel string) *Pass {
		return p.launch(call.ForKernel(kernel, Items(particles), 128), pos)
	}

	passes := Group{{Pos: pos, Action: Fill{Buffer: counts, Value: formula.Const(0)}}, eachParticle("count_cells")}
	passes = append(passes, p.planScan(scene.Scan{Of: counts, Into: grid.Into, WithTotal: true}, scene.GridHead, pos)...)
	return append(passes, eachParticle("place"), eachParticle("settle"))
}
