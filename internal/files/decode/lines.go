package decode

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"tandem/internal/fault"
)

// MaxLine is the most bytes that a line of text may have.
const MaxLine = 1 << 20

// Lines splits text into lines and words without allocating.
// It leaves R at the start of the next line, where binary data may follow.
type Lines struct {
	R       *bufio.Reader
	LineEnd byte
	Rest    []byte // This is what is left of the current line. It is valid until R is read again.
	Number  int    // This is the current line's, counted from 1.
	Offset  int64  // The next line starts at this byte.
}

// NewLines reads r, which holds a file of size bytes.
func NewLines(r io.Reader, size int64) *Lines {
	text := NewLineReader(r, size)
	head, _ := text.Peek(min(text.Size(), 4096)) // If reading fails, it fails again for the lines.
	return &Lines{R: text, LineEnd: LineEndOf(head)}
}

// NewLineReader has room for the longest line of a file of size bytes, which may treble as UTF-8.
func NewLineReader(r io.Reader, size int64) *bufio.Reader {
	return bufio.NewReaderSize(r, int(min(3*size+16, MaxLine)))
}

// WithoutBOM returns the text of a file that may start with a byte order mark, as UTF-8.
func WithoutBOM(r io.Reader) io.Reader {
	// The decoder reads only 4 KiB at a time.
	return transform.NewReader(bufio.NewReaderSize(r, 1<<16), unicode.BOMOverride(transform.Nop))
}

// Next moves to the next line that is not blank, or returns io.EOF.
func (l *Lines) Next() error {
	for {
		if err := l.NextLine(); err != nil || l.More() {
			return err
		}
	}
}

// NextLine moves to the next line, which may be blank, or returns io.EOF. Rest has the line's end too, if it has one.
func (l *Lines) NextLine() error {
	line, err := l.R.ReadSlice(l.LineEnd)
	if err != nil {
		if errors.Is(err, bufio.ErrBufferFull) {
			return LongLine(l.Number + 1)
		}
		if len(line) == 0 || !IsEOF(err) {
			return err
		}
	}
	l.Offset += int64(len(line))
	l.Number++
	l.Rest = line
	return nil
}

// LongLine is the error for a line of more than MaxLine bytes.
func LongLine(number int) error {
	return RefuseLine(number, "the line is longer than %s", fault.Bytes(MaxLine)).Try("Export the file again, with a line for each row, and LF or CRLF line ends.")
}

// More skips blanks, and reports whether the current line has another word.
func (l *Lines) More() bool {
	for len(l.Rest) > 0 && l.Rest[0] <= ' ' {
		l.Rest = l.Rest[1:]
	}
	return len(l.Rest) > 0
}

// Word takes the current line's next word. At the line's end it returns an empty one.
func (l *Lines) Word() []byte {
	l.More()
	n := 0
	for n < len(l.Rest) && l.Rest[n] > ' ' {
		n++
	}
	word := l.Rest[:n]
	l.Rest = l.Rest[n:]
	return word
}

// LineEndOf returns CR for text whose lines end in that alone, as Excel for Mac saves them, and otherwise LF.
func LineEndOf(head []byte) byte {
	if bytes.Count(head, []byte("\n")) > 1 {
		return '\n'
	}
	if bytes.Count(bytes.TrimRight(head, "\r\n"), []byte("\r")) > bytes.Count(head, []byte("\r\n")) {
		return '\r'
	}
	return '\n'
}
