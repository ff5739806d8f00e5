package data

import (
	"io"
	"slices"
)

// The readers here give whole scalars, and must be asked for one at least.

// swapped turns big-endian scalars little-endian.
type swapped struct {
	r    io.Reader
	size int
}

func (s swapped) Read(p []byte) (int, error) {
	n, err := io.ReadFull(s.r, p[:len(p)-len(p)%s.size])
	for scalar := range slices.Chunk(p[:n], s.size) {
		slices.Reverse(scalar)
	}
	return n, err
}

// transposed walks an array held in Fortran order, in C order.
type transposed struct {
	src          []byte
	size         int
	shape        []int
	steps, index []int // by axis: the bytes between neighbours, and the place reached
	at, left     int
}

// transpose has to hold the whole array, since each row is spread over all of the file, unless
// it has so few columns that each can be read on its own. r is at offset in the file.
func transpose(r io.Reader, offset int64, shape []int, size int) (io.Reader, error) {
	if file, ok := r.(io.ReaderAt); ok && len(shape) == 2 && shape[1] <= 256 {
		return interleave(file, offset, shape[0], shape[1], size), nil
	}
	t := &transposed{size: size, shape: shape, index: make([]int, len(shape)), left: count(shape)}
	step := size
	for _, n := range shape {
		t.steps = append(t.steps, step)
		step *= n
	}
	t.src = make([]byte, step)
	_, err := io.ReadFull(r, t.src)
	return t, err
}

func (t *transposed) Read(p []byte) (int, error) {
	if t.left == 0 {
		return 0, io.EOF
	}
	n := min(t.left, len(p)/t.size)
	for i := range n {
		copy(p[i*t.size:], t.src[t.at:t.at+t.size])
		for axis := len(t.shape) - 1; axis >= 0; axis-- {
			t.at += t.steps[axis]
			if t.index[axis]++; t.index[axis] < t.shape[axis] {
				break
			}
			t.at -= t.steps[axis] * t.shape[axis]
			t.index[axis] = 0
		}
	}
	t.left -= n
	return n * t.size, nil
}

// interleave gives the rows of a table that is stored a column at a time.
func interleave(file io.ReaderAt, offset int64, rows, columns, size int) io.Reader {
	var piece []byte
	return newBatches(rows, columns*size, func(batch []byte) error {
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
