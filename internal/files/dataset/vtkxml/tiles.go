package vtkxml

import (
	"bufio"
	"io"
	"slices"

	"tandem/internal/elem"
	"tandem/internal/files/dataset"
	"tandem/internal/files/decode"
)

// tiled is the array over a grid's whole extent that has each share in its piece's extent.
func tiled(shares []share, whole extent) (*dataset.Array, error) {
	a, err := concatenated(shares)
	if err != nil || len(shares) == 1 {
		return a, err
	}
	box := whole.of(a.Place)
	for _, s := range shares {
		for axis, n := range s.piece.extent.size {
			if a.Place == dataset.OnCells && n == 1 && whole.size[axis] > 1 {
				return nil, decode.Refuse("a piece of %s is flat along %c, and the grid is not", s.piece.file, 'x'+axis).Try(mergeRemedy)
			}
		}
	}
	if a.Elements() < box.count() {
		return nil, gaps()
	}
	a.Shape, a.Open = []int{box.count()}, nil
	a.Scatter = func(put func(int, []float64) error) error {
		t := tiling{box: box, given: make([]byte, (box.count()+7)/8), missing: box.count(), put: put}
		for _, s := range slices.Backward(shares) { // Where pieces overlap, the last one prevails.
			if err := t.scatter(s.array, s.piece.extent.of(s.array.Place)); err != nil {
				return err
			}
		}
		if t.missing > 0 {
			return gaps()
		}
		return nil
	}
	return a, nil
}

// tiling gives each element of a box once.
type tiling struct {
	box     extent
	given   []byte // It has a bit for each element.
	missing int
	put     func(element int, values []float64) error
}

func (t *tiling) scatter(a *dataset.Array, tile extent) error {
	stream, err := a.Open()
	if err != nil {
		return err
	}
	defer stream.Close()
	size := a.Scalar.Size()
	r := bufio.NewReaderSize(stream, min(a.Scalars()*size, 1<<16))
	tuple, values := make([]byte, a.Components*size), make([]float64, a.Components)
	isWide := a.Scalar == elem.Long || a.Scalar == elem.ULong
	for row := range tile.size[1] * tile.size[2] {
		y := tile.first[1] - t.box.first[1] + row%tile.size[1]
		z := tile.first[2] - t.box.first[2] + row/tile.size[1]
		start := (z*t.box.size[1]+y)*t.box.size[0] + tile.first[0] - t.box.first[0]
		for element := start; element < start+tile.size[0]; element++ {
			if _, err := io.ReadFull(r, tuple); err != nil {
				return err
			}
			bit := byte(1) << (element % 8)
			if t.given[element/8]&bit != 0 {
				continue
			}
			t.given[element/8] |= bit
			t.missing--
			for i := range values {
				values[i] = a.Scalar.Get(tuple[i*size:])
				if isWide && !a.Scalar.GetNumber(tuple[i*size:]).IsFloat() {
					return decode.Refuse("the array %.40q has integers too long to join from pieces", a.Name).Try("Open the file in ParaView, and save it as one piece.")
				}
			}
			if err := t.put(element, values); err != nil {
				return err
			}
		}
	}
	return nil
}
