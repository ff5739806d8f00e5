package tomldoc

import "strings"

const onlyOnce = "A key or a [table] may stand only once. Passes, layers and tests repeat in double brackets, as in [[step]]."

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
		fix = onlyOnce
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
