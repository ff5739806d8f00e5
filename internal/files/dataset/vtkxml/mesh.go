package vtkxml

import (
	"io"
	"slices"
	"strings"

	"tandem/internal/elem"
	"tandem/internal/files/dataset"
	"tandem/internal/files/dataset/vtkcells"
	"tandem/internal/files/decode"
)

// readMesh reads the points and the cells of a piece of polydata or of an unstructured grid.
func (d *document) readMesh(p *piece, e *element) (err error) {
	p.points, err = e.count("NumberOfPoints", -1)
	if err != nil || p.points == 0 {
		return err
	}
	if p.points < 0 {
		return e.refuse("the piece has no NumberOfPoints")
	}
	if err := d.readPositions(p, e); err != nil {
		return err
	}
	sections := []string{"Cells"}
	if d.kind == polyData {
		sections = []string{"Verts", "Lines", "Polys", "Strips"} // VTK numbers the cells in this order.
	}
	for _, section := range sections {
		g, err := d.cellGroup(e, section)
		if err != nil {
			return err
		}
		g.points = p.points
		p.cells += g.count
		p.groups = append(p.groups, g)
	}
	return nil
}

// joinMeshes puts the points of the pieces one after another, and merges none of them.
func joinMeshes(pieces []*piece) (*dataset.Frame, error) {
	if len(pieces) == 0 {
		empty := func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader("")), nil }
		return &dataset.Frame{Points: &dataset.Array{
			Name: "points", Place: dataset.OnPoints, Scalar: elem.Float, Shape: []int{0}, Components: 3, Open: empty,
		}}, nil
	}
	positions, err := concatenated(positionsOf(pieces))
	if err != nil {
		return nil, err
	}
	frame, points := &dataset.Frame{Points: positions}, positions.Elements()
	runs := cellRuns(pieces)
	if len(runs) > 0 && int64(points) > vtkcells.MaxPoints {
		return nil, decode.Refuse("the mesh has %d points, which is too many", points).Try("Export a part of it.")
	}
	frame.Arrays = joinArrays(pieces, func(shares []share) (*dataset.Array, error) {
		if shares[0].array.Place == dataset.OnCells && len(shares) > 1 {
			shares = inCellOrder(shares, runs)
		}
		return concatenated(shares)
	})

	walk := func(cell func(vtkcells.Kind, []uint32) error) error {
		for _, r := range runs {
			if err := r.group.walk(uint32(r.firstPoint), cell); err != nil {
				return err
			}
		}
		return nil
	}
	for _, r := range runs {
		isMixed := r.group.types != nil
		if isMixed || r.group.kind == vtkcells.Polygon || r.group.kind == vtkcells.TriangleStrip {
			frame.Surface = vtkcells.Surface(walk, points)
		}
		if isMixed || r.group.kind == vtkcells.PolyLine {
			frame.Lines = vtkcells.Lines(walk, points)
		}
	}
	return frame, nil
}

// cellRun is a group of cells in the joined mesh.
type cellRun struct {
	piece      *piece
	group      *cellGroup
	firstPoint int // The piece's points start at this number in the mesh.
	firstCell  int // The group's cells start at this number in the piece.
}

// cellRuns lists the groups that have cells in VTK's order: for polydata, the verts of all the pieces, then their lines, and so on.
func cellRuns(pieces []*piece) (runs []cellRun) {
	firstPoint, allPolyData := 0, true
	for _, p := range pieces {
		firstCell := 0
		for _, g := range p.groups {
			if g.count > 0 {
				runs = append(runs, cellRun{p, g, firstPoint, firstCell})
			}
			firstCell += g.count
		}
		firstPoint += p.points
		allPolyData = allPolyData && p.kind == polyData
	}
	if allPolyData {
		slices.SortStableFunc(runs, func(a, b cellRun) int {
			return slices.Index(a.piece.groups, a.group) - slices.Index(b.piece.groups, b.group)
		})
	}
	return runs
}

// inCellOrder cuts the shares of an array on cells into one for each run.
func inCellOrder(shares []share, runs []cellRun) (ordered []share) {
	arrays := map[*piece]*dataset.Array{}
	for _, s := range shares {
		arrays[s.piece] = s.array
	}
	for _, r := range runs {
		if a := arrays[r.piece]; a != nil {
			ordered = append(ordered, share{r.piece, slice(a, r.firstCell, r.group.count)})
		}
	}
	return ordered
}

// slice is the array of count elements of a, from the element first on.
func slice(a *dataset.Array, first, count int) *dataset.Array {
	part, size := *a, int64(a.Components*a.Scalar.Size())
	part.Shape = []int{count}
	if first > 0 {
		part.Packed = 0 // The first slice has counted the bytes.
	}
	part.Open = func() (io.ReadCloser, error) {
		r, err := a.Open()
		if err != nil {
			return nil, err
		}
		if _, err := io.CopyN(io.Discard, r, int64(first)*size); err != nil {
			_ = r.Close() // Nothing was written.
			return nil, err
		}
		return struct {
			io.Reader
			io.Closer
		}{io.LimitReader(r, int64(count)*size), r}, nil
	}
	return &part
}
