package data

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/files/decode"
)

func TestRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		typ := rapid.SampledFrom(elem.Types()).Draw(t, "type")
		shape := rapid.SliceOfN(rapid.IntRange(0, 3), 0, 3).Draw(t, "shape")
		n := decode.Count(shape) * typ.Size()
		src := rapid.SliceOfN(rapid.Byte(), n, n).Draw(t, "bytes")
		var file bytes.Buffer
		if err := WriteNPY(&file, typ, shape, src); err != nil {
			t.Fatal(err)
		}
		for element := range slices.Chunk(src, typ.Size()) {
			clear(element[typ.Width*typ.Scalar.Size():])
		}
		if typ.Width > 1 {
			shape = append(shape, typ.Width)
		}
		a, err := Open("a.npy", inMemory(file.Bytes()))
		if err != nil || !slices.Equal(a.Shape, shape) || a.Scalar != typ.Scalar {
			t.Fatalf("opened %+v, %v", a, err)
		}
		if got, err := load(file.Bytes(), whole(typ.Scalar, typ.Width)); err != nil || !bytes.Equal(got, src) {
			t.Fatalf("got %x, %v; want %x", got, err, src)
		}
	})
}

func TestEveryEncodingGivesTheSameValues(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		from := rapid.SampledFrom(elem.Types()).Draw(t, "from").Scalar
		to := rapid.SampledFrom(elem.Types()).Draw(t, "to").Scalar
		shape := rapid.SliceOfN(rapid.IntRange(1, 5), 3, 3).Draw(t, "shape")
		endian := rapid.SampledFrom([]string{"<", ">"}).Draw(t, "endian")
		fortran := rapid.SampledFrom([]string{"True", "False"}).Draw(t, "fortran")
		want := make([]float64, decode.Count(shape))
		raw := make([]byte, len(want)*from.Size())
		for i := range want {
			at := i
			if fortran == "True" {
				at = i/(shape[1]*shape[2]) + shape[0]*(i/shape[2]%shape[1]+shape[1]*(i%shape[2]))
			}
			want[i] = float64(i)
			scalar := raw[at*from.Size():][:from.Size()]
			if err := from.Put(scalar, want[i]); err != nil {
				t.Fatal(err)
			}
			if endian == ">" {
				slices.Reverse(scalar)
			}
		}
		header := fmt.Sprintf(`{"shape":%s,"fortran_order":%s,"descr":"%s%s"}`, Tuple(shape), fortran, endian, npyCode(from))
		got, err := load(npyFile(rapid.ByteRange(1, 3).Draw(t, "version"), header, raw), whole(to, 1))
		if err != nil || !slices.Equal(numbers(to, got), want) {
			t.Fatalf("got %v, %v", numbers(to, got), err)
		}
	})
}

func badFiles() map[string][]byte {
	return map[string][]byte{
		"not a NumPy file":   {},
		"version 4":          npyFile(4, "{}", nil),
		"ends too soon":      []byte(npyMagic + "\x02\x00\xff\xff\xff\xff"),
		"damaged: \"{}":      npyFile(1, "{}", nil),
		"header is damaged":  plain("'<f4'", "(-1,)", []byte{}),
		"complex":            plain("'<c8'", "(0,)", []byte{}),
		"objects":            plain("'|O'", "(0,)", []byte{}),
		"not a number":       plain("'<U3'", "(0,)", []byte{}),
		"several arrays":     plain("[('x', '<f4'), ('y', '<f4', (2,))]", "(0,)", []byte{}),
		"only 7 B":           plain("'<f4'", "(2,)", make([]byte, 7)),
		"promises (42949672": plain("'<f4'", "(4294967296, 4294967296)", make([]byte, 8)),
	}
}

func wantRefusal(t *testing.T, err error, words string) {
	t.Helper()
	e, ok := errors.AsType[*fault.Error](err)
	if !ok || e.Kind != fault.Input || e.Pos.File == "" || e.Fix == "" || !strings.Contains(e.Error(), words) {
		t.Errorf("got %v, want bad input with a place, a remedy and %q", err, words)
	}
}

func TestBadFilesAreRefusedOnOpening(t *testing.T) {
	for words, file := range badFiles() {
		_, err := Open("a.npy", inMemory(file))
		wantRefusal(t, err, words)
	}
	_, err := Open("a.xls", inMemory(nil))
	wantRefusal(t, err, "this is a spreadsheet")
}

func FuzzNPY(f *testing.F) {
	for _, file := range badFiles() {
		f.Add(file)
	}
	f.Add(npyFile(3, "{'descr':'>i2','fortran_order':True,'shape':(2L,2L)}", make([]byte, 8)))
	f.Add(plain("'<f16'", "(2,)", []uint64{1 << 63, 0x3FFF, 3 << 62, 0xC000}))
	f.Fuzz(func(t *testing.T, file []byte) {
		a, err := Open("a.npy", inMemory(file))
		if err != nil {
			wantRefusal(t, err, "a.npy")
			return
		}
		if n := decode.Count(a.Shape); n < 0 || n*a.Scalar.Size() > len(file) {
			t.Fatalf("accepted shape %v in %d bytes", a.Shape, len(file))
		}
		if _, err := load(file, whole(elem.Double, 1)); err != nil && !strings.Contains(err.Error(), "long doubles") {
			t.Fatalf("opened, but did not load: %v", err)
		}
	})
}
