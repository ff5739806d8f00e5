package data

import (
	"io"
	"slices"

	"tandem/internal/elem"
	"tandem/internal/files/dataset"
	"tandem/internal/files/decode"
)

// reordering says where each element of a grid goes. Its axes are the file's, with the fastest first.
type reordering struct {
	size, strides [3]int
	first         int
}

// apply has to give the elements of from in their new order.
func (o reordering) apply(from, to *dataset.Array) {
	// Mostly the elements move only within a row or a slice, which can be held while the others stream.
	block := o.size
	for axis := 2; axis > 0 && (block[axis] == 1 || o.strides[axis] == decode.Count(block[:axis])); axis-- {
		block[axis] = 1
	}
	isSmall := 8*decode.Count(block[:]) <= from.Elements()
	isWide := from.Scalar == elem.Long || from.Scalar == elem.ULong // Scatter would round them to doubles.
	if from.Open != nil && (isSmall || isWide) {
		o.size = block
		to.Open = func() (io.ReadCloser, error) { return o.stream(from) }
		return
	}
	to.Open = nil
	to.Scatter = func(put func(element int, values []float64) error) error {
		var cell [3]int
		return eachElement(from, func(values []float64) error {
			element := o.first + cell[0]*o.strides[0] + cell[1]*o.strides[1] + cell[2]*o.strides[2]
			for axis := range cell {
				cell[axis]++
				if cell[axis] < o.size[axis] {
					break
				}
				cell[axis] = 0
			}
			return put(element, values)
		})
	}
}

// stream reorders each run of an array's elements that has the reordering's size.
func (o reordering) stream(a *dataset.Array) (io.ReadCloser, error) {
	r, err := a.Open()
	if err != nil {
		return nil, err
	}
	elements, size := max(decode.Count(o.size[:]), 1), max(a.Components, 1)*a.Scalar.Size()
	var held []byte
	blocks := decode.NewBatches(a.Elements()/elements, elements*size, func(batch []byte) error {
		held = slices.Grow(held[:0], len(batch))[:len(batch)]
		_, err := io.ReadFull(r, held)
		for at := 0; at < len(batch) && err == nil; at += elements * size {
			o.move(batch[at:], held[at:], size)
		}
		return err
	})
	return struct {
		io.Reader
		io.Closer
	}{io.MultiReader(blocks, r), r}, nil // What follows the last block shows that the file has too much.
}

// move copies one block of elements of so many bytes.
func (o reordering) move(dst, src []byte, size int) {
	for row := range o.size[1] * o.size[2] {
		to := (o.first + row%o.size[1]*o.strides[1] + row/o.size[1]*o.strides[2]) * size
		spread(dst, to, o.strides[0]*size, src[row*o.size[0]*size:][:o.size[0]*size], size)
	}
}

// spread copies the elements of src to places in dst that are step bytes apart.
func spread(dst []byte, to, step int, src []byte, size int) {
	switch {
	case step == size:
		copy(dst[to:], src)
	case size == 4: // This size is the usual one, and a constant spares a call for each element.
		for ; len(src) >= 4; src, to = src[4:], to+step {
			*(*[4]byte)(dst[to:]) = [4]byte(src)
		}
	default:
		for ; len(src) > 0; src, to = src[size:], to+step {
			copy(dst[to:to+size], src)
		}
	}
}
