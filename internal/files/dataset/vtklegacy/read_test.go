package vtklegacy

import (
	"encoding/binary"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/files/dataset"
	"tandem/internal/files/dataset/datasettest"
	"tandem/internal/files/decode"
)

const (
	textHead   = "# vtk DataFile Version 3.0\ntitle\nASCII\n"
	binaryHead = "# vtk DataFile Version 3.0\ntitle\nBINARY\n"
	pair       = "DATASET STRUCTURED_POINTS\nDIMENSIONS 2 1 1\nPOINT_DATA 2\n"
	corners    = "POINTS 4 float\n0 0 0 1 0 0 0 1 0 0 0 1\n"
	polydata   = textHead + "DATASET POLYDATA\n" + corners
	mesh       = textHead + "DATASET UNSTRUCTURED_GRID\n" + corners

	// mixed has its lists in another order than VTK numbers them.
	mixed = polydata + `TRIANGLE_STRIPS 1 5
4 0 1 2 3
POLYGONS 1 4
3 3 2 1
LINES 1 4
3 0 2 3
VERTICES 1 2
1 0
CELL_DATA 4
VECTORS p int
1 2 3 4 5 6 7 8 9 0 1 2
POINT_DATA 4
SCALARS p double 2
LOOKUP_TABLE default
1 2 3 4 5 6 7 8
METADATA
COMPONENT_NAMES
a%20b
c
INFORMATION 1
NAME UNITS_LABEL LOCATION vtkDataArray
DATA m%20s

FIELD more 3
NULL_ARRAY
words 1 2 string
one

TimeValue 1 1 float
4
`
)

// binaryMesh has the layout of version 5, and every way of writing binary values.
var binaryMesh = binaryHead + "DATASET UNSTRUCTURED_GRID\nPOINTS 4 char\n\x00\x00\x00\x01\x00\x00\x00\x01\x00\x00\x00\x01\n" +
	"CELLS 2 4\nOFFSETS int\n" + ints(0, 4) + "\nCONNECTIVITY int\n" + ints(0, 1, 2, 3) + "\nCELL_TYPES 1\n" + ints(10) +
	"\nPOINT_DATA 4\nSCALARS a char 1\nLOOKUP_TABLE default\n \n\r#FIELD f 3\ns 1 2 string\n\xc1a\x80\x01b\nb 1 4 bit\n\x50\nc 1 4 int\n" + ints(5, 6, 7, 8)

func ints(values ...int32) string {
	out, _ := binary.Append(nil, binary.BigEndian, values)
	return string(out)
}

func source(contents string) dataset.Source { return datasettest.InMemory("a.vtk", []byte(contents)) }

// contents is all that can be read from a file.
type contents struct {
	values          map[string][]float64
	polygons, lines []piece
}

func readAll(text string) (contents, error) {
	c := contents{values: map[string][]float64{}}
	file, err := Read(source(text))
	if err != nil {
		return c, err
	}
	frame, _ := file.Frame(0)
	for _, a := range append(slices.Clone(frame.Arrays), frame.Points) {
		if a == nil {
			continue
		}
		values, err := datasettest.Values(a)
		if err != nil {
			return c, err
		}
		c.values[fmt.Sprint(a.Place, strings.TrimSuffix(a.Name, "_cells"))] = values
	}
	into := func(pieces *[]piece, walk func(func(int, []uint32) error) error) error {
		if walk == nil {
			return nil
		}
		return walk(func(cell int, corners []uint32) error {
			*pieces = append(*pieces, piece{cell, slices.Clone(corners)})
			return nil
		})
	}
	err = errors.Join(into(&c.polygons, frame.Surface), into(&c.lines, frame.Lines))
	return c, err
}

