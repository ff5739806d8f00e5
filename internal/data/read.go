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
	Scale   float64 // unless 0, floating-point values are multiplied by it and rounded
}

// Read puts row i of the file in element i of dst, which has one element for each row.
// A fraction bound for an integer, or an overflow, is an error that names the element.
func (a *Array) Read(dst []byte, to Layout) error {
	return a.visit(func(c contents) error {
		if c.scalar != a.Scalar || !slices.Equal(c.shape, a.Shape) || !slices.Equal(c.columns, a.Columns) {
			return refuse("the file changed while it was being loaded").Try("Run again once it is complete.")
		}
		if err := to.check(count(a.Shape), len(dst)); err != nil || len(dst) == 0 {
			return err
		}
		r, err := c.values()
		if err != nil {
			return err
		}
		if c.mixed != nil {
			if to.Stride == len(c.mixed) {
				return to.stream(dst, r, c.mixed.size(), func(column int) field { return c.mixed[column] })
			}
			r = c.mixed.widen(r, c.shape[0])
		}
		if to.verbatim(c.scalar) {
			_, err := io.ReadFull(r, dst)
			return err
		}
		size := c.scalar.Size()
		return to.stream(dst, r, to.Stride*size, func(column int) field { return field{c.scalar, column * size} })
	})
}

func (l Layout) check(scalars, bytes int) error {
	if l.Stride < 1 || scalars%l.Stride != 0 || scalars/l.Stride*l.Type.Size() != bytes {
		return refuse("its %d values, in rows of %d, do not make %d elements of %s", scalars, l.Stride, bytes/l.Type.Size(), l.Type).
			Try("Give the buffer the file's size.")
	}
	if len(l.Columns) > l.Type.Width {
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
	return from == l.Type.Scalar && l.scale(from) == 0 && l.Stride == l.Type.Lanes() && len(l.Columns) == l.Stride
}

// scale is what values of this type are multiplied by, or 0.
func (l Layout) scale(from elem.Scalar) float64 {
	if from.Real() {
		return l.Scale
	}
	return 0
}

func (l Layout) stream(dst []byte, r io.Reader, rowBytes int, locate func(column int) field) error {
	from, convert := make([]field, len(l.Columns)), make([]converter, len(l.Columns))
	for c, column := range l.Columns {
		from[c] = locate(column)
		convert[c] = converterFor(from[c].scalar, l.Type.Scalar, l.scale(from[c].scalar))
	}
	out, size := l.Type.Scalar.Size(), l.Type.Size()
	rows := len(dst) / size
	batch := min(rows, max(1, chunkBytes/rowBytes))
	chunk := make([]byte, batch*rowBytes)
	for first := 0; first < rows; first += batch {
		n := min(batch, rows-first)
		if _, err := io.ReadFull(r, chunk[:n*rowBytes]); err != nil {
			return err
		}
		for i := range n {
			row, element := chunk[i*rowBytes:], dst[(first+i)*size:]
			for c, column := range l.Columns {
				if err := convert[c](element[c*out:], row[from[c].offset:]); err != nil {
					return l.misfit(first+i, column, from[c].scalar, err)
				}
			}
		}
	}
	return nil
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
