package plan

import (
	"fmt"
	"math"

	"tandem/internal/fault"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// planOwnScan plans a scan that the scene asks for, whose sums may not fit.
func (p *planner) planOwnScan(scan scene.Scan, pos fault.Pos) Group {
	call := NewCall("scan.cl")
	if mayOverflow(scan.Of.Type.Scalar, scan.Into.Type.Scalar, p.plan.TypicalLen(scan.Of)) {
		p.checking(call, Overflow{Kind: "scan", Pos: pos, Into: scan.Into}).Flag("REAL", scan.Into.Type.Scalar.Real())
	}
	return p.scanPasses(call, scan, 0, pos)
}

// planScan writes the running sums to scan.Into, starting at the element offset. They must fit.
func (p *planner) planScan(scan scene.Scan, offset int, pos fault.Pos) Group {
	return p.scanPasses(NewCall("scan.cl"), scan, offset, pos)
}

// scanPasses completes a call of scan.cl.
// Each work-group takes one span of the input. The first kernel sums the spans, and the second
// scans each span from the sum of those before it.
func (p *planner) scanPasses(call Call, scan scene.Scan, offset int, pos fault.Pos) Group {
	groupSize, perItem, maxSpans := 256, 8, 1024
	if p.options.CPU {
		groupSize, perItem, maxSpans = 4, 512, 64
	}
	groupSize = p.fittingGroup(groupSize)
	count := p.plan.TypicalLen(scan.Of)
	maxSpans = max(maxSpans, groupsFor(count, groupSize))
	tile := float64(groupSize * perItem)
	span := math.Ceil(count/tile/float64(maxSpans)) * tile
	over := Items(math.Ceil(count/span) * float64(groupSize))

	sumType := scan.Into.Type
	spans := p.private(fmt.Sprint(maxSpans, " spans of ", sumType), sumType, pos, formula.Const(float64(maxSpans)))
	call.Define("OF", scan.Of.Type).Define("SUM", sumType).Define("GROUP", groupSize).Define("RUN", perItem).
		With("of", scan.Of).With("into", scan.Into).With("spans", spans).With("count", count).With("span", span).
		With("at", offset).With("inclusive", scan.Inclusive).With("closed", scan.WithTotal)

	var passes Group
	if count > span {
		passes = append(passes, p.launch(call.ForKernel("sum_spans", over, groupSize), pos))
	}
	return append(passes, p.launch(call.ForKernel("scan", over, groupSize), pos))
}
