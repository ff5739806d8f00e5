package data

import (
	"io"
	"slices"

	"tandem/internal/files/dataset"
	"tandem/internal/files/decode"
)

// plainContents are those of an array that does not say whether its last axis holds components.
func plainContents(a *dataset.Array, orient bool) contents {
	h := Header{Kind: Stored, Shape: a.Shape, Scalar: a.Scalar, Name: a.Name}
	if orient && a.Scalars() > 1 { // It has no place in the world, so there are only its axes of one cell to leave out.
		h.Shape = slices.DeleteFunc(slices.Clone(a.Shape), func(cells int) bool { return cells == 1 })
	}
	return contents{Header: h, readInto: func(s *sink) error { return s.readArray(a) }}
}

// arrayTable is arrays of one shape, whose components are its columns.
type arrayTable []*dataset.Array

// readInto reads only the arrays that s has columns of: each once for every run of components that it gives.
func (t arrayTable) readInto(s *sink) error {
	for first := 0; first < len(s.Columns); {
		a, start := t.locate(s.Columns[first])
		part := *s
		part.Stride = max(a.Components, 1)
		part.Columns = nil
		for _, column := range s.Columns[first:] {
			if column < start || column >= start+part.Stride {
				break
			}
			part.Columns = append(part.Columns, column-start)
		}
		part.components = s.components[first:]
		part.dst = s.dst[first*s.scalarBytes:]
		if err := part.readArray(a); err != nil {
			return err
		}
		first += len(part.Columns)
	}
	return nil
}

// locate returns the array that has a column, and its first column.
func (t arrayTable) locate(column int) (a *dataset.Array, start int) {
	for _, a = range t {
		if column < start+max(a.Components, 1) {
			break
		}
		start += max(a.Components, 1)
	}
	return a, start
}

// readArray takes an array's scalars as rows of the sink's stride.
func (s *sink) readArray(a *dataset.Array) error {
	if a.Open != nil {
		return withStream(a, func(r io.Reader) error { return s.readStream(r, a.Scalar, a.Scalars()/s.Stride) })
	}
	for c := range s.Columns {
		s.components[c].setSource(a.Scalar)
	}
	return a.Scatter(func(element int, values []float64) error {
		for c, column := range s.Columns {
			if err := s.put(element, c, values[column]); err != nil {
				return s.conversionError(element, column, a.Scalar, err)
			}
		}
		return nil
	})
}

// withStream has use read all of an array's stream, and refuses one that is shorter or longer than its header says.
func withStream(a *dataset.Array, use func(io.Reader) error) error {
	stream, err := a.Open()
	if err != nil {
		return err
	}
	defer stream.Close()
	counted := &io.LimitedReader{R: stream, N: int64(a.Scalars()) * int64(a.Scalar.Size())}
	err = use(counted)
	if decode.IsEOF(err) || err == nil && counted.N > 0 {
		return decode.Refuse("the array %.60q ends after %d of its %d values", a.Name, a.Scalars()-int((counted.N-1)/int64(a.Scalar.Size())+1), a.Scalars()).Try(decode.CutShortRemedy)
	}
	if err != nil {
		return err
	}
	// This also has a decompressor look at its checksum.
	n, err := io.ReadAtLeast(stream, make([]byte, 16), 1)
	if n > 0 {
		return decode.Refuse("the array %.60q holds more than the %d values that its header counts", a.Name, a.Scalars()).Try("The file is damaged. Save it again.")
	}
	if decode.IsEOF(err) {
		return nil
	}
	return err
}

// checkArray reads all of an array, and keeps none of it.
func checkArray(a *dataset.Array) error {
	if a.Open == nil {
		return a.Scatter(func(int, []float64) error { return nil })
	}
	return withStream(a, func(r io.Reader) error {
		// io.Discard would read only 8 KiB at a time.
		_, err := io.CopyBuffer(struct{ io.Writer }{io.Discard}, r, make([]byte, decode.ChunkBytes))
		return err
	})
}

// checkFrame reads all of a frame.
func checkFrame(f *dataset.Frame) error {
	if f.Points != nil {
		if err := checkArray(f.Points); err != nil {
			return err
		}
	}
	for _, a := range f.Arrays {
		if err := checkArray(a); err != nil && a.Refusal == nil {
			return err
		}
	}
	return nil
}
