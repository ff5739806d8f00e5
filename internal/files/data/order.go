package data

import (
	"io"
	"slices"

	"tandem/internal/files/decode"
)

// transposer reads in C order an array that it holds in Fortran order.
type transposer struct {
	src     []byte
	size    int // This is the size of a scalar in bytes.
	shape   []int
	strides []int // These are the bytes between neighbours on each axis.
	index   []int // This is the next scalar's index on each axis.
	offset  int   // The next scalar starts at this byte of src.
	left    int   // So many scalars are still to be read.
}

// transpose returns a reader, in C order, of a file in Fortran order. r is at offset in the file.
// Each row is spread over the whole file, so the array is held in memory, unless it has so few
// columns that each can be read on its own.
func transpose(r io.Reader, offset int64, shape []int, size int) (io.Reader, error) {
	if file, ok := r.(io.ReaderAt); ok && len(shape) == 2 && shape[1] <= 256 {
		return interleave(file, offset, shape[0], shape[1], size), nil
	}
	t := &transposer{size: size, shape: shape, index: make([]int, len(shape)), left: count(shape)}
	step := size
	for _, n := range shape {
		t.strides = append(t.strides, step)
		step *= n
	}
	t.src = make([]byte, step)
	_, err := io.ReadFull(r, t.src)
	return t, err
}

func (t *transposer) Read(p []byte) (int, error) {
	if t.left == 0 {
		return 0, io.EOF
	}
	n := min(t.left, len(p)/t.size)
	for i := range n {
		copy(p[i*t.size:], t.src[t.offset:t.offset+t.size])
		for axis := len(t.shape) - 1; axis >= 0; axis-- {
			t.offset += t.strides[axis]
			t.index[axis]++
			if t.index[axis] < t.shape[axis] {
				break
			}
			t.offset -= t.strides[axis] * t.shape[axis]
			t.index[axis] = 0
		}
	}
	t.left -= n
	return n * t.size, nil
}

// interleave returns a reader of the rows of a table that is stored column by column.
func interleave(file io.ReaderAt, offset int64, rows, columns, size int) io.Reader {
	var piece []byte
	return decode.NewBatches(rows, columns*size, func(batch []byte) error {
		piece = slices.Grow(piece[:0], len(batch)/columns)[:len(batch)/columns]
		for c := range columns {
			if n, err := file.ReadAt(piece, offset+int64(c)*int64(rows)*int64(size)); n < len(piece) {
				return err
			}
			for from, to := 0, c*size; from < len(piece); from, to = from+size, to+columns*size {
				copy(batch[to:to+size], piece[from:])
			}
		}
		offset += int64(len(piece))
		return nil
	})
}
