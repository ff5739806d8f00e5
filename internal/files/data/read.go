package data

import (
	"fmt"
	"io"
	"slices"

	"tandem/internal/elem"
)

// chunkBytes is how much of a file is in memory at once: little enough to stay in the cache.
const chunkBytes = 1 << 18

// Layout says how a file, taken in C order as rows of Stride scalars, becomes elements.
type Layout struct {
	Type    elem.Type
	Columns []int // the column of each component; further components keep what they hold
	Stride  int
	Spread  bool      // of a table: each of the columns makes an element of its own
	Scale   float64   // unless 0, floating-point values are multiplied by it and rounded
	Origin  []float64 // is subtracted from the first components

	stored bool // a picture's values do not run to 1, even in a float
}

// Read puts row i of the file in element i of dst, which has one element for each row.
// A fraction bound for an integer, or an overflow, is an error that names the element.
func (a *Array) Read(dst []byte, to Layout) error {
	if err := to.check(count(a.Shape), len(dst)); err != nil {
		return blame(a.name, err)
	}
	s := newSink(dst, to, a.warn)
	err := a.pour(s)
	if err == nil {
		s.checkLoss(a.Label)
	}
	return err
}

func (a *Array) pour(s *sink) error {
	return a.visit(func(c contents) error {
		if c.Scalar != a.Scalar || !slices.Equal(c.Shape, a.Shape) || !slices.Equal(c.Columns, a.Columns) {
			return changed()
		}
		if count(c.Shape) == 0 {
			return nil
		} else if c.pour != nil {
			return c.pour(s)
		}
		r, err := c.values()
		if err != nil {
			return err
		}
		rows := count(c.Shape) / s.Stride
		if c.mixed != nil {
			if s.Stride == len(c.mixed) {
				return s.stream(r, rows, c.mixed.size(), func(column int) field { return c.mixed[column] })
			}
			r = c.mixed.widen(r, c.Shape[0])
		}
		if !s.lanes[0].measures && s.verbatim(c.Scalar) {
			_, err := io.ReadFull(r, s.dst)
			return err
		}
		size := c.Scalar.Size()
		return s.stream(r, rows, s.Stride*size, func(column int) field { return field{c.Scalar, column * size} })
	})
}

func changed() error {
	return refuse("the file changed while it was being loaded").Try("Run again once it is complete.")
}

func (l Layout) check(scalars, bytes int) error {
	each := 1
	if l.Spread {
		each = len(l.Columns)
	}
	if l.Stride < 1 || scalars%l.Stride != 0 || scalars/l.Stride*each*l.Type.Size() != bytes {
		return refuse("its %d values, in rows of %d, do not make %d elements of %s", scalars, l.Stride, bytes/l.Type.Size(), l.Type).
			Try("Give the buffer the file's size.")
	}
	if len(l.Columns) > each*l.Type.Width {
		return refuse("%d columns do not fit in %s", len(l.Columns), l.Type).Try("Pick %d at most.", l.Type.Width)
	}
	for _, column := range l.Columns {
		if column < 0 || column >= l.Stride {
			return refuse("there is no column %d", column).Try("The columns are 0 to %d.", l.Stride-1)
		}
	}
	return nil
}

// verbatim reports whether the file's bytes are the elements' already.
func (l Layout) verbatim(from elem.Scalar) bool {
	for c, column := range l.Columns {
		if c != column {
			return false
		}
	}
	return from == l.Type.Scalar && l.scale(from) == 0 && l.Origin == nil && l.Stride == l.Type.Lanes() && len(l.Columns) == l.Stride
}

// scale is what values of this type are multiplied by, or 0.
func (l Layout) scale(from elem.Scalar) float64 {
	if from.Real() {
		return l.Scale
	}
	return 0
}

func (s *sink) stream(r io.Reader, rows, rowBytes int, locate func(column int) field) error {
	from, convert := make([]field, len(s.Columns)), make([]converter, len(s.Columns))
	floats := s.Type.Scalar == elem.Float && s.Origin == nil
	for c, column := range s.Columns {
		from[c] = locate(column)
		floats = floats && from[c].scalar == elem.Float
		convert[c] = s.lanes[c].converterFrom(from[c].scalar)
	}
	batch := min(rows, max(1, chunkBytes/rowBytes))
	chunk := make([]byte, batch*rowBytes)
	for first := 0; first < rows; first += batch {
		n := min(batch, rows-first)
		if _, err := io.ReadFull(r, chunk[:n*rowBytes]); err != nil {
			return err
		}
		if floats {
			s.moveFloats(first, chunk[:n*rowBytes], rowBytes, from)
			continue
		}
		for i := range n {
			row, element := chunk[i*rowBytes:], s.at(first+i, 0)
			for c, column := range s.Columns {
				if err := convert[c](element[c*s.width:], row[from[c].offset:]); err != nil {
					return s.misfit(first+i, column, from[c].scalar, err)
				}
			}
		}
	}
	return nil
}

// moveFloats is the usual point cloud's way, with no call for each value.
func (s *sink) moveFloats(first int, rows []byte, rowBytes int, from []field) {
	for c, f := range from {
		dst := s.at(first, c)
		for at, to := f.offset, 0; at < len(rows); at, to = at+rowBytes, to+s.step {
			*(*[4]byte)(dst[to:]) = [4]byte(rows[at:])
		}
	}
}

func (l Layout) misfit(element, column int, from elem.Scalar, err error) error {
	place := fmt.Sprintf("element %d", element)
	if l.Stride > 1 {
		place += fmt.Sprintf(", column %d", column)
	}
	if l.scale(from) != 0 {
		return refuse("%s, scaled by %v: %v", place, l.Scale, err).Try("A normalized image takes values from 0 to 1.")
	}
	return refuse("%s: %v", place, err).Try("Use a type that holds the file's values, or convert the file.")
}
