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
	offset   int // The next array starts at this byte of the appended data.
	appended []func(io.Writer) error
	taken    nameSet
}

func newVTK(kind, attributes string, s Set) *vtkFile {
	v := &vtkFile{taken: nameSet{}}
	for _, f := range s.Fields { // A buffer's own name comes before one that Tandem has made up.
		v.taken[f.Name] = f.Planes == 0
	}
	fmt.Fprintf(&v.xml, `%s<VTKFile type="%s" version="1.0" byte_order="LittleEndian" header_type="UInt64">
<%[2]s%s>
<FieldData><DataArray type="Float64" Name="TimeValue" NumberOfTuples="1" format="ascii">%v</DataArray></FieldData>
`, xml.Header, kind, attributes, s.Time)
	return v
}

// addArray declares an array, whose contents are written by finish.
func (v *vtkFile) addArray(name string, scalar elem.Scalar, width, count int, contents func(io.Writer) error) {
	kind := "Int"
	if scalar.Real() {
		kind = "Float"
	} else if scalar.Unsigned() {
		kind = "UInt"
	}
	fmt.Fprintf(&v.xml, `<DataArray type="%s%d" Name="%s" NumberOfComponents="%d" format="appended" offset="%d"/>`+"\n", kind, 8*scalar.Size(), escaped(name), width, v.offset)
	size := count * width * scalar.Size()
	v.offset += 8 + size
	v.appended = append(v.appended, func(w io.Writer) error { return binary.Write(w, binary.LittleEndian, uint64(size)) }, contents)
}

// rows are those of a field that an array gets.
type rows struct {
	count int
	kept  []bool // It picks count rows. If it is nil, they are the first.
}

func (v *vtkFile) addColumns(name string, columns []column, r rows) {
	v.addArray(name, columns[0].fileType(), len(columns), r.count, func(w io.Writer) error {
		return writeKeptRows(w, max(r.count, len(r.kept)), columns, r.kept)
	})
}

// indexType is the type of the arrays that describe cells, given the largest number in them.
func indexType(largest int) elem.Scalar {
	if largest >= math.MaxInt32 {
		return elem.Long
	}
	return elem.Int
}

// addSequence adds an array of count numbers: first, first + step and so on.
func (v *vtkFile) addSequence(name string, scalar elem.Scalar, count, first, step int) {
	v.addArray(name, scalar, 1, count, func(w io.Writer) error {
		var chunk []byte
		for i := range count {
			chunk = appendIndex(chunk, first+i*step, scalar.Size())
			if i%chunkRows == chunkRows-1 || i == count-1 {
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

// addData adds the arrays as PointData or CellData, and marks the first scalars and the first vectors as those to show.
func (v *vtkFile) addData(element string, arrays []array, r rows) {
	arrays = withVectors(arrays)
	roles := map[int]string{1: "Scalars", 3: "Vectors"}
	fmt.Fprint(&v.xml, "<", element)
	for i := range arrays {
		a := &arrays[i]
		if a.name != a.field.Name {
			a.name = v.taken.unique(a.name)
		}
		if roles[len(a.columns)] != "" {
			fmt.Fprintf(&v.xml, ` %s="%s"`, roles[len(a.columns)], escaped(a.name))
			delete(roles, len(a.columns))
		}
	}
	fmt.Fprintln(&v.xml, ">")
	for _, a := range arrays {
		v.addColumns(a.name, a.columns, r)
	}
	fmt.Fprintf(&v.xml, "</%s>\n", element)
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
		if s.Grid != nil {
			low, step = s.Grid.Origin[i], s.Grid.Steps[i][i]
		}
		extent = append(extent, fmt.Sprint("0 ", cells-1))
		origin = append(origin, fmt.Sprint(low))
		spacing = append(spacing, fmt.Sprint(step))
	}
	whole := strings.Join(extent, " ")
	v := newVTK("ImageData", fmt.Sprintf(` WholeExtent="%s" Origin="%s" Spacing="%s"`, whole, strings.Join(origin, " "), strings.Join(spacing, " ")), s)
	fmt.Fprintf(&v.xml, "<Piece Extent=\"%s\">\n", whole)
	v.addData("PointData", arraysOf(s.Fields), rows{count: s.Fields[0].count()})
	return v.finish(w, "ImageData")
}
