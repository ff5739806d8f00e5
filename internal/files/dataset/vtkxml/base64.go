package vtkxml

import (
	"bytes"
	"encoding/base64"
	"errors"
	"io"

	"tandem/internal/files/decode"
)

var errNotBase64 = errors.New("its text is not base64")

// base64Reader decodes text up to the next tag. Unlike the standard library's reader, it skips all
// blanks and goes on after padding, so it need not know whether a header was encoded apart from its data.
type base64Reader struct {
	r       io.Reader
	text    []byte // Between reads this has the characters of an incomplete group of four.
	decoded []byte
	ready   []byte // This part of decoded has not been read.
	err     error  // It is returned once ready is empty.
}

// newBase64Reader reads so many bytes of text at a time.
func newBase64Reader(r io.Reader, chunk int) *base64Reader {
	return &base64Reader{r: r, text: make([]byte, 0, chunk+4), decoded: make([]byte, chunk+4)}
}

func (b *base64Reader) Read(p []byte) (int, error) {
	for len(b.ready) == 0 {
		if b.err != nil {
			return 0, b.err
		}
		b.err = b.fill()
	}
	n := copy(p, b.ready)
	b.ready = b.ready[n:]
	return n, nil
}

func (b *base64Reader) fill() error {
	n, readErr := io.ReadFull(b.r, b.text[len(b.text):cap(b.text)])
	text := b.text[:len(b.text)+n]
	if tag := bytes.IndexByte(text, '<'); tag >= 0 {
		text, readErr = text[:tag], io.EOF
	}
	text = withoutBlanks(text)
	if decode.IsEOF(readErr) {
		readErr = io.EOF
	}
	b.ready = b.decoded[:0]
	for len(text) >= 4 {
		end := len(text) &^ 3
		if padding := bytes.IndexByte(text[:end], '='); padding >= 0 {
			end = padding&^3 + 4
		}
		n, err := base64.StdEncoding.Decode(b.decoded[len(b.ready):], text[:end])
		b.ready = b.decoded[:len(b.ready)+n]
		if err != nil {
			return errNotBase64
		}
		text = text[end:]
	}
	b.text = append(b.text[:0], text...)
	return readErr
}

// withoutBlanks removes the blanks in place. Most chunks have none, which IndexByte sees quickly.
func withoutBlanks(text []byte) []byte {
	hasBlanks := false
	for _, blank := range []byte(" \t\r\n") {
		hasBlanks = hasBlanks || bytes.IndexByte(text, blank) >= 0
	}
	if !hasBlanks {
		return text
	}
	kept := text[:0]
	for _, c := range text {
		if c > ' ' {
			kept = append(kept, c)
		}
	}
	return kept
}
