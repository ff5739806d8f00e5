package data

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxLine is the most bytes that a line of text may have.
const maxLine = 1 << 20

// lines splits text into lines and words without allocating.
// It leaves r at the start of the next line, where binary data may follow.
type lines struct {
	r       *bufio.Reader
	lineEnd byte
	rest    []byte // This is what is left of the current line. It is valid until r is read again.
	number  int    // This is the current line's, counted from 1.
	offset  int64  // The next line starts at this byte.
}

// newLines reads r, which holds a file of size bytes.
func newLines(r io.Reader, size int64) *lines {
	text := newLineReader(r, size)
	head, _ := text.Peek(min(text.Size(), 4096)) // If reading fails, it fails again for the lines.
	return &lines{r: text, lineEnd: lineEndOf(head)}
}

// newLineReader has room for the longest line of a file of size bytes, which may treble as UTF-8.
func newLineReader(r io.Reader, size int64) *bufio.Reader {
	return bufio.NewReaderSize(r, int(min(3*size+16, maxLine)))
}

// withoutBOM returns the text of a file that may start with a byte order mark, as UTF-8.
func withoutBOM(r io.Reader) io.Reader {
	// The decoder reads only 4 KiB at a time.
	return transform.NewReader(bufio.NewReaderSize(r, 1<<16), unicode.BOMOverride(transform.Nop))
}

// next moves to the next line that is not blank, or returns io.EOF.
func (l *lines) next() error {
	for {
		line, err := l.r.ReadSlice(l.lineEnd)
		if errors.Is(err, bufio.ErrBufferFull) {
			return longLine(l.number + 1)
		}
		if err != nil && (len(line) == 0 || !isEOF(err)) {
			return err
		}
		l.offset += int64(len(line))
		l.number++
		l.rest = line
		if l.more() {
			return nil
		}
	}
}

// more skips blanks, and reports whether the current line has another word.
func (l *lines) more() bool {
	for len(l.rest) > 0 && l.rest[0] <= ' ' {
		l.rest = l.rest[1:]
	}
	return len(l.rest) > 0
}

// word takes the current line's next word. At the line's end it returns an empty one.
func (l *lines) word() []byte {
	l.more()
	n := 0
	for n < len(l.rest) && l.rest[n] > ' ' {
		n++
	}
	word := l.rest[:n]
	l.rest = l.rest[n:]
	return word
}

// lineEndOf returns CR for text whose lines end in that alone, as Excel for Mac saves them, and otherwise LF.
func lineEndOf(head []byte) byte {
	if bytes.Count(head, []byte("\n")) > 1 {
		return '\n'
	}
	if bytes.Count(bytes.TrimRight(head, "\r\n"), []byte("\r")) > bytes.Count(head, []byte("\r\n")) {
		return '\r'
	}
	return '\n'
}
