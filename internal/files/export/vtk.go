package export

import (
	"encoding/binary"
	"encoding/xml"
	"fmt"
	"io"
	"math"
	"strings"

	"tandem/internal/elem"
)

// vtkFile is VTK's XML, with the arrays appended as raw bytes, each after its length.
type vtkFile struct {
	strings.Builder
	count  int // of each array's tuples
	offset int
	blocks []func(io.Writer) error
}

func newVTK(kind, attributes string, s Set) *vtkFile {
	v := &vtkFile{count: s.Fields[0].count()}
	fmt.Fprintf(v, `%s<VTKFile type="%s" version="1.0" byte_order="LittleEndian" header_type="UInt64">
<%[2]s%s>
<FieldData><DataArray type="Float64" Name="TimeValue" NumberOfTuples="1" format="ascii">%v</DataArray></FieldData>
`, xml.Header, kind, attributes, s.Time)
	return v
}

func (v *vtkFile) array(name string, scalar elem.Scalar, width int, contents func(io.Writer) error) {
	kind := "Int"
	if scalar.Real() {
		kind = "Float"
	} else if scalar.Unsigned() {
		kind = "UInt"
	}
	fmt.Fprintf(v, `<DataArray type="%s%d" Name="%s" NumberOfComponents="%d" format="appended" offset="%d"/>`+"\n", kind, 8*scalar.Size(), escaped(name), width, v.offset)
	size := v.count * width * scalar.Size()
	v.offset += 8 + size
	v.blocks = append(v.blocks, func(w io.Writer) error { return binary.Write(w, binary.LittleEndian, uint64(size)) }, contents)
}

func (v *vtkFile) columns(name string, columns []column) {
	v.array(name, columns[0].written(), len(columns), func(w io.Writer) error { return writeRows(w, v.count, columns) })
}

// counting is the array first, first + 1 and so on.
func (v *vtkFile) counting(name string, first int) {
	scalar := elem.Int
	if v.count >= math.MaxInt32 {
		scalar = elem.Long
	}
	v.array(name, scalar, 1, func(w io.Writer) error {
		var chunk []byte
		for i := range v.count {
			chunk = binary.LittleEndian.AppendUint64(chunk, uint64(first+i))[:len(chunk)+scalar.Size()]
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

// pointData marks the first scalars and the first vectors as those to show.
func (v *vtkFile) pointData(arrays []array) {
	taken, roles := names{}, map[int]string{1: "Scalars", 3: "Vectors"}
	fmt.Fprint(v, "<PointData")
	for i := range arrays {
		a := &arrays[i]
		if a.name = taken.claim(a.name); roles[len(a.columns)] != "" {
			fmt.Fprintf(v, ` %s="%s"`, roles[len(a.columns)], escaped(a.name))
			delete(roles, len(a.columns))
		}
	}
	fmt.Fprintln(v, ">")
	for _, a := range arrays {
		v.columns(a.name, a.columns)
	}
	fmt.Fprintln(v, "</PointData>")
}

func (v *vtkFile) finish(w io.Writer, kind string) error {
	_, err := fmt.Fprintf(w, "%s</Piece>\n</%s>\n<AppendedData encoding=\"raw\">\n_", v.String(), kind)
	for i := 0; i < len(v.blocks) && err == nil; i++ {
		err = v.blocks[i](w)
	}
	if err == nil {
		_, err = io.WriteString(w, "\n</AppendedData>\n</VTKFile>\n")
	}
	return err
}

func escaped(text string) string {
	var out strings.Builder
	_ = xml.EscapeText(&out, []byte(text)) // a Builder does not fail
	return out.String()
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
			if cells = axes[len(axes)-1-i]; s.Bounds != nil {
				step = (s.Bounds[3+i] - low) / float64(cells)
			}
			low += step / 2
		}
		extent, origin, spacing = append(extent, fmt.Sprint("0 ", cells-1)), append(origin, fmt.Sprint(low)), append(spacing, fmt.Sprint(step))
	}
	whole := strings.Join(extent, " ")
	v := newVTK("ImageData", fmt.Sprintf(` WholeExtent="%s" Origin="%s" Spacing="%s"`, whole, strings.Join(origin, " "), strings.Join(spacing, " ")), s)
	fmt.Fprintf(v, "<Piece Extent=\"%s\">\n", whole)
	v.pointData(arraysOf(s.Fields))
	return v.finish(w, "ImageData")
}

// writeVTP gives each point a cell of its own, without which ParaView would neither draw nor clip it.
func writeVTP(w io.Writer, s Set) error {
	xyz, rest := splitPoints(s.Fields)
	v := newVTK("PolyData", "", s)
	fmt.Fprintf(v, "<Piece NumberOfPoints=\"%d\" NumberOfVerts=\"%[1]d\">\n", v.count)
	v.pointData(rest)
	fmt.Fprintln(v, "<Points>")
	v.columns(s.Fields[0].Name, xyz)
	fmt.Fprintln(v, "</Points>\n<Verts>")
	v.counting("connectivity", 0)
	v.counting("offsets", 1)
	fmt.Fprintln(v, "</Verts>")
	return v.finish(w, "PolyData")
}
