// Package ctext reads OpenCL C and GLSL as text, for what must be known without a compiler.
package ctext

import (
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Normalise returns a source file as every compiler takes it: in UTF-8 without a byte order mark, with
// LF line ends, and without the zero bytes at which a C string would end. Lines keep their numbers.
func Normalise(raw string) string {
	text, _, _ := transform.String(unicode.BOMOverride(transform.Nop), raw) // Neither decoder can fail.
	return strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x00", " ").Replace(text)
}

// commentOrText matches comments, and the string and character literals inside which none can start.
var commentOrText = regexp.MustCompile(`(?s)/\*.*?\*/|//[^\n]*|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'`)

// WithoutComments blanks comments, and keeps every other byte where it is.
func WithoutComments(text string) string {
	return commentOrText.ReplaceAllStringFunc(text, func(found string) string {
		if found[0] != '/' {
			return found
		}
		blank := []byte(found)
		for i, c := range blank {
			if c != '\n' {
				blank[i] = ' '
			}
		}
		return string(blank)
	})
}

var blanks = regexp.MustCompile(`\s+`)

// WithoutBlanks removes all white space, so that texts that differ only in their layout compare equal.
func WithoutBlanks(code string) string { return blanks.ReplaceAllString(code, "") }

// voidHead matches the head of any function without a result, since a macro may stand for the word kernel.
var voidHead = regexp.MustCompile(`\bvoid\s+(\w+)\s*\([^;{]*\{`)

// VoidFunctions returns where each kernel, or other function without a result, starts and ends.
// code must have no comments. Of two functions with one name, it returns the first.
func VoidFunctions(code string) map[string][2]int {
	spans := map[string][2]int{}
	for _, head := range voidHead.FindAllStringSubmatchIndex(code, -1) {
		end := head[1]
		depth := 1
		for depth > 0 && end < len(code) {
			switch code[end] {
			case '{':
				depth++
			case '}':
				depth--
			}
			end++
		}
		name := code[head[2]:head[3]]
		if _, twice := spans[name]; !twice {
			spans[name] = [2]int{head[0], end}
		}
	}
	return spans
}
