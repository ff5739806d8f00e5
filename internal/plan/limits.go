package plan

import (
	"errors"
	"math"

	"tandem/internal/fault"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// Span is the number of elements that share a result in a search of a buffer. Not every device has
// atomics of 64 bits, so a kernel gives an index within each span, and the host chooses among them.
const Span = 1 << 30

// spansIn returns the number of spans that cover so many elements.
func spansIn(elements float64) float64 { return max(1, math.Ceil(elements/Span)) }

// groupsFor returns how many groups of so many work-items must share so many elements, for each item's
// loops to stay short. Mesa's llvmpipe ends them after 65,535 iterations in all, and says nothing.
func groupsFor(elements float64, items int) int {
	const longestRun, beyondAnyDevice = 1 << 14, 1 << 40
	return int(math.Ceil(min(elements, beyondAnyDevice) / longestRun / float64(items)))
}

// Kernels hold a cell's coordinates in ints, which must leave room to step past the field's faces.
// CELL_INDEX of kernels/engine/common.h numbers the rows in a uint.
const (
	mostCellsAlongAxis = 1 << 30
	mostRows           = 1 << 32
)

// overLimit records that the layer is larger than can be drawn. It is no error of the plan, since a
// scene that does not even fit in memory should be told that first.
func (r *LayerReader) overLimit(e *fault.Error) {
	r.Layer.overLimits = append(r.Layer.overLimits, e.At(r.Layer.Pos))
}

// CheckLimits refuses the layers of a view that are larger than can be drawn, given its variables.
func (p *Plan) CheckLimits(view *View, vars formula.Vars) error {
	var errs fault.List
	for _, layer := range view.Layers {
		errs.Add(errors.Join(layer.overLimits...))
		errs.Add(p.checkFetches(layer, vars))
	}
	return errs.Err()
}

// checkCells refuses a field whose cells the layer's kernels could not tell apart.
func (r *LayerReader) checkCells(field *scene.Buffer) {
	if field == nil || field.PerView() || r.Blind() {
		return
	}
	size := scene.Vec3(field.Extent(), r.planner.start)
	for axis, cells := range size {
		if cells > mostCellsAlongAxis {
			r.overLimit(fault.Machinef("%s has %.0f cells along %c, and a layer can draw %d", field.Name, cells, "xyz"[axis], mostCellsAlongAxis).
				Try("Draw a smaller buffer that a [[derive]] pass fills."))
			return
		}
	}
	if rows := size[1] * size[2]; rows > mostRows {
		r.overLimit(fault.Machinef("%s has %.0f rows of cells, and a layer can draw %d", field.Name, rows, int64(mostRows)).
			Try("Make x its longest axis, or draw a smaller buffer that a [[derive]] pass fills."))
	}
}

// CheckOpaqueCount refuses more particles than kernels/engine/contest.h can number, in the 32 bits
// that a pixel has for the nearest one.
func (r *LayerReader) CheckOpaqueCount(positions *scene.Buffer) {
	count := r.planner.plan.TypicalLen(positions)
	if count > math.MaxUint32 && !r.Blind() {
		r.overLimit(fault.Machinef("%s has %.0f particles, and an opaque layer can draw %d", positions.Name, count, uint32(math.MaxUint32)).
			Try(`Draw them as points with blend = "add" or "alpha", which have no such limit, or share them among several buffers and layers.`))
	}
}
