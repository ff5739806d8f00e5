package decode

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"

	"tandem/internal/elem"
)

// printedNaN has the sign and the remark that C may add, as in -nan(ind).
var printedNaN = regexp.MustCompile(`(?i)\A[-+]?nan(\(\w*\))?\z`)

// Float reads a number as C or Fortran prints it, nan and inf too.
func Float(word []byte) (v float64, ok bool) {
	if v, _, ok := ParseDecimal(word, '.'); ok {
		return v, true
	}
	if string(word) == "-nan" { // A file may be full of these, and an error allocates.
		return math.NaN(), true
	}
	v, err := strconv.ParseFloat(string(word), 64)
	if err != nil && printedNaN.Match(word) {
		return math.NaN(), true
	}
	if err != nil && bytes.ContainsAny(word, "dD") { // This is Fortran's letter for the exponent.
		v, err = strconv.ParseFloat(strings.Replace(strings.ToLower(string(word)), "d", "e", 1), 64)
	}
	return v, err == nil && bytes.IndexByte(word, '_') < 0 // Only Go allows an underscore.
}

// PutWord stores the number that a word spells, and reports whether it is one that the type holds.
// An integer of 64 bits keeps all its digits.
func PutWord(dst []byte, scalar elem.Scalar, word []byte) bool {
	if len(word) > DoubleDigits && (scalar == elem.Long || scalar == elem.ULong) {
		if v, err := strconv.ParseInt(string(word), 10, 64); err == nil {
			return scalar.PutInt(dst, v) == nil
		}
		if v, err := strconv.ParseUint(string(word), 10, 64); err == nil {
			binary.LittleEndian.PutUint64(dst, v)
			return scalar == elem.ULong
		}
		if !bytes.ContainsAny(word, ".eEdD") { // As a double it might round into the type's range.
			return false
		}
	}
	v, ok := Float(word)
	return ok && scalar.Put(dst, v) == nil
}

// Words returns a stream of count little-endian scalars, read from text in which blanks or line ends
// part them. Messages call them what, as in "the array p".
func Words(text io.Reader, scalar elem.Scalar, count int, what string) io.Reader {
	words := bufio.NewScanner(text)
	words.Buffer(make([]byte, 1<<16), MaxLine)
	words.Split(splitWords)
	size, done := scalar.Size(), 0
	return NewBatches(count, size, func(batch []byte) error {
		for ; len(batch) > 0; batch = batch[size:] {
			hasWord := words.Scan()
			if err := words.Err(); err != nil && !IsEOF(err) && !errors.Is(err, bufio.ErrTooLong) { // It may have cut the word short.
				return err
			}
			if !hasWord {
				return Refuse("%s ends after %d of its %d values", what, done, count).Try(CutShortRemedy)
			}
			if !PutWord(batch, scalar, words.Bytes()) {
				return Refuse("value %d of %s is %.40q, which is no %s", done, what, words.Bytes(), scalar).Try("Correct it, or export the file again.")
			}
			done++
		}
		return nil
	})
}

// splitWords is bufio.ScanWords for ASCII, which is several times as fast.
func splitWords(text []byte, atEOF bool) (advance int, word []byte, err error) {
	start := 0
	for start < len(text) && text[start] <= ' ' {
		start++
	}
	end := start
	for end < len(text) && text[end] > ' ' {
		end++
	}
	if end == start || end == len(text) && !atEOF {
		return start, nil, nil
	}
	return end, text[start:end], nil
}
