package vtkxml

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"tandem/internal/fault"
	"tandem/internal/files/dataset/datasettest"
)

var text = style{Format: "ascii"}

func wantSummary(t *testing.T, contents []byte, want string) {
	t.Helper()
	if got, err := summary(contents); err != nil || got != want {
		t.Errorf("got %.300s and the error %v, want %.300s, from %.600q", got, err, want, contents)
	}
}

func wantRefusal(t *testing.T, err error, words string) {
	t.Helper()
	e, ok := errors.AsType[*fault.Error](err)
	if !ok || e.Fix == "" || e.Pos.File == "" || !strings.Contains(e.Error(), words) {
		t.Errorf("got %v, want a refusal with a file, a remedy and %q", err, words)
	}
}

func edited(contents []byte, oldAndNew ...string) []byte {
	return []byte(strings.NewReplacer(oldAndNew...).Replace(string(contents)))
}

func TestRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 120 {
		values := make([]int32, 1+random.IntN(60))
		if i%10 == 0 { // These cross the ends of the buffers.
			values = make([]int32, 20000+random.IntN(100))
		}
		want := make([]float64, len(values))
		for n := range values {
			values[n] = int32(random.Uint32()) >> random.IntN(32)
			want[n] = float64(values[n])
		}
		s := style{
			Format: formats[random.IntN(4)], Codec: codecs[random.IntN(4)], BlockSize: len(values) + random.IntN(4*len(values)),
			Wide: random.IntN(2) == 0, BigEndian: random.IntN(2) == 0, Together: random.IntN(2) == 0, LineWidth: random.IntN(3) * 19,
		}
		wantSummary(t, s.row(values...), fmt.Sprint("v", want))
	}
}

func TestPolyhedraOfSeveralPieces(t *testing.T) {
	for _, hasTable := range []bool{false, true} {
		wantSummary(t, text.tetrahedra(2, hasTable), "points[0 0 0 1 0 0 0 1 0 0 0 1 0 0 0 1 0 0 0 1 0 0 0 1] p[70 80 70 80] "+
			"0[1 2 3] 2[5 6 7] 1[0 2 1] 1[0 1 3] 1[1 2 3] 1[2 0 3] 3[4 6 5] 3[4 5 7] 3[5 6 7] 3[6 4 7]")
	}
}

func TestSpareTypesAreIgnored(t *testing.T) {
	want, err := summary(text.tetrahedra(1, false))
	check(t, err)
	wantSummary(t, edited(text.tetrahedra(1, false), "5 42", "5 42 3 3"), want)
}

func TestCellsOfPolydataAreNumberedByKind(t *testing.T) {
	w := writer{style: text}
	piece := func(ofVertex, ofStrip int32) string {
		return "<Piece NumberOfPoints='3' NumberOfVerts='1' NumberOfStrips='1'><CellData>" + w.array("Name='p'", ofVertex, ofStrip) +
			"</CellData><Points>" + w.array("NumberOfComponents='3'", make([]int32, 9)...) +
			"</Points><Strips>" + w.array("Name='connectivity'", 0, 1, 2) + w.array("Name='offsets'", 3) +
			"</Strips><Verts>" + w.array("Name='connectivity'", 0) + w.array("Name='offsets'", 1) + "</Verts></Piece>"
	}
	wantSummary(t, w.file("PolyData", piece(10, 20)+piece(11, 21)), fmt.Sprint("points", make([]int, 18), " p[10 11 20 21] 2[0 1 2] 3[3 4 5]"))
}

