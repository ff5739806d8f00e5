package grid

import "math"

// Field is a grid of numbers.
type Field struct {
	Size [3]int
	At   func(cell int) float64
}

// Resample calls put for each cell that the field covers. Where the field shrinks, a cell gets the
// mean over its area, and where it grows, a linear blend. With nearest, it gets the value at its middle.
func (p Place) Resample(f Field, nearest bool, put func(cell int, v float64) error) error {
	s := p.sampler(f, nearest)
	var first, end [3]int
	for axis, n := range f.Size {
		first[axis], end[axis] = p.cellRange(axis, s.start[axis], s.start[axis]+s.scale[axis]*float64(n))
	}
	// The spans of a strip of columns serve all its rows. Those of a whole list would outweigh the buffer.
	const stripWidth = 4096
	var strip []span
	for left := first[0]; left < end[0]; left += stripWidth {
		strip = strip[:0]
		for x := left; x < min(left+stripWidth, end[0]); x++ {
			strip = append(strip, s.span(0, x))
		}
		for z := first[2]; z < end[2]; z++ {
			layers := s.span(2, z)
			for y := first[1]; y < end[1]; y++ {
				rows := s.span(1, y)
				for i := range strip {
					if err := put(index(p.Size, left+i, y, z), f.blend(&strip[i], &rows, &layers)); err != nil {
						return err
					}
				}
			}
		}
	}
	return nil
}

// sampler finds the part of a field that lies in each of a grid's cells.
type sampler struct {
	field        Field
	start, scale [3]float64 // The field starts at this cell, and one of its own takes so many.
	nearest      bool
}

func (p Place) sampler(f Field, nearest bool) *sampler {
	s := &sampler{field: f, nearest: nearest}
	s.start, s.scale = p.transform([3]float64{float64(f.Size[0]), float64(f.Size[1]), float64(f.Size[2])})
	return s
}

// at returns what Resample gives one cell.
func (s *sampler) at(x, y, z int) float64 {
	columns, rows, layers := s.span(0, x), s.span(1, y), s.span(2, z)
	return s.field.blend(&columns, &rows, &layers)
}

// span is a run of the field's cells on one axis, with their weights in a result.
type span struct {
	first, last                          int
	firstWeight, innerWeight, lastWeight float64
}

// span weighs the field's cells by their overlap with one of the grid's. That counts as one of
// them wide at least, which gives a linear blend.
func (s *sampler) span(axis, cell int) span {
	n := s.field.Size[axis]
	middle, width := (float64(cell)+0.5-s.start[axis])/s.scale[axis], max(1, 1/s.scale[axis])
	low, high := max(middle-width/2, 0), min(middle+width/2, float64(n))
	if s.nearest || !(low < high) {
		only := min(max(int(middle), 0), n-1)
		return span{first: only, last: only, firstWeight: 1}
	}
	overlap := func(i float64) float64 { return (min(i+1, high) - max(i, low)) / (high - low) }
	first, last := math.Floor(low), math.Ceil(high)-1
	return span{int(first), int(last), overlap(first), overlap(first + 1), overlap(last)}
}

func (s *span) weight(cell int) float64 {
	switch cell {
	case s.first:
		return s.firstWeight
	case s.last:
		return s.lastWeight
	}
	return s.innerWeight
}

func (f *Field) blend(columns, rows, layers *span) (sum float64) {
	for z := layers.first; z <= layers.last; z++ {
		for y := rows.first; y <= rows.last; y++ {
			row, yWeight, zWeight := index(f.Size, 0, y, z), rows.weight(y), layers.weight(z)
			for x := columns.first; x <= columns.last; x++ {
				sum += columns.weight(x) * yWeight * zWeight * f.At(row+x)
			}
		}
	}
	return sum
}
