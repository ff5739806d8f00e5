package tomldoc

import (
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode gives a file's text in UTF-8, without a byte order mark. Windows editors and shells
// write such marks, and UTF-16.
func Decode(text string) string {
	if decoded, _, err := transform.String(unicode.BOMOverride(encoding.Nop.NewDecoder()), text); err == nil {
		return decoded
	}
	return text
}

// encodeLike undoes Decode: it gives text in the encoding of raw, with its mark.
func encodeLike(raw, text string) (string, error) {
	switch {
	case strings.HasPrefix(raw, "\xFF\xFE"):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	case strings.HasPrefix(raw, "\xFE\xFF"):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text)
	case strings.HasPrefix(raw, "\uFEFF"):
		return "\uFEFF" + text, nil
	}
	return text, nil
}

// remedy shows the line of a syntax error, and names its likely cause.
func remedy(text string, number int, what string) string {
	line := ""
	if lines := strings.Split(text, "\n"); number >= 1 && number <= len(lines) {
		line = strings.TrimSpace(lines[number-1])
	}
	fix := "Text and expressions go in quotes, a fraction is written 0.5, and every bracket must close."
	switch {
	case strings.Contains(what, "UTF-"):
		return "Save the file as UTF-8."
	case strings.Contains(line, "\r"):
		return "The lines end in CR alone. Save the file with LF or CRLF."
	case strings.HasPrefix(line, "```"):
		fix = "Remove the lines of backquotes, which are Markdown."
	case strings.Contains(what, "already"):
		fix = "A key or a [table] may stand only once. Passes, layers and tests repeat in double brackets, as in [[step]]."
	case strings.Contains(what, "escape") || strings.Contains(what, "hexadecimal digits"):
		fix = `A backslash is special between "double" quotes. Use 'single' ones, or / in a path.`
	case strings.ContainsAny(line, "“”‘’\u00a0"):
		fix = "The line has curly quotes or a no-break space. Type plain ones."
	}
	if line == "" || len(line) > 200 {
		return fix
	}
	return "| " + line + "\n" + fix
}
