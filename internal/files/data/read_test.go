package data

import (
	"bytes"
	"encoding/binary"
	"io/fs"
	"math"
	"slices"
	"testing"

	"tandem/internal/elem"
)

func TestColumnsArePickedAndTheRestKept(t *testing.T) {
	const rows = 30000 // several chunks
	values := make([]float64, 3*rows)
	for i := range values {
		values[i] = float64(i)
	}
	a, err := Open("a.npy", inMemory(plain("'<f8'", "(30000, 3)", values)))
	if err != nil {
		t.Fatal(err)
	}
	dst := bytes.Repeat([]byte{0, 0, 0x80, 0x3f}, 4*rows)
	to := Layout{Type: elem.Type{Scalar: elem.Float, Width: 4}, Columns: []int{2, 0}, Stride: 3}
	if err := a.Read(dst, to); err != nil {
		t.Fatal(err)
	}
	for i := range rows {
		got, want := numbers(elem.Float, dst[16*i:][:16]), []float64{values[3*i+2], values[3*i], 1, 1}
		if !slices.Equal(got, want) {
			t.Fatalf("element %d is %v, want %v", i, got, want)
		}
	}
	wantRefusal(t, a.Read(dst[16:], to), "29999 elements")
	to.Columns = []int{3}
	wantRefusal(t, a.Read(dst, to), "no column 3")
}

func TestWideIntegersStayExact(t *testing.T) {
	const v = 1<<62 + 1
	for descr, to := range map[string]elem.Scalar{"'<i8'": elem.ULong, "'<u8'": elem.Long} {
		got, err := load(plain(descr, "()", []int64{v}), whole(to, 1))
		if err != nil || binary.LittleEndian.Uint64(got) != v {
			t.Errorf("%s to %s: got %x, %v", descr, to, got, err)
		}
	}
}

func TestScaleAppliesToFloatsAlone(t *testing.T) {
	to := whole(elem.UChar, 1)
	to.Scale = 255
	for want, file := range map[string][]byte{
		"\x00\x80\xff": plain("'<f4'", "(3,)", []float32{0, 0.5, 1}),
		"\x07\xc8":     plain("'<i2'", "(2,)", []int16{7, 200}),
		"\x01\x00":     plain("'|b1'", "(2,)", []bool{true, false}),
	} {
		if got, err := load(file, to); err != nil || string(got) != want {
			t.Errorf("got %x, %v; want %x", got, err, want)
		}
	}
}

func TestMisfitsNameTheElement(t *testing.T) {
	for _, c := range []struct {
		file []byte
		to   Layout
		want string
	}{
		{plain("'<f8'", "(2, 2)", []float64{1, 2, 3, 4.5}), whole(elem.Int, 2), "element 1, column 1: 4.5 is not a whole"},
		{plain("'<f4'", "(1,)", []float32{float32(math.NaN())}), whole(elem.Int, 1), "element 0: NaN"},
		{plain("'<f8'", "(2,)", []float64{math.Inf(1), 1e300}), whole(elem.Float, 1), "element 1: 1e+300 does not fit"},
		{plain("'<i2'", "(2,)", []int16{255, 256}), whole(elem.UChar, 1), "element 1: 256 does not fit"},
		{plain("'<i8'", "(1,)", []int64{-1}), whole(elem.ULong, 1), "-1 does not fit"},
		{plain("'<u8'", "(1,)", []uint64{1<<63 + 1}), whole(elem.Long, 1), "9223372036854775809 does not fit"},
	} {
		_, err := load(c.file, c.to)
		wantRefusal(t, err, c.want)
	}
}

func TestFileChangedAfterOpening(t *testing.T) {
	file := plain("'<f4'", "(1,)", []float32{1})
	a, err := Open("a.npy", func() (fs.File, error) { return inMemory(file)() })
	if err != nil {
		t.Fatal(err)
	}
	file = plain("'<i4'", "(1,)", []int32{1})
	wantRefusal(t, a.Read(make([]byte, 4), whole(elem.Float, 1)), "changed")
}

func TestASurveyBoundsAllValuesAndSamplesTheLastOfEachRun(t *testing.T) {
	const rows = 100001 // They fill several chunks, and the last run is short.
	values := make([]float32, 2*rows)
	for i := range rows {
		values[2*i], values[2*i+1] = float32(i), float32(i%7)
	}
	values[1], values[3], values[5], values[2*70001+1] = float32(math.NaN()), float32(math.Inf(-1)), float32(math.Inf(1)), -3
	a, err := Open("a.npy", inMemory(plain("'<f4'", "(100001, 2)", values)))
	if err != nil {
		t.Fatal(err)
	}
	s, err := a.Survey(whole(elem.Float, 2), 4)
	if err != nil || !slices.Equal(s.Low, []float64{0, -3}) || !slices.Equal(s.High, []float64{100000, 6}) || !slices.Equal(s.Samples[0], []float64{32767, 65535, 98303, 100000}) {
		t.Errorf("got %v, %v", s, err)
	}
}
