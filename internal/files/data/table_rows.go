package data

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"tandem/internal/fault"
)

const blank = ' ' // as a separator, any run of blanks and tabs

// rows cuts a table's text into rows and cells, without allocating for each.
type rows struct {
	r              *bufio.Reader
	end, separator byte

	text       []byte   // of the row; it and cells are valid until the next
	cells      [][]byte // after split, without blanks or quotes round them
	joined     []byte   // holds a row of several lines
	line, read int      // where the row starts, and how many lines have been taken
	// comment, unless nil, is shown each comment without its mark.
	comment func(text []byte)
}

func (r *rows) take() ([]byte, error) {
	line, err := r.r.ReadSlice(r.end)
	if err != nil && errors.Is(err, bufio.ErrBufferFull) {
		return nil, longLine(r.read + 1)
	} else if err != nil && (len(line) == 0 || !ended(err)) {
		return nil, err
	}
	r.read++
	return line, nil
}

func longLine(number int) error {
	return refuseLine(number, "the line is longer than %s", fault.Bytes(maxLine)).Try("Export the file again, with a line for each row, and LF or CRLF line ends.")
}

// next moves to the next row that is neither empty nor a comment, or returns io.EOF.
func (r *rows) next() (err error) {
	for {
		if r.text, err = r.take(); err != nil {
			return err
		}
		r.line = r.read
		rest := trim(r.text)
		if text, is := commentOf(rest); is {
			if r.comment != nil {
				r.comment(text)
			}
			continue
		}
		for len(rest) > 0 && (rest[0] == r.separator || rest[0] <= ' ') {
			rest = rest[1:]
		}
		if len(rest) > 0 {
			return r.join()
		}
	}
}

// commentOf knows the marks of NumPy, MATLAB, C and Fortran, and Markdown's fence. A spreadsheet's #N/A is a cell.
func commentOf(line []byte) (text []byte, is bool) {
	if len(line) == 0 || line[0] > '/' || line[0] == '-' {
		return nil, len(line) > 2 && string(line[:3]) == "```"
	}
	for _, cell := range [...]string{"#N/A", "#NV", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!", "####;", "####,"} {
		if bytes.HasPrefix(line, []byte(cell)) {
			return nil, false
		}
	}
	return bytes.TrimLeft(line, "#%!/"), line[0] == '#' || line[0] == '%' || line[0] == '!' || bytes.HasPrefix(line, []byte("//"))
}

// join adds the lines that a quoted cell runs on to.
func (r *rows) join() error {
	if bytes.IndexByte(r.text, '"') < 0 {
		return nil
	}
	r.joined = append(r.joined[:0], r.text...)
	for r.text = r.joined; r.split(); r.text = r.joined {
		for closed := false; !closed; {
			line, err := r.take()
			if err != nil && !ended(err) {
				return err
			} else if err != nil || len(r.joined) > maxLine || r.read-r.line >= maxCellLines {
				return refuseLine(r.line, "column %d opens a quote that is not closed", len(r.cells)).Try("Close it, or remove it.")
			}
			r.joined, closed = append(r.joined, line...), bytes.IndexByte(line, '"') >= 0
		}
	}
	return nil
}

// maxCellLines keeps a stray quote from swallowing a table.
const maxCellLines = 32

// split fills cells, and reports whether the last is still inside its quotes.
func (r *rows) split() (open bool) {
	r.cells = r.cells[:0]
	text, separator := r.text, r.separator
	for i := 0; ; i++ {
		for i < len(text) && text[i] <= ' ' && (text[i] != separator || separator == blank) {
			i++
		}
		if separator == blank && (i == len(text) || text[i] == '#' && len(r.cells) > 0 && !missing(text[i:min(i+4, len(text))])) {
			return false
		}
		start, closing := i, -1
		if i < len(text) && text[i] == '"' {
			if closing = closingQuote(text, i); closing < 0 {
				return true
			}
			i = closing
		}
		if separator == blank {
			for i < len(text) && text[i] > ' ' {
				i++
			}
		} else if n := bytes.IndexByte(text[i:], separator); n >= 0 {
			i += n
		} else {
			i = len(text)
		}
		cell := trim(text[start:i])
		if closing >= 0 && len(cell) == closing+1-start {
			cell = trim(cell[1 : len(cell)-1])
		}
		if r.cells = append(r.cells, cell); i >= len(text) {
			return false
		}
	}
}

// closingQuote passes over doubled quotes. It is -1 where the text ends first.
func closingQuote(text []byte, opening int) int {
	for i := opening + 1; i < len(text); i++ {
		if text[i] == '"' {
			if i+1 == len(text) || text[i+1] != '"' {
				return i
			}
			i++
		}
	}
	return -1
}

func trim(text []byte) []byte {
	for len(text) > 0 && text[0] <= ' ' {
		text = text[1:]
	}
	for len(text) > 0 && text[len(text)-1] <= ' ' {
		text = text[:len(text)-1]
	}
	return text
}

// filled counts cells up to the last that is not empty.
func filled(cells [][]byte) int {
	n := len(cells)
	for n > 0 && len(cells[n-1]) == 0 {
		n--
	}
	return n
}

// skipTo passes over the lines before this one.
func (r *rows) skipTo(line int) error {
	for r.read < line-1 {
		if _, err := r.take(); err != nil {
			return err
		}
	}
	return nil
}

// count takes the rows that are left.
func (r *rows) count() (n int, err error) {
	for err = r.next(); err == nil; err = r.next() {
		n++
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return n, err
}
