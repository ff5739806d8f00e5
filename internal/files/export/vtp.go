package export

import (
	"fmt"
	"io"
)

// writeVTP writes a mesh, or else points.
func writeVTP(w io.Writer, s Set) error {
	v := newVTK("PolyData", "", s)
	if s.Fields[0].Faces != nil {
		v.addMesh(s.Fields)
	} else {
		v.addCloud(s.Fields)
	}
	return v.finish(w, "PolyData")
}

// addCloud gives each point a cell of its own, without which ParaView would neither draw nor clip it.
func (v *vtkFile) addCloud(fields []Field) {
	count := fields[0].count()
	fmt.Fprintf(&v.xml, "<Piece NumberOfPoints=\"%d\" NumberOfVerts=\"%[1]d\">\n", count)
	v.addPoints(fields)
	fmt.Fprintln(&v.xml, "<Verts>")
	v.addSequence("connectivity", indexType(count), count, 0, 1)
	v.addSequence("offsets", indexType(count), count, 1, 1)
	fmt.Fprintln(&v.xml, "</Verts>")
}

func (v *vtkFile) addMesh(fields []Field) {
	points, cells := splitCells(fields)
	vertices, faces := points[0].count(), trianglesOf(points[0])
	fmt.Fprintf(&v.xml, "<Piece NumberOfPoints=\"%d\" NumberOfPolys=\"%d\">\n", vertices, faces.count)
	v.addPoints(points)
	if cells != nil {
		v.addData("CellData", arraysOf(cells), rows{count: faces.count, kept: faces.kept})
	}
	index := indexType(max(vertices, 3*faces.count))
	fmt.Fprintln(&v.xml, "<Polys>")
	v.addArray("connectivity", index, 1, 3*faces.count, func(w io.Writer) error { return faces.write(w, nil, index) })
	v.addSequence("offsets", index, faces.count, 3, 3)
	fmt.Fprintln(&v.xml, "</Polys>")
}

// addPoints adds the first field as the positions. Its w and the other fields are their data.
func (v *vtkFile) addPoints(fields []Field) {
	arrays, all := arraysOf(fields), rows{count: fields[0].count()}
	position, rest := arrays[0], arrays[1:]
	if len(position.columns) == 4 {
		rest = append([]array{{name: position.name + "_w", columns: position.columns[3:]}}, rest...)
	}
	v.addData("PointData", rest, all)
	fmt.Fprintln(&v.xml, "<Points>")
	v.addColumns(position.name, asXYZ(position.columns), all)
	fmt.Fprintln(&v.xml, "</Points>")
}
