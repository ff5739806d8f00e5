package data

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"tandem/internal/elem"
	"tandem/internal/fault"
)

func (t *table) pour(s *sink) error {
	t.watchComments(s)
	exact := (s.Type.Scalar == elem.Long || s.Type.Scalar == elem.ULong) && s.Origin == nil && s.Scale == 0
	least, gaps := max(t.needed(), slices.Max(s.Columns)+1), 0
	for i := range t.Shape[0] {
		if err := t.in.next(); err != nil {
			return err
		}
		if t.in.split(); len(t.in.cells) != t.width {
			if err := t.mend(least); err != nil {
				return err
			}
		}
		for c, column := range s.Columns {
			element, cell := i, t.in.cells[column]
			if s.Spread {
				element, c = i*len(s.Columns)+c, 0
			}
			v, ok := t.number(cell)
			if !ok {
				if !t.Fills || !missing(cell) {
					return t.noNumber(column, cell)
				}
				v, gaps = t.Missing, gaps+1
			}
			if exact && math.Abs(v) >= 1<<53 && putWord(s.at(element, c), s.Type.Scalar, cell) {
				continue
			}
			if err := s.put(element, c, v); err != nil {
				return refuseLine(t.in.line, "%s: %v", t.Label(column), err).Try("Use a type that holds the file's values, or convert the file.")
			}
		}
	}
	if err := t.checkTotals(); err != nil {
		return err
	}
	if t.in.next() == nil {
		return changed()
	}
	if gaps > 0 {
		s.warn(refuse("%s became %v", fault.Count(gaps, "empty cell"), t.Missing))
	}
	if t.checkTitles(s); t.stray != nil {
		s.warn(t.stray)
	}
	return nil
}

// mend allows a row of another width only where no number can have shifted or gone.
func (t *table) mend(least int) error {
	n, spaced := len(t.in.cells), t.separator == blank
	if short := n < least && (spaced || !t.Fills); !short && (filled(t.in.cells) <= t.width || spaced && !t.numeric[t.width-1]) {
		for range least - n {
			t.in.cells = append(t.in.cells, nil)
		}
		return nil
	}
	e := refuseLine(t.in.line, "the row has %s, and the table has %d: %.60q", fault.Count(n, "cell"), t.width, trim(t.in.text))
	if n < least {
		e.What = fmt.Sprintf("%s is missing: %s", t.Label(n), e.What)
	}
	return e.Try("Give every row the same cells, and start other lines with #.%s", t.ifTitle())
}

func (t *table) noNumber(column int, cell []byte) error {
	e := refuseLine(t.in.line, "%s holds %.40q, which is not a number", t.Label(column), cell)
	switch w := witnessOf(cell); {
	case missing(cell):
		e.What = t.Label(column) + " has no value"
		return e.Try("Fill it in. To have one value for all such cells, %s; or 0.%s", HowTo("missing", "nan"), t.ifTitle())
	case w != noNumber:
		e.What += fmt.Sprintf(" where the decimal mark is %q", t.decimal)
		return e.Try("Use one mark throughout, or say which: %s; or point.", HowTo("decimal", `"comma"`))
	case bytes.ContainsFunc(cell, func(r rune) bool { return r > unicode.MaxASCII }):
		return e.Try("Write it as a plain number, or pick other columns. If the file has other characters than these, "+
			"save it as UTF-8 with a BOM: without one, its first 1,024 bytes decide the encoding.%s", t.ifTitle())
	case !t.numeric[column]:
		return e.Try("Pick other columns, or convert this one to plain numbers.")
	}
	return e.Try("Correct it, or start the line with # to leave it out.%s", t.ifTitle())
}

// ifTitle is a further remedy for the first row.
func (t *table) ifTitle() string {
	if t.in.line != t.data[0].line {
		return ""
	}
	return "\nIf the line is a title, " + skipping(t.in.line) + "."
}

// watchComments warns where a row's first cell may just start with a comment's mark, as #ff8800 does.
func (t *table) watchComments(s *sink) {
	if t.numeric[0] {
		return
	}
	check := func(row sampleRow) {
		if numbers, slips, words := t.tally(row); t.in.comment != nil && row.tight && t.spans(row) && numbers > 0 && slips+words == 0 {
			s.warn(refuseLine(row.line, "this looks like a row, and is left out as a comment").Try("To keep such rows, put their first cell in quotes."))
			t.in.comment = nil
		}
	}
	t.in.comment = func(text []byte) { check(commentRow(text, t.separator, t.in.line)) }
	for _, row := range t.comments {
		check(row)
	}
}

// checkTotals looks at the last row, where a spreadsheet sums up the others.
func (t *table) checkTotals() error {
	for c, cell := range t.in.cells {
		label := strings.ToLower(strings.TrimSuffix(string(cell), ":"))
		if t.Shape[0] > 2 && slices.Contains([]string{"total", "totals", "grand total", "sum", "mean", "average"}, label) {
			return refuseLine(t.in.line, "%s holds %q, so this last row seems to sum up the others", t.Label(c), cell).
				Try("Start the line with a # and a blank to leave it out, or rename it to keep it.")
		}
	}
	return nil
}

// checkTitles warns of a lone number above the data, unless the file counts its rows there.
func (t *table) checkTitles(s *sink) {
	lone := slices.DeleteFunc(slices.Clone(t.titles), func(row sampleRow) bool { return row.numbers < filled(row.cells) || row.numbers == 0 })
	counts := func(row sampleRow) bool { return string(row.cells[0]) == strconv.Itoa(t.Shape[0]) }
	if len(lone) > 0 && !slices.ContainsFunc(lone, counts) {
		s.warn(refuseLine(lone[0].line, "this line is left out as a title, though it holds a number").Try("To say that it is one, %s.", skipping(t.data[0].line-1)))
	}
}
