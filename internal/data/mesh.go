package data

import (
	"io"
	"math"
)

// maxVertices is how many a triangle's indices can tell apart.
const maxVertices = math.MaxUint32

// Mesh is a surface of one triangle at least. Its positions are finite, and its indices in range.
type Mesh struct {
	Positions [][3]float32
	Triangles [][3]uint32
	Colors    [][4]uint8 // RGBA for each vertex; nil if the file has none
}

type meshParser func(r io.Reader, size int64) (*Mesh, error)

// ReadMesh reads the file called name, whose extension tells the format.
// The triangles of an STL file share no vertices.
func ReadMesh(name string, open Opener) (*Mesh, error) {
	parse, err := byExtension(name, "mesh", map[string]meshParser{".ply": parsePLYMesh, ".stl": parseSTL})
	if err != nil {
		return nil, err
	}
	var m *Mesh
	err = withFile(name, open, func(r io.Reader, size int64) error {
		if m, err = parse(r, size); err == nil && len(m.Triangles) == 0 {
			return noFaces()
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return m, nil
}

func noFaces() error {
	return refuse("the file has no faces").
		Try("Export it with its faces. To draw a point cloud, load it into a buffer and use a points layer.")
}

func tooManyVertices(n int64) error {
	return refuse("the mesh has %d vertices, and the limit is %d", n, int64(maxVertices)).Try("Simplify it, or split it.")
}

// addVertex refuses a position that would spoil the mesh's bounds. line is 0 in a binary file.
func (m *Mesh) addVertex(p [3]float64, line int) error {
	position := [3]float32{float32(p[0]), float32(p[1]), float32(p[2])}
	for _, v := range position {
		if math.IsNaN(float64(v)) || math.IsInf(float64(v), 0) {
			return refuseLine(line, "vertex %d is at %v, which is not finite as a float", len(m.Positions), p).
				Try("Remove the vertex, or rescale the mesh.")
		}
	}
	m.Positions = append(m.Positions, position)
	return nil
}
