package scene

import (
	"math"
	"slices"

	"tandem/internal/elem"
	"tandem/internal/scene/formula"
	"tandem/internal/scene/tomldoc"
)

// gridHead is GRID_HEAD of kernels/tandem/grid.h, which has the layout.
const gridHead = 4

func (s scope) grid(n *tomldoc.Node) block {
	key, reach, into := n.Need("position", `"pos"`), n.Need("radius", "0.1"), n.Need("into", `"grid"`)
	position := s.operand(key, "vectors of 2, 3 or 4", func(t elem.Type) bool { return t.Width >= 2 && t.Width <= 4 })
	radius, stated := s.scalar(reach), n.Get("cells")
	if radius != nil && radius.Needs == 0 && !(radius.Value(s.scene.start) > 0) {
		reach.Errorf("the radius is %v", radius.Value(s.scene.start)).Try("It must be above 0.")
	}
	if !s.indexable(key, position) || radius == nil || !into.NeedText() {
		s.declareGrid(into, 0)
		return block{}
	}
	count, cells := s.length(position), s.readCells(stated, position)
	total := cells[0] * cells[1] * cells[2]
	grid := s.declareGrid(into, gridHead+total+1+count)
	if grid == nil {
		return block{}
	}
	counts := s.scratch("cell counts", uint1, n.Pos, total)
	call := NewCall("grid.cl").Reads("position", position).With("grid", grid).With("counts", counts).
		With("homes", s.scratch("homes", elem.Type{Scalar: elem.UInt, Width: 2}, n.Pos, count)).With("arrivals", s.scratch("order", uint1, n.Pos, count)).
		With("count", count).With("radius", radius).With("cells", formula.Const(cells[:]...))
	each := func(kernel string) *Pass {
		return s.call(call.Of(kernel, []*formula.Formula{formula.Const(count)}, 128), n.Pos)
	}
	return block{slices.Concat(
		Group{{Pos: n.Pos, Action: Fill{counts, formula.Const(0)}}, each("count_cells")},
		s.planScan(n.Pos, counts, grid, gridHead, false, true),
		Group{each("place"), each("settle")},
	), []*Buffer{grid}}
}

// readCells gives the cells along each axis: by default a square or a cube, of two to a particle.
// A walk needs three different ones along each.
func (s scope) readCells(n *tomldoc.Node, position *Buffer) [3]float64 {
	dims := min(position.Type.Width, 3)
	side := max(3, math.Ceil(math.Pow(min(2*s.length(position), 1<<28), 1/float64(dims))))
	cells := [3]float64{1, 1, 1}
	for i := range dims {
		cells[i] = side
	}
	given := s.ints(n, 3, 3, "the number of cells")
	if given == nil {
		return cells
	}
	stated := [3]float64{1, 1, 1}
	for i, count := range given {
		stated[i] = float64(count)
	}
	if len(given) < 2 || stated[0]*stated[1]*stated[2] > 1<<30 {
		n.Errorf("a grid cannot have %v cells", given).Try("Give their number along x and y, and in 3D along z: at most 2^30 in all.")
		return cells
	}
	return stated
}

// declareGrid gives the name to a buffer of so many words, or to nothing after an error elsewhere.
// Several passes may build one grid.
func (s scope) declareGrid(into *tomldoc.Node, words float64) *Buffer {
	name, isText := into.AsText()
	if !isText {
		return nil
	}
	sym := s.find(name)
	if sym != nil && sym.kind == bufferKind && sym.draft == nil {
		if sym.buffer != nil && words > 0 && s.length(sym.buffer) != words {
			into.Errorf("the grid %s has another size on line %d", name, sym.pos.Line).Try("Give both passes the same positions and cells, or each a grid of its own.")
			return nil
		}
		return sym.buffer
	}
	named := *into
	named.Key = name
	if sym = s.declare(&named, bufferKind); sym == nil {
		return nil
	}
	if sym.resolved = true; words > 0 {
		sym.buffer = s.addBuffer(&Buffer{Name: name, Pos: into.Pos, Type: uint1, Size: []*formula.Formula{formula.Const(words)}, Fill: make([]byte, 4)})
	}
	return sym.buffer
}
