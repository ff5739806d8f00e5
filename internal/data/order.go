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

// transpose has to hold the whole array, since each row is spread over all of the file.
func transpose(r io.Reader, shape []int, size int) (io.Reader, error) {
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
