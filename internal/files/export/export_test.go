package export

import (
	"bytes"
	"encoding/binary"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"

	"tandem/internal/elem"
	"tandem/internal/files/data"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the command line can still give another
	m.Run()
}

// field has any bits in its components, except that a NaN's payload need not survive as text.
func field(t *rapid.T, name string, kind elem.Type, axes []int) Field {
	f := Field{Name: name, Type: kind, Axes: axes}
	size := kind.Scalar.Size()
	for range f.count() {
		for range kind.Width {
			lane := rapid.SliceOfN(rapid.Byte(), size, size).Filter(func(b []byte) bool { return !math.IsNaN(kind.Scalar.Get(b)) })
			f.Contents = append(f.Contents, lane.Draw(t, "lane")...)
		}
		f.Contents = append(f.Contents, make([]byte, (kind.Lanes()-kind.Width)*size)...)
	}
	return f
}

func written(t rapid.TB, name string, fields ...Field) []byte {
	var file bytes.Buffer
	format, err := For(name, fields)
	if err == nil {
		err = format.Write(&file, Set{Fields: fields})
	}
	if err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

// readsBack has Tandem's reader take a field from a file's columns, starting at first.
func readsBack(t *rapid.T, name string, file []byte, f Field, first, stride int) {
	files := fstest.MapFS{name: {Data: file}}
	array, err := data.Options{Separator: ',', Decimal: '.'}.Open(name, func() (fs.File, error) { return files.Open(name) })
	if err != nil {
		t.Fatalf("%v\n%q", err, file)
	}
	layout, got := data.Layout{Type: f.Type, Stride: stride}, make([]byte, len(f.Contents))
	for i := range f.Type.Width {
		layout.Columns = append(layout.Columns, first+i)
	}
	if err := array.Read(got, layout); err != nil || !bytes.Equal(got, f.Contents) {
		t.Fatalf("%s %s came back as %v (%v), and was %v\n%q", f.Type, f.Name, got, err, f.Contents, file)
	}
}

var (
	anyType = rapid.SampledFrom(elem.Types())
	anyAxes = rapid.SliceOfN(rapid.IntRange(1, 3), 1, 3)
)

func TestNPYRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f := field(t, "a", anyType.Draw(t, "type"), anyAxes.Draw(t, "axes"))
		readsBack(t, "a.npy", written(t, "a.npy", f), f, 0, f.Type.Width)
	})
}

func TestCSVRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		axes, cells := anyAxes.Draw(t, "axes"), 0
		if len(axes) > 1 {
			cells = len(axes)
		}
		a, b := field(t, "a", anyType.Draw(t, "type"), axes), field(t, "b", anyType.Draw(t, "type"), axes)
		file, stride := written(t, "a.csv", a, b), cells+a.Type.Width+b.Type.Width
		readsBack(t, "a.csv", file, a, cells, stride)
		readsBack(t, "a.csv", file, b, cells+a.Type.Width, stride)
	})
}

func TestPLYRoundTrip(t *testing.T) {
	fitting := anyType.Filter(func(t elem.Type) bool { return t.Scalar.Real() || t.Scalar.Size() < 8 })
	rapid.Check(t, func(t *rapid.T) {
		axes := anyAxes.Draw(t, "axes")
		pos := field(t, "pos", fitting.Filter(func(t elem.Type) bool { return t.Width >= 2 && t.Width <= 4 }).Draw(t, "position"), axes)
		other, first := field(t, "other", fitting.Draw(t, "type"), axes), max(3, pos.Type.Width)
		file := written(t, "a.ply", pos, other)
		readsBack(t, "a.ply", file, pos, 0, first+other.Type.Width)
		readsBack(t, "a.ply", file, other, first, first+other.Type.Width)
	})
}

func TestPVDRoundTrip(t *testing.T) {
	// XML has no way to write the other control characters.
	name := rapid.StringMatching(`[\t\n\r -~é熱]*`)
	rapid.Check(t, func(t *rapid.T) {
		entries := rapid.SliceOf(rapid.Custom(func(t *rapid.T) Entry { return Entry{rapid.Float64().Draw(t, "time"), name.Draw(t, "file")} })).Draw(t, "entries")
		var file bytes.Buffer
		if err := StartPVD(&file, entries); err != nil {
			t.Fatal(err)
		}
		file.WriteString(EndOfPVD)
		if back, err := ReadPVD(&file); err != nil || !slices.Equal(back, entries) {
			t.Fatalf("got %v, %v", back, err)
		}
	})
}

func TestColumnsGetNamesOfTheirOwn(t *testing.T) {
	zeros := func(name string, width int) Field {
		return Field{Name: name, Type: elem.Type{Scalar: elem.Int, Width: width}, Axes: []int{1, 1}, Contents: make([]byte, 4*width)}
	}
	if got, want := string(written(t, "a.CSV", zeros("i", 1), zeros("u", 2), zeros("u_x", 1))), "i,j,i.value,u.x,u.y,u_x\n0,0,0,0,0,0\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := string(written(t, "a.ply", zeros("pos", 2), zeros("x", 1))); !strings.Contains(got, "int x\nproperty int y\nproperty int z\nproperty int x.value\n") {
		t.Errorf("got %q", got)
	}
}

