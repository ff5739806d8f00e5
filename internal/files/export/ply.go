package export

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/files/data"
)

func checkPLY(fields []Field) *fault.Error {
	for _, f := range flattened(fields) {
		if s := f.Type.Scalar; s == elem.Long || s == elem.ULong {
			return refuse("%s holds 64-bit integers, and PLY has none", f.Name).Try("Write .vtp, .npy or .csv.")
		}
	}
	if err := checkPoints(fields); err != nil {
		return err
	}
	// The header's count is text, but VTK's reader keeps it in 32 bits, and gives no error if it overflows.
	if f := fields[0]; f.count() > math.MaxInt32 {
		return refuse("%s has %d points, and a .ply file holds at most %d", f.Name, f.count(), math.MaxInt32).Try("Write .npy, which has no such limit.")
	}
	if f := fields[0]; f.Faces != nil && f.Faces.Total(f) > math.MaxInt32 {
		return refuse("%s has %d triangles, and a .ply file holds at most %d", f.Name, f.Faces.Total(f), math.MaxInt32).Try("Write .vtp, which has no such limit.")
	}
	if _, cells := splitCells(fields); cells != nil {
		return refuse("%s has an element for each triangle, and Tandem writes only those of vertices to a .ply file", cells[0].Name).Try("Write .vtp, where it becomes cell data.")
	}
	return nil
}

// writePLY writes points, and any faces. The first field after the positions that holds three or four bytes
// becomes their colour. Comments keep the names of those two, whose properties have fixed ones.
func writePLY(w io.Writer, s Set) error {
	fixed := map[int][]string{0: []string{"x", "y", "z", "w"}[:s.Fields[0].Type.Width]}
	reserved := []string{"x", "y", "z", "w"}[:max(3, s.Fields[0].Type.Width)]
	if i := 1 + slices.IndexFunc(s.Fields[1:], isColor); i > 0 {
		fixed[i] = []string{"red", "green", "blue", "alpha"}[:s.Fields[i].Type.Width]
		reserved = append(reserved, fixed[i]...)
	}
	var header strings.Builder
	fmt.Fprintf(&header, "ply\nformat binary_little_endian 1.0\ncomment Tandem, at time %v\n", s.Time)
	var columns []column
	for _, a := range arraysOf(s.Fields, reserved...) {
		names := fixed[slices.IndexFunc(s.Fields, func(f Field) bool { return f.Name == a.field.Name })]
		if names != nil {
			fmt.Fprintln(&header, "comment", data.ArrayComment, a.name, strings.Join(names, " "))
		}
		for i, name := range names {
			a.columns[i].name = name
		}
		if columns == nil && len(a.columns) == 2 {
			a.columns = asXYZ(a.columns)
			a.columns[2].name = "z"
		}
		columns = append(columns, a.columns...)
	}
	count := s.Fields[0].count()
	fmt.Fprintln(&header, "element vertex", count)
	for _, c := range columns {
		fmt.Fprintln(&header, "property", c.fileType(), c.name) // PLY names its types as OpenCL does.
	}
	var faces triangles
	if s.Fields[0].Faces != nil {
		faces = trianglesOf(s.Fields[0])
		fmt.Fprintf(&header, "element face %d\nproperty list uchar int vertex_indices\n", faces.count)
	}
	if _, err := io.WriteString(w, header.String()+"end_header\n"); err != nil {
		return err
	}
	if err := writeRows(w, count, columns); err != nil {
		return err
	}
	return faces.write(w, []byte{3}, elem.Int)
}

func isColor(f Field) bool {
	return f.Type.Scalar == elem.UChar && (f.Type.Width == 3 || f.Type.Width == 4) && f.Planes == 0 && !f.shifted()
}
