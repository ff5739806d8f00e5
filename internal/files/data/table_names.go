package data

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"tandem/internal/files/decode"
)

// findNames looks for the columns' names in the line above the data, or above their units. Failing
// that, it looks in the last comment above the data, where NumPy writes them.
func (f *form) findNames() error {
	s := f.sample
	above := len(f.titles) - 1
	if above >= 0 && s.couldBeHeader(f.titles[above]) {
		for above > 0 && s.couldBeHeader(f.titles[above-1]) && looksLikeUnits(f.titles[above], f.titles[above-1]) {
			above--
		}
		f.header.Columns = namesOf(f.titles[above])
		f.titles = f.titles[:above]
		return nil
	}
	if above >= 0 && f.isShortHeader(f.titles[above]) {
		return f.takeShortHeader(f.titles[above])
	}
	for _, comment := range slices.Backward(s.comments) {
		if comment.line >= f.data[0].line {
			continue
		}
		if s.couldBeHeader(comment) && filledCells(comment.cells) <= s.width && s.width > 1 {
			f.header.Columns = namesOf(comment)
		}
		break
	}
	return nil
}

// isShortHeader reports whether a row with too few names for the columns is a header all the same,
// and not a title that has a comma in it.
func (f *form) isShortHeader(row sampleRow) bool {
	names := namesOf(row)
	if f.sample.separator == blank || len(names) < 2 || row.numbers > 0 {
		return false
	}
	isProse := slices.ContainsFunc(names, func(name string) bool { return strings.Contains(name, " ") })
	return !isProse || f.commasMayBeDecimal()
}

// takeShortHeader accepts a header that lacks only the name of the first column, as R writes it.
func (f *form) takeShortHeader(row sampleRow) error {
	names := namesOf(row)
	if len(names) == f.sample.width-1 && !f.commasMayBeDecimal() {
		f.header.Columns = append([]string{""}, names...)
		return nil
	}
	first := f.data[0]
	return decode.RefuseLine(first.line, "the row has %d cells, and the header on line %d has %d", filledCells(first.cells), row.line, len(names)).
		Try("If commas are decimal marks too, save it with semicolons between the cells. If that line is a title, %s.", howToSkip(row.line))
}

func howToSkip(lines int) string { return HowTo("skip", strconv.Itoa(lines)) }

func namesOf(row sampleRow) (names []string) {
	for _, cell := range row.cells[:filledCells(row.cells)] {
		names = append(names, strings.TrimSpace(strings.Trim(cellText(cell), "'")))
	}
	return names
}

// looksLikeUnits reports whether row holds units or dashes that belong to the names above it.
func looksLikeUnits(row, above sampleRow) bool {
	names := namesOf(row)
	if hasXY(names) {
		return false
	}
	repeats := len(slices.Compact(slices.Clone(names))) < len(names)
	return hasXY(namesOf(above)) || repeats || strings.IndexAny(names[len(names)-1], "([-=") == 0
}

func hasXY(names []string) bool { return len(Header{Columns: names}.axes()) >= 2 }

// looseName matches a word, and the unit in brackets that may follow it.
var looseName = regexp.MustCompile(`[^\s,;|"'(\[]+(?: ?[(\[][^)\]]*[)\]])?`)

// findAxisNames looks further up for a line that names x and y, with any separator. Without it,
// columns in another order than x, y, z would be misread.
func (f *form) findAxisNames() error {
	s := f.sample
	above := slices.DeleteFunc(slices.Concat(f.titles, s.comments), func(row sampleRow) bool { return row.line >= f.data[0].line })
	slices.SortFunc(above, func(a, b sampleRow) int { return b.line - a.line })
	for _, row := range above {
		text := row.text
		if label := bytes.IndexAny(text, ":="); label >= 0 { // The line may be like "Columns: x y z".
			text = text[label+1:]
		}
		names := namesOf(sampleRow{cells: looseName.FindAll(text, -1)})
		if !hasXY(names) || len(names) > s.width+2 {
			continue
		}
		switch {
		case len(names) >= s.minCells() && len(names) <= s.width:
			f.header.Columns = names
		case len(names) == s.width-1 && bytes.HasPrefix(f.data[0].text, []byte(`"`)): // R starts each row with its quoted name.
			f.header.Columns = append([]string{""}, names...)
		case !slices.IsSorted(Header{Columns: names}.axes()):
			return decode.RefuseLine(row.line, "this line names %d columns and the rows have %d, so it is not clear which is x", len(names), s.width).
				Try("Give each column one name. To take the columns in their order, %s.", howToSkip(row.line))
		default:
			f.namesWarning = decode.RefuseLine(row.line, "this line names %d columns and the rows have %d, so they are taken in their order", len(names), s.width).
				Try("Give each column one name.")
		}
		return nil
	}
	return nil
}
