package grid

import "math"

// Field is a grid of numbers.
type Field struct {
	Size [3]int
	At   func(cell int) float64
}

// tap is one of the field's cells on one axis, and its weight in a result.
type tap struct {
	cell   int
	weight float64
}

// Resample calls put for each cell that the field covers. Where the field shrinks, a cell gets the
// mean over its area, and where it grows, a linear blend. With nearest, it gets the value at its middle.
func (p Place) Resample(f Field, nearest bool, put func(cell int, v float64) error) error {
	start, scale := p.transform([3]float64{float64(f.Size[0]), float64(f.Size[1]), float64(f.Size[2])})
	var first [3]int
	var taps [3][][]tap
	for axis, n := range f.Size {
		var end int
		first[axis], end = p.cellRange(axis, start[axis], start[axis]+scale[axis]*float64(n))
		for i := first[axis]; i < end; i++ {
			middle := (float64(i) + 0.5 - start[axis]) / scale[axis]
			taps[axis] = append(taps[axis], tapsAt(middle, max(1, 1/scale[axis]), n, nearest))
		}
	}
	for z, layers := range taps[2] {
		for y, rows := range taps[1] {
			for x, columns := range taps[0] {
				if err := put(index(p.Size, first[0]+x, first[1]+y, first[2]+z), f.blend(columns, rows, layers)); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// tapsAt weighs the n cells of an axis by their overlap with a span. A span one cell wide gives a
// linear blend.
func tapsAt(middle, width float64, n int, nearest bool) []tap {
	low, high := max(middle-width/2, 0), min(middle+width/2, float64(n))
	if nearest || !(low < high) {
		return []tap{{min(max(int(middle), 0), n-1), 1}}
	}
	var taps []tap
	for i := math.Floor(low); i < high; i++ {
		taps = append(taps, tap{int(i), (min(i+1, high) - max(i, low)) / (high - low)})
	}
	return taps
}

func (f Field) blend(columns, rows, layers []tap) (sum float64) {
	for _, z := range layers {
		for _, y := range rows {
			for _, x := range columns {
				sum += x.weight * y.weight * z.weight * f.At(index(f.Size, x.cell, y.cell, z.cell))
			}
		}
	}
	return sum
}