func TestDescription(t *testing.T) {
	file, frame := mustRead(t, source(mixed))
	var got []string
	for _, a := range frame.Arrays {
		got = append(got, fmt.Sprintf("%s %d %v %q %q active=%t minor=%t", a.Name, a.Place, a.Shape, a.ComponentNames, a.Unit, a.Active, a.Minor))
	}
	want := []string{
		`p_cells 2 [4] [] "" active=false minor=false`,
		`p 1 [4] ["a b" "c"] "m s" active=true minor=false`,
		`TimeValue 0 [1] [] "" active=false minor=true`,
	}
	if !slices.Equal(got, want) || !slices.Equal(file.Times, []float64{4}) {
		t.Errorf("the arrays are %q at %v", got, file.Times)
	}
	if got := fmt.Sprint(collect(t, frame.Lines), collect(t, frame.Surface)); got != "[{1 [0 2 3]}] [{2 [3 2 1]} {3 [0 1 2]} {3 [2 1 3]}]" {
		t.Errorf("the cells are %s", got)
	}

	_, frame = mustRead(t, source(textHead+pair+"NORMALS n int 0 0 1 0 0 1 SCALARS id int\n0 1 VECTORS v int 1 2 3 4 5 6"))
	if a := frame.Arrays; !a[0].Minor || a[1].Active || !a[2].Active {
		t.Errorf("the vectors are not the active array: %+v %+v %+v", a[0], a[1], a[2])
	}
}

func TestTextAsPeopleSaveIt(t *testing.T) {
	want, err := readAll(mixed)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"CRLF":            strings.ReplaceAll(mixed, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(mixed, "\n", "\r"),
		"BOM":             bom + mixed,
		"Fortran":         " " + strings.ReplaceAll(mixed, "\n", " \t\n  "),
		"no last newline": strings.TrimSpace(mixed),
		"no title":        strings.Replace(mixed, "title", "", 1),
		"long title":      strings.Replace(mixed, "title", strings.Repeat("title ", 20000), 1),
		"lower case":      strings.NewReplacer("ASCII", "ascii", "POLY", "poly", "_DATA", "_data", "LOOKUP", "lookup", "double", "DOUBLE").Replace(mixed),
		"no lookup table": strings.Replace(mixed, "LOOKUP_TABLE default\n", "", 1),
		"wrapped header":  strings.Replace(mixed, "double 2", "double\n2", 1),
		"comment":         strings.Replace(mixed, "CELL_DATA", "# The results follow.\nCELL_DATA", 1),
		"exponents":       strings.Replace(mixed, "1 2 3 4 5 6 7 8\n", "1. +2 .3D1 0.4E+01 5 6 7 8\n", 1),
	} {
		if got, err := readAll(text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %v, %v", name, got, err)
		}
	}
}

func TestValues(t *testing.T) {
	for text, want := range map[string]string{
		textHead + pair + "SCALARS a int\n3\n4":                             "[3 4]",
		textHead + pair + "SCALARS a float\nNaN -inf\n":                     "[NaN -Inf]",
		textHead + pair + "COLOR_SCALARS a 1\n0.5 1":                        "[128 255]",
		textHead + pair + "LOOKUP_TABLE t 1\n0 .5 1 1\nSCALARS a bit\n1 0":  "[1 0]",
		binaryHead + pair + "SCALARS a char\n\n \n":                         "[10 32]",
		binaryHead + pair + "SCALARS a char\n1 \n":                          "[49 32]",
		binaryHead + pair + "SCALARS a int 1\r\n" + ints(-1, 2):             "[-1 2]",
		binaryHead + pair + "SCALARS a int\nLOOKUP_TABLE x \n" + ints(1, 2): "[1 2]",
	} {
		if got, err := readAll(text); err != nil || fmt.Sprint(got.values["1a"]) != want {
			t.Errorf("%q gives %v, %v", text, got.values, err)
		}
	}
}

func TestPolydataMayMiscountItsCells(t *testing.T) {
	if got, err := readAll(polydata + "LINES 1 6\n2 0 1\n2 2 3\n"); err != nil || len(got.lines) != 2 {
		t.Errorf("%v, %v", got.lines, err)
	}
}

