package data

import (
	"io"
	"math"
	"slices"
	"strings"

	"tandem/internal/elem"
)

func parsePLYMesh(m *meshBuilder, r io.Reader, size int64) error {
	f, err := openPLY(r, size)
	if err != nil {
		return err
	}
	vertex, face := f.element("vertex"), f.element("face")
	switch {
	case face == nil || face.rows == 0:
		return noFaces()
	case vertex == nil || len(vertex.find("x", "y", "z")) < 3:
		return refuse("the file has no vertices with x, y and z").Try(plyRemedy)
	case int64(vertex.rows) > maxVertices:
		return tooManyVertices(int64(vertex.rows))
	}
	corners := slices.IndexFunc(face.properties, func(p plyProperty) bool {
		return p.lengthType != "" && (strings.EqualFold(p.name, "vertex_indices") || strings.EqualFold(p.name, "vertex_index"))
	})
	if corners < 0 {
		return refuseLine(face.line, "the faces have no list called vertex_indices or vertex_index").Try(plyRemedy)
	}
	for _, e := range f.elements {
		rows := f.rowsOf(e)
		switch e {
		case vertex:
			err = m.readPLYVertices(rows)
		case face:
			rows.keptList = corners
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
	if m.Colors == nil && m.faceColors != nil {
		m.colorVerticesByFace()
	}
	return nil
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
	axes, channels := e.find("x", "y", "z"), Header{Columns: e.columns}.Channels()
	m.Positions = make([][3]float32, 0, e.rows)
	if channels != nil {
		m.Colors = make([][4]uint8, 0, e.rows)
	}
	return rows.each(func(row []byte) error {
		if channels != nil {
			m.Colors = append(m.Colors, e.color(channels, row))
		}
		var p [3]float64
		for axis, column := range axes {
			p[axis] = e.record[column].get(row)
		}
		return m.addVertex(p, rows.line())
	})
}

func (e *plyElement) color(channels []int, row []byte) [4]uint8 {
	color := [4]uint8{3: 255}
	for c, column := range channels {
		color[c] = colorByte(e.record[column], row)
	}
	return color
}

// colorByte takes full brightness to be 1 in a float, 65535 in a ushort and 255 in other integers.
func colorByte(f field, row []byte) uint8 {
	v := f.get(row)
	if f.scalar.Real() {
		v *= 255
	} else if f.scalar == elem.UShort {
		v /= 257
	}
	if v > 0 { // NaN fails this test too.
		return uint8(math.Round(min(v, 255)))
	}
	return 0
}

// readPLYFaces cuts polygons into fans. A face of fewer than three corners has no area, and adds nothing.
func (m *meshBuilder) readPLYFaces(rows *plyRows, vertices int64) error {
	// checkHeader allows a face to be one byte, so the count is bounded again: a triangle takes at least four.
	m.Triangles = make([][3]uint32, 0, min(int64(rows.element.rows), rows.file.size/4))
	channels := Header{Columns: rows.element.columns}.Channels()
	return rows.each(func(row []byte) error {
		corners := rows.items
		for i, corner := range corners {
			if !isIndex(corner, vertices) {
				return rows.badRow("there is no vertex %.16g among the file's %d", corner, vertices).
					Try("Vertices are numbered from 0. Correct the face, or export the file again.")
			}
			if i >= 2 {
				m.Triangles = append(m.Triangles, [3]uint32{uint32(corners[0]), uint32(corners[i-1]), uint32(corner)})
				if channels != nil {
					m.faceColors = append(m.faceColors, rows.element.color(channels, row))
				}
			}
		}
		return nil
	})
}
