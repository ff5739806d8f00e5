package data

import (
	"bufio"
	"bytes"
	"slices"

	"tandem/internal/files/decode"
)

// sampleRows is how many rows decide a table's form. The later rows must keep to it.
const sampleRows = 500

// tableStart is the text at the start of a table, after any lines that the user asked to skip.
type tableStart struct {
	text        []byte
	linesBefore int
	lineEnd     byte
	colors      bool // See rowReader.
}

// sample is the start of a table, cut into cells at one separator.
type sample struct {
	separator byte
	rows      []sampleRow
	comments  []sampleRow
	err       error // This ended the sample before it had sampleRows rows.

	// width is the number of cells in the rows that hold most of the numbers. Those are the regular rows.
	width   int
	numeric []bool // It says of each column whether it holds numbers.

	// These scores of the regular rows decide between separators.
	regularRows, numberBytes, textCells int
}

// sampleRow is a row or a comment, with its own copy of its text.
type sampleRow struct {
	line    int
	text    []byte
	cells   [][]byte
	kinds   []cellKind
	numbers int // So many of its cells are numbers.
}

func commentRow(text []byte, separator byte, line int) sampleRow {
	return newSampleRow(&rowReader{text: text, separator: separator, line: line})
}

// newSampleRow copies and splits the reader's current row.
func newSampleRow(r *rowReader) sampleRow {
	r.text = bytes.Clone(r.text)
	r.split()
	row := sampleRow{line: r.line, text: r.text, cells: slices.Clone(r.cells)}
	for _, cell := range row.cells {
		kind := kindOf(cell)
		row.kinds = append(row.kinds, kind)
		if kind != notNumber {
			row.numbers++
		}
	}
	return row
}

// sample cuts the text at one separator.
func (t tableStart) sample(separator byte) *sample {
	s := &sample{separator: separator}
	r := &rowReader{r: bufio.NewReaderSize(bytes.NewReader(t.text), len(t.text)+1), lineEnd: t.lineEnd, separator: separator, linesRead: t.linesBefore, colors: t.colors}
	r.onComment = func(text []byte, line int) error {
		if len(s.comments) < sampleRows {
			s.comments = append(s.comments, commentRow(text, separator, line))
		}
		return nil
	}
	numbersByWidth := map[int]int{}
	for len(s.rows) < sampleRows {
		s.err = r.next()
		if s.err != nil {
			break
		}
		row := newSampleRow(r)
		s.rows = append(s.rows, row)
		width := len(row.cells)
		numbersByWidth[width] += row.numbers
		if numbersByWidth[width] >= max(numbersByWidth[s.width], 1) {
			s.width = width
		}
	}
	s.score()
	return s
}

// score works out the scores, and which columns are numeric. A column is numeric if at least half
// of its values are numbers, so that a typo in one cell is an error and does not hide the column.
func (s *sample) score() {
	numbers, words := make([]int, s.width), make([]int, s.width)
	for _, row := range s.rows {
		if len(row.cells) != s.width || row.numbers == 0 {
			continue
		}
		s.regularRows++
		for c, cell := range row.cells {
			if row.kinds[c] != notNumber {
				numbers[c]++
				s.numberBytes += len(cell) - bytes.Count(cell, []byte(",")) - bytes.Count(cell, []byte(" "))
			} else if !isMissing(cell) {
				words[c]++
				s.textCells++
			}
		}
	}
	for c := range numbers {
		s.numeric = append(s.numeric, numbers[c] > 0 && numbers[c] >= words[c])
	}
}

// sampleFor cuts the text at the user's separator, or else at the best.
func (t tableStart) sampleFor(o Options, preferTabs bool) *sample {
	if o.Separator != 0 {
		return t.sample(o.Separator)
	}
	return t.bestSample(preferTabs, o.Decimal)
}

// bestSample finds the separator that turns the most text into numbers. decimal is the decimal mark
// that the user gave, or 0.
func (t tableStart) bestSample(preferTabs bool, decimal byte) *sample {
	var best *sample
	var failure error
	for _, mark := range []byte("\t;,|") {
		if bytes.IndexByte(t.text, mark) < 0 {
			continue
		}
		if mark == decimal && !bytes.Contains(t.text, []byte(`"`)) {
			continue // The decimal mark can be the separator too only if cells are quoted.
		}
		s := t.sample(mark)
		if s.err != nil && !decode.IsEOF(s.err) {
			failure = s.err
		}
		if s.width > 1 && (best == nil || s.numberBytes > best.numberBytes) {
			best = s
		}
	}
	blanks := t.sample(blank)
	if best == nil {
		if blanks.width == 0 && failure != nil { // An open quote in the first row may be why there are no rows.
			blanks.err = failure
		}
		return blanks
	}
	if blanks.numberBytes <= best.numberBytes || preferTabs && best.separator == '\t' {
		return best
	}
	// Blanks stand inside names and dates too, so more numbers are not enough for them to win.
	if blanks.regularRows > 2*best.regularRows {
		return blanks
	}
	tidier := blanks.regularRows > best.regularRows || blanks.textCells < best.textCells
	if tidier && !best.hasHeader() {
		return blanks
	}
	return best
}

