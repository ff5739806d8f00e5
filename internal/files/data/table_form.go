package data

import (
	"bytes"
	"slices"

	"tandem/internal/fault"
)

// form is what a table's start says of all its rows.
type form struct {
	*sample
	notation
	Header
	data   []sampleRow
	titles []sampleRow  // what comes before the header, or the data
	stray  *fault.Error // a warning of names that fit no columns
}

func newForm(s *sample, decimal byte) (*form, error) {
	first := s.start()
	if first < 0 {
		if s.err != nil && !ended(s.err) {
			return nil, s.err
		}
		return nil, refuse("the file has no rows of numbers in its first %s", fault.Count(len(s.rows), "line")).
			Try("%s\nTo pass over a long heading, %s.", formatsRemedy, HowTo("skip", "LINES"))
	}
	f := &form{sample: s, data: s.rows[first:], titles: s.rows[:first]}
	if err := f.findNames(); err != nil {
		return nil, err
	}
	if !hasXY(f.Columns) {
		f.findAxes()
	}
	f.findColumns()
	if err := f.findDecimal(decimal); err != nil {
		return nil, err
	}
	return f, f.checkCommas()
}

// findColumns settles the width. Empty columns without a name at the end are none.
func (f *form) findColumns() {
	width := len(f.Columns)
	for _, row := range f.data {
		if len(row.cells) == f.width {
			width = max(width, filled(row.cells))
		}
	}
	f.width, f.numeric = width, append(f.numeric, make([]bool, width)...)[:width]
	if f.Columns != nil {
		f.Columns = append(f.Columns, make([]string, width)...)[:width]
	}
	for c, numeric := range f.numeric {
		// pandas and R write the rows' numbers in a first column without a name.
		if index := c == 0 && f.Columns != nil && f.Columns[0] == "" && f.needed() > 1; !numeric || index {
			f.Text = append(f.Text, c)
		}
	}
	if axes := f.findAll("x", "y", "z"); len(axes) > 1 {
		f.Default = axes
	}
}

// findDecimal goes by the cells that allow one reading only.
func (f *form) findDecimal(stated byte) error {
	if f.notation = (notation{stated, true}); stated != 0 {
		return nil
	}
	var seen [commaUnsure + 1]int
	var example [commaUnsure + 1]*fault.Error
	for _, row := range f.data {
		for c, w := range row.witnesses[:min(len(row.cells), f.width)] {
			if !f.numeric[c] {
				continue
			}
			if seen[w]++; example[w] == nil {
				example[w] = refuseLine(row.line, "%s holds %.40q, whose mark may be a decimal one or stand between thousands", f.Label(c), row.cells[c]).
					Try("Say which is the decimal mark: %s; or point.", HowTo("decimal", `"comma"`))
			}
		}
	}
	switch {
	case seen[commaSure] > seen[pointSure]:
		f.decimal = ','
	case seen[pointSure] > 0:
		f.decimal = '.'
	case seen[commaUnsure] > 0:
		return example[commaUnsure]
	case seen[pointUnsure] > 0 && f.separator == ';':
		return example[pointUnsure]
	default:
		f.notation = notation{decimal: '.'}
	}
	return nil
}

// allWhole reports whether commas are all that could be decimal marks.
func (f *form) allWhole() bool {
	return f.separator == ',' && !slices.ContainsFunc(f.data, func(row sampleRow) bool {
		return slices.ContainsFunc(row.witnesses, func(w witness) bool { return w > noMark })
	})
}

// checkCommas looks at a table of two whole numbers, which may be one column with a decimal comma.
func (f *form) checkCommas() error {
	if f.width != 2 || f.needed() != 2 || f.Text != nil || f.Columns != nil || !f.allWhole() || f.stated {
		return nil
	}
	sure := len(f.titles) > 0 && len(f.titles[len(f.titles)-1].cells) == 1 && !bytes.Contains(f.titles[len(f.titles)-1].cells[0], []byte(" "))
	for _, row := range f.data {
		if len(row.cells) == 2 && bytes.HasPrefix(row.cells[1], []byte("-")) {
			return nil
		}
		sure = sure || len(row.cells) == 2 && len(row.cells[1]) > 1 && row.cells[1][0] == '0'
	}
	f.doubt = refuseLine(f.data[0].line, "%.40q may be columns 0 and 1, or one number with a decimal comma", bytes.Join(f.data[0].cells, []byte(","))).
		Try("For one number, %s.\nFor two, %s.", HowTo("decimal", `"comma"`), HowTo("separator", `"comma"`))
	if sure {
		return f.doubt
	}
	return nil
}
