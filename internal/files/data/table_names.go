package data

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// findNames takes the line above the data, or the one above its units; else a comment there, as NumPy writes.
func (f *form) findNames() error {
	above := len(f.titles) - 1
	if above >= 0 && f.heads(f.titles[above]) {
		for above > 0 && f.heads(f.titles[above-1]) && looksLikeUnits(f.titles[above], f.titles[above-1]) {
			above--
		}
		f.Columns, f.titles = namesOf(f.titles[above]), f.titles[:above]
		return nil
	}
	if above >= 0 && f.separator != blank {
		names, first := namesOf(f.titles[above]), f.data[0]
		switch prose := slices.ContainsFunc(names, func(name string) bool { return strings.Contains(name, " ") }); {
		case len(names) < 2 || f.titles[above].numbers > 0 || prose && !f.allWhole():
		case len(names) == f.width-1 && !f.allWhole(): // R has no name above the rows' own
			f.Columns = append([]string{""}, names...)
			return nil
		default:
			return refuseLine(first.line, "the row has %d cells, and the header on line %d has %d", filled(first.cells), f.titles[above].line, len(names)).
				Try("If commas are decimal marks too, save it with semicolons between the cells. If that line is a title, %s.", skipping(f.titles[above].line))
		}
	}
	for _, comment := range slices.Backward(f.comments) {
		if comment.line < f.data[0].line {
			if f.heads(comment) && filled(comment.cells) <= f.width && f.width > 1 {
				f.Columns = namesOf(comment)
			}
			break
		}
	}
	return nil
}

func skipping(lines int) string { return HowTo("skip", strconv.Itoa(lines)) }

func namesOf(row sampleRow) (names []string) {
	for _, cell := range row.cells[:filled(row.cells)] {
		names = append(names, strings.TrimSpace(strings.Trim(string(cell), "'")))
	}
	return names
}

// looksLikeUnits tells a line of units or dashes from the names above it.
func looksLikeUnits(row, above sampleRow) bool {
	names := namesOf(row)
	return !hasXY(names) && (hasXY(namesOf(above)) || len(slices.Compact(slices.Clone(names))) < len(names) || strings.IndexAny(names[len(names)-1], "([-=") == 0)
}

func hasXY(names []string) bool { return len(Header{Columns: names}.findAll("x", "y")) == 2 }

// looseName is a word, and the unit in brackets that may follow it.
var looseName = regexp.MustCompile(`[^\s,;|"'(\[]+(?: ?[(\[][^)\]]*[)\]])?`)

// findAxes looks further up for a line that names x and y, however it separates them: the
// columns may be in another order.
func (f *form) findAxes() {
	above := slices.DeleteFunc(slices.Concat(f.titles, f.comments), func(row sampleRow) bool { return row.line >= f.data[0].line })
	slices.SortFunc(above, func(a, b sampleRow) int { return b.line - a.line })
	for _, row := range above {
		text := row.text
		if label := bytes.IndexAny(text, ":="); label >= 0 { // as in "Columns: x y z"
			text = text[label+1:]
		}
		names := namesOf(sampleRow{cells: looseName.FindAll(text, -1)})
		switch {
		case !hasXY(names) || len(names) > f.width+2:
			continue
		case len(names) >= f.needed() && len(names) <= f.width:
			f.Columns = names
		case len(names) == f.width-1 && bytes.HasPrefix(f.data[0].text, []byte(`"`)): // R's rows start with their own names
			f.Columns = append([]string{""}, names...)
		default:
			f.stray = refuseLine(row.line, "this line names %d columns and the rows have %d, so they are taken in their order", len(names), f.width).
				Try("Give each column one name.")
		}
		return
	}
}
