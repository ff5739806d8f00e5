package data

import (
	"encoding/binary"
	"io"
	"math"
	"slices"
	"strconv"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/files/decode"
)

const plyRowRemedy = "The file is damaged or cut short, or its header is wrong. Export it again."

// plyRows reads one element's rows in turn, and returns them little-endian whatever the format.
type plyRows struct {
	file    *plyFile
	element *plyElement
	done    int // So many rows have been read.
	// keptList is the list property whose items are wanted, or -1. items has those of the last row read.
	keptList int
	items    []float64
	scratch  [8]byte
}

// rowsOf must be called for the elements in the order of the file.
func (f *plyFile) rowsOf(e *plyElement) *plyRows { return &plyRows{file: f, element: e, keptList: -1} }

// line returns the line of the last row read, or 0 in a binary file.
func (r *plyRows) line() int {
	if r.file.format == plyASCII {
		return r.file.lines.Number
	}
	return 0
}

// badRow reports an error in the row being read.
func (r *plyRows) badRow(format string, args ...any) *fault.Error {
	return decode.RefuseLine(r.line(), "%.40s %d: "+format, append([]any{r.element.name, r.done}, args...)...).Try(plyRowRemedy)
}

// each calls use with every row's record.
func (r *plyRows) each(use func(row []byte) error) error {
	if len(r.element.properties) == 0 {
		return nil // Such rows take no bytes, so nothing bounds their count.
	}
	row := make([]byte, r.element.record.size())
	for r.done < r.element.rows {
		if err := r.read(row); err != nil {
			return err
		}
		if err := use(row); err != nil {
			return err
		}
		r.done++
	}
	return nil
}

func (r *plyRows) skip() error { return r.each(func([]byte) error { return nil }) }

// checkEnd refuses data after this element's rows, unless the header counts rows of a later element.
func (r *plyRows) checkEnd() error {
	later := r.file.elements[slices.Index(r.file.elements, r.element)+1:]
	if slices.ContainsFunc(later, func(e *plyElement) bool { return e.rows > 0 }) {
		return nil
	}
	var more bool
	if r.file.format == plyASCII {
		more = r.file.lines.Next() == nil
	} else { // A line end or padding may follow, and is shorter than a point of three floats.
		_, err := r.file.lines.R.Peek(max(12, int(r.file.leastRowBytes(r.element))))
		more = err == nil
	}
	if more {
		return decode.RefuseLine(r.line(), "the header counts %d of element %.40s, but more data follows", r.element.rows, r.element.name).Try(plyRemedy)
	}
	return nil
}

// fill reads as many records as batch holds.
func (r *plyRows) fill(batch []byte) error {
	size := r.element.record.size()
	if r.file.format != plyASCII && !r.element.hasLists() {
		n, err := io.ReadFull(r.file.lines.R, batch)
		r.done += n / size
		if r.file.format == plyBig {
			r.element.record.swap(batch)
		}
		return r.explainEOF(err)
	}
	for row := range slices.Chunk(batch, size) {
		if err := r.read(row); err != nil {
			return err
		}
		r.done++
	}
	return nil
}

// explainEOF says how far the rows had come, if err is the end of the file.
func (r *plyRows) explainEOF(err error) error {
	if err != nil && decode.IsEOF(err) {
		return decode.RefuseLine(r.line(), "the file ends after %d of the %d of element %.40s", r.done, r.element.rows, r.element.name).Try(decode.CutShortRemedy)
	}
	return err
}

// read reads the next row, and stores in row the properties that are not lists.
func (r *plyRows) read(row []byte) error {
	if r.file.format == plyASCII {
		if err := r.file.lines.Next(); err != nil {
			return r.explainEOF(err)
		}
	}
	for i, p := range r.element.properties {
		var err error
		if p.lengthType != "" {
			err = r.readList(p, i == r.keptList)
		} else {
			size := p.scalar.Size()
			err = r.readScalar(row[:size], p.scalar, p.name)
			row = row[size:]
		}
		if err != nil {
			return r.explainEOF(err)
		}
	}
	if r.file.format == plyASCII && r.file.lines.More() {
		return r.badRow("the line has more values than the header declares")
	}
	return nil
}

func (r *plyRows) readList(p plyProperty, keep bool) error {
	length, err := r.readNumber(p.lengthType, p.name)
	if err != nil {
		return err
	}
	if !isIndex(length, r.file.size) {
		return r.badRow("the list %.40s cannot have %.0f items", p.name, length)
	}
	if keep {
		r.items = r.items[:0]
	} else if r.file.format != plyASCII {
		_, err := r.file.lines.R.Discard(int(length) * p.scalar.Size())
		return err
	}
	for range int(length) {
		item, err := r.readNumber(p.scalar, p.name)
		if err != nil {
			return err
		}
		if keep {
			r.items = append(r.items, item)
		}
	}
	return nil
}

// isIndex reports whether v is a whole number from 0 up to, but not including, limit.
func isIndex(v float64, limit int64) bool { return v >= 0 && v < float64(limit) && v == math.Trunc(v) }

func (r *plyRows) readNumber(s elem.Scalar, name string) (float64, error) {
	dst := r.scratch[:s.Size()]
	err := r.readScalar(dst, s, name)
	return s.Get(dst), err
}

// readScalar reads a value of the property called name into dst, which is just its size.
func (r *plyRows) readScalar(dst []byte, s elem.Scalar, name string) error {
	if r.file.format != plyASCII {
		_, err := io.ReadFull(r.file.lines.R, dst)
		if r.file.format == plyBig {
			slices.Reverse(dst)
		}
		return err
	}
	word := r.file.lines.Word()
	if len(word) == 0 {
		return r.badRow("the line lacks a value for %.40s", name)
	}
	if !putWord(dst, s, word) {
		return r.badRow("%.40s is %.40q, which is not a value of type %s", name, word, s)
	}
	return nil
}

// putWord stores a number written as text, and reports whether it is one that s holds.
func putWord(dst []byte, s elem.Scalar, word []byte) bool {
	switch s {
	case elem.Long:
		v, err := strconv.ParseInt(string(word), 10, 64)
		binary.LittleEndian.PutUint64(dst, uint64(v))
		return err == nil
	case elem.ULong:
		v, err := strconv.ParseUint(string(word), 10, 64)
		binary.LittleEndian.PutUint64(dst, v)
		return err == nil
	}
	// Integers are parsed as floats too, since some writers print a colour as 255.0.
	v, ok := parseWord(word)
	return ok && s.Put(dst, v) == nil
}
