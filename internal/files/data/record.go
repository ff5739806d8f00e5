package data

import (
	"encoding/binary"
	"io"
	"math"
	"slices"

	"tandem/internal/elem"
	"tandem/internal/files/decode"
)

// field is a scalar's type, and its place in a row of bytes.
type field struct {
	scalar elem.Scalar
	offset int
}

func (f field) get(row []byte) float64 { return f.scalar.Get(row[f.offset:]) }

// record describes a row whose fields may differ in type. There is no padding.
type record []field

func (r record) size() int {
	if len(r) == 0 {
		return 0
	}
	last := r[len(r)-1]
	return last.offset + last.scalar.Size()
}

// swap turns big-endian rows little-endian. It goes column by column, so that it looks up each
// field's size only once.
func (r record) swap(rows []byte) {
	step := r.size()
	for _, f := range r {
		size := f.scalar.Size()
		for at := f.offset; size > 1 && at < len(rows); at += step {
			switch scalar := rows[at : at+size]; size {
			case 4:
				binary.LittleEndian.PutUint32(scalar, binary.BigEndian.Uint32(scalar))
			case 8:
				binary.LittleEndian.PutUint64(scalar, binary.BigEndian.Uint64(scalar))
			default:
				slices.Reverse(scalar)
			}
		}
	}
}

// asDoubles returns a reader of the rows of src in which every field is a double.
func (r record) asDoubles(src io.Reader, rows int) io.Reader {
	row := make([]byte, r.size())
	return decode.NewBatches(rows, 8*len(r), func(batch []byte) error {
		for dst := range slices.Chunk(batch, 8*len(r)) {
			if _, err := io.ReadFull(src, row); err != nil {
				return err
			}
			for i, f := range r {
				binary.LittleEndian.PutUint64(dst[8*i:], math.Float64bits(f.get(row)))
			}
		}
		return nil
	})
}
