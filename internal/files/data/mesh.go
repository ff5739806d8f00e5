package data

import (
	"bytes"
	"encoding/binary"
	"io"
	"math"
	"path/filepath"
	"strings"

	"tandem/internal/elem"
	"tandem/internal/fault"
)

// maxVertices is how many a triangle's indices can tell apart.
const maxVertices = math.MaxUint32

// Mesh is a surface of one triangle at least. Its positions are finite, and its indices in range.
type Mesh struct {
	Positions [][3]float32
	Triangles [][3]uint32
	Colors    [][4]uint8 // RGBA for each vertex; nil if the file has none
}

// builder gathers a mesh, and narrows its positions.
type builder struct {
	Mesh
	faceColors [][4]uint8 // by triangle
	narrow     *sink
	floats     bool // the first vertex is to be the origin
	keep       bool // the positions are wanted in exact too, as doubles
	exact      []byte
}

type meshParser func(m *builder, r io.Reader, size int64) error

// ReadMesh reads the file called name, whose extension tells the format. It subtracts origin from
// the positions or, if that is nil, the first of them. warn, unless nil, is told if floats blur them.
// The triangles of an STL file share no vertices.
func ReadMesh(name string, open Opener, origin []float64, warn func(*fault.Error)) (*Mesh, error) {
	parse := map[string]meshParser{".ply": parsePLYMesh, ".stl": parseSTL}[strings.ToLower(filepath.Ext(name))]
	if parse == nil {
		return nil, blame(name, refuse("cannot tell the format from the extension %q", filepath.Ext(name)).Try("The mesh formats are: .ply, .stl."))
	}
	file := Array{Header: Header{Columns: []string{"x", "y", "z"}}, Warn: warn, name: name}
	m := newBuilder(origin, file.warn)
	if err := withFile(name, open, func(r io.Reader, size int64) error { return m.read(parse, r, size) }); err != nil {
		return nil, err
	}
	m.narrow.checkLoss(file.Label)
	return &m.Mesh, nil
}

func newBuilder(origin []float64, warn func(*fault.Error)) *builder {
	to := Layout{Type: elem.Type{Scalar: elem.Float, Width: 3}, Columns: []int{0, 1, 2}, Stride: 3, Origin: origin}
	return &builder{narrow: newSink(make([]byte, to.Type.Size()), to, warn), floats: origin == nil}
}

func (m *builder) read(parse meshParser, r io.Reader, size int64) error {
	err := parse(m, r, size)
	if err == nil && len(m.Triangles) == 0 {
		return noFaces()
	}
	return err
}

// parseSTLTable takes each triangle's three corners as rows.
func parseSTLTable(r io.Reader, size int64) (contents, error) {
	m := newBuilder([]float64{0, 0, 0}, nil)
	m.keep = true
	if err := m.read(parseSTL, r, size); err != nil {
		return contents{}, err
	}
	h := Header{Kind: Vertices, Shape: []int{len(m.Positions), 3}, Scalar: elem.Double, Columns: []string{"x", "y", "z"}, Default: []int{0, 1, 2}, Faces: true}
	return contents{Header: h, values: func() (io.Reader, error) { return bytes.NewReader(m.exact), nil }}, nil
}

func noFaces() error {
	return refuse("the file has no faces").
		Try("Export it with its faces. To draw a point cloud, load it into a buffer and use a points layer.")
}

func tooManyVertices(n int64) error {
	return refuse("the mesh has %d vertices, and the limit is %d", n, int64(maxVertices)).Try("Simplify it, or split it.")
}

// addVertex refuses a position that would spoil the mesh's bounds. line is 0 in a binary file.
func (m *builder) addVertex(p [3]float64, line int) error {
	var position [3]float32
	for axis, v := range p {
		if m.floats && len(m.Positions) == 0 {
			m.narrow.lanes[axis].origin = v
		}
		if !(math.Abs(v) <= math.MaxFloat32) || m.narrow.put(0, axis, v) != nil {
			return refuseLine(line, "vertex %d is at %v, which is not finite as a float", len(m.Positions), p).
				Try("Remove the vertex, or rescale the mesh.")
		}
		position[axis] = float32(v - m.narrow.lanes[axis].origin)
		if m.keep {
			m.exact = binary.LittleEndian.AppendUint64(m.exact, math.Float64bits(v))
		}
	}
	m.Positions = append(m.Positions, position)
	return nil
}
