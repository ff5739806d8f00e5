package plan

import (
	"fmt"
	"math"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// planOwnScan plans a scan that the scene asks for, whose sums may not fit.
func (p *planner) planOwnScan(scan scene.Scan, pos fault.Pos) Group {
	call := p.scanCall(scan, 0)
	if mayOverflow(scan.Of.Type.Scalar, scan.Into.Type.Scalar, p.plan.TypicalLen(scan.Of)) {
		p.checking(call, Overflow{Kind: "scan", Pos: pos, Into: scan.Into})
	}
	return p.scanPasses(call, scan, pos)
}

// planScan writes the running sums to scan.Into, starting at the element offset, which is a multiple
// of four. They must fit.
func (p *planner) planScan(scan scene.Scan, offset int, pos fault.Pos) Group {
	return p.scanPasses(p.scanCall(scan, offset), scan, pos)
}

// scanCall starts a call of the device's scan kernels with what all of them need.
func (p *planner) scanCall(scan scene.Scan, offset int) Call {
	return NewCall(p.kernelFile("scan")).Define("OF", scan.Of.Type).Define("SUM", scan.Into.Type).Flag("REAL", scan.Into.Type.Scalar.Real()).
		With("of", scan.Of).With("into", scan.Into).With("count", p.plan.TypicalLen(scan.Of)).
		With("at", offset).With("inclusive", scan.Inclusive).With("closed", scan.WithTotal)
}

func (p *planner) scanPasses(call Call, scan scene.Scan, pos fault.Pos) Group {
	if p.options.CPU {
		return p.scanOnCPU(call, scan, pos)
	}
	return p.scanOnGPU(call, scan, pos)
}

// scanOnCPU gives each work-group one span of the input. The first kernel sums the spans, and the
// second scans each span from the sum of those before it.
func (p *planner) scanOnCPU(call Call, scan scene.Scan, pos fault.Pos) Group {
	const perItem = 512
	groupSize := p.fittingGroup(4)
	count := p.plan.TypicalLen(scan.Of)
	maxSpans := max(64, groupsFor(count, groupSize))
	tile := float64(groupSize * perItem)
	span := math.Ceil(count/tile/float64(maxSpans)) * tile
	over := Items(math.Ceil(count/span) * float64(groupSize))

	sumType := scan.Into.Type
	spans := p.private(fmt.Sprint(maxSpans, " spans of ", sumType), sumType, pos, formula.Const(float64(maxSpans)))
	call.Define("GROUP", groupSize).Define("RUN", perItem).With("spans", spans).With("span", span)

	var passes Group
	if count > span {
		passes = append(passes, p.launch(call.ForKernel("sum_spans", over, groupSize), pos))
	}
	return append(passes, p.launch(call.ForKernel("scan", over, groupSize), pos))
}

// scanOnGPU gives each work-group one tile of the input. On NVIDIA's GPUs the groups pass their sums on while they
// run. No other maker's is known to let groups wait for each other, so there the tiles are summed and scanned first.
func (p *planner) scanOnGPU(call Call, scan scene.Scan, pos fault.Pos) Group {
	const rows = 8
	groupSize := p.fittingGroup(256)
	tiles := math.Ceil(p.plan.TypicalLen(scan.Of) / float64(4*rows*groupSize))
	over := Items(tiles * float64(groupSize))
	call.Define("GROUP", groupSize).Define("ROWS", rows)

	var passes Group
	if p.options.NVIDIA && tiles > 1 {
		levels, words := chainSize(tiles, groupSize, scan.Into.Type)
		// The name keeps scans whose chains differ in layout from sharing one.
		name := fmt.Sprintf("chain of %.0f sums of %s in groups of %d", tiles, scan.Into.Type, groupSize)
		chain := p.scratch(name, elem.Type{Scalar: elem.ULong, Width: 1}, pos, words)
		call.Define("LEVELS", levels).Define("TILE_SUM", chain.Type).With("tile_sums", chain)
	} else {
		sums := p.scratch("tile sums", scan.Into.Type, pos, tiles)
		call.Define("TILE_SUM", sums.Type).With("tile_sums", sums)
		if tiles > 1 {
			passes = append(passes, p.launch(call.ForKernel("sum_tiles", over, groupSize), pos))
			passes = append(passes, p.planScan(scene.Scan{Of: sums, Into: sums}, 0, pos)...)
		}
	}
	return append(passes, p.launch(call.ForKernel("scan", over, groupSize), pos))
}

// chainSize returns the number of levels and of words in the tree of kernels/engine/scan_chain.h.
func chainSize(tiles float64, branches int, sumType elem.Type) (levels int, words float64) {
	words = 1
	for nodes := tiles; nodes > 1; nodes = math.Ceil(nodes / float64(branches)) {
		levels++
		words += nodes * float64(sumType.Size()/4)
	}
	return levels, words
}
