package data

import (
	"bufio"
	"io"
	"math"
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
// Each row is spread over the whole file. So few columns are each read on their own, a large file is
// read once for each part of its rows, and one that can be read only once is held in memory.
func transpose(r io.Reader, offset int64, shape []int, size int) (io.Reader, error) {
	if file, ok := r.(io.ReaderAt); ok && len(shape) == 2 && shape[1] <= 256 {
		return interleave(file, offset, shape[0], shape[1], size), nil
	}
	switch file := r.(type) {
	case restarter:
		return transposeInParts(file.restart, offset, shape, size)
	case io.ReaderAt:
		return transposeInParts(func() (io.Reader, error) { return io.NewSectionReader(file, 0, math.MaxInt64), nil }, offset, shape, size)
	}
	src := make([]byte, decode.Count(shape)*size)
	_, err := io.ReadFull(r, src)
	return newTransposer(src, shape, size), err
}

// restarter is a file that can be read from its start again.
type restarter interface{ restart() (io.Reader, error) }

// partTransposer reads a file once for each part of its first axis, and holds only that part.
type partTransposer struct {
	restart    func() (io.Reader, error)
	offset     int64
	shape      []int
	size       int
	done, rows int // So many indices of the first axis have been read, and so many make a part.
	part       *transposer
	r          *bufio.Reader
}

func transposeInParts(restart func() (io.Reader, error), offset int64, shape []int, size int) (io.Reader, error) {
	const parts, small = 5, 4 << 20 // A fifth of a file of doubles is less than half a buffer of floats.
	t := &partTransposer{restart: restart, offset: offset, shape: shape, size: size, rows: shape[0], part: &transposer{}}
	t.r = bufio.NewReaderSize(nil, decode.ChunkBytes)
	if decode.Count(shape)*size > small {
		t.rows = (shape[0] + parts - 1) / parts
	}
	return t, t.next()
}

func (t *partTransposer) Read(p []byte) (int, error) {
	if t.part.left == 0 && t.done < t.shape[0] {
		if err := t.next(); err != nil {
			return 0, err
		}
	}
	return t.part.Read(p)
}

func (t *partTransposer) next() error {
	file, err := t.restart()
	if err != nil {
		return err
	}
	t.r.Reset(file)
	shape := slices.Clone(t.shape)
	shape[0] = min(t.rows, shape[0]-t.done)
	bytes, run := decode.Count(shape)*t.size, shape[0]*t.size
	if t.part.src == nil { // No later part is larger.
		t.part.src = make([]byte, bytes)
	}
	src := t.part.src[:bytes]
	gap := int(t.offset) + t.done*t.size
	for at := 0; at < bytes; at += run {
		if _, err := t.r.Discard(gap); err != nil {
			return err
		}
		if _, err := io.ReadFull(t.r, src[at:at+run]); err != nil {
			return err
		}
		gap = t.shape[0]*t.size - run
	}
	t.part = newTransposer(src, shape, t.size)
	t.done += t.rows
	return nil
}

func newTransposer(src []byte, shape []int, size int) *transposer {
	t := &transposer{src: src, size: size, shape: shape, index: make([]int, len(shape)), left: decode.Count(shape)}
	step := size
	for _, n := range shape {
		t.strides = append(t.strides, step)
		step *= n
	}
	return t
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
