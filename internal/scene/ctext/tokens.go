package ctext

import (
	"regexp"
	"slices"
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

// From reports whether the token is part of what a macro has expanded to.
func (t Token) From(macro string) bool { return slices.Contains(t.hidden, macro) }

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

// Words returns the text of each token.
func Words(tokens []Token) []string {
	texts := make([]string, len(tokens))
	for i, t := range tokens {
		texts[i] = t.Text
	}
	return texts
}

// textAt returns the text of a token, or nothing if there is no such token.
func textAt(tokens []Token, i int) string {
	if i < 0 || i >= len(tokens) {
		return ""
	}
	return tokens[i].Text
}

// index returns the place of the first token with that text, or -1.
func index(tokens []Token, text string) int {
	return slices.IndexFunc(tokens, func(t Token) bool { return t.Text == text })
}

// cut takes tokens apart at each separator that is outside all brackets.
func cut(tokens []Token, separator string) (pieces [][]Token) {
	depth, start := 0, 0
	for i, t := range tokens {
		depth += Nesting(t.Text)
		if depth == 0 && t.Text == separator {
			pieces = append(pieces, tokens[start:i])
			start = i + 1
		}
	}
	return append(pieces, tokens[start:])
}

// inside returns what is in the brackets that the tokens start with, and what follows them.
func inside(tokens []Token) (within, rest []Token) {
	_, length := Split(tokens)
	if length < 2 {
		return nil, nil
	}
	return tokens[1 : length-1], tokens[length:]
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
