package export

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"

	"tandem/internal/elem"
)

// column is one component of every element.
type column struct {
	name   string
	scalar elem.Scalar
	from   []byte // It starts at the first element's component.
	stride int
}

// array is one plane of a field.
type array struct {
	name    string
	columns []column
}

func arraysOf(fields []Field) (arrays []array) {
	for _, f := range fields {
		for plane := range max(f.Planes, 1) {
			a := array{name: f.Name}
			if f.Planes > 0 {
				a.name = fmt.Sprint(f.Name, "_", plane)
			}
			contents := f.Contents[plane*f.count()*f.Type.Size():]
			for i := range f.Type.Width {
				c := column{name: a.name, scalar: f.Type.Scalar, from: contents[i*f.Type.Scalar.Size():], stride: f.Type.Size()}
				if f.Type.Width > 4 {
					c.name += fmt.Sprint("_s", i)
				} else if f.Type.Width > 1 {
					c.name += "_" + "xyzw"[i:i+1]
				}
				a.columns = append(a.columns, c)
			}
			arrays = append(arrays, a)
		}
	}
	return arrays
}

// splitPoints returns x, y and z of the first field, and everything else as arrays. If that field
// has a w, it is the first of the arrays.
func splitPoints(fields []Field) (xyz []column, rest []array) {
	arrays := arraysOf(fields)
	xyz, rest = arrays[0].columns, arrays[1:]
	switch len(xyz) {
	case 2:
		xyz = append(xyz, column{scalar: xyz[0].scalar, from: make([]byte, 8)}) // With a stride of 0, every z is zero.
	case 4:
		w := array{name: xyz[3].name, columns: xyz[3:]}
		rest = append([]array{w}, rest...)
		xyz = xyz[:3]
	}
	return xyz, rest
}

// nameSet holds the names that are taken in a file.
type nameSet map[string]bool

// unique lengthens a name until it is free, and takes it. Names can clash: the buffers u_x and u
// both have a column u_x.
func (taken nameSet) unique(name string) string {
	for taken[name] {
		name += "_"
	}
	taken[name] = true
	return name
}

// fileType is the column's type in a binary file. The formats have no half.
func (c column) fileType() elem.Scalar {
	if c.scalar == elem.Half {
		return elem.Float
	}
	return c.scalar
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
	row := rowBytes(columns)
	chunk := make([]byte, chunkRows*row)
	for first := 0; first < count; first += chunkRows {
		rows := min(chunkRows, count-first)
		at := 0
		for _, c := range columns {
			c.scatter(chunk[at:], row, first, rows)
			at += c.fileType().Size()
		}
		if _, err := w.Write(chunk[:rows*row]); err != nil {
			return err
		}
	}
	return nil
}

// scatter copies the column's values in so many rows, from first on, to every stride bytes of to.
func (c column) scatter(to []byte, stride, first, rows int) {
	from, size, half := c.from[first*c.stride:], c.scalar.Size(), c.scalar == elem.Half
	for i := range rows {
		dst, src := to[i*stride:], from[i*c.stride:]
		switch {
		case size == 4:
			*(*[4]byte)(dst) = [4]byte(src)
		case half:
			binary.LittleEndian.PutUint32(dst, math.Float32bits(float32(elem.Half.Get(src))))
		default:
			copy(dst, src[:size])
		}
	}
}
