package data

import (
	"bufio"
	"bytes"
	"slices"
)

// sampleRows is how many rows decide a table's form. The rest are held to it.
const sampleRows = 500

// sample is the start of a table, as one separator cuts it.
type sample struct {
	separator byte
	rows      []sampleRow
	comments  []sampleRow
	err       error // what ended it early
	stated    bool  // the user gave the separator

	width   int    // the number of cells in the rows that hold most of the numbers
	numeric []bool // by column
	// Of those rows: how many there are, the length of their numbers, and their other cells.
	regular, digits, words int
}

type sampleRow struct {
	line      int
	text      []byte
	cells     [][]byte
	witnesses []witness
	numbers   int
	tight     bool // of a comment: no blank follows its mark
}

func commentRow(text []byte, separator byte, line int) sampleRow {
	row := newSampleRow(&rows{text: text, separator: separator, line: line})
	row.tight = len(text) > 0 && text[0] > ' '
	return row
}

func newSampleRow(r *rows) sampleRow {
	r.text = bytes.Clone(r.text)
	r.split()
	row := sampleRow{line: r.line, text: r.text, cells: slices.Clone(r.cells)}
	for _, cell := range row.cells {
		w := witnessOf(cell)
		if row.witnesses = append(row.witnesses, w); w != noNumber {
			row.numbers++
		}
	}
	return row
}

// takeSample cuts head, which starts after so many lines.
func takeSample(head []byte, skipped int, end, separator byte) *sample {
	s := &sample{separator: separator}
	r := &rows{r: bufio.NewReaderSize(bytes.NewReader(head), len(head)+1), end: end, separator: separator, read: skipped}
	r.comment = func(text []byte) {
		if len(s.comments) < sampleRows {
			s.comments = append(s.comments, commentRow(text, separator, r.line))
		}
	}
	votes := map[int]int{}
	for len(s.rows) < sampleRows {
		if s.err = r.next(); s.err != nil {
			break
		}
		row := newSampleRow(r)
		s.rows = append(s.rows, row)
		if votes[len(row.cells)] += row.numbers; votes[len(row.cells)] >= max(votes[s.width], 1) {
			s.width = len(row.cells)
		}
	}
	s.weigh()
	return s
}

// weigh calls a column numeric where at least half of its values are numbers, so that a slip
// in one cell is an error, and does not hide the column.
func (s *sample) weigh() {
	numbers, words := make([]int, s.width), make([]int, s.width)
	for _, row := range s.rows {
		if len(row.cells) != s.width || row.numbers == 0 {
			continue
		}
		s.regular++
		for c, cell := range row.cells {
			if row.witnesses[c] != noNumber {
				numbers[c]++
				s.digits += len(cell) - bytes.Count(cell, []byte(",")) - bytes.Count(cell, []byte(" "))
			} else if !missing(cell) {
				words[c]++
				s.words++
			}
		}
	}
	for c := range numbers {
		s.numeric = append(s.numeric, numbers[c] > 0 && numbers[c] >= words[c])
	}
}

// bestSample finds the separator that makes most of the text into numbers. Blanks stand inside
// names and dates too, so they win only by leaving less text or more regular rows than a mark,
// and not against a header.
func bestSample(head []byte, skipped int, end byte, tabs bool, decimal byte) *sample {
	var best *sample
	for _, mark := range []byte("\t;,|") {
		if bytes.IndexByte(head, mark) < 0 || mark == decimal && !bytes.Contains(head, []byte(`"`)) {
			continue
		}
		if s := takeSample(head, skipped, end, mark); s.width > 1 && (best == nil || s.digits > best.digits) {
			best = s
		}
	}
	blanks := takeSample(head, skipped, end, blank)
	switch {
	case best == nil:
		return blanks
	case blanks.digits <= best.digits || tabs && best.separator == '\t':
		return best
	case blanks.regular > best.regular && !best.headed() || blanks.regular > 2*best.regular, blanks.words < best.words && !best.headed():
		return blanks
	}
	return best
}

func (s *sample) headed() bool {
	first := s.start()
	return first > 0 && s.heads(s.rows[first-1]) && len(s.rows[first-1].cells) >= s.width-1 && len(s.rows[first-1].cells) > 1
}

// spans reports whether a row has the table's cells. Where a mark separates them, empty ones at
// its end may be there or not.
func (s *sample) spans(row sampleRow) bool {
	if s.separator == blank && s.numeric[s.width-1] {
		return len(row.cells) == s.width
	}
	return len(row.cells) >= s.needed() && (filled(row.cells) <= s.width || s.separator == blank)
}

// needed counts the columns up to the last numeric one.
func (s *sample) needed() int {
	n := len(s.numeric)
	for n > 0 && !s.numeric[n-1] {
		n--
	}
	return n
}

// tally counts a row's cells in the numeric columns: those that are or start like a number, and other text.
func (s *sample) tally(row sampleRow) (numbers, slips, words int) {
	for c, cell := range row.cells[:min(len(row.cells), s.width)] {
		switch digits := bytes.TrimLeft(cell, "+-.,"); {
		case !s.numeric[c] || missing(cell):
		case row.witnesses[c] != noNumber:
			numbers++
		case len(digits) > 0 && (digits[0] >= '0' && digits[0] <= '9' || digits[0] == '#'):
			slips++
		default:
			words++
		}
	}
	return numbers, slips, words
}

// start is the first row of data, or -1. That is the first sound one, or a damaged one just
// before it, which must be refused and not taken for a title.
func (s *sample) start() int {
	first := slices.IndexFunc(s.rows, func(row sampleRow) bool {
		numbers, slips, words := s.tally(row)
		return s.width > 0 && s.spans(row) && numbers > 0 && slips+words == 0
	})
	if first < 0 {
		return slices.IndexFunc(s.rows, func(row sampleRow) bool { return len(row.cells) == s.width && row.numbers > 0 })
	}
	for ; first > 0; first-- {
		row := s.rows[first-1]
		numbers, slips, words := s.tally(row)
		damaged := s.spans(row) && (numbers+slips >= words || s.separator != blank) && (filled(row.cells) >= s.needed() || numbers > 0) && (numbers > 0 || words == 0)
		ragged := row.numbers > 1 && (row.numbers == filled(row.cells) || s.separator != blank && words == 0)
		units := numbers+slips == 0 && first > 1 && bytes.Contains(bytes.Join(row.cells, nil), []byte("-"))
		if units || !damaged && !ragged {
			break
		}
	}
	return first
}

// heads reports whether a row could name the columns. The first may lack a name, as an index does.
func (s *sample) heads(row sampleRow) bool {
	named := 0
	for _, cell := range row.cells {
		if len(cell) > 0 {
			named++
		}
	}
	return len(row.cells) >= s.needed() && (filled(row.cells) <= s.width || s.separator != blank) &&
		named >= min(s.needed(), max(2, s.needed()-1)) && row.numbers == 0
}
