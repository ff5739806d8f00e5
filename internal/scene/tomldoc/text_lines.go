package tomldoc

import (
	"regexp"
	"strings"
)

// These match what ends a line of a string's value, or of the file, or of both. In a basic string, the first
// group is a backslash at the end of a line, which drops all the white space after it. The second is a line
// end, real or escaped. Other escapes are matched so that they are passed over.
var (
	basicBreaks   = regexp.MustCompile(`(\\[ \t]*\r?\n\s*)|((?:\r|` + escapedCR + `)?(?:\n|` + escapedLF + `)|` + escapedCR + `)|\\.`)
	literalBreaks = regexp.MustCompile(`()(\r?\n)`)
)

const (
	escapedLF = `\\n|\\(?:x|u00|U000000)0[aA]`
	escapedCR = `\\r|\\(?:x|u00|U000000)0[dD]`
)

// TextLines returns the line of the file on which each line of a string's value starts. They need not
// be consecutive, since a backslash can join lines of the file, and \n can split one. A line of the
// value ends with LF, CRLF or CR.
func (n *Node) TextLines() []int {
	line, written := n.textLine, n.written
	breaks := literalBreaks
	if strings.HasPrefix(written, `"`) {
		breaks = basicBreaks
	}
	quotes := 1
	if strings.HasPrefix(written, `"""`) || strings.HasPrefix(written, `'''`) {
		quotes = 3
	}
	written = written[min(quotes, len(written)):]
	if rest, found := strings.CutPrefix(strings.TrimPrefix(written, "\r"), "\n"); found {
		written = rest // TOML drops a line end that follows the opening quotes.
		line++
	}
	lines := []int{line}
	start := 0 // The value's present line starts here.
	for _, at := range breaks.FindAllStringSubmatchIndex(written, -1) {
		line += strings.Count(written[at[0]:at[1]], "\n")
		switch ends := at[4] >= 0; {
		case ends:
			lines = append(lines, line)
			start = at[1]
		case at[2] >= 0 && strings.TrimSpace(written[start:at[0]]) == "": // The line has nothing before the backslash.
			lines[len(lines)-1] = line
			start = at[1]
		}
	}
	return lines
}
