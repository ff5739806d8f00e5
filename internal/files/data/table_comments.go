package data

import (
	"bytes"
	"slices"

	"tandem/internal/fault"
	"tandem/internal/files/decode"
)

// startsWithColor reports whether the first cell of a line is a colour such as #ff8800.
func startsWithColor(line []byte, separator byte) bool {
	if len(line) == 0 || line[0] != '#' {
		return false
	}
	rest := bytes.TrimLeft(line[1:], "0123456789abcdefABCDEF")
	if digits := len(line) - 1 - len(rest); digits != 6 && digits != 8 || len(rest) == 0 {
		return false
	}
	if separator != blank {
		return rest[0] == separator
	}
	// A comment may start with a word such as "decade".
	words := bytes.Fields(rest)
	return rest[0] <= ' ' && len(words) > 0 && kindOf(words[0]) != notNumber
}

// takesColors reports whether a line that starts with a colour is a row. Among rows that start with
// a number, #123456 is a row that has been put in a comment.
func (s *sample) takesColors() bool { return s.width == 0 || !s.numeric[0] }

// checkComment refuses a comment that may as well be a row whose first cell starts with a comment's mark.
func (f *form) checkComment(text []byte, line int) error {
	s := f.sample
	if s.numeric[0] || len(text) == 0 || text[0] <= ' ' {
		return nil
	}
	if !s.isSoundRow(commentRow(text, s.separator, line)) {
		return nil
	}
	return decode.RefuseLine(line, "this line may be a row or a comment").
		Try("For a row, put its first cell in quotes. For a comment, put a blank after its mark.")
}

// findSettings deals with a list whose rows all start with one letter, except for a few at its top.
// In a .pts file those are settings, and the points start with p. With other letters they may be either.
func (f *form) findSettings() error {
	if f.sample.separator != blank || f.header.Columns != nil || f.sample.numeric[0] {
		return nil
	}
	isTag := func(row sampleRow) bool {
		return len(row.cells[0]) == 1 && row.cells[0][0] >= 'a' && row.cells[0][0] <= 'z'
	}
	tag := f.data[len(f.data)-1].cells[0]
	hasTag := func(row sampleRow) bool { return bytes.Equal(row.cells[0], tag) }
	first := slices.IndexFunc(f.data, hasTag)
	settings, rest := f.data[:first], f.data[first:]
	if first == 0 || len(rest) < 2*first {
		return nil
	}
	seen := map[string]bool{}
	for _, row := range f.data {
		if !isTag(row) || !hasTag(row) && (seen[string(row.cells[0])] || seen[string(tag)]) {
			return nil
		}
		seen[string(row.cells[0])] = true
	}
	if string(tag) == "p" {
		f.titles = f.sample.rows[:len(f.sample.rows)-len(rest)]
		f.data = rest
		f.tag = tag
		f.header.tagged = true
		return nil
	}
	if len(rest) < 10 { // A small molecule or a few named points look like this too.
		return nil
	}
	return decode.RefuseLine(settings[0].line, "this line may be a row, or a setting above the %s that start with %s", fault.Count(len(rest), "row"), tag).
		Try("To leave it out, %s.\nTo keep it, give the table a header.", howToSkip(rest[0].line-1))
}

// checkTag refuses the current row if it lacks the letter that marks the points.
func (t *table) checkTag() error {
	if t.form.tag == nil || bytes.Equal(t.rows.cells[0], t.form.tag) {
		return nil
	}
	return decode.RefuseLine(t.rows.line, "this line may be a row, or a setting among the rows that start with %s", t.form.tag).
		Try("To leave it out, start it with a # and a blank. To keep it, start it with %s.", t.form.tag)
}
