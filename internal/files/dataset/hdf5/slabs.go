package hdf5

import (
	"slices"

	"tandem/internal/files/decode"
)

const (
	smallSlab = 1 << 20 // So many bytes make the cost of a call negligible.
	largeSlab = 8 << 20 // So many may be taken to spare unpacking chunks again, or a quarter of the values if that is more.
	// The library takes kilobytes for each chunk that a slab touches.
	chunksInSmallSlab = 1024
)

// slabs cuts a box of a dataset into hyperslabs that follow each other in C order.
type slabs struct {
	first, shape []int // These give the box. Only axes of one element may start after 0.
	axis, step   int   // A slab is so long on this axis. It has one element on those before, and all of those after.
	chunk        int   // This is a chunk's length on that axis.
	done         int   // So many elements have been in slabs.
}

// planSlabs takes a box with one axis at least, and no empty ones. Where it can, it makes slabs of whole bands of chunks,
// which are the least that can be streamed without unpacking a chunk twice. The chunk is nil if the dataset has none.
func planSlabs(first, shape, chunk []int, elementSize, small, large int) *slabs {
	rowBytes := func(axis int) int { return decode.Count(shape[axis+1:]) * elementSize }
	limit := small
	if chunk == nil {
		chunk = slices.Repeat([]int{1}, len(shape))
	} else {
		limit = min(small, min(decode.Count(chunk)*elementSize, small)*chunksInSmallSlab)
	}
	for axis := range shape {
		depth := min(chunk[axis], shape[axis])
		if depth == 1 {
			continue
		}
		if !covers(chunk[axis+1:], shape[axis+1:]) { // A band of one chunk stays in the library's cache.
			limit = max(limit, min(depth*rowBytes(axis), max(large, rowBytes(-1)/4)))
		}
		break
	}
	axis := 0
	for axis < len(shape)-1 && rowBytes(axis) > limit {
		axis++
	}
	s := &slabs{first: first, shape: shape, axis: axis, step: max(1, limit/rowBytes(axis)), chunk: chunk[axis]}
	if s.step > s.chunk {
		s.step -= s.step % s.chunk
	}
	s.step = min(s.step, shape[axis])
	return s
}

func covers(chunk, shape []int) bool {
	for axis := range shape {
		if chunk[axis] < shape[axis] {
			return false
		}
	}
	return true
}

// largest is the most elements that a slab has.
func (s *slabs) largest() int { return s.step * decode.Count(s.shape[s.axis+1:]) }

// next returns the following slab, or nils after the last.
func (s *slabs) next() (start, count []int) {
	if s.done == decode.Count(s.shape) {
		return nil, nil
	}
	start, count = slices.Clone(s.first), slices.Clone(s.shape)
	rest := s.done / decode.Count(s.shape[s.axis+1:])
	along := rest % s.shape[s.axis]
	for axis := s.axis; axis >= 0; axis-- {
		start[axis] += rest % s.shape[axis]
		rest /= s.shape[axis]
		count[axis] = 1
	}
	count[s.axis] = min(s.step, s.shape[s.axis]-along)
	if s.step < s.chunk {
		count[s.axis] = min(count[s.axis], s.chunk-along%s.chunk)
	}
	s.done += decode.Count(count)
	return start, count
}
