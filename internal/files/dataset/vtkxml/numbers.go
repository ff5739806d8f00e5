package vtkxml

import (
	"encoding/binary"
	"io"
	"math"
	"slices"

	"tandem/internal/elem"
	"tandem/internal/files/dataset"
)

// readFloats reads a small array whole. Its memory grows only as values arrive.
func readFloats(a *dataset.Array) ([]float64, error) {
	r, err := a.Open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	stream, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	var values []float64
	for scalar := range slices.Chunk(stream, a.Scalar.Size()) {
		values = append(values, a.Scalar.Get(scalar))
	}
	return values, nil
}

// integers reads an array of cells one value at a time. It opens the array when the first is wanted.
type integers struct {
	array   *dataArray
	stream  io.ReadCloser
	chunk   []byte
	batch   []int64
	ready   []int64 // This part of batch has not been taken.
	decoded int
}

func (n *integers) next() (int64, error) {
	if len(n.ready) == 0 {
		if err := n.fill(); err != nil {
			return 0, err
		}
	}
	v := n.ready[0]
	n.ready = n.ready[1:]
	return v, nil
}

func (n *integers) fill() (err error) {
	const batchValues = 8192
	a := n.array
	count, size := min(a.values-n.decoded, batchValues), a.scalar.Size()
	if count == 0 {
		return a.refuse("%s has only %d values, and the cells need more", a.what, a.values)
	}
	if n.stream == nil {
		n.stream, err = a.open()
		if err != nil {
			return err
		}
		n.chunk, n.batch = make([]byte, count*size), make([]int64, count)
	}
	if _, err := io.ReadFull(n.stream, n.chunk[:count*size]); err != nil {
		return err
	}
	n.ready = n.batch[:count]
	n.decoded += count
	switch a.scalar { // The usual types are several times as fast this way.
	case elem.Long:
		for i := range n.ready {
			n.ready[i] = int64(binary.LittleEndian.Uint64(n.chunk[8*i:]))
		}
	case elem.Int:
		for i := range n.ready {
			n.ready[i] = int64(int32(binary.LittleEndian.Uint32(n.chunk[4*i:])))
		}
	default:
		for i := range n.ready {
			v := a.scalar.Get(n.chunk[size*i:])
			if v != math.Trunc(v) || math.Abs(v) > maxBytes {
				return a.refuse("%s has the value %v, which is no index", a.what, v)
			}
			n.ready[i] = int64(v)
		}
	}
	return nil
}

func (n *integers) close() {
	if n.stream != nil {
		_ = n.stream.Close() // Nothing was written.
	}
}

// lists reads lists of indices that lie end to end in one array, while another says where each ends.
type lists struct {
	indices, ends integers
	hasGaps       bool // An end of -1 stands for no list.
	start         int64
	list          []uint32
}

func newLists(indices, ends *dataArray) *lists {
	return &lists{indices: integers{array: indices}, ends: integers{array: ends}}
}

// next returns a list that is valid until the next call.
func (l *lists) next() ([]uint32, error) {
	end, err := l.ends.next()
	if err != nil || end == -1 && l.hasGaps {
		return nil, err
	}
	indices, ends := l.indices.array, l.ends.array
	if end < l.start {
		return nil, ends.refuse("%s goes back from %d to %d", ends.what, l.start, end)
	}
	if end > int64(indices.values) {
		return nil, ends.refuse("%s has the value %d, and %s has only %d values", ends.what, end, indices.what, indices.values)
	}
	l.list = l.list[:0]
	for ; l.start < end; l.start++ {
		index, err := l.indices.next()
		if err != nil {
			return nil, err
		}
		if index < 0 || index > math.MaxUint32 {
			return nil, indices.refuse("%s has the value %d, which is no index", indices.what, index)
		}
		l.list = append(l.list, uint32(index))
	}
	return l.list, nil
}

func (l *lists) close() {
	l.indices.close()
	l.ends.close()
}
