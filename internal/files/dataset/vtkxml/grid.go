package vtkxml

import (
	"cmp"
	"math"
	"slices"

	"tandem/internal/elem"
	"tandem/internal/files/dataset"
	"tandem/internal/files/dataset/vtkcells"
	"tandem/internal/files/decode"
)

// extent is a box of a grid's points or cells, with x first.
type extent struct{ first, size [3]int }

func (e extent) count() int { return e.size[0] * e.size[1] * e.size[2] }

// of returns the extent of the points, or that of the cells between them.
func (e extent) of(place dataset.Place) extent {
	if place == dataset.OnCells {
		e.size = vtkcells.CellSize(e.size)
	}
	return e
}

func (e extent) union(other extent) extent {
	for axis := range 3 {
		end := max(e.first[axis]+e.size[axis], other.first[axis]+other.size[axis])
		e.first[axis] = min(e.first[axis], other.first[axis])
		e.size[axis] = end - e.first[axis]
	}
	return e
}

func readExtent(piece *element) (e extent, err error) {
	if piece.keyword("Extent") == "" {
		return e, piece.refuse("the piece has no Extent")
	}
	var bounds [6]float64
	if err := piece.numbers("Extent", bounds[:]); err != nil {
		return e, err
	}
	if slices.ContainsFunc(bounds[:], func(v float64) bool { return v != math.Trunc(v) || math.Abs(v) > math.MaxInt32 }) {
		return e, piece.refuse("Extent is %.40q, and needs whole numbers of 32 bits", piece.attribute("Extent"))
	}
	for axis := range 3 {
		e.first[axis] = int(bounds[2*axis])
		e.size[axis] = max(int(bounds[2*axis+1])-e.first[axis]+1, 0)
	}
	if !decode.HasRoomFor(maxBytes, e.size[:], 1) {
		return e, piece.refuse("Extent is %.40q, which is more than a file can hold", piece.attribute("Extent"))
	}
	return e, nil
}

// placement puts an image's indices in space.
type placement struct {
	origin, spacing [3]float64
	direction       [9]float64
}

// read changes what the element has attributes for.
func (p *placement) read(e *element) error {
	return cmp.Or(e.numbers("Origin", p.origin[:]), e.numbers("Spacing", p.spacing[:]), e.numbers("Direction", p.direction[:]))
}

// readGrid reads the geometry of a piece of an image, or of a rectilinear or a structured grid.
func (d *document) readGrid(p *piece, e *element) (err error) {
	p.extent, err = readExtent(e)
	if err != nil || p.extent.count() == 0 {
		return err
	}
	p.points, p.cells = p.extent.count(), p.extent.of(dataset.OnCells).count()
	switch d.kind {
	case imageData:
		p.placement = placement{spacing: [3]float64{1, 1, 1}, direction: [9]float64{0: 1, 4: 1, 8: 1}}
		return p.placement.read(d.body)
	case structuredGrid:
		return d.readPositions(p, e)
	}
	found := e.child("Coordinates").dataArrays()
	if len(found) != 3 {
		return e.refuse("the piece needs 3 arrays of Coordinates, and has %d", len(found))
	}
	for axis, along := range found {
		p.coordinates[axis], err = d.array(along, dataset.OnPoints, p.extent.size[axis])
		if err != nil {
			return err
		}
		if p.coordinates[axis].Components != 1 {
			return along.refuse("the %c coordinates have several components", 'x'+axis)
		}
	}
	return nil
}

// joinGrids makes the grid that the pieces fill. It ignores WholeExtent, so that one piece can be read alone.
func joinGrids(pieces []*piece) (*dataset.Frame, error) {
	first := pieces[0]
	whole, points := first.extent, 0
	for _, p := range pieces {
		if p.placement != first.placement {
			return nil, decode.Refuse("the images of %s and %s differ in their Origin, Spacing or Direction", first.file, p.file).Try(mergeRemedy)
		}
		whole = whole.union(p.extent)
		points = min(points+p.points, maxBytes)
	}
	if !decode.HasRoomFor(int64(points), whole.size[:], 1) {
		return nil, gaps()
	}
	frame := &dataset.Frame{}
	frame.Arrays = joinArrays(pieces, func(shares []share) (*dataset.Array, error) { return tiled(shares, whole) })

	switch first.kind {
	case imageData:
		vtkcells.Image(frame, vtkcells.ImageGeometry{
			Size: whole.size, First: whole.first,
			Origin: first.placement.origin, Spacing: first.placement.spacing, Direction: first.placement.direction,
		})
	case structuredGrid:
		if int64(whole.count()) > vtkcells.MaxPoints {
			return nil, decode.Refuse("the grid has %d points, which is too many", whole.count()).Try("Export a part of it.")
		}
		var err error
		frame.Points, err = tiled(positionsOf(pieces), whole)
		if err != nil {
			return nil, err
		}
		vtkcells.Structured(frame, whole.size)
	default:
		return frame, placeRectilinear(frame, pieces, whole)
	}
	return frame, nil
}

func gaps() error {
	return decode.Refuse("the extents of the pieces do not fill a box").Try(mergeRemedy)
}

// placeRectilinear reads and joins the coordinates, which say whether the grid is even.
func placeRectilinear(frame *dataset.Frame, pieces []*piece, whole extent) error {
	var coordinates [3][]float64
	scalar := elem.Float
	for axis := range 3 {
		byStart := func(a, b *piece) int { return a.extent.first[axis] - b.extent.first[axis] }
		for _, p := range slices.SortedStableFunc(slices.Values(pieces), byStart) {
			known := len(coordinates[axis]) - (p.extent.first[axis] - whole.first[axis])
			if known < 0 {
				return gaps()
			}
			along, err := readFloats(p.coordinates[axis])
			if err != nil {
				return err
			}
			coordinates[axis] = append(coordinates[axis], along[min(known, len(along)):]...)
			if p.coordinates[axis].Scalar != elem.Float {
				scalar = elem.Double
			}
		}
	}
	return vtkcells.Rectilinear(frame, coordinates, scalar)
}
