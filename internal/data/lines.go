package data

import (
	"bufio"
	"bytes"
	"errors"
	"io"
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