func TestVTKGetsVectorsOfThree(t *testing.T) {
	of := func(name string, width int, values ...byte) Field {
		return Field{Name: name, Type: elem.Type{Scalar: elem.Char, Width: width}, Axes: []int{1}, Contents: values}
	}
	got := string(written(t, "a.vti", of("v", 2, 1, 2), of("v_xyz", 1, 3), of("q", 4, 4, 5, 6, 7)))
	const length = "\x00\x00\x00\x00\x00\x00\x00"
	for _, want := range []string{
		`Vectors="v_xyz_" Scalars="v_xyz"`, `Name="v" NumberOfComponents="2"`, `Name="v_xyz_" NumberOfComponents="3"`, `Name="q_xyz" NumberOfComponents="3"`,
		"\x03" + length + "\x01\x02\x00", "\x03" + length + "\x04\x05\x06\n",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in %q", want, got)
		}
	}
	if got := string(written(t, "a.vtp", of("pos", 4, 1, 2, 3, 4), of("pos_w", 1, 5))); !strings.Contains(got, `Name="pos_w" NumberOfComponents="1" format="appended" offset="9"`) {
		t.Errorf("the buffer pos_w has lost its name in %q", got)
	}
}

func BenchmarkMillionPoints(b *testing.B) {
	f := Field{Name: "pos", Type: elem.Type{Scalar: elem.Float, Width: 4}, Axes: []int{1e6}, Contents: make([]byte, 16e6)}
	for i := range 4_000_000 {
		_ = elem.Float.Put(f.Contents[4*i:], math.Sin(float64(i))) // a sine fits
	}
	for _, extension := range []string{"ply", "vtp", "vti", "csv"} {
		b.Run(extension, func(b *testing.B) {
			format, err := For(fmt.Sprint("a.", extension), []Field{f})
			for b.SetBytes(16e6); err == nil && b.Loop(); {
				err = format.Write(io.Discard, Set{Fields: []Field{f}})
			}
			if err != nil {
				b.Fatal(err)
			}
		})
	}
}

// fortranOrder gives the bytes of a .npy file of a table, column by column.
func fortranOrder(file []byte, rows, columns, size int) []byte {
	start := len(file) - rows*columns*size
	turned := bytes.Replace(file[:start:start], []byte("False"), []byte("True "), 1)
	for c := range columns {
		for r := range rows {
			turned = append(turned, file[start+(r*columns+c)*size:][:size]...)
		}
	}
	return turned
}

func TestReadNPYUndoesWritingInEitherOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		kind := rapid.SampledFrom(elem.Types()).Draw(t, "type")
		rows := rapid.IntRange(1, 9).Draw(t, "rows")
		f := field(t, "u", kind, []int{rows})
		file := written(t, "u.npy", f)
		for _, file := range [][]byte{file, fortranOrder(file, rows, kind.Width, kind.Scalar.Size())} {
			var stored bytes.Buffer
			if err := f.ReadNPY(&stored, bytes.NewReader(file)); err != nil || !bytes.Equal(stored.Bytes(), f.Contents) {
				t.Fatalf("%v: got %v, want %v", err, stored.Bytes(), f.Contents)
			}
		}
		cut := rapid.IntRange(0, len(file)-1).Draw(t, "cut")
		if err := f.ReadNPY(io.Discard, bytes.NewReader(file[:cut])); err == nil {
			t.Fatalf("%d of %d bytes were taken for the whole", cut, len(file))
		}
	})
}

func TestReadNPYSubtractsTheOrigin(t *testing.T) {
	f := Field{Name: "pos", Type: elem.Type{Scalar: elem.Float, Width: 2}, Axes: []int{2}, Origin: data.Origin{At: []elem.Number{{5e6}}}}
	f.Contents, _ = binary.Append(nil, binary.LittleEndian, []float32{0.125, 3, -7.5, 4})
	file := written(t, "pos.npy", f)
	if first := math.Float64frombits(binary.LittleEndian.Uint64(file[len(file)-32:])); first != 5000000.125 || f.DType() != "<f8" {
		t.Fatalf("the file starts with %v, as %v", first, f.DType())
	}
	var stored bytes.Buffer
	if err := f.ReadNPY(&stored, bytes.NewReader(file)); err != nil || !bytes.Equal(stored.Bytes(), f.Contents) {
		t.Errorf("%v: got %v, want %v", err, stored.Bytes(), f.Contents)
	}
	plain := f
	plain.Origin = data.Origin{}
	if err := f.ReadNPY(io.Discard, bytes.NewReader(written(t, "pos.npy", plain))); err == nil || !strings.Contains(err.Error(), "has an origin") {
		t.Errorf("floats, which cannot hold the origin too, gave %v", err)
	}
}

func FuzzReadNPY(f *testing.F) {
	field := Field{Name: "u", Type: elem.Type{Scalar: elem.Float, Width: 3}, Axes: []int{2}, Contents: make([]byte, 32)}
	file := written(f, "u.npy", field)
	f.Add(file)
	f.Add(fortranOrder(file, 2, 3, 4))
	f.Fuzz(func(t *testing.T, file []byte) {
		var stored bytes.Buffer
		if err := field.ReadNPY(&stored, bytes.NewReader(file)); err == nil && stored.Len() != 32 {
			t.Errorf("it has taken %d bytes for a buffer of 32", stored.Len())
		}
	})
}
