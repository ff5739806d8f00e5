package decode

import (
	"bytes"
	"errors"
	"io"
	"math"
	"strings"
	"testing"
	"testing/iotest"

	"tandem/internal/elem"
)

func TestFloatReadsWhatProgramsPrint(t *testing.T) {
	nan := math.NaN()
	for word, want := range map[string]float64{
		"1.5D+02": 150, "-.5": -0.5, "+3.": 3, "1E-3": 0.001, "-Infinity": math.Inf(-1), "0.1000000000000000055511151231257827": 0.1,
		"0.12345678901234567890123D+01": 1.2345678901234567890123, "NaN": nan, "-nan": nan, "-NAN": nan, "+nan": nan, "-nan(ind)": nan,
	} {
		if got, ok := Float([]byte(word)); !ok || got != want && !(math.IsNaN(got) && math.IsNaN(want)) {
			t.Errorf("%s is %v, %v", word, got, ok)
		}
	}
	for _, word := range []string{"", "-", "1,5", "1e", "1e999", "nano", "1_000", "****"} {
		if got, ok := Float([]byte(word)); ok {
			t.Errorf("%q is %v", word, got)
		}
	}
}

func TestPutWordKeepsOrRefuses(t *testing.T) {
	dst := make([]byte, 8)
	for word, scalar := range map[string]elem.Scalar{"-9223372036854775807": elem.Long, "9223372036854775809": elem.ULong} {
		if !PutWord(dst, scalar, []byte(word)) || string(dst) != "\x01\x00\x00\x00\x00\x00\x00\x80" {
			t.Errorf("%s is %x", word, dst)
		}
	}
	for word, scalar := range map[string]elem.Scalar{
		"256": elem.UChar, "1.5": elem.Int, "nan": elem.Int, "1e39": elem.Float, "9223372036854775808": elem.Long,
		"-9223372036854775809": elem.Long, "-9007199254740993": elem.ULong, "18446744073709551616": elem.ULong,
	} {
		if PutWord(dst, scalar, []byte(word)) {
			t.Errorf("%s is taken as %s", word, scalar)
		}
	}
}

func TestWords(t *testing.T) {
	read := func(text io.Reader) ([]byte, error) { return io.ReadAll(Words(text, elem.UChar, 3, "p")) }
	if got, err := read(iotest.OneByteReader(strings.NewReader(" 1\t20\r\n\n3"))); err != nil || !bytes.Equal(got, []byte{1, 20, 3}) {
		t.Errorf("got %v, %v", got, err)
	}
	for text, want := range map[string]string{"1 2 ": "p ends after 2 of its 3", "1 x 3": `value 1 of p is "x"`} {
		if _, err := read(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", text, err)
		}
	}
	broken := errors.New("broken")
	if got, err := read(io.MultiReader(strings.NewReader("1 2 3"), iotest.ErrReader(broken))); !errors.Is(err, broken) {
		t.Errorf("a word that an error cuts short gives %v, %v", got, err)
	}
}

func TestSwapped(t *testing.T) {
	for size, want := range map[int]string{1: "abcdefghijklmnop", 2: "badcfehgjilknmpo", 4: "dcbahgfelkjiponm", 8: "hgfedcbaponmlkji", 16: "ponmlkjihgfedcba"} {
		got := make([]byte, 16)
		if _, err := io.ReadFull(Swapped(iotest.OneByteReader(strings.NewReader("abcdefghijklmnop")), size), got); err != nil || string(got) != want {
			t.Errorf("in scalars of %d: got %s, %v", size, got, err)
		}
		if _, err := io.ReadFull(Swapped(strings.NewReader("abcdefghijklmno"), size), got); err == nil {
			t.Errorf("a cut scalar of %d is taken", size)
		}
	}
}

func TestBatchesHoldWholeRows(t *testing.T) {
	for _, rowBytes := range []int{100_003, ChunkBytes + 1} {
		var want []byte
		got, err := io.ReadAll(NewBatches(5, rowBytes, func(batch []byte) error {
			for at := 0; at < len(batch); at += rowBytes {
				batch[at+rowBytes-1] = byte(len(want)/rowBytes + at)
			}
			want = append(want, batch...)
			return nil
		}))
		if err != nil || len(got) != 5*rowBytes || !bytes.Equal(got, want) {
			t.Errorf("rows of %d: got %d bytes, %v", rowBytes, len(got), err)
		}
	}
}
