package data

import (
	"bytes"
	"regexp"

	"tandem/internal/fault"
	"tandem/internal/files/decode"
)

// form is what the start of a table says about all its rows.
type form struct {
	sample   *sample
	notation notation
	header   Header      // Only what it says of the columns is filled in.
	titles   []sampleRow // These rows come before the header or, without one, before the data.
	data     []sampleRow
	tag      []byte // If it is set, every row starts with this cell.
	// namesWarning, unless nil, is about a line of names that does not fit the columns.
	namesWarning *fault.Error
}

func newForm(s *sample, options Options) (*form, error) {
	first := s.firstDataRow()
	if first < 0 {
		if s.err != nil && !decode.IsEOF(s.err) {
			return nil, s.err
		}
		return nil, decode.Refuse("the file has no rows of numbers in its first %s", fault.Count(len(s.rows), "line")).
			Try("%s\nTo pass over a long heading, %s.", formatsRemedy, HowTo("skip", "LINES"))
	}
	f := &form{sample: s, titles: s.rows[:first], data: s.rows[first:]}
	if err := f.findNames(); err != nil {
		return nil, err
	}
	if !hasXY(f.header.Columns) {
		if err := f.findAxisNames(); err != nil {
			return nil, err
		}
	}
	if err := f.findSettings(); err != nil {
		return nil, err
	}
	f.findColumns()
	if err := f.findDecimalMark(options.Decimal); err != nil {
		return nil, err
	}
	if options.Separator == 0 {
		if err := f.checkDecimalCommas(); err != nil {
			return nil, err
		}
	}
	return f, nil
}

// numberWithUnit matches a cell such as "2 kg", "15%" or "$3", and no date or time.
var numberWithUnit = regexp.MustCompile(`^[-+]?\d[\d.,]*\s*[^\d\s.,:/_-]\D*\d?$|^[-+]?\p{Sc}\s*\d`)

// findColumns settles the table's width, and which columns are text or axes. Empty columns at the
// end are dropped unless they have a name.
func (f *form) findColumns() {
	s, h := f.sample, &f.header
	width := len(h.Columns)
	for _, row := range f.data {
		if len(row.cells) == s.width {
			width = max(width, filledCells(row.cells))
		}
	}
	s.width = width
	s.numeric = resized(s.numeric, width)
	if h.Columns != nil {
		h.Columns = resized(h.Columns, width)
	}
	for c, numeric := range s.numeric {
		// pandas and R write the rows' numbers in a first column without a name.
		isRowIndex := c == 0 && h.Columns != nil && h.Columns[0] == "" && s.minCells() > 1
		if !numeric || isRowIndex {
			h.Text = append(h.Text, c)
			if first := f.data[0].cells; c < len(first) && numberWithUnit.Match(first[c]) && !numeric {
				h.withUnits = append(h.withUnits, c)
			}
		}
	}
	if axes := h.axes(); len(axes) > 1 {
		h.Default = axes
	}
}

// checkQuotedLine refuses a line inside a quoted cell if it is a row, since the quote is then a stray one.
func (f *form) checkQuotedLine(text []byte, quoteLine int) error {
	s := f.sample
	quoted, after, _ := bytes.Cut(text, []byte(`"`))
	if len(trim(after)) > 0 && after[0] != s.separator { // No cell ends at this quote.
		quoted = bytes.ReplaceAll(text, []byte(`"`), nil)
	}
	row := commentRow(quoted, s.separator, quoteLine)
	if len(row.cells) < s.width || s.minCells() < 2 || !s.isSoundRow(row) {
		return nil
	}
	return decode.RefuseLine(quoteLine, "a quote opens here, and takes in the row %.60q", trim(text)).Try("Close it, or remove it.")
}

// resized cuts a slice to a length, or pads it with zero values.
func resized[T any](items []T, length int) []T {
	return append(items, make([]T, length)...)[:length]
}

// findDecimalMark sets the notation. Unless the user has stated the mark, it goes by the cells that
// allow only one reading.
func (f *form) findDecimalMark(stated byte) error {
	if stated != 0 {
		f.notation = notation{decimal: stated, grouped: true}
		return nil
	}
	var seen [cellKinds]int
	for _, row := range f.data {
		for c, kind := range row.kinds[:min(len(row.cells), f.sample.width)] {
			if f.sample.numeric[c] {
				seen[kind]++
			}
		}
	}
	switch {
	case seen[decimalComma] > seen[decimalPoint]:
		f.notation = notation{decimal: ',', grouped: true}
	case seen[decimalPoint] > 0:
		f.notation = notation{decimal: '.', grouped: true}
	case seen[ambiguousComma] > 0:
		return f.ambiguousMark(ambiguousComma)
	case seen[ambiguousPoint] > 0 && f.sample.separator == ';': // Semicolons suggest a locale with decimal commas.
		return f.ambiguousMark(ambiguousPoint)
	default:
		f.notation = notation{decimal: '.'}
	}
	return nil
}

// ambiguousMark refuses the first cell of this kind in a numeric column, if there is one.
func (f *form) ambiguousMark(kind cellKind) error {
	for _, row := range f.data {
		for c, cell := range row.cells[:min(len(row.cells), f.sample.width)] {
			if f.sample.numeric[c] && row.kinds[c] == kind {
				return decode.RefuseLine(row.line, "%s holds %.40q, whose mark may be a decimal one or stand between thousands", f.header.Label(c), cell).
					Try("Say which is the decimal mark: %s; or point.", HowTo("decimal", `"comma"`))
			}
		}
	}
	return nil
}

// commasMayBeDecimal reports whether commas separate the cells and no number has a mark of its own.
func (f *form) commasMayBeDecimal() bool {
	if f.sample.separator != ',' {
		return false
	}
	for _, row := range f.data {
		for _, kind := range row.kinds {
			if kind != notNumber && kind != noMark {
				return false
			}
		}
	}
	return true
}

// checkDecimalCommas looks at a table of two unnamed columns of whole numbers, which may be one
// column with decimal commas. It refuses the table if that is likely, and otherwise records the
// ambiguity in the header.
func (f *form) checkDecimalCommas() error {
	s, h := f.sample, &f.header
	if s.width != 2 || s.minCells() != 2 || h.Text != nil || h.Columns != nil || !f.commasMayBeDecimal() {
		return nil
	}
	likely := false
	if len(f.titles) > 0 {
		// One word above the data would be the name of one column.
		above := f.titles[len(f.titles)-1].cells
		likely = len(above) == 1 && !bytes.Contains(above[0], []byte(" "))
	}
	for _, row := range f.data {
		if len(row.cells) != 2 {
			continue
		}
		second := row.cells[1]
		if bytes.HasPrefix(second, []byte("-")) {
			return nil // A fraction has no sign.
		}
		if len(second) > 1 && second[0] == '0' {
			likely = true // A whole number has no leading zero.
		}
	}
	h.ambiguity = decode.RefuseLine(f.data[0].line, "%.40q may be columns 0 and 1, or one number with a decimal comma", bytes.Join(f.data[0].cells, []byte(","))).
		Try("For one number, %s.\nFor two, %s.", HowTo("decimal", `"comma"`), HowTo("separator", `"comma"`))
	if likely {
		return h.ambiguity
	}
	return nil
}
