package vtklegacy

import (
	"bytes"
	"io"
	"strings"

	"tandem/internal/files/decode"
)

// maxWord is the most bytes that are kept of a word or a line of a header. VTK itself keeps 256.
const maxWord = 1024

// position is a place in the file.
type position struct {
	offset int64
	line   int // It is counted from 1, and does not count the line ends in binary values.
}

// cursor reads the words of a file and steps over its values. Unlike decode.Lines it can look ahead
// and go back, and it takes lines of any length, since many codes write a whole array on one.
type cursor struct {
	position
	file     *io.SectionReader
	isBinary bool
	lineEnd  byte

	window      []byte // This is a copy of the file from windowStart on.
	windowStart int64
	readErr     error // After this, the file seems to have ended.
}

func newCursor(file *io.SectionReader) cursor {
	c := cursor{position: position{line: 1}, file: file, window: make([]byte, 0, min(file.Size(), 1<<16))}
	head := c.ahead()
	c.lineEnd = decode.LineEndOf(head[:min(len(head), 4096)])
	return c
}

// ahead returns the next bytes: at least maxWord of them, unless the file ends sooner.
func (c *cursor) ahead() []byte {
	wanted := min(maxWord, c.left())
	if wanted <= 0 || c.readErr != nil {
		return nil
	}
	if c.offset < c.windowStart || c.offset+wanted > c.windowStart+int64(len(c.window)) {
		c.window, c.windowStart = c.window[:min(int64(cap(c.window)), c.left())], c.offset
		if n, err := c.file.ReadAt(c.window, c.offset); n < len(c.window) {
			c.readErr = err
			return nil
		}
	}
	return c.window[c.offset-c.windowStart:]
}

// left is the number of bytes that have not been read.
func (c *cursor) left() int64 { return c.file.Size() - c.offset }

// isBlank takes no zero byte of a binary file for a blank, so that surplus values are noticed.
func (c *cursor) isBlank(b byte) bool {
	return b == ' ' || b >= '\t' && b <= '\r' || b < ' ' && !c.isBinary
}

func (c *cursor) skipBlanks() {
	for text := c.ahead(); len(text) > 0; text = c.ahead() {
		for _, b := range text {
			if !c.isBlank(b) {
				return
			}
			if b == c.lineEnd {
				c.line++
			}
			c.offset++
		}
	}
}

// word takes the next word, on whatever line. It is empty at the end of the file.
func (c *cursor) word() string {
	c.skipBlanks()
	text, n := c.ahead(), 0
	for n < min(len(text), maxWord) && !c.isBlank(text[n]) {
		n++
	}
	c.offset += int64(n)
	return string(text[:n])
}

// accept takes the next word if it is this keyword, in either case.
func (c *cursor) accept(keyword string) bool {
	before := c.position
	if strings.EqualFold(c.word(), keyword) {
		return true
	}
	c.position = before
	return false
}

// hasWordOnLine reports whether the current line has another word.
func (c *cursor) hasWordOnLine() bool {
	before := c.position
	rest := c.restOfLine()
	c.position = before
	return rest != ""
}

// restOfLine moves to the start of the next line, and returns what it passed without the blanks around it.
func (c *cursor) restOfLine() string {
	var kept []byte
	for text := c.ahead(); len(text) > 0; text = c.ahead() {
		part, _, isLast := bytes.Cut(text, []byte{c.lineEnd})
		kept = append(kept, part[:min(len(part), maxWord-len(kept))]...)
		c.offset += int64(len(part))
		if isLast {
			c.offset++
			c.line++
			break
		}
	}
	return string(bytes.TrimSpace(kept))
}

// skipNumbers steps over so many words of text without parsing them, and returns how many there were.
// It stops before a word that starts with a letter and is not nan or inf.
func (c *cursor) skipNumbers(count int) int {
	done := 0
	for done < count {
		done += c.skipPlainNumbers(count - done)
		if done == count {
			break
		}
		before := c.position
		word := c.word()
		if _, isNumber := decode.Float([]byte(word)); !isNumber && (word == "" || word[0] >= 'A') {
			c.position = before
			break
		}
		done++
	}
	return done
}

// skipPlainNumbers is the fast part of skipNumbers. It stops at any letter, and short of the window's end.
func (c *cursor) skipPlainNumbers(count int) int {
	text, lineEnd := c.ahead(), c.lineEnd
	done, end, lines := 0, 0, 0
	for done < count {
		i, newLines := end, 0
		for ; i < len(text) && text[i] <= ' '; i++ {
			if text[i] == lineEnd {
				newLines++
			}
		}
		if i == len(text) || text[i] >= 'A' {
			break
		}
		for i < len(text) && text[i] > ' ' {
			i++
		}
		if i == len(text) {
			break
		}
		done, end, lines = done+1, i, lines+newLines
	}
	c.offset += int64(end)
	c.line += lines
	return done
}
