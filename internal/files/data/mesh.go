package data

import (
	"cmp"
	"encoding/binary"
	"io"
	"math"
	"slices"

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
	nowhere    []nowhere  // These are in order.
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
	switch {
	case err != nil:
		return err
	case len(m.Triangles) == 0:
		return noFaces()
	}
	return m.checkVertices()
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

// addVertex adds a position. One that is not finite would spoil the mesh's bounds, so it is an error
// if a triangle turns out to use it. line is 0 in a binary file.
func (m *meshBuilder) addVertex(p [3]float64, line int) error {
	for _, v := range p {
		if m.keepDoubles {
			m.doubles = binary.LittleEndian.AppendUint64(m.doubles, math.Float64bits(v))
		}
	}
	if !(math.Abs(p[0]) <= math.MaxFloat32 && math.Abs(p[1]) <= math.MaxFloat32 && math.Abs(p[2]) <= math.MaxFloat32) {
		m.nowhere = append(m.nowhere, nowhere{uint32(len(m.Positions)), p, line})
		m.Positions = append(m.Positions, [3]float32{})
		return nil
	}
	var position [3]float32
	for axis, v := range p {
		c := &m.rounding.components[axis]
		if m.originAtFirst && len(m.Positions) == len(m.nowhere) {
			c.origin = v
		}
		if err := m.rounding.put(0, axis, v); err != nil {
			return nowhere{uint32(len(m.Positions)), p, line}.refusal()
		}
		position[axis] = float32(v - c.origin - c.originRest)
	}
	m.Positions = append(m.Positions, position)
	return nil
}

// nowhere is a vertex without a finite position.
type nowhere struct {
	vertex uint32
	at     [3]float64
	line   int
}

func (n nowhere) refusal() error {
	return decode.RefuseLine(n.line, "vertex %d is at %v, which is not finite as a float", n.vertex, n.at).Try("Remove the vertex, or rescale the mesh.")
}

// checkVertices refuses a triangle with a corner that is nowhere. It moves other such vertices to one of the mesh's own.
func (m *meshBuilder) checkVertices() error {
	if m.nowhere == nil || len(m.Triangles) == 0 {
		return nil
	}
	for _, triangle := range m.Triangles {
		for _, corner := range triangle {
			if i, found := slices.BinarySearchFunc(m.nowhere, corner, func(n nowhere, v uint32) int { return cmp.Compare(n.vertex, v) }); found {
				return m.nowhere[i].refusal()
			}
		}
	}
	for _, n := range m.nowhere {
		m.Positions[n.vertex] = m.Positions[m.Triangles[0][0]]
	}
	m.nowhere = nil
	return nil
}
