package atoms

import (
	"bufio"
	"bytes"
	"io"
	"strconv"

	"tandem/internal/files/dataset"
	"tandem/internal/files/decode"
)

// headBytes is how much of a file IsXYZ and IsLAMMPS are given.
const headBytes = 4096

// text is a file of lines that can be read from any of them on. Its offsets count the bytes of UTF-8
// after any byte order mark.
type text struct {
	src     dataset.Source
	mark    int64 // This is the length of UTF-8's byte order mark, if there is one.
	isUTF16 bool
	lineEnd byte
	size    int64 // The text has at most so many bytes.
}

// place is the start of a line.
type place struct {
	offset int64
	line   int // So many lines come before it.
}

func placeOf(lines *decode.Lines) place { return place{lines.Offset, lines.Number} }

func newText(src dataset.Source) (text, error) {
	file, err := src.From(0)
	if err != nil {
		return text{}, err
	}
	defer file.Close()
	head, err := io.ReadAll(io.LimitReader(file, headBytes))
	t := text{src: src, lineEnd: decode.LineEndOf(asUTF8(head)), size: file.Size()}
	if bytes.HasPrefix(head, []byte("\ufeff")) {
		t.mark = 3
	}
	if bytes.HasPrefix(head, []byte("\xff\xfe")) || bytes.HasPrefix(head, []byte("\xfe\xff")) {
		t.isUTF16 = true
		t.size *= 2
	}
	return t, err
}

// asUTF8 returns the head of a file without its byte order mark.
func asUTF8(head []byte) []byte {
	plain, _ := io.ReadAll(decode.WithoutBOM(bytes.NewReader(head))) // What is in memory cannot fail to be read.
	return plain
}

// open returns the lines in so many bytes from a place on, and the file, which the caller closes.
func (t text) open(from place, size int64) (*decode.Lines, io.Closer, error) {
	file, err := t.src.From(t.mark)
	if err != nil {
		return nil, nil, err
	}
	var r io.Reader = io.NewSectionReader(file, from.offset, size)
	if t.isUTF16 { // Only decoding all that comes before can find a place in it.
		r = decode.WithoutBOM(file)
		_, _ = io.CopyN(io.Discard, r, from.offset) // If reading fails, it fails again for the lines.
		r = io.LimitReader(r, size)
	}
	buffered := bufio.NewReaderSize(r, int(min(size+1, decode.MaxLine)))
	return &decode.Lines{R: buffered, LineEnd: t.lineEnd, Number: from.line, Offset: from.offset}, file, nil
}

// skipLines passes over so many lines, counting their ends a block at a time.
func skipLines(lines *decode.Lines, count int) error {
	lineEnd := []byte{lines.LineEnd}
	for {
		block, _ := lines.R.Peek(min(4096, lines.R.Size())) // If reading fails, it fails again below.
		ends := bytes.Count(block, lineEnd)
		if len(block) == 0 || ends >= count {
			break
		}
		_, _ = lines.R.Discard(len(block)) // The block is in the buffer.
		lines.Offset += int64(len(block))
		lines.Number += ends
		count -= ends
	}
	for range count {
		if err := lines.NextLine(); err != nil {
			return err
		}
	}
	return nil
}

// split fills words with the first words of a row, and returns how many it found. Double quotes
// hold a word together. It is the inner loop of every array, so it does all in one call.
func split(row []byte, words [][]byte) int {
	i := 0
	for n := range words {
		for i < len(row) && row[i] <= ' ' {
			i++
		}
		if i == len(row) {
			return n
		}
		start := i
		if row[i] == '"' {
			if length := bytes.IndexByte(row[i+1:], '"'); length >= 0 {
				words[n] = row[i+1:][:length]
				i += length + 2
				continue
			}
		}
		for i < len(row) && row[i] > ' ' {
			i++
		}
		words[n] = row[start:i]
	}
	return len(words)
}

// allWords splits a whole row into the room of an earlier result, which may be nil.
func allWords(row []byte, room [][]byte) [][]byte {
	for room = room[:cap(room)]; ; room = make([][]byte, 2*len(room)+8) {
		if n := split(row, room); n < len(room) {
			return room[:n]
		}
	}
}

// countOf reads a line that has a count and nothing else.
func countOf(line []byte) (count int, ok bool) {
	var words [2][]byte
	if split(line, words[:]) != 1 {
		return 0, false
	}
	count, err := strconv.Atoi(string(words[0]))
	return count, err == nil && count >= 0
}

func isNumber(word []byte) bool {
	_, ok := decode.Float(word)
	return ok
}

// leadingNumbers counts the words before the first that is no number.
func leadingNumbers(words [][]byte) int {
	n := 0
	for n < len(words) && isNumber(words[n]) {
		n++
	}
	return n
}
