package data

import (
	"encoding/binary"
	"io"
	"math"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/files/decode"
)

// maxVertices is how many a triangle's indices can tell apart.
const maxVertices = math.MaxUint32

// Mesh is a surface of one triangle at least. Its positions are finite, and its indices in range.
type Mesh struct {
	Positions [][3]float32
	Triangles [][3]uint32
	Colors    [][4]uint8 // Each vertex has one in RGBA, unless the file has no colours.
}

// meshBuilder gathers a mesh, and rounds its positions to floats.
type meshBuilder struct {
	Mesh
	faceColors [][4]uint8 // Each triangle has one, if the file colours its faces.
	fans       []fan      // These are the polygons of more than three corners.
	// rounding is shown every position, and measures what floats lose of them.
	rounding      *sink
	originAtFirst bool // The first vertex is the origin.
	// If keepDoubles is set, doubles gets the positions before they are rounded.
	keepDoubles bool
	doubles     []byte
}

type meshParser func(m *meshBuilder, r io.Reader, size int64) error

// meshParser returns that of a PLY or STL file, and otherwise nil.
func (f format) meshParser() meshParser {
	return map[string]meshParser{".ply": parsePLYMesh, ".stl": parseSTL}[f.extensions]
}

// Mesh reads the file as a mesh. It subtracts origin from the positions or, if that is nil, the first
// of them. Rounding to floats is an error if it spoils them, and warn, unless nil, is called if it is
// noticeable. The triangles of an STL file share no vertices.
func (a *Array) Mesh(origin []elem.Number, warn func(*fault.Error)) (*Mesh, error) {
	file := &Array{Header: Header{Columns: []string{"x", "y", "z"}}, name: a.name}
	if warn != nil {
		file.Warn = func(e *fault.Error) { warn(forMesh(e)) }
	}
	m := newMeshBuilder(origin, file.warn)
	if err := a.readMesh(m); err != nil {
		return nil, decode.InFile(a.name, err)
	}
	if err := m.rounding.checkRounding(file, nil); err != nil {
		return nil, forMesh(fault.Locate(err, fault.Pos{}))
	}
	return &m.Mesh, nil
}

func (a *Array) readMesh(m *meshBuilder) error {
	switch {
	case a.reader != nil:
		return m.checkFaces(a.reader.parseMesh(m))
	case a.meshParser != nil:
		return withFile(a.name, a.open, func(r io.Reader, size int64) error { return m.checkFaces(a.meshParser(m, r, size)) })
	}
	return decode.Refuse("this is %s, and no mesh", a.Kind).Try("The mesh formats are STL, PLY, OBJ and those of VTK.")
}

func newMeshBuilder(origin []elem.Number, warn func(*fault.Error)) *meshBuilder {
	to := Layout{Type: elem.Type{Scalar: elem.Float, Width: 3}, Columns: []int{0, 1, 2}, Stride: 3, Origin: origin}
	return &meshBuilder{rounding: newSink(make([]byte, to.Type.Size()), to, warn), originAtFirst: origin == nil}
}

// checkFaces returns the error of reading a mesh, or else one for a mesh without triangles.
func (m *meshBuilder) checkFaces(err error) error {
	if err == nil && len(m.Triangles) == 0 {
		return noFaces()
	}
	return err
}

// parseSTLTable takes each triangle's three corners as rows.
func parseSTLTable(r io.Reader, size int64) (contents, error) {
	m, err := readExactly(parseSTL, r, size, []elem.Number{})
	if err != nil {
		return contents{}, err
	}
	return m.vertexTable(), nil
}

func noFaces() error {
	return decode.Refuse("the file has no faces").
		Try("Export it with its faces. To draw a point cloud, load it into a buffer and use a points layer.")
}

func tooManyVertices(n int64) error {
	return decode.Refuse("the mesh has %d vertices, and the limit is %d", n, int64(maxVertices)).Try("Simplify it, or split it.")
}

// addVertex adds a position, unless it is not finite and so would spoil the mesh's bounds.
// line is 0 in a binary file.
func (m *meshBuilder) addVertex(p [3]float64, line int) error {
	var position [3]float32
	for axis, v := range p {
		if m.originAtFirst && len(m.Positions) == 0 {
			m.rounding.components[axis].origin = v
		}
		err := m.rounding.put(0, axis, v)
		if err != nil || math.IsNaN(v) || math.Abs(v) > math.MaxFloat32 {
			return decode.RefuseLine(line, "vertex %d is at %v, which is not finite as a float", len(m.Positions), p).
				Try("Remove the vertex, or rescale the mesh.")
		}
		position[axis] = float32(v - m.rounding.components[axis].origin - m.rounding.components[axis].originRest)
		if m.keepDoubles {
			m.doubles = binary.LittleEndian.AppendUint64(m.doubles, math.Float64bits(v))
		}
	}
	m.Positions = append(m.Positions, position)
	return nil
}
