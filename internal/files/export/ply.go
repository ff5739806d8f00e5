package export

import (
	"fmt"
	"io"

	"tandem/internal/elem"
	"tandem/internal/fault"
)

func checkPLY(fields []Field) *fault.Error {
	for _, f := range fields {
		if s := f.Type.Scalar; s == elem.Long || s == elem.ULong {
			return refuse("%s holds 64-bit integers, and PLY has none", f.Name).Try("Write .vtp, .npy or .csv.")
		}
	}
	return checkPoints(fields)
}

// writePLY writes points. The first field after the positions that holds three or four bytes becomes
// their colour.
func writePLY(w io.Writer, s Set) error {
	columns, rest := splitPoints(s.Fields)
	columns = renamed(columns, "x", "y", "z")
	if s.Fields[0].Type.Width == 4 {
		rest[0].columns = renamed(rest[0].columns, "w")
	}
	colored := false
	for _, a := range rest {
		if n := len(a.columns); !colored && a.columns[0].scalar == elem.UChar && (n == 3 || n == 4) {
			a.columns = renamed(a.columns, "red", "green", "blue", "alpha")
			colored = true
		}
		columns = append(columns, a.columns...)
	}
	count, taken := s.Fields[0].count(), nameSet{}
	header := fmt.Sprintf("ply\nformat binary_little_endian 1.0\ncomment Tandem, at time %v\nelement vertex %d\n", s.Time, count)
	for _, c := range columns {
		header += fmt.Sprintf("property %s %s\n", c.fileType(), taken.unique(c.name)) // PLY names its types as OpenCL does.
	}
	if _, err := io.WriteString(w, header+"end_header\n"); err != nil {
		return err
	}
	return writeRows(w, count, columns)
}

func renamed(columns []column, names ...string) (all []column) {
	for i, c := range columns {
		c.name = names[i]
		all = append(all, c)
	}
	return all
}
