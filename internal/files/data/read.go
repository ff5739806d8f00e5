package data

import (
	"fmt"
	"io"
	"slices"

	"tandem/internal/elem"
	"tandem/internal/files/decode"
)

// Layout says how a file, taken in C order as rows of Stride scalars, becomes elements.
type Layout struct {
	Type elem.Type
	// Columns has the column of each component. Further components keep what they hold.
	Columns []int
	Stride  int
	// Spread makes an element of each of a table's columns, in place of one element of each row.
	Spread bool
	// Unless Scale is 0, floating-point values are multiplied by it and rounded.
	Scale float64
	// Origin is subtracted from the first components.
	Origin []elem.Number

	// rawPixels keeps a picture's own integers, where floats would otherwise run from 0 to 1.
	rawPixels bool
}

// Read puts row i of the file in element i of dst, which has one element for each row.
// A fraction bound for an integer, or an overflow, is an error that names the element. So is
// rounding that spoils the values.
func (a *Array) Read(dst []byte, to Layout) error { return a.ReadField(dst, to, 0, to.Type.Size()) }

// ReadField is Read for elements that lie at an offset in structs of so many bytes.
func (a *Array) ReadField(dst []byte, to Layout, offset, structBytes int) error {
	if err := to.check(decode.Count(a.Shape), len(dst)/structBytes*to.Type.Size()+len(dst)%structBytes); err != nil {
		return decode.InFile(a.name, err)
	}
	s := newSink(dst[min(offset, len(dst)):], to, a.warn)
	s.elementBytes = structBytes
	if err := a.readInto(s); err != nil {
		return err
	}
	a.noteFine(s)
	return s.checkRounding(a, func() (bool, error) { return a.mergesPoints(to) })
}

// readInto gives all the file's values to s.
func (a *Array) readInto(s *sink) error {
	for {
		if err := a.readOnce(s); err != nil || !s.mustRestart {
			return err
		}
		s.restart()
	}
}

// readOnce opens the file again, and gives its values to s until that must restart.
func (a *Array) readOnce(s *sink) error {
	return a.withContents(func(c contents) error {
		if c.Scalar != a.Scalar || !slices.Equal(c.Shape, a.Shape) || !slices.Equal(c.Columns, a.Columns) {
			return fileChanged()
		}
		if decode.Count(c.Shape) == 0 {
			return nil
		}
		if c.readInto != nil {
			return c.readInto(s)
		}
		r, err := c.values()
		if err != nil {
			return err
		}
		rows := decode.Count(c.Shape) / s.Stride
		if c.mixed != nil && s.Stride == len(c.mixed) {
			return s.readRows(r, rows, c.mixed.size(), func(column int) field { return c.mixed[column] })
		}
		if c.mixed != nil {
			r = c.mixed.asDoubles(r, c.Shape[0])
		}
		return s.readStream(r, c.Scalar, rows)
	})
}

// readStream takes so many rows of scalars of one type.
func (s *sink) readStream(r io.Reader, scalar elem.Scalar, rows int) error {
	if !s.components[0].mustMeasure && s.elementBytes == s.Type.Size() && s.verbatim(scalar) {
		_, err := io.ReadFull(r, s.dst)
		return err
	}
	size := scalar.Size()
	return s.readRows(r, rows, s.Stride*size, func(column int) field { return field{scalar, column * size} })
}

func fileChanged() error {
	return decode.Refuse("the file changed while it was being loaded").Try("Run again once it is complete.")
}

// check refuses a layout by which so many scalars do not fill a buffer of so many bytes.
func (l Layout) check(scalars, bytes int) error {
	elementsPerRow := 1
	if l.Spread {
		elementsPerRow = len(l.Columns)
	}
	if l.Stride < 1 || scalars%l.Stride != 0 || scalars/l.Stride*elementsPerRow*l.Type.Size() != bytes {
		return decode.Refuse("its %d values, in rows of %d, do not make %d elements of %s", scalars, l.Stride, bytes/l.Type.Size(), l.Type).
			Try("Give the buffer the file's size.")
	}
	if len(l.Columns) > elementsPerRow*l.Type.Width {
		return decode.Refuse("%d columns do not fit in %s", len(l.Columns), l.Type).Try("Pick %d at most.", l.Type.Width)
	}
	for _, column := range l.Columns {
		if column < 0 || column >= l.Stride {
			return decode.Refuse("there is no column %d", column).Try("The columns are 0 to %d.", l.Stride-1)
		}
	}
	return nil
}

// verbatim reports whether the file's bytes are already the elements' bytes.
func (l Layout) verbatim(from elem.Scalar) bool {
	for c, column := range l.Columns {
		if c != column {
			return false
		}
	}
	return from == l.Type.Scalar && l.scale(from) == 0 && l.Origin == nil && l.Stride == l.Type.Lanes() && len(l.Columns) == l.Stride
}

// scale returns what values of this type are multiplied by, or 0 if they are not scaled.
func (l Layout) scale(from elem.Scalar) float64 {
	if from.Real() {
		return l.Scale
	}
	return 0
}

// readRows converts a stream of rows, a chunk at a time. locate says where a row has each column.
func (s *sink) readRows(r io.Reader, rows, rowBytes int, locate func(column int) field) error {
	from := make([]field, len(s.Columns))
	convert := make([]converter, len(s.Columns))
	onlyFloats := s.Type.Scalar == elem.Float && s.Origin == nil
	for c, column := range s.Columns {
		from[c] = locate(column)
		onlyFloats = onlyFloats && from[c].scalar == elem.Float
		convert[c] = s.components[c].setSource(from[c].scalar)
	}
	batch := min(rows, max(1, decode.ChunkBytes/rowBytes))
	chunk := make([]byte, batch*rowBytes)
	for first := 0; first < rows; first += batch {
		n := min(batch, rows-first)
		if _, err := io.ReadFull(r, chunk[:n*rowBytes]); err != nil {
			return err
		}
		if onlyFloats {
			s.copyFloats(first, chunk[:n*rowBytes], rowBytes, from)
			continue
		}
		if s.thinning > 0 && s.surveyRows(first, chunk[:n*rowBytes], rowBytes, from) {
			continue
		}
		for i := range n {
			row, element := chunk[i*rowBytes:], s.at(first+i, 0)
			for c, column := range s.Columns {
				if err := convert[c](element[c*s.scalarBytes:], row[from[c].offset:]); err != nil {
					return s.conversionError(first+i, column, from[c].scalar, err)
				}
			}
		}
	}
	return nil
}

// copyFloats is the fast path for the usual point cloud. It makes no call for each value.
func (s *sink) copyFloats(first int, rows []byte, rowBytes int, from []field) {
	for c, f := range from {
		dst := s.at(first, c)
		for at, to := f.offset, 0; at < len(rows); at, to = at+rowBytes, to+s.elementBytes {
			*(*[4]byte)(dst[to:]) = [4]byte(rows[at:])
		}
	}
}

func (l Layout) conversionError(element, column int, from elem.Scalar, err error) error {
	place := fmt.Sprintf("element %d", element)
	if l.Stride > 1 {
		place += fmt.Sprintf(", column %d", column)
	}
	if l.scale(from) != 0 {
		return decode.Refuse("%s, scaled by %v: %v", place, l.Scale, err).Try("A normalized image takes values from 0 to 1.")
	}
	return decode.Refuse("%s: %v", place, err).Try("Use a type that holds the file's values, or convert the file.")
}