// hasHeader reports whether the row above the data has names for its columns.
func (s *sample) hasHeader() bool {
	first := s.firstDataRow()
	if first <= 0 {
		return false
	}
	above := s.rows[first-1]
	return s.couldBeHeader(above) && len(above.cells) >= s.width-1 && len(above.cells) > 1
}

// fitsWidth reports whether a row has the table's number of cells.
func (s *sample) fitsWidth(row sampleRow) bool {
	if s.separator != blank { // Empty cells at the row's end may be there or not.
		return len(row.cells) >= s.minCells() && filledCells(row.cells) <= s.width
	}
	if s.numeric[s.width-1] {
		return len(row.cells) == s.width
	}
	return len(row.cells) >= s.minCells() // Text in the last column may have blanks in it.
}

// minCells counts the columns up to the last numeric one.
func (s *sample) minCells() int {
	n := len(s.numeric)
	for n > 0 && !s.numeric[n-1] {
		n--
	}
	return n
}

// countCells sorts a row's cells in the numeric columns into numbers, typos and words.
// A typo starts like a number, or like a spreadsheet's error.
func (s *sample) countCells(row sampleRow) (numbers, typos, words int) {
	for c, cell := range row.cells[:min(len(row.cells), s.width)] {
		if !s.numeric[c] || isMissing(cell) {
			continue
		}
		digits := bytes.TrimLeft(cell, "+-.,")
		switch {
		case row.kinds[c] != notNumber:
			numbers++
		case len(digits) > 0 && (decode.IsDigit(digits[0]) || digits[0] == '#'):
			typos++
		default:
			words++
		}
	}
	return numbers, typos, words
}

// isSoundRow reports whether a row has the table's width, and only numbers in the numeric columns.
func (s *sample) isSoundRow(row sampleRow) bool {
	numbers, typos, words := s.countCells(row)
	return numbers > 0 && typos+words == 0 && s.fitsWidth(row)
}

// firstDataRow returns the index of the first row of data, or -1. That is the first sound row, or a
// damaged one just above it, which must be refused and not be taken for a title.
func (s *sample) firstDataRow() int {
	first := slices.IndexFunc(s.rows, s.isSoundRow)
	if first < 0 {
		return slices.IndexFunc(s.rows, func(row sampleRow) bool { return len(row.cells) == s.width && row.numbers > 0 })
	}
	for first > 0 && s.isDamagedRow(first-1) {
		first--
	}
	return first
}

// isDamagedRow reports whether a row that is not sound is data all the same, and no title or header.
func (s *sample) isDamagedRow(index int) bool {
	row := s.rows[index]
	numbers, typos, words := s.countCells(row)
	hasDashes := bytes.Contains(bytes.Join(row.cells, nil), []byte("-"))
	if numbers+typos == 0 && index > 0 && hasDashes {
		return false // It underlines the header, or says that the columns have no unit.
	}
	// Numbers make a row data even if it has another width.
	if row.numbers > 1 && (row.numbers == filledCells(row.cells) || s.separator != blank && words == 0) {
		return true
	}
	if !s.fitsWidth(row) {
		return false
	}
	if numbers == 0 {
		return words == 0 && filledCells(row.cells) >= s.minCells()
	}
	// A title may have as many words as a table with blanks has columns, and a number among them.
	return s.separator != blank || numbers+typos >= words
}

// couldBeHeader reports whether a row could name the columns. One may lack a name, as an index does.
func (s *sample) couldBeHeader(row sampleRow) bool {
	needed := s.minCells()
	if row.numbers > 0 || len(row.cells) < needed {
		return false
	}
	if s.separator == blank && filledCells(row.cells) > s.width {
		return false
	}
	named := 0
	for _, cell := range row.cells {
		if len(cell) > 0 {
			named++
		}
	}
	return named >= min(needed, max(2, needed-1))
}
