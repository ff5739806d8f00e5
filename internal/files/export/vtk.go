package export

import (
	"encoding/binary"
	"encoding/xml"
	"fmt"
	"io"
	"math"
	"strings"

	"tandem/internal/elem"
	"tandem/internal/fault"
)

// vtkFile is VTK's XML, with the arrays appended as raw bytes, each after its length.
type vtkFile struct {
	xml      strings.Builder
	count    int // Every array has this many tuples.
	offset   int // The next array starts at this byte of the appended data.
	appended []func(io.Writer) error
}

func newVTK(kind, attributes string, s Set) *vtkFile {
	v := &vtkFile{count: s.Fields[0].count()}
	fmt.Fprintf(&v.xml, `%s<VTKFile type="%s" version="1.0" byte_order="LittleEndian" header_type="UInt64">
<%[2]s%s>
<FieldData><DataArray type="Float64" Name="TimeValue" NumberOfTuples="1" format="ascii">%v</DataArray></FieldData>
`, xml.Header, kind, attributes, s.Time)
	return v
}

// addArray declares an array, whose contents are written by finish.
func (v *vtkFile) addArray(name string, scalar elem.Scalar, width int, contents func(io.Writer) error) {
	kind := "Int"
	if scalar.Real() {
		kind = "Float"
	} else if scalar.Unsigned() {
		kind = "UInt"
	}
	fmt.Fprintf(&v.xml, `<DataArray type="%s%d" Name="%s" NumberOfComponents="%d" format="appended" offset="%d"/>`+"\n", kind, 8*scalar.Size(), escaped(name), width, v.offset)
	size := v.count * width * scalar.Size()
	v.offset += 8 + size
	v.appended = append(v.appended, func(w io.Writer) error { return binary.Write(w, binary.LittleEndian, uint64(size)) }, contents)
}

func (v *vtkFile) addColumns(name string, columns []column) {
	v.addArray(name, columns[0].fileType(), len(columns), func(w io.Writer) error { return writeRows(w, v.count, columns) })
}

// addSequence adds the array first, first + 1 and so on.
func (v *vtkFile) addSequence(name string, first int) {
	scalar := elem.Int
	if v.count >= math.MaxInt32 {
		scalar = elem.Long
	}
	v.addArray(name, scalar, 1, func(w io.Writer) error {
		var chunk []byte
		for i := range v.count {
			end := len(chunk) + scalar.Size() // A little-endian int is the start of a long.
			chunk = binary.LittleEndian.AppendUint64(chunk, uint64(first+i))[:end]
			if i%chunkRows == chunkRows-1 || i == v.count-1 {
				if _, err := w.Write(chunk); err != nil {
					return err
				}
				chunk = chunk[:0]
			}
		}
		return nil
	})
}

// withVectors adds a copy with three components after each array of two or four, since VTK takes
// no others as vectors. Arrays of unsigned integers are colours or numbers of things.
func withVectors(arrays []array) (all []array) {
	for _, a := range arrays {
		all = append(all, a)
		if n := len(a.columns); (n == 2 || n == 4) && !a.columns[0].fileType().Unsigned() {
			all = append(all, array{name: a.name + "_xyz", columns: asXYZ(a.columns)})
		}
	}
	return all
}

// addPointData adds the arrays, and marks the first scalars and the first vectors as those to show.
func (v *vtkFile) addPointData(arrays []array) {
	arrays = withVectors(arrays)
	taken, roles := nameSet{}, map[int]string{1: "Scalars", 3: "Vectors"}
	for _, a := range arrays { // A buffer's own name comes before one that Tandem has made up.
		taken[a.field.Name] = taken[a.field.Name] || a.name == a.field.Name
	}
	fmt.Fprint(&v.xml, "<PointData")
	for i := range arrays {
		a := &arrays[i]
		if a.name != a.field.Name {
			a.name = taken.unique(a.name)
		}
		if roles[len(a.columns)] != "" {
			fmt.Fprintf(&v.xml, ` %s="%s"`, roles[len(a.columns)], escaped(a.name))
			delete(roles, len(a.columns))
		}
	}
	fmt.Fprintln(&v.xml, ">")
	for _, a := range arrays {
		v.addColumns(a.name, a.columns)
	}
	fmt.Fprintln(&v.xml, "</PointData>")
}

