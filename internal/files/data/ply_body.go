package data

import (
	"encoding/binary"
	"io"
	"math"
	"slices"
	"strconv"

	"tandem/internal/elem"
	"tandem/internal/fault"
)

const plyRowRemedy = "The file is damaged or cut short, or its header is wrong. Export it again."

// plyRows reads one element's rows in turn, and gives them little-endian whatever the format.
type plyRows struct {
	*plyFile
	of      *plyElement
	done    int
	keep    int       // the list property whose items are wanted, or -1
	items   []float64 // of that list, in the last row read
	scratch [8]byte
}

// rowsOf must be called for the elements in the order of the file.
func (f *plyFile) rowsOf(e *plyElement) *plyRows { return &plyRows{plyFile: f, of: e, keep: -1} }

// line is that of the last row read, or 0 in a binary file.
func (r *plyRows) line() int {
	if r.format == plyASCII {
		return r.lines.number
	}
	return 0
}

// bad reports a fault in the row being read.
func (r *plyRows) bad(format string, args ...any) *fault.Error {
	return refuseLine(r.line(), "%.40s %d: "+format, append([]any{r.of.name, r.done}, args...)...).Try(plyRowRemedy)
}

// each calls use with every row's record.
func (r *plyRows) each(use func(row []byte) error) error {
	if len(r.of.properties) == 0 {
		return nil // such rows take no bytes, so nothing bounds their count
	}
	row := make([]byte, r.of.record.size())
	for ; r.done < r.of.rows; r.done++ {
		if err := r.read(row); err != nil {
			return err
		}
		if err := use(row); err != nil {
			return err
		}
	}
	return nil
}

func (r *plyRows) skip() error { return r.each(func([]byte) error { return nil }) }

// checkEnd refuses rows beyond those that the header counts, if none are due after this element's.
func (r *plyRows) checkEnd() error {
	if slices.ContainsFunc(r.elements[slices.Index(r.elements, r.of)+1:], func(e *plyElement) bool { return e.rows > 0 }) {
		return nil
	}
	var more bool
	if r.format == plyASCII {
		more = r.lines.next() == nil
	} else { // a line end or padding is shorter than a point
		_, err := r.lines.r.Peek(max(12, int(r.leastRowBytes(r.of))))
		more = err == nil
	}
	if more {
		return refuseLine(r.line(), "the header counts %d of element %.40s, but more data follows", r.of.rows, r.of.name).Try(plyRemedy)
	}
	return nil
}

// fill reads as many records as batch holds.
func (r *plyRows) fill(batch []byte) error {
	size := r.of.record.size()
	if r.format != plyASCII && !r.of.hasLists() {
		n, err := io.ReadFull(r.lines.r, batch)
		r.done += n / size
		if r.format == plyBig {
			r.of.record.swap(batch)
		}
		return r.explain(err)
	}
	for row := range slices.Chunk(batch, size) {
		if err := r.read(row); err != nil {
			return err
		}
		r.done++
	}
	return nil
}

func (r *plyRows) explain(err error) error {
	if err != nil && ended(err) {
		return refuseLine(r.line(), "the file ends after %d of the %d of element %.40s", r.done, r.of.rows, r.of.name).Try(cutShortRemedy)
	}
	return err
}

func (r *plyRows) read(row []byte) error {
	if r.format == plyASCII {
		if err := r.lines.next(); err != nil {
			return r.explain(err)
		}
	}
	for i, p := range r.of.properties {
		var err error
		if p.length != "" {
			err = r.list(p, i == r.keep)
		} else {
			size := p.scalar.Size()
			err, row = r.scalar(row[:size], p.scalar, p.name), row[size:]
		}
		if err != nil {
			return r.explain(err)
		}
	}
	if r.format == plyASCII && r.lines.more() {
		return r.bad("the line has more values than the header declares")
	}
	return nil
}

func (r *plyRows) list(p plyProperty, keep bool) error {
	length, err := r.number(p.length, p.name)
	if err != nil {
		return err
	}
	if !isIndex(length, r.size) {
		return r.bad("the list %.40s cannot have %.0f items", p.name, length)
	}
	if keep {
		r.items = r.items[:0]
	} else if r.format != plyASCII {
		_, err := r.lines.r.Discard(int(length) * p.scalar.Size())
		return err
	}
	for range int(length) {
		item, err := r.number(p.scalar, p.name)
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

func (r *plyRows) number(s elem.Scalar, name string) (float64, error) {
	dst := r.scratch[:s.Size()]
	err := r.scalar(dst, s, name)
	return s.Get(dst), err
}

// scalar reads a value of the property called name into dst, which is just its size.
func (r *plyRows) scalar(dst []byte, s elem.Scalar, name string) error {
	if r.format != plyASCII {
		_, err := io.ReadFull(r.lines.r, dst)
		if r.format == plyBig {
			slices.Reverse(dst)
		}
		return err
	}
	word := r.lines.word()
	if len(word) == 0 {
		return r.bad("the line lacks a value for %.40s", name)
	}
	if !putWord(dst, s, word) {
		return r.bad("%.40s is %.40q, which is not a value of type %s", name, word, s)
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
	// Integers too, since some writers print a colour as 255.0.
	v, ok := wordNumber(word)
	return ok && s.Put(dst, v) == nil
}
