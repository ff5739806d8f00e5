package data

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"weak"

	"tandem/internal/elem"
	"tandem/internal/files/dataset"
	"tandem/internal/files/decode"
)

// surface is the triangles of a frame.
type surface struct {
	triangles [][3]uint32
	cells     []int // Each triangle is of one of the frame's.
}

// errFound ends a walk over a frame's polygons early.
var errFound = errors.New("found")

// hasFaces reports whether the frame has a polygon. It takes damaged cells for some, so that reading them gives the error.
func (r *frameReader) hasFaces() bool {
	return r.frame.Surface != nil && r.frame.Surface(func(int, []uint32) error { return errFound }) != nil
}

// readMesh gives a builder the frame's points and polygons, and returns the cell of each triangle.
func (r *frameReader) readMesh(m *meshBuilder) (cells []int, err error) {
	points := r.frame.Points
	if points == nil || r.frame.Surface == nil {
		return nil, noFaces()
	}
	if int64(points.Elements()) > maxVertices {
		return nil, tooManyVertices(int64(points.Elements()))
	}
	if err := r.series.vouch(r.Frame, points); err != nil {
		return nil, err
	}
	if err := eachElement(points, func(p []float64) error { return m.addVertex([3]float64(p), 0) }); err != nil {
		return nil, err
	}
	var polygon []float64
	err = r.frame.Surface(func(cell int, corners []uint32) error {
		polygon = polygon[:0]
		for _, corner := range corners {
			polygon = append(polygon, float64(corner))
		}
		m.addPolygon(polygon)
		for len(cells) < len(m.Triangles) {
			cells = append(cells, cell)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	m.recutConcave()
	return cells, m.checkVertices()
}

// eachElement gives an array's elements in order.
func eachElement(a *dataset.Array, use func(values []float64) error) error {
	values, size := make([]float64, max(a.Components, 1)), a.Scalar.Size()
	return withBytes(a, func(r io.Reader) error {
		rowBytes := len(values) * size
		chunk := make([]byte, max(1, decode.ChunkBytes/rowBytes)*rowBytes)
		for left := a.Elements() * rowBytes; left > 0; left -= len(chunk) {
			chunk = chunk[:min(left, len(chunk))]
			if _, err := io.ReadFull(r, chunk); err != nil {
				return err
			}
			for row := range slices.Chunk(chunk, rowBytes) {
				for i := range values {
					values[i] = a.Scalar.Get(row[i*size:])
				}
				if err := use(values); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// withBytes is withStream for any array. One that comes in no order is held in memory.
func withBytes(a *dataset.Array, use func(io.Reader) error) error {
	if a.Open != nil {
		return withStream(a, use)
	}
	all, size := make([]byte, a.Scalars()*a.Scalar.Size()), a.Scalar.Size()
	err := a.Scatter(func(element int, values []float64) error {
		for i, v := range values {
			if err := a.Scalar.Put(all[(element*len(values)+i)*size:], v); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return use(bytes.NewReader(all))
}

// surface cuts the frame's polygons into triangles, unless another buffer has them already.
func (r *frameReader) surface() (*surface, error) {
	s := r.series
	s.cutting.Lock()
	defer s.cutting.Unlock()
	if known := s.surfaces[r.Frame].Value(); known != nil {
		return known, nil
	}
	m := newMeshBuilder(nil, nil) // Polygons far from zero need the origin to be cut rightly.
	cells, err := r.readMesh(m)
	if err != nil {
		return nil, err
	}
	cut := &surface{m.Triangles, cells}
	s.surfaces[r.Frame] = weak.Make(cut)
	return cut, nil
}

// faces has the triangles as its rows. A frame of a series may have none.
func (r *frameReader) faces() (contents, error) {
	if r.Join {
		m := newMeshBuilder(nil, nil)
		m.keepDoubles = true
		if _, err := r.readMesh(m); err != nil {
			return contents{}, err
		}
		m.renumber(m.firstAtEachPoint())
		return m.faceTable(), nil
	}
	cut, err := r.surface()
	if err == nil && len(cut.triangles) == 0 && r.series.Frames() == 1 {
		err = noFaces()
	}
	if err != nil {
		return contents{}, err
	}
	r.cut = cut
	return (&meshBuilder{Mesh: Mesh{Triangles: cut.triangles}}).faceTable(), nil
}

// atCorners returns an array with three elements for each triangle: the values of its points, or thrice that of its cell.
func (r *frameReader) atCorners(a *dataset.Array) (*dataset.Array, error) {
	if a.Place == dataset.Free && a != r.frame.Points {
		return nil, decode.Refuse("the array %.60q belongs to no points or cells, so it has no values at corners", a.Name).Try("Leave out read.part.")
	}
	cut, err := r.surface()
	if err != nil {
		return nil, err
	}
	if a.Place == dataset.OnCells && len(cut.cells) > 0 && slices.Max(cut.cells) >= a.Elements() {
		return nil, decode.Refuse("the array %.60q has values for only %d of the cells", a.Name, a.Elements()).Try("The file is damaged. Save it again.")
	}
	spread := *a
	spread.Shape, spread.Scatter, spread.Grid = []int{3 * len(cut.triangles)}, nil, nil
	spread.Open = func() (io.ReadCloser, error) {
		all := make([]byte, a.Scalars()*a.Scalar.Size())
		err := withBytes(a, func(r io.Reader) error {
			_, err := io.ReadFull(r, all)
			return err
		})
		size, corner := max(a.Components, 1)*a.Scalar.Size(), 0
		return io.NopCloser(decode.NewBatches(spread.Shape[0], size, func(batch []byte) error {
			for dst := range slices.Chunk(batch, size) {
				element := int(cut.triangles[corner/3][corner%3])
				if a.Place == dataset.OnCells {
					element = cut.cells[corner/3]
				}
				copy(dst, all[element*size:])
				corner++
			}
			return nil
		})), err
	}
	return &spread, nil
}

// segments has the two ends of each piece of the frame's lines as its rows.
func (r *frameReader) segments() (contents, error) {
	if r.frame.Lines == nil {
		return contents{}, decode.Refuse("the file has no lines").Try("Leave out read.part.")
	}
	var rows []byte
	err := r.frame.Lines(func(_ int, corners []uint32) error {
		for i := 1; i < len(corners); i++ {
			rows = binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(rows, corners[i-1]), corners[i])
		}
		return nil
	})
	return inMemoryTable(rows, elem.UInt, "from", "to"), err
}

// boxEdges has the two ends of each edge of the frame's box as its rows.
func (r *frameReader) boxEdges() (contents, error) {
	box := r.frame.Box
	if box == nil {
		return contents{}, decode.Refuse("the file states no box").Try("Leave out read.part. A LAMMPS dump has one, and an extended XYZ file with a Lattice.")
	}
	var ends [][3]float64
	for corner := range 8 {
		for axis := range 3 {
			if corner>>axis&1 == 0 {
				ends = append(ends, box.At(corner), box.At(corner|1<<axis))
			}
		}
	}
	rows, _ := binary.Append(nil, binary.LittleEndian, ends) // Arrays of numbers always encode.
	return inMemoryTable(rows, elem.Double, "x", "y", "z"), nil
}

func inMemoryTable(rows []byte, scalar elem.Scalar, columns ...string) contents {
	width := len(columns)
	h := Header{Kind: Arrays, Shape: []int{len(rows) / width / scalar.Size(), width}, Scalar: scalar, Columns: columns, Default: firstNumbers(width)}
	return contents{Header: h, values: func() (io.Reader, error) { return bytes.NewReader(rows), nil }}
}

// parseMesh reads the frame as a mesh, with the colours of its points if it has an array of that name.
func (r *frameReader) parseMesh(m *meshBuilder) error {
	if _, err := r.readMesh(m); err != nil {
		return err
	}
	found := Selection{}.find(r.frame, "color")
	if found == nil || !isLike(found[0], r.frame.Points) || found[0].Components != 3 && found[0].Components != 4 {
		return nil
	}
	colors := &vertexColors{scalars: slices.Repeat([]elem.Scalar{found[0].Scalar}, found[0].Components)}
	err := eachElement(found[0], func(channels []float64) error {
		colors.add(channels)
		return nil
	})
	m.Colors = colors.bytes()
	return err
}
