package data

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxLine       = 1 << 20
	byteOrderMark = "\xef\xbb\xbf"
)

// lines splits text into lines and words without allocating.
// It leaves r at the start of the next line, where binary data may follow.
type lines struct {
	r      *bufio.Reader
	rest   []byte // of this line; valid until r is read again
	number int
	offset int64 // of the next line
}

func newLines(r io.Reader, size int64) *lines {
	return &lines{r: bufio.NewReaderSize(r, int(min(size+1, maxLine)))}
}

// next moves to the next line that is not blank, or returns io.EOF.
func (l *lines) next() error {
	for {
		line, err := l.r.ReadSlice('\n')
		if errors.Is(err, bufio.ErrBufferFull) {
			return longLine(l.number + 1)
		}
		if err != nil && (len(line) == 0 || !ended(err)) {
			return err
		}
		l.offset += int64(len(line))
		if l.number++; l.number == 1 {
			line = bytes.TrimPrefix(line, []byte(byteOrderMark))
		}
		if l.rest = line; l.more() {
			return nil
		}
	}
}

// more reports whether this line has another word.
func (l *lines) more() bool {
	for len(l.rest) > 0 && l.rest[0] <= ' ' {
		l.rest = l.rest[1:]
	}
	return len(l.rest) > 0
}

// word takes this line's next word, which is empty at its end.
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

// decoded gives UTF-8 without a byte order mark. Most files are that already, and are not copied.
func decoded(r io.Reader, size int64) *bufio.Reader {
	room := int(min(2*size+16, maxLine))
	text := bufio.NewReaderSize(r, room)
	lead, _ := text.Peek(len(byteOrderMark))
	if string(lead) == byteOrderMark {
		_, _ = text.Discard(len(lead)) // they are in the buffer
	} else if len(lead) > 0 && lead[0] >= 0xFE {
		return bufio.NewReaderSize(transform.NewReader(text, unicode.BOMOverride(transform.Nop)), room)
	}
	return text
}