func TestUntidyText(t *testing.T) {
	clean := text.row(1, 2, 3)
	for _, contents := range [][]byte{
		append([]byte("\uFEFF \r\n"), clean...),
		edited(clean, "<VTKFile", "<!-- it's <a> -- b --><!DOCTYPE x><VTKFile", "1 2", "1<!-- 9 -->\n2"),
		edited(clean, "1 2", "<InformationKey name='a>b'><Value>7</Value></InformationKey>1 2"),
		edited(clean, "'ascii'", "\" ASCII \" NumberOfComponents = '0.0' units='\xb5m & s'"),
	} {
		wantSummary(t, contents, "v[1 2 3]")
		if !Is(contents) {
			t.Errorf("Is rejects %q", contents)
		}
	}
	for _, head := range []string{"", "# vtk DataFile Version 3.0\n<VTKFile>", "<?xml version='1.0'?><Xdmf>", "<!-- <VTKFile> --><html>"} {
		if Is([]byte(head)) {
			t.Errorf("Is accepts %q", head)
		}
	}
}

func TestEveryTruncation(t *testing.T) {
	for _, s := range styles() {
		files := [][]byte{s.row(10, 200, 3000, 4, 5, 6, 7, 8, 9, 1000)}
		if s.Format == "raw" && s.Codec == "" {
			files = append(files, s.tetrahedra(1, false))
		}
		for _, contents := range files {
			want, err := summary(contents)
			check(t, err)
			for n := range contents {
				got, err := summary(contents[:n])
				if err != nil {
					wantRefusal(t, err, "The file is cut short")
				} else if got != want {
					t.Errorf("%+v cut to %d bytes gives %s", s, n, got)
				}
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	row, mesh := text.row(1, 2, 3), text.tetrahedra(2, false)
	stored := func(s style, body []byte, head ...int) []byte {
		w := writer{style: s}
		return w.file("ImageData", "<Piece Extent='0 3 0 0 0 0'><PointData>"+w.stored("Name='v'", s.words(head...), body)+"</PointData></Piece>")
	}
	raw, zipped := style{Format: "raw", Wide: true}, style{Format: "raw", Codec: "ZLib", Wide: true}
	twoPieces := func(extent string) []byte {
		piece := row[bytes.Index(row, []byte("<Piece")):bytes.Index(row, []byte("</ImageData"))]
		return edited(row, "</ImageData", string(edited(piece, "1 3 0 0 0 0", extent))+"</ImageData")
	}
	for words, contents := range map[string][]byte{
		`:4: the array "v" has 4 values, and needs 3`:  edited(row, "1 2 3", "1 2 3 4"),
		"has 3 values, and needs 2000000000000 tuples": edited(row, "1 3 0 0", "1 2000000 1 1000000"),
		"more than a file can hold":                    edited(row, "1 3 0 0 0 0", "0 2000000000 0 2000000000 0 2000000000"),
		`is "2.5", which is no int`:                    edited(row, " 2 ", " 2.5 "),
		`type "vtkMultiBlockDataSet"`:                  edited(row, "ImageData", "vtkMultiBlockDataSet"),
		`compressor "zstd"`:                            edited(row, "byte_order", "compressor='zstd' byte_order"),
		`type "Float16"`:                               edited(row, "Int32", "Float16"),
		"TimeStep":                                     edited(row, "Name", "TimeStep='0' Name"),
		"does not end the open element":                edited(row, "</PointData>", ""),
		"needs 3 finite numbers":                       edited(row, "<ImageData>", "<ImageData Spacing='1 1'>"),
		"do not fill a box":                            twoPieces("5 7 0 0 0 0"),
		"its piece has only 4 points":                  edited(mesh, "1 2 3 0 1 2 3", "1 2 4 0 1 2 3"),
		"-1, which is no index":                        edited(mesh, "1 2 3 0 1 2 3", "1 2 -1 0 1 2 3"),
		"goes back from 3 to 2":                        edited(mesh, "3 7", "3 2"),
		"has only 7 values":                            edited(mesh, "3 7", "3 2000000000"),
		`"types" has 1 value`:                          edited(mesh, "5 42", "5"),
		"no arrays of faces":                           edited(mesh, "faceoffsets", "other"),
		`no array "types"`:                             edited(mesh, "types", "other"),
		"uses face 4":                                  edited(text.tetrahedra(1, true), "1 0 2 3", "1 0 2 4"),
		"1 × uint in a piece":                          bytes.Replace(mesh, []byte("'Int32' Name='p'"), []byte("'UInt32' Name='p'"), 1),
		"of its 1099511627776 bytes":                   stored(raw, nil, 1<<40),
		"has 5 values, and needs 4":                    stored(raw, make([]byte, 20), 20),
		"claims more than its bytes can hold":          stored(zipped, make([]byte, 9), 1, 1<<40, 0, 9),
		"is not base64":                                edited(style{Format: "binary"}.row(0, 0, 0), "==AA", "==A*"),
	} {
		_, err := summary(contents)
		wantRefusal(t, err, words)
	}

	for _, codec := range codecs[1:] {
		s := style{Format: "raw", Codec: codec}
		for words, size := range map[string]int{"longer than its header says": 1 << 16, "shorter than its header says": 12} {
			block := s.pack(make([]byte, size))
			_, err := summary(stored(s, block, 1, 16, 0, len(block)))
			wantRefusal(t, err, words)
		}
		if codec != "LZ4" { // That has no checksum.
			plain := []byte("sixteen letters.")
			block := edited(s.pack(plain), "letters", "lettuce")
			if bytes.Equal(block, s.pack(plain)) {
				block[len(block)-1]++ // It was not stored as it is, so the checksum itself is changed.
			}
			_, err := summary(stored(s, block, 1, 16, 0, len(block)))
			wantRefusal(t, err, "checksum")
		}
	}
}

func TestInlineValuesAreNotHeld(t *testing.T) {
	for _, format := range []string{"ascii", "binary"} {
		src := datasettest.InMemory("large.vti", style{Format: format}.row(make([]int32, 1<<20)...))
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, frame := mustRead(t, src)
		r, err := frame.Arrays[0].Open()
		check(t, err)
		n, err := io.Copy(io.Discard, r)
		check(t, errors.Join(err, r.Close()))
		runtime.ReadMemStats(&after)
		if allocated := after.TotalAlloc - before.TotalAlloc; n != 4<<20 || allocated > 1<<20 {
			t.Errorf("reading %d bytes of %s allocated %d", n, format, allocated)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, s := range styles() {
		f.Add(s.row(1, 2, 3, 4, 5, 6, 7, 8, 9))
	}
	f.Add(text.tetrahedra(2, false))
	f.Add(text.tetrahedra(1, true))
	w := writer{style: text}
	three := w.array("NumberOfComponents='3'", 0, 0, 0, 1, 0, 0)
	data := "<PointData Scalars='v'>" + w.array("Name='v'", 1, 2) + "</PointData><CellData>" + w.array("", 1) + "</CellData>"
	coordinates := "<Coordinates>" + w.array("", 0, 1) + w.array("", 0) + w.array("", 0) + "</Coordinates>"
	grid := "<Piece Extent='0 1 0 0 0 0'>" + data + "<Points>" + three + "</Points>" + coordinates + "</Piece>"
	for _, kind := range []string{"ImageData", "RectilinearGrid", "StructuredGrid"} {
		f.Add(w.file(kind, "<FieldData>"+w.array("Name='TIME'", 1)+"</FieldData>"+grid+strings.Replace(grid, "0 1 0", "1 2 0", 1)))
	}
	f.Add(w.file("PolyData", strings.Repeat("<Piece NumberOfPoints='2' NumberOfLines='1'>"+data+"<Points>"+three+"</Points><Lines>"+
		w.array("Name='connectivity'", 0, 1)+w.array("Name='offsets'", 2)+"</Lines></Piece>", 2)))
	f.Fuzz(func(t *testing.T, contents []byte) {
		if bytes.Contains(contents, []byte("DataSet")) || bytes.Contains(contents, []byte("Source")) {
			t.Skip("it may list files on the disk")
		}
		datasettest.Exercise(t, Read, "fuzz.vtu", contents)
	})
}
