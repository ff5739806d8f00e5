package data

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"tandem/internal/elem"
	"tandem/internal/files/decode"
)

func plyFormats() []string { return []string{plyASCII, plyLittle, plyBig} }

// plyOf encodes rows under a header. The rows' Go types must be those that it declares.
func plyOf(format, header string, rows ...[]any) []byte {
	file := fmt.Appendf(nil, "ply\nformat %s 1.0\n%send_header\n", format, header)
	for _, row := range rows {
		if format == plyASCII {
			file = fmt.Appendln(file, row...)
			continue
		}
		for _, v := range row {
			file = appendBinary(file, format == plyBig, v)
		}
	}
	return file
}

// awkwardPLY has faces first, properties out of order, and things to skip everywhere.
func awkwardPLY(format string) []byte {
	const header = `comment end_header is not here
obj_info by a test
element nothing 9000000000000
element face 3
property list uint8 float texcoord
property list ushort int16 vertex_index
property char flag
element vertex 5
property uchar blue
property short z
property list int uint neighbours
property float64 x
property float red
property float32 y
property ushort green
element edge 1
property uint from
`
	return plyOf(format, header,
		[]any{uint8(1), float32(0.5), uint16(5), int16(0), int16(1), int16(2), int16(3), int16(4), int8(-1)},
		[]any{uint8(0), uint16(2), int16(0), int16(1), int8(0)},
		[]any{uint8(0), uint16(3), int16(4), int16(2), int16(0), int8(0)},
		[]any{uint8(1), int16(-3), int32(0), 0.5, float32(1), float32(0.1), uint16(65535)},
		[]any{uint8(2), int16(300), int32(2), uint32(7), uint32(8), 1.5, float32(0.5), float32(2), uint16(257)},
		[]any{uint8(3), int16(0), int32(0), 2.5, float32(0), float32(3), uint16(0)},
		[]any{uint8(4), int16(0), int32(0), 3.5, float32(-1), float32(4), uint16(0)},
		[]any{uint8(5), int16(1), int32(0), 4.5, float32(2), float32(5), uint16(0)},
		[]any{uint32(1)})
}

func TestEveryPLYEncodingGivesTheSameMesh(t *testing.T) {
	want := &Mesh{
		Positions: [][3]float32{{0.5, 0.1, -3}, {1.5, 2, 300}, {2.5, 3, 0}, {3.5, 4, 0}, {4.5, 5, 1}},
		Triangles: [][3]uint32{{0, 1, 2}, {0, 2, 3}, {0, 3, 4}, {4, 2, 0}},
		Colors:    [][4]uint8{{255, 255, 1, 255}, {128, 1, 2, 255}, {0, 0, 3, 255}, {0, 0, 4, 255}, {255, 0, 5, 255}},
	}
	for _, format := range plyFormats() {
		file := awkwardPLY(format)
		wantMesh(t, format+".ply", file, want)
		ends := -1
		if format != plyASCII {
			header, _, _ := bytes.Cut(file, []byte("\nend_header"))
			ends = bytes.Count(header, []byte("\n")) + 2
		}
		wantMesh(t, format+"-crlf.PLY", bytes.Replace(file, []byte("\n"), []byte("\r\n"), ends), want)
	}
}

const plyTriangle = `ply
format ascii 1.0
element vertex 3
property float x
property float y
property float z
element face 1
property list uchar int vertex_indices
end_header
0 0 0
1 0 0
0 1.5 0
3 0 1 2`

func TestPLYWithoutColorsOrLastLineEnd(t *testing.T) {
	wantMesh(t, "a.ply", []byte(plyTriangle), &Mesh{Positions: twoFacets().Positions[:3], Triangles: [][3]uint32{{0, 1, 2}}})
}

