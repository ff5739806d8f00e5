package data

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"tandem/internal/elem"
	"tandem/internal/fault"
)

// table is a text table whose form is known, with its reader at the first row of data.
type table struct {
	*form
	Options
	in *rows
}

// parseTable counts the rows only on opening, where known is 0: that takes a pass over the file.
func (o Options) parseTable(tabs bool) parser {
	known := 0
	return func(r io.Reader, size int64) (contents, error) {
		t, err := o.openTable(r, size, tabs)
		if err == nil && known == 0 {
			known, err = t.in.count()
		}
		if err != nil {
			return contents{}, err
		}
		t.Kind, t.Scalar, t.Shape = Table, elem.Double, []int{known, t.width}
		if int64(known)*int64(t.needed()) > 32*size { // or the missing cells could fill any memory
			return contents{}, refuse("most of the %d rows are far shorter than the first, which have %d cells", known, t.width).Try("Give every row the same cells.")
		}
		return contents{Header: t.Header, pour: t.pour}, nil
	}
}

func (o Options) openTable(r io.Reader, size int64, tabs bool) (*table, error) {
	in := &rows{r: decoded(r, size), end: '\n'}
	head, _ := in.r.Peek(in.r.Size()) // a failure comes again with the rows
	if zero := bytes.IndexByte(head, 0); zero >= 0 {
		return nil, refuseLine(1+bytes.Count(head[:zero], []byte("\n")), "there is a zero byte, so this is not a table of text").
			Try("%s\nSave a table as UTF-8. For raw binary, state its type: %s.", formatsRemedy, HowTo("raw", `"float"`))
	}
	if bytes.Count(head, []byte("\n")) <= 1 && bytes.Count(bytes.TrimRight(head, "\r\n"), []byte("\r")) > bytes.Count(head, []byte("\r\n")) {
		in.end = '\r' // as Excel for Mac saves
	}
	if err := in.skipTo(o.Skip + 1); err != nil && !ended(err) {
		return nil, err
	}
	if head, _ = in.r.Peek(in.r.Size()); len(head) == in.r.Size() {
		if head = head[:bytes.LastIndexByte(head, in.end)+1]; len(head) == 0 {
			return nil, longLine(in.read + 1)
		}
	}
	var s *sample
	if o.Separator != 0 {
		s = takeSample(head, in.read, in.end, o.Separator)
		s.stated = true
	} else {
		s = bestSample(head, in.read, in.end, tabs, o.Decimal)
	}
	f, err := newForm(s, o.Decimal)
	if err != nil {
		return nil, err
	}
	in.separator = s.separator
	return &table{f, o, in}, in.skipTo(f.data[0].line)
}

// decoded gives UTF-8 without a byte order mark. Most files are that already, and are not copied.
func decoded(r io.Reader, size int64) *bufio.Reader {
	room := int(min(2*size+16, maxLine))
	text := bufio.NewReaderSize(r, room)
	lead, _ := text.Peek(len(byteOrderMark))
	if string(lead) == byteOrderMark {
		_, _ = text.Discard(len(lead)) // they are in the buffer
	} else if len(lead) > 0 && lead[0] >= 0xFE {
		return bufio.NewReaderSize(transform.NewReader(text, unicode.BOMOverride(transform.Nop)), room)
	}
	return text
}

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
