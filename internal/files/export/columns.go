package export

import (
	"cmp"
	"encoding/binary"
	"io"
	"math"
	"slices"

	"tandem/internal/elem"
	"tandem/internal/files/data"
)

// column is one component of every element.
type column struct {
	name   string
	scalar elem.Scalar
	from   []byte // It starts at the first element's component.
	stride int

	// If shifted is set, the file gets the stored value over unit, plus origin, as a shiftedType.
	shifted     bool
	shiftedType elem.Scalar
	allDigits   bool // Text gets more digits than a double has.
	origin      elem.Number
	unit        float64
}

// array is one plane of a field.
type array struct {
	name    string
	field   Field
	columns []column
}

// arraysOf gives the columns names that differ from each other and from the reserved ones.
func arraysOf(fields []Field, reserved ...string) (arrays []array) {
	dotted := dottedFields(fields, reserved...)
	for i, f := range fields {
		if f.count() == 0 { // The columns of an empty list still start somewhere.
			f.Contents = make([]byte, f.elementStride())
		}
		for _, plane := range f.planes() {
			a := array{name: data.ColumnName(f.Name, plane, 0, 1, f.planesClash(fields)), field: f}
			contents := f.Contents[max(plane, 0)*f.count()*f.elementStride()+f.offset:]
			for component := range f.Type.Width {
				c := column{scalar: f.Type.Scalar, from: contents[component*f.Type.Scalar.Size():], stride: f.elementStride()}
				c.name = data.ColumnName(f.Name, plane, component, f.Type.Width, dotted[i])
				c.shifted = f.shifted()
				c.unit = cmp.Or(f.Unit, 1)
				c.origin, c.shiftedType, c.allDigits = f.Origin.Of(component), f.shiftedType, f.allDigits
				a.columns = append(a.columns, c)
			}
			arrays = append(arrays, a)
		}
	}
	return arrays
}

// asXYZ returns the first three columns of a vector. A vector of 2 gets a z of zero.
func asXYZ(columns []column) []column {
	if len(columns) > 2 {
		return slices.Clone(columns[:3])
	}
	zero := column{scalar: columns[0].fileType(), from: make([]byte, 8)} // With a stride of 0, every z is zero.
	return []column{columns[0], columns[1], zero}
}

// fileType is the column's type in a binary file. The formats have no half.
func (c column) fileType() elem.Scalar {
	switch {
	case c.shifted:
		return c.shiftedType
	case c.scalar == elem.Half:
		return elem.Float
	}
	return c.scalar
}

// shift returns a stored value with the origin added back. An origin of zero leaves -0 as it is.
func (c column) shift(src []byte) float64 {
	v := c.scalar.Get(src) / c.unit
	if c.origin.Float() == 0 {
		return v
	}
	return v + c.origin[1] + c.origin[0]
}

func rowBytes(columns []column) (size int) {
	for _, c := range columns {
		size += c.fileType().Size()
	}
	return size
}

const chunkRows = 4096

// writeRows writes the columns side by side, little-endian.
func writeRows(w io.Writer, count int, columns []column) error {
	return writeKeptRows(w, count, columns, nil)
}

// writeKeptRows is writeRows for only those of the count rows that are kept. If kept is nil, all are.
func writeKeptRows(w io.Writer, count int, columns []column, kept []bool) error {
	row := rowBytes(columns)
	chunk := make([]byte, chunkRows*row)
	for first := 0; first < count; first += chunkRows {
		rows := min(chunkRows, count-first)
		at := 0
		for _, c := range columns {
			c.scatter(chunk[at:], row, first, rows)
			at += c.fileType().Size()
		}
		if kept != nil {
			rows = compact(chunk, row, kept[first:][:rows])
		}
		if _, err := w.Write(chunk[:rows*row]); err != nil {
			return err
		}
	}
	return nil
}

// compact moves the kept rows, of size bytes each, to the start of chunk, and counts them.
func compact(chunk []byte, size int, kept []bool) (rows int) {
	for i, isKept := range kept {
		if isKept {
			copy(chunk[rows*size:], chunk[i*size:][:size])
			rows++
		}
	}
	return rows
}

// scatter copies the column's values in so many rows, from first on, to every stride bytes of to.
func (c column) scatter(to []byte, stride, first, rows int) {
	from, size, half := c.from[first*c.stride:], c.scalar.Size(), c.scalar == elem.Half
	for i := range rows {
		dst, src := to[i*stride:], from[i*c.stride:]
		switch {
		case c.shifted && c.shiftedType != elem.Double:
			_ = c.shiftedType.PutNumber(dst, c.exact(src)) // withOrigins has seen that it fits.
		case c.shifted:
			binary.LittleEndian.PutUint64(dst, math.Float64bits(c.shift(src)))
		case size == 4:
			*(*[4]byte)(dst) = [4]byte(src)
		case half:
			binary.LittleEndian.PutUint32(dst, math.Float32bits(float32(elem.Half.Get(src))))
		default:
			copy(dst, src[:size])
		}
	}
}
