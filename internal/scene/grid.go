package scene

import (
	"math"

	"tandem/internal/elem"
	"tandem/internal/scene/formula"
	"tandem/internal/scene/tomldoc"
)

// Grid sorts particles into cells, so that the scene's kernels can find each one's neighbours.
type Grid struct {
	Position *Buffer
	Radius   *formula.Formula
	Cells    [3]float64 // These are the numbers of cells along x, y and z.

	// Into is declared by the pass itself. The scene's kernels read it through kernels/tandem/grid.h.
	Into *Buffer
}

// GridHead is the number of words that come before a grid's cells: GRID_HEAD in kernels/tandem/grid.h.
const GridHead = 4

func (a Grid) writes() []*Buffer { return []*Buffer{a.Into} }

// CellCount returns the number of cells in the grid.
func (a Grid) CellCount() float64 { return a.Cells[0] * a.Cells[1] * a.Cells[2] }

func (s scope) readGrid(_, n *tomldoc.Node) Action {
	positionKey, radiusKey, intoKey := n.Need("position", `"pos"`), n.Need("radius", "0.1"), n.Need("into", `"grid"`)
	position := s.operand(positionKey, "vectors of 2, 3 or 4", func(t elem.Type) bool { return t.Width >= 2 && t.Width <= 4 })
	radius := s.scalar(radiusKey)
	cellsKey := n.Get("cells")
	if radius != nil && radius.Needs == 0 && !(radius.Value(s.scene.start) > 0) {
		radiusKey.Errorf("the radius is %v", radius.Value(s.scene.start)).Try("It must be above 0.")
	} else if radius != nil && CheckUnderflow(elem.Type{Scalar: elem.Float, Width: 1}, radius, s.scene.start) != nil {
		radiusKey.Errorf("the radius, %v, is too small for float", radius.Value(s.scene.start)).Try("A grid is built in floats: choose other units.")
	}
	if !s.checkIndexable(positionKey, position) || radius == nil || !intoKey.NeedText() {
		s.declareGrid(intoKey, 0)
		return nil
	}
	grid := Grid{Position: position, Radius: radius, Cells: s.readCells(cellsKey, position)}
	// After the head come the start of each cell, the end of the last one, and the particles' indices.
	words := GridHead + grid.CellCount() + 1 + s.scene.TypicalLen(position)
	grid.Into = s.declareGrid(intoKey, words)
	if grid.Into == nil {
		return nil
	}
	return grid
}

// readCells returns the number of cells along each axis. Each axis needs three, so that a cell's
// neighbours on its two sides are different cells.
func (s scope) readCells(n *tomldoc.Node, position *Buffer) [3]float64 {
	stated := s.fixedInts(n, 3, 3, "the number of cells")
	if stated == nil {
		return s.defaultCells(position)
	}
	cells := [3]float64{1, 1, 1}
	for i, count := range stated {
		cells[i] = float64(count)
	}
	if len(stated) < 2 || cells[0]*cells[1]*cells[2] > 1<<30 {
		n.Errorf("a grid cannot have %v cells", stated).Try("Give their number along x and y, and in 3D along z: at most 2^30 in all.")
		return s.defaultCells(position)
	}
	return cells
}

// defaultCells returns a square or a cube with about two cells for each particle.
func (s scope) defaultCells(position *Buffer) [3]float64 {
	dims := min(position.Type.Width, 3)
	total := min(2*s.scene.TypicalLen(position), 1<<28)
	side := max(3, math.Ceil(math.Pow(total, 1/float64(dims))))
	cells := [3]float64{1, 1, 1}
	for i := range dims {
		cells[i] = side
	}
	return cells
}

// declareGrid gives the name in into to a buffer of so many words. Several passes may build one grid.
// After an error in the pass, words is 0: the name is then declared without a buffer, so that its
// uses cause no further errors.
func (s scope) declareGrid(into *tomldoc.Node, words float64) *Buffer {
	name, isText := into.AsText()
	if !isText {
		return nil
	}
	if sym := s.find(name); sym != nil && sym.isGrid() {
		if sym.buffer != nil && words > 0 && s.scene.TypicalLen(sym.buffer) != words {
			into.Errorf("the grid %s has another size on %s", name, sym.pos.From(into.Pos)).Try("Give both passes the same positions and cells, or each a grid of its own.")
			return nil
		}
		return sym.buffer
	}
	entry := *into
	entry.Key = name
	sym := s.declare(&entry, bufferKind)
	if sym == nil {
		return nil
	}
	sym.resolved = true
	if words > 0 {
		word := elem.Type{Scalar: elem.UInt, Width: 1}
		sym.buffer = &Buffer{Name: name, Pos: into.Pos, Type: word, Size: []*formula.Formula{formula.Const(words)}, Fill: make([]byte, word.Size())}
	}
	return sym.buffer
}