// finish closes the XML, and writes it with all the arrays.
func (v *vtkFile) finish(w io.Writer, kind string) error {
	if _, err := fmt.Fprintf(w, "%s</Piece>\n</%s>\n<AppendedData encoding=\"raw\">\n_", v.xml.String(), kind); err != nil {
		return err
	}
	for _, write := range v.appended {
		if err := write(w); err != nil {
			return err
		}
	}
	_, err := io.WriteString(w, "\n</AppendedData>\n</VTKFile>\n")
	return err
}

func escaped(text string) string {
	var out strings.Builder
	_ = xml.EscapeText(&out, []byte(text)) // A Builder does not fail.
	return out.String()
}

// checkVTI refuses an axis that VTK cannot count, since its extents have 32 bits. The number of cells has 64.
func checkVTI(fields []Field) *fault.Error {
	f := fields[0]
	for i, cells := range f.Axes {
		if cells > math.MaxInt32 {
			return refuse("%s has %d cells along %c, and a .vti file holds at most %d along an axis", f.Name, cells, "xyz"[len(f.Axes)-1-i], math.MaxInt32).
				Try("Write .npy, which has no such limit, or give the buffer more axes that are shorter.")
		}
	}
	return checkSameSize(fields)
}

// writeVTI puts a point at each cell's centre, since contours and volumes in ParaView want point data.
func writeVTI(w io.Writer, s Set) error {
	axes := s.Fields[0].Axes
	var extent, origin, spacing []string
	for i := range 3 {
		cells, low, step := 1, 0.0, 1.0
		if s.Bounds != nil {
			low = s.Bounds[i]
		}
		if i < len(axes) {
			cells = axes[len(axes)-1-i]
			if s.Bounds != nil {
				step = (s.Bounds[3+i] - low) / float64(cells)
			}
			low += step / 2
		}
		extent = append(extent, fmt.Sprint("0 ", cells-1))
		origin = append(origin, fmt.Sprint(low))
		spacing = append(spacing, fmt.Sprint(step))
	}
	whole := strings.Join(extent, " ")
	v := newVTK("ImageData", fmt.Sprintf(` WholeExtent="%s" Origin="%s" Spacing="%s"`, whole, strings.Join(origin, " "), strings.Join(spacing, " ")), s)
	fmt.Fprintf(&v.xml, "<Piece Extent=\"%s\">\n", whole)
	v.addPointData(arraysOf(s.Fields))
	return v.finish(w, "ImageData")
}

// writeVTP gives each point a cell of its own, without which ParaView would neither draw nor clip it.
func writeVTP(w io.Writer, s Set) error {
	arrays := arraysOf(s.Fields)
	position, rest := arrays[0], arrays[1:]
	if len(position.columns) == 4 {
		rest = append([]array{{name: position.name + "_w", columns: position.columns[3:]}}, rest...)
	}
	v := newVTK("PolyData", "", s)
	fmt.Fprintf(&v.xml, "<Piece NumberOfPoints=\"%d\" NumberOfVerts=\"%[1]d\">\n", v.count)
	v.addPointData(rest)
	fmt.Fprintln(&v.xml, "<Points>")
	v.addColumns(position.name, asXYZ(position.columns))
	fmt.Fprintln(&v.xml, "</Points>\n<Verts>")
	v.addSequence("connectivity", 0)
	v.addSequence("offsets", 1)
	fmt.Fprintln(&v.xml, "</Verts>")
	return v.finish(w, "PolyData")
}
