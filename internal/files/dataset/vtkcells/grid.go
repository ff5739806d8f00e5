package vtkcells

import (
	"io"
	"math"
	"slices"

	"tandem/internal/elem"
	"tandem/internal/files/dataset"
	"tandem/internal/files/decode"
)

// MaxPoints is the most points that cells can refer to.
const MaxPoints = math.MaxUint32

// CellSize is the number of cells along each axis of a grid of so many points. An axis of one point has one cell.
func CellSize(size [3]int) [3]int {
	for axis, n := range size {
		if n > 1 {
			size[axis] = n - 1
		}
	}
	return size
}

// Shape turns a size, with x first, into a Shape: slowest first, and without leading axes of length 1.
func Shape(size [3]int) []int {
	shape := []int{size[2], size[1], size[0]}
	for len(shape) > 1 && shape[0] == 1 {
		shape = shape[1:]
	}
	return shape
}

// ImageGeometry places VTK's image data in space.
type ImageGeometry struct {
	Size      [3]int // This counts the points along x, y and z.
	First     [3]int // This is the index of the first point, where the extent starts.
	Origin    [3]float64
	Spacing   [3]float64
	Direction [9]float64 // The matrix is given row by row. All zeros stand for the identity.
}

// Image sets the Shape and the Grid of the frame's arrays on points and on cells. As for Rectilinear and
// Structured, the caller has checked that they have as many elements as the grid.
func Image(frame *dataset.Frame, g ImageGeometry) {
	if g.Direction == [9]float64{} {
		g.Direction = [9]float64{0: 1, 4: 1, 8: 1}
	}
	nodes, centres := dataset.Grid{Origin: g.Origin}, dataset.Grid{Origin: g.Origin}
	for axis := range 3 {
		toCentre := 0.0
		if g.Size[axis] > 1 {
			toCentre = 0.5
		}
		for i := range 3 {
			step := g.Direction[3*i+axis] * g.Spacing[axis]
			nodes.Steps[axis][i] = step
			nodes.Origin[i] += float64(g.First[axis]) * step
			centres.Origin[i] += (float64(g.First[axis]) + toCentre) * step
		}
	}
	centres.Steps = nodes.Steps
	reshape(frame, g.Size, &nodes, &centres)
}

func reshape(frame *dataset.Frame, size [3]int, nodes, centres *dataset.Grid) {
	for _, a := range frame.Arrays {
		switch a.Place {
		case dataset.OnPoints:
			a.Shape, a.Grid = Shape(size), nodes
		case dataset.OnCells:
			a.Shape, a.Grid = Shape(CellSize(size)), centres
		}
	}
}

// Structured shapes the frame's Points and arrays as a grid of so many points, and gives it its
// Surface, or its Lines if it has one dimension.
func Structured(frame *dataset.Frame, size [3]int) {
	frame.Points.Shape = Shape(size)
	reshape(frame, size, nil, nil)
	switch len(longAxes(size)) {
	case 1:
		frame.Lines = gridLines(size[0] * size[1] * size[2])
	case 2, 3:
		frame.Surface = GridSurface(size)
	}
}

// Rectilinear places a grid with these coordinates along x, y and z: as Image does if they are evenly
// spaced, and otherwise as Structured does. Its Points are then floats if scalar is, and else doubles.
func Rectilinear(frame *dataset.Frame, coordinates [3][]float64, scalar elem.Scalar) error {
	var g ImageGeometry
	isEven, isMirrored := true, false
	for axis, along := range coordinates {
		if len(along) == 0 {
			return decode.Refuse("the grid has no %c coordinates", 'x'+axis).Try(exportAgain)
		}
		g.Size[axis], g.Origin[axis], g.Spacing[axis] = len(along), along[0], 1
		if len(along) > 1 {
			g.Spacing[axis] = (along[len(along)-1] - along[0]) / float64(len(along)-1)
		}
		isEven = isEven && isEvenlySpaced(along, g.Spacing[axis])
		isMirrored = isMirrored != (g.Spacing[axis] < 0)
	}
	if isEven {
		Image(frame, g)
		return nil
	}
	if !decode.HasRoomFor(MaxPoints, g.Size[:], 1) {
		return decode.Refuse("the grid has %d by %d by %d points, which is too many", g.Size[0], g.Size[1], g.Size[2]).Try("Export a part of it.")
	}
	frame.Points = rectilinearPoints(coordinates, scalar)
	Structured(frame, g.Size)
	if isMirrored && len(longAxes(g.Size)) == 3 {
		frame.Surface = reversed(frame.Surface)
	}
	return nil
}

// isEvenlySpaced allows for text of six digits, as long as that is a small part of a step.
func isEvenlySpaced(along []float64, step float64) bool {
	largest := max(math.Abs(along[0]), math.Abs(along[len(along)-1]))
	tolerance := min(1e-5*largest, 0.01*math.Abs(step))
	for i, v := range along {
		isClose := math.Abs(v-(along[0]+float64(i)*step)) <= tolerance
		if !isClose {
			return false
		}
	}
	return step != 0
}

func rectilinearPoints(coordinates [3][]float64, scalar elem.Scalar) *dataset.Array {
	if scalar != elem.Float {
		scalar = elem.Double
	}
	x, y, z := coordinates[0], coordinates[1], coordinates[2]
	size := scalar.Size()
	open := func() (io.ReadCloser, error) {
		next := 0
		return io.NopCloser(decode.NewBatches(len(x)*len(y)*len(z), 3*size, func(batch []byte) error {
			for point := range slices.Chunk(batch, 3*size) {
				row := next / len(x)
				for i, v := range [3]float64{x[next%len(x)], y[row%len(y)], z[row/len(y)]} {
					if scalar.Put(point[i*size:], v) != nil {
						return decode.Refuse("the coordinate %g is no %s", v, scalar).Try(exportAgain)
					}
				}
				next++
			}
			return nil
		})), nil
	}
	return &dataset.Array{Name: "points", Place: dataset.OnPoints, Scalar: scalar, Components: 3, Open: open}
}
