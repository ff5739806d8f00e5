package output

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Pattern is a path in which marks such as %04d stand for the number of a file in a series.
// A path with no mark names one file.
type Pattern struct {
	texts []string // There is one before each mark, and one after the last.
	marks []string
}

// markOrEscape matches a mark, also after a second % that turns it into text.
var markOrEscape = regexp.MustCompile(`%?%0?\d{0,2}d`)

// ParsePattern finds the marks in a path. A percent sign may also be part of a name, as in
// 50%done or my%20data. So what runs on into a word is a mark only in the file's own name, and
// only if the path has no other mark.
func ParsePattern(path string) Pattern {
	found := markOrEscape.FindAllStringIndex(path, -1)
	isEscaped := func(span []int) bool { return path[span[0]+1] == '%' }
	startsWord := func(span []int) bool {
		next, _ := utf8.DecodeRuneInString(path[span[1]:])
		return unicode.IsLetter(next) && path[span[0]+1] != '0'
	}
	hasClearMark := false
	for _, span := range found {
		hasClearMark = hasClearMark || !isEscaped(span) && !startsWord(span)
	}
	folder, _ := filepath.Split(path)
	var p Pattern
	text, done := "", 0
	for _, span := range found {
		text += path[done:span[0]]
		done = span[1]
		switch mark := path[span[0]:span[1]]; {
		case isEscaped(span):
			text += mark[1:]
		case startsWord(span) && (hasClearMark || span[0] < len(folder)):
			text += mark
		default:
			p.texts = append(p.texts, text)
			p.marks = append(p.marks, mark)
			text = ""
		}
	}
	p.texts = append(p.texts, text+path[done:])
	return p
}

// Literal is the pattern of one file, whatever its name holds.
func Literal(path string) Pattern { return Pattern{texts: []string{path}} }

// Numbered reports whether the pattern names a series.
func (p Pattern) Numbered() bool { return len(p.marks) > 0 }

// Stem is what comes before the first mark.
func (p Pattern) Stem() string { return p.texts[0] }

// Path is the file with a number.
func (p Pattern) Path(number int) string {
	path := p.texts[0]
	for i, mark := range p.marks {
		path += fmt.Sprintf(mark, number) + p.texts[i+1]
	}
	return path
}

// Replace is the pattern with one text in place of another. The new text has no marks.
func (p Pattern) Replace(old, with string) Pattern {
	replaced := Pattern{marks: p.marks}
	for _, text := range p.texts {
		replaced.texts = append(replaced.texts, strings.ReplaceAll(text, old, with))
	}
	return replaced
}

// String is the pattern as the user would write it.
func (p Pattern) String() string {
	path := p.texts[0]
	for i, mark := range p.marks {
		path += mark + p.texts[i+1]
	}
	return path
}

// resolved is the pattern with its leading folders absolute and free of links, so that it can be
// compared with another.
func (p Pattern) resolved() Pattern {
	if !p.Numbered() {
		return Literal(resolve(p.Stem()))
	}
	folder, start := filepath.Split(p.Stem())
	stem := strings.TrimSuffix(resolve(folder), string(filepath.Separator)) + string(filepath.Separator) + start
	return Pattern{texts: append([]string{stem}, p.texts[1:]...), marks: p.marks}
}

// NumberOf finds the number for which a numbered pattern gives path.
func (p Pattern) NumberOf(path string) (number int, found bool) {
	rest, found := strings.CutPrefix(path, p.Stem())
	if !found {
		return 0, false
	}
	rest = strings.TrimLeft(rest, " ") // A mark such as %4d pads with blanks.
	for digits := 1; digits <= len(rest); digits++ {
		number, err := strconv.Atoi(rest[:digits])
		if err != nil {
			break
		}
		if p.Path(number) == path {
			return number, true
		}
	}
	return 0, false
}
