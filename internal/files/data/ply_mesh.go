package data

import (
	"io"
	"slices"
	"strings"

	"tandem/internal/files/decode"
)

// faceElements returns the elements that have rows of polygons or of triangle strips.
func (f *plyFile) faceElements() (found []*plyElement) {
	for _, name := range []string{"face", "tristrips"} {
		if e := f.element(name); e != nil && e.rows > 0 {
			found = append(found, e)
		}
	}
	return found
}

func parsePLYMesh(m *meshBuilder, r io.Reader, size int64) error {
	if err := parsePLYPolygons(m, r, size); err != nil {
		return err
	}
	if m.Colors == nil && m.faceColors != nil && len(m.faceColors) == len(m.Triangles) {
		m.colorVerticesByFace()
	}
	return nil
}

// parsePLYPolygons cuts the faces into triangles, which index the vertices as the file lists them.
func parsePLYPolygons(m *meshBuilder, r io.Reader, size int64) error {
	f, err := openPLY(r, size)
	if err != nil {
		return err
	}
	vertex, faces := f.element("vertex"), f.faceElements()
	switch {
	case faces == nil:
		return noFaces()
	case vertex == nil || len(vertex.find("x", "y", "z")) < 3:
		return decode.Refuse("the file has no vertices with x, y and z").Try(plyRemedy)
	case int64(vertex.rows) > maxVertices:
		return tooManyVertices(int64(vertex.rows))
	}
	for _, e := range f.elements {
		rows := f.rowsOf(e)
		switch {
		case e == vertex:
			err = m.readPLYVertices(rows)
		case slices.Contains(faces, e):
			err = m.readPLYFaces(rows, int64(vertex.rows))
		default:
			err = rows.skip()
		}
		if err != nil {
			return err
		}
		if err := rows.checkEnd(); err != nil {
			return err
		}
	}
	m.recutConcave()
	return m.checkVertices()
}

// colorVerticesByFace gives each triangle its own vertices, since a Mesh has colours only for vertices.
func (m *meshBuilder) colorVerticesByFace() {
	shared := m.Positions
	m.Positions = make([][3]float32, 0, 3*len(m.Triangles))
	for i, corners := range m.Triangles {
		for _, corner := range corners {
			m.Positions = append(m.Positions, shared[corner])
			m.Colors = append(m.Colors, m.faceColors[i])
		}
	}
	m.Triangles = separateTriangles(len(m.Triangles))
}

func (m *meshBuilder) readPLYVertices(rows *plyRows) error {
	e := rows.element
	axes, colors := e.find("x", "y", "z"), newPLYColors(e)
	m.Positions = make([][3]float32, 0, e.rows)
	err := rows.each(func(row []byte) error {
		colors.addRow(row)
		var p [3]float64
		for axis, column := range axes {
			p[axis] = e.record[column].get(row)
		}
		return m.addVertex(p, rows.line())
	})
	m.Colors = colors.bytes()
	return err
}

// readPLYFaces reads polygons, or triangle strips.
func (m *meshBuilder) readPLYFaces(rows *plyRows, vertices int64) error {
	e := rows.element
	rows.keptList = slices.IndexFunc(e.properties, func(p plyProperty) bool {
		return p.lengthType != "" && (strings.EqualFold(p.name, "vertex_indices") || strings.EqualFold(p.name, "vertex_index"))
	})
	if rows.keptList < 0 {
		return decode.RefuseLine(e.line, "the faces have no list called vertex_indices or vertex_index").Try(plyRemedy)
	}
	// checkHeader allows a face to be one byte, so the count is bounded again: a triangle takes at least four.
	m.Triangles = slices.Grow(m.Triangles, int(min(int64(e.rows), rows.file.size/4)))
	isStrips, colors := strings.EqualFold(e.name, "tristrips"), newPLYColors(e)
	err := rows.each(func(row []byte) error {
		for _, corner := range rows.items {
			if !isIndex(corner, vertices) && (!isStrips || corner != endOfStrip) {
				return rows.badRow("there is no vertex %.16g among the file's %d", corner, vertices).
					Try("Vertices are numbered from 0. Correct the face, or export the file again.")
			}
		}
		before := len(m.Triangles)
		if isStrips {
			m.addStrips(rows.items)
		} else {
			m.addPolygon(rows.items)
		}
		for range len(m.Triangles) - before {
			colors.addRow(row)
		}
		return nil
	})
	m.faceColors = append(m.faceColors, colors.bytes()...)
	return err
}

// addPolygon cuts a polygon into a fan. One of fewer than three corners has no area, and adds nothing.
func (m *meshBuilder) addPolygon(corners []float64) {
	if len(corners) > 3 {
		m.fans = append(m.fans, fan{first: len(m.Triangles), triangles: len(corners) - 2})
	}
	for i := 2; i < len(corners); i++ {
		m.Triangles = append(m.Triangles, [3]uint32{uint32(corners[0]), uint32(corners[i-1]), uint32(corners[i])})
	}
}

const endOfStrip = -1

// addStrips makes a triangle of each corner and the two before it. It turns every second one, so that all face alike.
func (m *meshBuilder) addStrips(corners []float64) {
	length := 0
	for i, c := range corners {
		length++
		if c == endOfStrip {
			length = 0
		}
		if length < 3 {
			continue
		}
		a, b := corners[i-2], corners[i-1]
		if length%2 == 0 {
			a, b = b, a
		}
		if a != b && b != c && c != a { // A repeated corner joins two strips into one.
			m.Triangles = append(m.Triangles, [3]uint32{uint32(a), uint32(b), uint32(c)})
		}
	}
}
