package data

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/files/decode"
)

// readInto parses the columns that s wants, in a table that was counted to have rowCount rows.
func (t *table) readInto(s *sink, rowCount int) error {
	rows, notation, width := t.rows, t.form.notation, t.form.sample.width
	to64BitIntegers := (s.Type.Scalar == elem.Long || s.Type.Scalar == elem.ULong) && s.Origin == nil && s.Scale == 0
	toFloats := s.Type.Scalar == elem.Float && s.Origin == nil
	minCells := max(t.form.sample.minCells(), slices.Max(s.Columns)+1)
	gaps := 0
	for i := range rowCount {
		if err := rows.next(); err != nil {
			return err
		}
		rows.split()
		if err := t.checkTag(); err != nil {
			return err
		}
		if len(rows.cells) != width {
			if err := t.padRow(minCells); err != nil {
				return err
			}
		}
		for c, column := range s.Columns {
			element, component := i, c
			if s.Spread {
				element, component = i*len(s.Columns)+c, 0
			}
			cell := rows.cells[column]
			v, digits, ok := decode.ParseDecimal(cell, notation.decimal)
			if !ok {
				v, ok = notation.parseSlowly(cell)
			}
			if !ok {
				if !t.options.Fills || !isMissing(cell) {
					return t.notNumberError(column, cell)
				}
				v = t.options.Missing
				gaps++
			}
			into, dst := &s.components[component], s.at(element, component)
			if to64BitIntegers && math.Abs(v) >= 1<<53 {
				// The float64 may have rounded the number, so it is parsed again as an integer.
				stored := putWord(dst, s.Type.Scalar, cell)
				if stored {
					continue
				}
			}
			var err error
			switch {
			case into.fine || len(cell) > decode.DoubleDigits && into.mindsDigits(v):
				err = into.putCell(dst, cell, notation, digits, v)
			case toFloats:
				err = into.store(dst, nearestFloat(cell, v))
			default:
				err = into.put(dst, v)
			}
			if err != nil {
				if errors.Is(err, errFine) {
					s.mustRestart = true
					return nil
				}
				return decode.RefuseLine(rows.line, "%s: %v", t.form.header.Label(column), err).Try("Use a type that holds the file's values, or convert the file.")
			}
		}
	}
	if rowCount > 2 {
		if err := t.checkTotals(); err != nil {
			return err
		}
	}
	if err := rows.next(); err == nil {
		return fileChanged()
	}
	if gaps > 0 {
		s.warn(decode.Refuse("%s became %v", fault.Count(gaps, "empty cell"), t.options.Missing))
	}
	t.warnOfNumbersInTitles(s, rowCount)
	if t.form.namesWarning != nil {
		s.warn(t.form.namesWarning)
	}
	return nil
}

// padRow accepts a row of another width than the table's, if no number can have moved to another
// column or been lost. It then pads the row to minCells with empty cells.
func (t *table) padRow(minCells int) error {
	s, n := t.form.sample, len(t.rows.cells)
	// Where blanks separate the cells, a short row does not show which cell is missing, and text in
	// the last column may add cells.
	byBlanks := s.separator == blank
	tooShort := n < minCells && (byBlanks || !t.options.Fills)
	endsInText := byBlanks && !s.numeric[s.width-1]
	tooLong := filledCells(t.rows.cells) > s.width && !endsInText
	if !tooShort && !tooLong {
		for range minCells - n {
			t.rows.cells = append(t.rows.cells, nil)
		}
		return nil
	}
	e := decode.RefuseLine(t.rows.line, "the row has %s, and the table has %d: %.60q", fault.Count(n, "cell"), s.width, trim(t.rows.text))
	if n < minCells {
		e.What = fmt.Sprintf("%s is missing: %s", t.form.header.Label(n), e.What)
	}
	return e.Try("Give every row the same cells, and start other lines with #.%s", t.titleRemedy())
}

// notNumberError explains why a cell of the current row could not be parsed.
func (t *table) notNumberError(column int, cell []byte) error {
	label := t.form.header.Label(column)
	e := decode.RefuseLine(t.rows.line, "%s holds %.40q, which is not a number", label, cellText(cell))
	switch {
	case isMissing(cell):
		e.What = label + " has no value"
		return e.Try("Fill it in. To have one value for all such cells, %s; or 0.%s", HowTo("missing", "nan"), t.titleRemedy())
	case kindOf(cell) != notNumber:
		e.What += fmt.Sprintf(" where the decimal mark is %q", t.form.notation.decimal)
		return e.Try("Use one mark throughout, or say which: %s; or point.", HowTo("decimal", `"comma"`))
	case !t.form.sample.numeric[column]:
		return e.Try("Pick other columns, or convert this one to plain numbers.")
	}
	return e.Try("Correct it, or start the line with # to leave it out.%s", t.titleRemedy())
}

// titleRemedy returns a further remedy if the current row is the first, which may be a title.
func (t *table) titleRemedy() string {
	if t.rows.line != t.form.data[0].line {
		return ""
	}
	return "\nIf the line is a title, " + howToSkip(t.rows.line) + "."
}

// checkTotals refuses the current row, which is the last, if it is a spreadsheet's sum of the others.
func (t *table) checkTotals() error {
	for c, cell := range t.rows.cells {
		label := strings.ToLower(strings.TrimSuffix(string(cell), ":"))
		if slices.Contains([]string{"total", "totals", "grand total", "sum", "mean", "average"}, label) {
			return decode.RefuseLine(t.rows.line, "%s holds %q, so this last row seems to sum up the others", t.form.header.Label(c), cell).
				Try("Start the line with a # and a blank to leave it out, or rename it to keep it.")
		}
	}
	return nil
}

// warnOfNumbersInTitles warns of a line of only numbers above the data, unless one such line is the
// count of the rows, as in an XYZ file.
func (t *table) warnOfNumbersInTitles(s *sink, rowCount int) {
	var suspects []sampleRow
	for _, title := range t.form.titles {
		if title.numbers == 0 || title.numbers < filledCells(title.cells) {
			continue
		}
		if string(title.cells[0]) == strconv.Itoa(rowCount) {
			return
		}
		suspects = append(suspects, title)
	}
	if len(suspects) > 0 {
		s.warn(decode.RefuseLine(suspects[0].line, "this line is left out as a title, though it holds a number").
			Try("To say that it is one, %s.", howToSkip(t.form.data[0].line-1)))
	}
}
