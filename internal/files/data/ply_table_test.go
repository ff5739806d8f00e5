package data

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"testing"

	"tandem/internal/elem"
	"tandem/internal/files/decode"
)

// pointCloud has rows of 13 bytes, which straddle any chunk.
func pointCloud(format string, n int) []byte {
	rows := make([][]any, n)
	for i := range rows {
		rows[i] = []any{uint8(i), float32(i), float32(-i), float32(0.5)}
	}
	return plyOf(format, fmt.Sprintf("element vertex %d\nproperty uchar red\nproperty float x\nproperty float y\nproperty float z\n", n), rows...)
}

func openTable(tb testing.TB, file []byte) *Array {
	tb.Helper()
	a, err := Open("a.ply", inMemory(file))
	if err != nil {
		tb.Fatal(err)
	}
	return a
}

func readTable(t *testing.T, a *Array, to Layout) []byte {
	t.Helper()
	dst := make([]byte, decode.Count(a.Shape)/to.Stride*to.Type.Size())
	if err := a.Read(dst, to); err != nil {
		t.Fatal(err)
	}
	return dst
}

func TestPLYTableLeavesOutListsAndOtherElements(t *testing.T) {
	for _, format := range plyFormats() {
		a := openTable(t, awkwardPLY(format))
		if got := fmt.Sprint(a.Shape, a.Columns, a.Default); got != "[5 6] [blue z x red y green] [2 4 1]" || a.Scalar != elem.Double {
			t.Fatalf("%s: opened %s of %s", format, got, a.Scalar)
		}
		got := numbers(elem.Float, readTable(t, a, Layout{Type: elem.Type{Scalar: elem.Float, Width: 2}, Columns: []int{2, 1}, Stride: 6}))
		if !slices.Equal(got, []float64{0.5, -3, 1.5, 300, 2.5, 0, 3.5, 0, 4.5, 1}) {
			t.Errorf("%s: got %v", format, got)
		}
	}
}

func TestPLYTableOfSeveralChunks(t *testing.T) {
	const rows = 30000
	var want []float64
	for i := range rows {
		want = append(want, float64(i%256), float64(i), float64(-i), 0.5)
	}
	for _, format := range plyFormats() {
		a := openTable(t, pointCloud(format, rows))
		for _, to := range []Layout{whole(elem.Float, 4), whole(elem.Float, 1), whole(elem.Double, 2)} {
			if got := numbers(to.Type.Scalar, readTable(t, a, to)); !slices.Equal(got, want) {
				t.Errorf("%s as %s: the values differ", format, to.Type)
			}
		}
	}
}

func TestPLYColumnsKeepTheirOwnTypes(t *testing.T) {
	const id = 1<<62 + 1
	for _, format := range plyFormats() {
		a := openTable(t, plyOf(format, "element vertex 1\nproperty uchar red\nproperty float green\nproperty int64 id\n", []any{uint8(200), float32(0.5), int64(id)}))
		if a.Default != nil {
			t.Errorf("%s: without an x, the default is %v", format, a.Default)
		}
		colors := Layout{Type: elem.Type{Scalar: elem.UChar, Width: 2}, Columns: []int{0, 1}, Stride: 3, Scale: 255}
		if got := readTable(t, a, colors); !bytes.Equal(got, []byte{200, 128}) {
			t.Errorf("%s: the scaled colours are %v", format, got)
		}
		ids := Layout{Type: elem.Type{Scalar: elem.ULong, Width: 1}, Columns: []int{2}, Stride: 3}
		if got := binary.LittleEndian.Uint64(readTable(t, a, ids)); got != id {
			t.Errorf("%s: the id is %d", format, got)
		}
	}
}

func TestBadPLYTablesAreRefused(t *testing.T) {
	_, err := Open("a.ply", inMemory(plyOf(plyASCII, "element face 0\n")))
	wantRefusal(t, err, "no vertex properties")
	file := pointCloud(plyBig, 3)
	_, err = Open("a.ply", inMemory(file[:len(file)-1]))
	wantRefusal(t, err, "a.ply:3: the header promises 3 of element vertex, but only 38 B")
	a := openTable(t, []byte(strings.Replace(plyTriangle, "1.5", "one", 1)))
	wantRefusal(t, a.Read(make([]byte, 36), whole(elem.Float, 1)), `a.ply:12: vertex 2: y is "one"`)
}