func badPLYs() map[string]string {
	edit := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(plyTriangle) }
	header, _, _ := strings.Cut(edit("ascii", plyLittle), "0 0 0")
	vertices := header + strings.Repeat("\x00", 36)
	return map[string]string{
		"not a PLY file": "solid",
		"a.ply:2: the file ends before end_header":   "ply\nformat ascii 1.0\n",
		"a.ply:2: the format must be":                edit("ascii", "binary"),
		"no format line":                             edit("format", "comment"),
		`a.ply:3: "-3" is not a count`:               edit("vertex 3", "vertex -3"),
		`a.ply:3: expected "element`:                 edit("vertex 3", "vertex"),
		"a.ply:4: a property comes before":           edit("element vertex", "comment"),
		`a.ply:5: "real" is not a PLY type`:          edit("float y", "real y"),
		`a.ply:8: expected "property`:                edit("list uchar", "list"),
		`a.ply:10: expected element`:                 edit("end_header", "comment"),
		"a.ply:3: the header promises 1000000000 of": edit("vertex 3", "vertex 1000000000"),
		"a.ply:7: the header promises 9223372036":    strings.Replace(vertices, "face 1", "face 9223372036854775807", 1),
		"no faces":                                   edit("face 1", "face 0"),
		"a.ply: the file has no faces":               edit("3 0 1 2", "2 0 1"),
		"no vertices with x, y and z":                edit("float z", "float w"),
		"a.ply:7: the faces have no list":            edit("vertex_indices", "corners"),
		"a.ply:13: face 0: there is no vertex 3 ":    edit("0 1 2", "0 1 3"),
		"a.ply:13: face 0: there is no vertex -1 ":   edit("0 1 2", "-1 1 2"),
		"there is no vertex 0.5 ":                    edit("uchar int", "uchar float", "0 1 2", "0 0.5 2"),
		"a.ply: face 0: there is no vertex 256 ":     vertices + "\x03\x00\x01\x00\x00" + strings.Repeat("\x00", 8),
		"a.ply: the file ends after 0 of the 1 of":   vertices + "\x03\x00",
		"a.ply:13: the file ends after 1 of the 2":   edit("face 1", "face 2"),
		"cannot have 2000000000 items":               edit("uchar int", "int int", "3 0 1 2", "2000000000 0"),
		"cannot have -1 items":                       edit("uchar int", "char int", "3 0 1 2", "-1 0"),
		"a.ply:12: vertex 2: the line lacks a value": edit("1.5 0", "1.5"),
		"a.ply:12: vertex 2: the line has more":      edit("1.5", "1 5"),
		`a.ply:12: vertex 2: y is "1;5"`:             edit("1.5", "1;5"),
		"not a value of type uchar":                  edit("float y", "uchar y"),
		"a.ply:12: vertex 2 is at [0 NaN 0]":         edit("1.5", "nan"),
	}
}

func TestBadPLYIsRefused(t *testing.T) {
	wantRefusals(t, "a.ply", badPLYs())
	wantRefusals(t, "a.ply", map[string]string{"the header is longer": "ply\n" + strings.Repeat("comment "+strings.Repeat("x", 1000)+"\n", 2000)})
}

func TestPLYCutAnywhereIsRefused(t *testing.T) {
	for _, format := range plyFormats() {
		file := bytes.TrimSuffix(awkwardPLY(format), []byte("\n"))
		for n := range file {
			_, err := readMesh("a.ply", inMemory(file[:n]))
			wantRefusal(t, err, "a.ply")
		}
	}
}

func FuzzPLY(f *testing.F) {
	for _, file := range badPLYs() {
		f.Add([]byte(file))
	}
	for _, format := range plyFormats() {
		f.Add(awkwardPLY(format))
		f.Add(pointCloud(format, 2))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		checkAnyMesh(t, "a.ply", file)
		a, err := Open("a.ply", inMemory(file))
		if err != nil {
			wantRefusal(t, err, "a.ply")
			return
		}
		if n := decode.Count(a.Shape); n < 0 || n > len(file) || slices.Contains(a.Columns, "") {
			t.Fatalf("accepted shape %v and columns %q in %d bytes", a.Shape, a.Columns, len(file))
		}
		if err := a.Read(make([]byte, 8*decode.Count(a.Shape)), whole(elem.Double, 1)); err != nil {
			wantRefusal(t, err, "a.ply")
		}
	})
}
