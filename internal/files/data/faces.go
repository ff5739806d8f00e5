package data

import (
	"bytes"
	"encoding/binary"
	"io"

	"tandem/internal/elem"
)

// Part says which rows of a mesh file are read. The zero value is the vertices, as the file lists them.
// A file that is in no mesh format has only one part.
type Part struct {
	// Faces makes each row a triangle: three indices among the rows that Shared gives.
	Faces bool
	// Shared makes one row of all the corners in an STL file that lie at one point, in the order in which
	// they first come. A PLY file's vertices stay as they are, since they may differ in other columns.
	Shared bool
	// Join makes Faces use only the first of a PLY file's vertices that lie at one point.
	Join bool
}

// readExactly reads a mesh, and keeps all the digits of its positions. The origin is as for Array.Mesh.
func readExactly(parse meshParser, r io.Reader, size int64, origin []elem.Number) (*meshBuilder, error) {
	m := newMeshBuilder(origin, nil)
	m.keepDoubles = true
	return m, m.checkFaces(parse(m, r, size))
}

func parseSTLShared(r io.Reader, size int64) (contents, error) {
	m, err := readExactly(parseSTL, r, size, []elem.Number{})
	if err != nil {
		return contents{}, err
	}
	m.share()
	return m.vertexTable(), nil
}

func parseSTLFaces(r io.Reader, size int64) (contents, error) {
	m, err := readExactly(parseSTL, r, size, []elem.Number{})
	if err != nil {
		return contents{}, err
	}
	m.share()
	return m.faceTable(), nil
}

func (p Part) parsePLYFaces(r io.Reader, size int64) (contents, error) {
	m, err := readExactly(parsePLYPolygons, r, size, nil) // Polygons far from zero need the origin to be cut rightly.
	if err != nil {
		return contents{}, err
	}
	if p.Join {
		m.renumber(m.firstAtEachPoint())
	}
	return m.faceTable(), nil
}

// positionBytes is the size of a position in a meshBuilder's doubles.
const positionBytes = 24

// firstAtEachPoint returns, for each vertex, the first one that has exactly its position.
func (m *meshBuilder) firstAtEachPoint() []uint32 {
	first := make([]uint32, len(m.Positions))
	seen := map[[3]float64]uint32{} // As keys, 0 and -0 are the same.
	for i := range first {
		var point [3]float64
		for axis := range point {
			point[axis] = elem.Double.Get(m.doubles[i*positionBytes+8*axis:])
		}
		earlier, found := seen[point]
		if !found {
			earlier = uint32(i)
			seen[point] = earlier
		}
		first[i] = earlier
	}
	return first
}

// share keeps only the first vertex at each point in doubles, and makes the triangles use that.
func (m *meshBuilder) share() {
	numbers := m.firstAtEachPoint()
	kept := 0
	for i, first := range numbers {
		if int(first) < i {
			numbers[i] = numbers[first]
			continue
		}
		copy(m.doubles[kept*positionBytes:], m.doubles[i*positionBytes:][:positionBytes])
		numbers[i] = uint32(kept)
		kept++
	}
	m.doubles = m.doubles[:kept*positionBytes]
	m.renumber(numbers)
}

func (m *meshBuilder) renumber(numbers []uint32) {
	for i, t := range m.Triangles {
		m.Triangles[i] = [3]uint32{numbers[t[0]], numbers[t[1]], numbers[t[2]]}
	}
}

// vertexTable has the positions in doubles as its rows.
func (m *meshBuilder) vertexTable() contents {
	h := Header{
		Kind: Vertices, Shape: []int{len(m.doubles) / positionBytes, 3}, Scalar: elem.Double,
		Columns: []string{"x", "y", "z"}, Default: []int{0, 1, 2}, hasFaces: func() bool { return true },
	}
	return contents{Header: h, values: func() (io.Reader, error) { return bytes.NewReader(m.doubles), nil }}
}

// faceTable has the triangles as its rows.
func (m *meshBuilder) faceTable() contents {
	h := Header{Kind: Triangles, Shape: []int{len(m.Triangles), 3}, Scalar: elem.UInt, Default: []int{0, 1, 2}}
	return contents{Header: h, values: func() (io.Reader, error) {
		rows := make([]byte, 0, 12*len(m.Triangles))
		for _, triangle := range m.Triangles {
			for _, corner := range triangle {
				rows = binary.LittleEndian.AppendUint32(rows, corner)
			}
		}
		return bytes.NewReader(rows), nil
	}}
}