func TestRefusals(t *testing.T) {
	const huge = "DATASET STRUCTURED_POINTS\nDIMENSIONS 100000 100000 100000\nPOINT_DATA 1000000000000000\nSCALARS a float\n"
	for _, c := range []struct {
		text, want string
		line       int
	}{
		{"solid\n", "does not start with", 1},
		{"# vtk DataFile Version 2.0\nASCII\nDATASET POLYDATA\n", "in place of ASCII or BINARY", 3},
		{textHead + "DATASET TABLE\n", `"TABLE", which cannot be read`, 4},
		{textHead + huge + "1 2\n", `"a" ends after 2 of its 1000000000000000 values`, 8},
		{binaryHead + huge + "1234", `"a" ends after 4 of its 4000000000000000 bytes`, 0},
		{textHead + "FIELD f 1\na 4294967296 4294967296 int\n", "no file can hold", 5},
		{textHead + "DATASET STRUCTURED_POINTS\nDIMENSIONS 4294967296 4294967296 2\n", "a grid cannot have", 0},
		{textHead + "DATASET STRUCTURED_POINTS\nDIMENSIONS 2 2\nORIGIN 0 0 0\n", `"ORIGIN" in place of a whole number`, 6},
		{textHead + pair + "SCALARS a int\n1 2 3\n", "more than the 2 values", 8},
		{textHead + pair + "SCALARS a int\n1\nSCALARS b int\n1 2\n", `"SCALARS" after 1 of its 2 values`, 9},
		{textHead + pair + "SCALARS a int\n1 2.5\n", `(from line 7) is "2.5"`, 0},
		{textHead + pair + "SCALARS a b int\n1 2\n", `the type "b"`, 7},
		{textHead + pair + "COLOR_SCALARS a 1\n0 255\n", "not between 0 and 1", 0},
		{textHead + pair + "CELL_DATA 2\nSCALARS a int\n1 2\n", "CELL_DATA is for 2 cells, but the dataset has 1", 7},
		{binaryHead + pair + "SCALARS a int\n" + ints(0, 0, 0, 0), "does not end after the 2 values", 0},
		{textHead + "DATASET STRUCTURED_GRID\nDIMENSIONS 2 2 2\n" + corners, "4 POINTS, but DIMENSIONS makes 8", 6},
		{textHead + "DATASET RECTILINEAR_GRID\nDIMENSIONS 2 1 1\nX_COORDINATES 1 int\n0\n", "1 X_COORDINATES, but DIMENSIONS has 2", 6},
		{polydata + "SCALARS a int\n", "before any POINT_DATA", 7},
		{polydata + "POLYGONS 1 4\n3 1 2 4\n", "uses point 4", 0},
		{polydata + "POLYGONS 1 4\n3 1 2 -1\n", "uses point -1", 7},
		{polydata + "POLYGONS 1 4\n2000000000 1 2 3\n", "claims 2000000000 points", 7},
		{polydata + "LINES 1 6\n2 0 1\n2 2 3\nCELL_DATA 1\nSCALARS a int\n1\n", "3 numbers left", 7},
		{polydata + "LINES 2 2\nOFFSETS int\n0 3\nCONNECTIVITY int\n0 1\n", "offset 1 of LINES is 3", 10},
		{mesh + "CELLS 1 5\n4 0 1 2 3\n", "no CELL_TYPES", 0},
		{mesh + "CELLS 1 5\n4 0 1 2 3\nCELL_TYPES 2\n10 10\n", "2 CELL_TYPES for 1 CELLS", 9},
		{mesh + "CELLS 2 5\n4 0 1 2 3\nCELL_TYPES 2\n10 10\n", "ends after 1 of its 2 cells", 7},
		{mesh + "CELLS 1 5\n4 0 1 2 3\nCELL_TYPES 1\n41\n", "type 41", 0},
	} {
		_, err := readAll(c.text)
		if e, ok := errors.AsType[*fault.Error](err); !ok || !strings.Contains(e.What, c.want) || e.Pos.Line != c.line || e.Fix == "" {
			t.Errorf("want %q on line %d, got %#v", c.want, c.line, e)
		}
	}
}

func TestTruncation(t *testing.T) {
	for _, text := range []string{mixed, binaryMesh} {
		whole, err := readAll(text)
		if err != nil {
			t.Fatal(err)
		}
		for length := range len(text) {
			got, err := readAll(text[:length])
			if e, ok := errors.AsType[*fault.Error](err); err != nil && (!ok || e.Fix == "") {
				t.Errorf("%d bytes: no remedy for %v", length, err)
			}
			for name, values := range got.values {
				if !slices.Equal(values, whole.values[name]) {
					t.Errorf("%d bytes: %s is %v", length, name, values)
				}
			}
		}
	}
}

