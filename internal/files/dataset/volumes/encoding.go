package volumes

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"compress/gzip"
	"compress/zlib"
	"encoding/hex"
	"io"

	"tandem/internal/files/decode"
)

// encoding is how scalars are written in a file, by the name that messages use.
type encoding string

const (
	rawEncoding   encoding = "raw"
	textEncoding  encoding = "text"
	hexEncoding   encoding = "hex"
	gzipEncoding  encoding = "gzip"
	zlibEncoding  encoding = "zlib"
	bzip2Encoding encoding = "bzip2"
)

const (
	// maxBzip2Ratio is the most bytes that one compressed byte can stand for. A block takes more
	// than 20 bytes, and unpacks to less than 46 MB.
	maxBzip2Ratio = 46_000_000 / 20

	gzipMagic = "\x1f\x8b"
)

func (e encoding) isCompressed() bool {
	return e == gzipEncoding || e == zlibEncoding || e == bzip2Encoding
}

// leastBytes is the shortest that so many scalars of this size can be in a file.
func (e encoding) leastBytes(count, size int) int64 {
	plain := int64(count) * int64(size)
	switch e {
	case textEncoding:
		return 2*int64(count) - 1
	case hexEncoding:
		return 2 * plain
	case gzipEncoding, zlibEncoding:
		return plain/decode.MaxDeflateRatio + 1
	case bzip2Encoding:
		return plain/maxBzip2Ratio + 1
	}
	return plain
}

// decoder returns the bytes that compressed or hexadecimal data stands for.
func (e encoding) decoder(data io.Reader) (io.Reader, error) {
	buffered := bufio.NewReaderSize(data, 1<<15)
	magic, _ := buffered.Peek(len(gzipMagic)) // If reading fails, it fails again below.
	switch {
	case e == hexEncoding:
		return hex.NewDecoder(withoutBlanks{buffered}), nil
	case e == bzip2Encoding:
		return bzip2.NewReader(buffered), nil
	case e == gzipEncoding || isGzip(magic): // ITK takes gzip where a MetaImage should have zlib.
		return gzip.NewReader(buffered)
	}
	return zlib.NewReader(buffered)
}

func isGzip(head []byte) bool { return bytes.HasPrefix(head, []byte(gzipMagic)) }

// withoutBlanks drops blanks and line ends.
type withoutBlanks struct{ r io.Reader }

func (w withoutBlanks) Read(p []byte) (kept int, err error) {
	for kept == 0 && err == nil && len(p) > 0 {
		var n int
		n, err = w.r.Read(p)
		for _, c := range p[:n] {
			if c > ' ' {
				p[kept] = c
				kept++
			}
		}
	}
	return kept, err
}

// wordCounter counts the words that pass through it. Package decode reads ahead, so the words that
// it leaves cannot be found by reading on after it.
type wordCounter struct {
	r      io.Reader
	words  int
	inWord bool
}

func (w *wordCounter) Read(p []byte) (int, error) {
	n, err := w.r.Read(p)
	for _, c := range p[:n] {
		if c > ' ' && !w.inWord {
			w.words++
		}
		w.inWord = c > ' '
	}
	return n, err
}

// exceeds reads on until it knows whether the text has more than so many words.
func (w *wordCounter) exceeds(words int) (bool, error) {
	for w.words <= words {
		if _, err := io.CopyN(io.Discard, w, 4096); err != nil {
			return w.words > words, err
		}
	}
	return true, nil
}
