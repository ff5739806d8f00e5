package data

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"tandem/internal/fault"
	"tandem/internal/files/decode"
)

// blank, as a separator, stands for any run of blanks and tabs.
const blank = ' '

// maxCellLines is the most lines that a quoted cell may span.
const maxCellLines = 1000

// rowReader cuts a table's text into rows and cells, without allocating for each.
type rowReader struct {
	r                  *bufio.Reader
	lineEnd, separator byte
	// onComment, unless nil, is called with each comment, without its mark.
	onComment func(text []byte, line int) error
	// onQuotedLine, unless nil, is called with each further line of a quoted cell, and the line of its row.
	onQuotedLine func(text []byte, line int) error
	colors       bool // A line that starts with a colour such as #ff8800 is a row.

	// text is the current row, and split fills cells from it. Both are valid until the next row is read.
	text      []byte
	cells     [][]byte
	line      int // The current row starts on this line.
	linesRead int
	joined    []byte // This holds the text of a row that spans several lines.
}

func (r *rowReader) readLine() ([]byte, error) {
	line, err := r.r.ReadSlice(r.lineEnd)
	if err != nil {
		if errors.Is(err, bufio.ErrBufferFull) {
			return nil, decode.LongLine(r.linesRead + 1)
		}
		if len(line) == 0 || !decode.IsEOF(err) {
			return nil, err
		}
	}
	r.linesRead++
	return line, nil
}

// peekLines returns the whole lines that fit in the buffer, and leaves them to be read.
func (r *rowReader) peekLines() (tableStart, error) {
	text, _ := r.r.Peek(r.r.Size()) // If reading fails, it fails again for the rows.
	if len(text) == r.r.Size() {
		text = text[:bytes.LastIndexByte(text, r.lineEnd)+1]
		if len(text) == 0 {
			return tableStart{}, decode.LongLine(r.linesRead + 1)
		}
	}
	return tableStart{text: text, linesBefore: r.linesRead, lineEnd: r.lineEnd}, nil
}

// next moves to the next row that is neither empty nor a comment, or returns io.EOF.
func (r *rowReader) next() error {
	for {
		line, err := r.readLine()
		if err != nil {
			return err
		}
		r.text = line
		r.line = r.linesRead
		rest := trim(line)
		if comment, isComment := cutCommentMark(rest); isComment && (!r.colors || !startsWithColor(rest, r.separator)) {
			if r.onComment != nil {
				if err := r.onComment(comment, r.line); err != nil {
					return err
				}
			}
			continue
		}
		for len(rest) > 0 && (rest[0] == r.separator || rest[0] <= ' ') {
			rest = rest[1:]
		}
		if len(rest) > 0 {
			return r.joinQuotedLines()
		}
	}
}

// cutCommentMark reports whether a line is a comment, and returns it without its mark. It knows
// the marks of NumPy, MATLAB, C and Fortran, and Markdown's code fence.
func cutCommentMark(line []byte) (comment []byte, isComment bool) {
	// This is the fast path for rows that start with a digit, a letter or a minus.
	if len(line) == 0 || line[0] > '/' || line[0] == '-' {
		return nil, len(line) > 2 && string(line[:3]) == "```"
	}
	// A spreadsheet's errors are cells, though they start with #.
	for _, cell := range [...]string{"#N/A", "#NV", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!", "####;", "####,"} {
		if bytes.HasPrefix(line, []byte(cell)) {
			return nil, false
		}
	}
	isComment = line[0] == '#' || line[0] == '%' || line[0] == '!' || bytes.HasPrefix(line, []byte("//"))
	return bytes.TrimLeft(line, "#%!/"), isComment
}

// joinQuotedLines adds to the current row the further lines that a quoted cell spans.
func (r *rowReader) joinQuotedLines() error {
	if bytes.IndexByte(r.text, '"') < 0 {
		return nil
	}
	r.joined = append(r.joined[:0], r.text...)
	for {
		r.text = r.joined
		openQuote := r.split()
		if !openQuote {
			return nil
		}
		if err := r.joinUpToQuote(); err != nil {
			return err
		}
	}
}

// joinUpToQuote adds lines to joined, up to and including the next one that has a quote.
func (r *rowReader) joinUpToQuote() error {
	for {
		line, err := r.readLine()
		if err != nil && !decode.IsEOF(err) {
			return err
		}
		if err != nil {
			return decode.RefuseLine(r.line, "column %d opens a quote that is not closed", len(r.cells)).Try("Close it, or remove it.")
		}
		if len(r.joined) > decode.MaxLine || r.linesRead-r.line >= maxCellLines {
			return decode.RefuseLine(r.line, "column %d opens a quote that is not closed within %d lines or %s", len(r.cells), maxCellLines, fault.Bytes(decode.MaxLine)).
				Try("Close it, or remove it, or shorten the cell.")
		}
		if r.onQuotedLine != nil {
			if err := r.onQuotedLine(line, r.line); err != nil {
				return err
			}
		}
		r.joined = append(r.joined, line...)
		if bytes.IndexByte(line, '"') >= 0 {
			return nil
		}
	}
}

// split fills cells from text, without the blanks and quotes round each. It reports whether the
// text ends inside quotes.
func (r *rowReader) split() (openQuote bool) {
	r.cells = r.cells[:0]
	text, separator := r.text, r.separator
	for i := 0; ; i++ {
		for i < len(text) && text[i] <= ' ' && (text[i] != separator || separator == blank) {
			i++
		}
		if separator == blank {
			if i == len(text) {
				return false
			}
			// After a cell, # starts a comment, unless it starts a spreadsheet's #N/A.
			if text[i] == '#' && len(r.cells) > 0 && !isMissing(text[i:min(i+4, len(text))]) {
				return false
			}
		}
		start, closing := i, -1
		if i < len(text) && text[i] == '"' {
			closing = closingQuote(text, i)
			if closing < 0 {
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
		if closing >= 0 && len(cell) == closing+1-start { // The quotes enclose the whole cell.
			cell = trim(cell[1 : len(cell)-1])
		}
		r.cells = append(r.cells, cell)
		if i >= len(text) {
			return false
		}
	}
}

// closingQuote returns the index of the quote that ends a cell, or -1. A doubled quote does not end it.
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

// trim cuts blanks and control characters from both ends.
func trim(text []byte) []byte {
	for len(text) > 0 && text[0] <= ' ' {
		text = text[1:]
	}
	for len(text) > 0 && text[len(text)-1] <= ' ' {
		text = text[:len(text)-1]
	}
	return text
}

// filledCells counts cells up to the last that is not empty.
func filledCells(cells [][]byte) int {
	n := len(cells)
	for n > 0 && len(cells[n-1]) == 0 {
		n--
	}
	return n
}

// skipTo passes over the lines before the one with this number.
func (r *rowReader) skipTo(line int) error {
	for r.linesRead < line-1 {
		if _, err := r.readLine(); err != nil {
			return err
		}
	}
	return nil
}

// count reads the rows that are left, and returns how many there were.
func (r *rowReader) count() (int, error) {
	for n := 0; ; n++ {
		err := r.next()
		if err == nil {
			continue
		}
		if errors.Is(err, io.EOF) {
			return n, nil
		}
		return 0, err
	}
}
