package ctext

import (
	"regexp"
	"strings"
)

// Token is a word, a number, a literal or an operator of C.
type Token struct {
	Text string
	Line int // This counts from 0. What a macro expands to is on the line where the macro is used.

	spaced bool     // White space comes before it.
	hidden []string // It comes from these macros, so it does not expand to them again.
}

// IsName reports whether the token is an identifier or a keyword.
func (t Token) IsName() bool { return t.Text != "" && nameStart.MatchString(t.Text[:1]) }

// Line is a line of code or a directive, with all the lines that continue it.
type Line struct {
	Directive   string  // It is empty for code, and otherwise a word such as "define".
	Tokens      []Token // These follow that word.
	First, Last int     // These are the lines of the text that it takes up, counted from 0.
}

var (
	nameStart = regexp.MustCompile(`[A-Za-z_$\x80-\x{10FFFF}]`)
	// lexeme matches white space or a comment in its first group, and otherwise a token or a line's end.
	lexeme = regexp.MustCompile(`((?s:/\*.*?\*/)|//(?:\\\n|[^\n])*|\\[ \t]*\n|[ \t\f\v]+)` +
		`|\n|"(?:[^"\\\n]|\\(?s:.))*"|'(?:[^'\\\n]|\\.)*'|\.?\d(?:[eEpP][-+]|[\w.])*|[\w$\x80-\x{10FFFF}]+` +
		`|\.\.\.|<<=|>>=|->|\+\+|--|<<|>>|&&|\|\||##|[-+*/%&|^<>=!]=|.`)
)

// Lines splits C into tokens, and leaves out its comments and empty lines.
func Lines(text string) []Line {
	var lines []Line
	var tokens []Token
	number, spaced := 0, false
	for _, match := range lexeme.FindAllStringSubmatch(text+"\n", -1) {
		switch {
		case match[0] == "\n" && tokens != nil:
			lines = append(lines, newLine(tokens, number))
			tokens = nil
		case match[0] != "\n" && match[1] == "":
			tokens = append(tokens, Token{Text: match[0], Line: number, spaced: spaced})
		}
		spaced = match[0] == "\n" || match[1] != ""
		number += strings.Count(match[0], "\n")
	}
	return lines
}

func newLine(tokens []Token, last int) Line {
	line := Line{Tokens: tokens, First: tokens[0].Line, Last: last}
	switch {
	case tokens[0].Text != "#":
	case len(tokens) == 1:
		line.Tokens = nil
	default:
		line.Directive, line.Tokens = tokens[1].Text, tokens[2:]
	}
	return line
}

// Spell returns tokens as text, with a blank wherever the source has white space between them.
func Spell(tokens []Token) string {
	var text strings.Builder
	for i, t := range tokens {
		if i > 0 && t.spaced {
			text.WriteByte(' ')
		}
		text.WriteString(t.Text)
	}
	return text.String()
}

// Split takes apart the list in brackets that the tokens start with, at its commas. The length counts
// its tokens with both brackets, and is 0 if the list never ends.
func Split(tokens []Token) (items [][]Token, length int) {
	depth, start := 0, 1
	for i, t := range tokens {
		depth += Nesting(t.Text)
		if depth == 0 {
			return append(items, tokens[start:i]), i + 1
		}
		if depth == 1 && t.Text == "," {
			items = append(items, tokens[start:i])
			start = i + 1
		}
	}
	return nil, 0
}

// Nesting is 1 for a token that opens a bracket, -1 for one that closes a bracket, and otherwise 0.
func Nesting(token string) int {
	switch token {
	case "(", "[", "{":
		return 1
	case ")", "]", "}":
		return -1
	}
	return 0
}