func TestRoundTrip(t *testing.T) {
	types := []string{"bit", "char", "unsigned_char", "short", "unsigned_short", "int", "unsigned_int", "long", "vtktypeuint64", "float", "double"}
	rapid.Check(t, func(t *rapid.T) {
		isBinary := rapid.Bool().Draw(t, "binary")
		// Some files are longer than the cursor's window.
		size := [3]int{rapid.IntRange(1, 1500).Draw(t, "x"), rapid.IntRange(1, 3).Draw(t, "y"), rapid.IntRange(1, 2).Draw(t, "z")}
		count := size[0] * size[1] * size[2]
		out := []byte(textHead)
		if isBinary {
			out = []byte(binaryHead)
		}
		out = fmt.Appendf(out, "DATASET STRUCTURED_POINTS\nDIMENSIONS %d %d %d\nPOINT_DATA %d\n", size[0], size[1], size[2], count)

		var want [][]float64
		for i, typeName := range rapid.SliceOfN(rapid.SampledFrom(types), 1, 3).Draw(t, "types") {
			values, step := make([]float64, count*rapid.IntRange(1, 3).Draw(t, "components")), rapid.IntRange(1, 99).Draw(t, "step")
			for j := range values {
				values[j] = float64(j * step % 127)
				if typeName == "bit" {
					values[j] = float64(int(values[j]) % 2)
				}
			}
			out = fmt.Appendf(out, "SCALARS a%d %s %d\n", i, typeName, len(values)/count)
			out = append(out, rapid.SampledFrom([]string{"", "LOOKUP_TABLE default\n"}).Draw(t, "table")...)
			if isBinary {
				out = appendBinary(out, typeName, values)
			} else {
				gap := rapid.SampledFrom([]string{" ", "\n", " \t\r\n"}).Draw(t, "gap")
				for _, v := range values {
					out = fmt.Appendf(out, "%g%s", v, gap)
				}
			}
			want = append(want, values)
		}

		_, frame := mustRead(t, source(string(out)))
		for i, values := range want {
			if !slices.Equal(mustValues(t, frame.Arrays[i]), values) {
				t.Fatalf("array %d has other values", i)
			}
		}
	})
}

func appendBinary(out []byte, typeName string, values []float64) []byte {
	if typeName == "bit" {
		packed := make([]byte, (len(values)+7)/8)
		for i, v := range values {
			packed[i/8] |= byte(v) << (7 - i%8)
		}
		return append(out, packed...)
	}
	scalar := scalars[typeName]
	one := make([]byte, scalar.Size())
	for _, v := range values {
		_ = scalar.Put(one, v) // Every type holds 0 to 126.
		slices.Reverse(one)
		out = append(out, one...)
	}
	return out
}

func TestBitsAcrossChunks(t *testing.T) {
	values := make([]float64, decode.ChunkBytes+11)
	for i := range values {
		values[i] = float64(i % 3 % 2)
	}
	out := appendBinary(fmt.Appendf(nil, "%sFIELD f 1\na 1 %d bit\n", binaryHead, len(values)), "bit", values)
	_, frame := mustRead(t, source(string(out)))
	if a := frame.Arrays[0]; a.Scalar != elem.UChar || !slices.Equal(mustValues(t, a), values) {
		t.Error("the bits differ")
	}
}

func TestWalkingDoesNotAllocateForEachCell(t *testing.T) {
	const cells = 2001 // An even number would hide each other's faces.
	text := fmt.Sprintf("%sCELLS %d %d\n%sCELL_TYPES %d\n%s", mesh, cells, 5*cells, strings.Repeat("4 0 1 2 3\n", cells), cells, strings.Repeat("10\n", cells))
	_, frame := mustRead(t, source(text))
	if n := testing.AllocsPerRun(1, func() { collect(t, frame.Surface) }); n > cells/10 {
		t.Errorf("%v allocations", n)
	}
}

func TestIs(t *testing.T) {
	for head, want := range map[string]bool{textHead: true, bom + " # VTK datafile version 2.0": true, "# vtk": false, "<VTKFile": false} {
		if Is([]byte(head)) != want {
			t.Errorf("Is(%q) is not %t", head, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		mixed, binaryMesh,
		textHead + pair + "COLOR_SCALARS a 1\n0.5 1\nTEXTURE_COORDINATES t 1 int\n1 2\n",
		textHead + "DATASET STRUCTURED_GRID\nEXTENT 1 2 0 1 3 3\n" + corners,
		textHead + "DATASET RECTILINEAR_GRID\nDIMENSIONS 3 2 1\nX_COORDINATES 3 int 0 1 3\nY_COORDINATES 2 float 1 0\nZ_COORDINATES 1 int 0\n",
		mesh + "CELLS 3 19\n9 2 3 0 1 2 3 1 2 3\n4 0 1 2 3\n3 0 1 2\nCELL_TYPES 3\n42 10 21\n",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, contents []byte) { datasettest.Exercise(t, Read, "a.vtk", contents) })
}
