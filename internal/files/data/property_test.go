package data

import (
	"bytes"
	"flag"
	"fmt"
	"image"
	"image/png"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"tandem/internal/elem"
	"tandem/internal/files/decode"
)

// TestMain gives the properties the same cases each time. -rapid.seed=0 draws new ones.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

func TestTableRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		maybe := func(what string) bool { return rapid.Bool().Draw(t, what) }
		separator, end := rapid.SampledFrom([]string{",", ", ", ";", "\t", "|", " ", "   "}).Draw(t, "separator"), rapid.SampledFrom([]string{"\n", "\r\n", "\r"}).Draw(t, "end")
		width, comma, fortran, labels := rapid.IntRange(2, 5).Draw(t, "width"), separator[0] != ',' && maybe("comma"), maybe("fortran"), maybe("labels")
		var lines []string
		add := func(label string, cells []string) {
			if labels {
				cells = append(cells, label)
			}
			lines = append(lines, strings.Join(cells, separator))
			lines = append(lines, rapid.SliceOfN(rapid.SampledFrom([]string{"", "  ", "# a, b; c"}), 0, 1).Draw(t, "filler")...)
		}
		if maybe("title") {
			lines = append(lines, "Points measured on the second day by the team at the north site")
		}
		if maybe("header") {
			add("Name", []string{"A", "b", "C", "d", "E"}[:width:width])
		}
		var want []float64
		for row := range rapid.IntRange(1, 6).Draw(t, "rows") {
			var cells []string
			for c := range width {
				v := rapid.OneOf(rapid.Float64(), rapid.Float64Range(-1e4, 1e4), rapid.Map(rapid.Int32(), func(i int32) float64 { return float64(i) / 1000 })).Draw(t, "v")
				if row+c == 0 {
					v = 0.5 // which leaves no doubt of the decimal mark
				}
				cell := strconv.FormatFloat(v, 'g', -1, 64)
				if fortran {
					cell = strings.Replace(strconv.FormatFloat(v, 'E', 16, 64), "E", "D", 1)
				}
				if comma {
					cell = strings.Replace(cell, ".", ",", 1)
				}
				want, cells = append(want, v), append(cells, cell)
			}
			add(`"a, b; c"`, cells)
		}
		text := strings.Join(lines, end) + end
		text = rapid.SampledFrom([]string{text, "\uFEFF" + text, utf16(unicode.LittleEndian, text)}).Draw(t, "text")
		if l, err := loadColumns(Options{}, "a.txt", text); err != nil || !slices.Equal(l.values, want) {
			t.Fatalf("got %v, %v; want %v", l.values, err, want)
		}
	})
}

func TestNumbersRoundAsStrconvDoes(t *testing.T) {
	// These lie at and beside the middle between two floats.
	halves := []string{"9007199254740993.0", "9007199254740993.001", "9007199254740992.999", "9007199254740995.0", "4503599627370497.5", "-0.0", "1e23"}
	rapid.Check(t, func(t *rapid.T) {
		for _, cell := range append(halves, rapid.SliceOfN(rapid.StringMatching(`[-+]?[0-9]{0,9}\.[0-9]{1,12}([eE][-+]?[0-2]?[0-9])?`), 20, 20).Draw(t, "cells")...) {
			want, _ := strconv.ParseFloat(cell, 64)
			if got, ok := (notation{decimal: '.'}).parse([]byte(cell)); !ok || math.Float64bits(got) != math.Float64bits(want) {
				t.Fatalf("%s is %v, want %v", cell, got, want)
			}
		}
	})
}

func TestMeshRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 4).Draw(t, "triangles")
		want, text := &Mesh{Triangles: separateTriangles(n)}, "solid\n"
		var rows [][]any
		for range n {
			text += "facet normal 0 0 0\nouter loop\n"
			for range 3 {
				p := [3]float32(rapid.SliceOfN(rapid.Float32Range(-1e30, 1e30), 3, 3).Draw(t, "vertex"))
				want.Positions, rows = append(want.Positions, p), append(rows, []any{p[2], p[0], p[1]})
				text += fmt.Sprintln("vertex", p[0], p[1], p[2])
			}
			text += "endloop\nendfacet\n"
		}
		for _, c := range want.Triangles {
			rows = append(rows, []any{uint8(3), c[0], c[1], c[2]})
		}
		header := fmt.Sprintf("element vertex %d\nproperty float z\nproperty float x\nproperty float y\nelement face %d\nproperty list uchar uint vertex_indices\n", 3*n, n)
		for name, file := range map[string]string{
			"text.stl": text + "endsolid", "binary.stl": binarySTL("solid", uint32(n), want.Positions),
			"a.ply": string(plyOf(rapid.SampledFrom(plyFormats()).Draw(t, "format"), header, rows...)),
		} {
			if got, err := readMesh(name, inMemory([]byte(file))); err != nil || !slices.Equal(got.Positions, want.Positions) || !slices.Equal(got.Triangles, want.Triangles) {
				t.Fatalf("%s gives %v, %v; want %v", name, got, err, want)
			}
		}
	})
}

func TestRawRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		o := Options{Raw: rapid.SampledFrom(elem.Types()).Draw(t, "type"), BigEndian: rapid.Bool().Draw(t, "big"), Skip: rapid.IntRange(0, 9).Draw(t, "skip")}
		o.RawShape = rapid.SliceOfN(rapid.IntRange(1, 2), 1, 3).Draw(t, "shape")
		n := decode.Count(o.RawShape) * o.Raw.Width * o.Raw.Scalar.Size()
		want := rapid.SliceOfN(rapid.Byte(), n, n).Draw(t, "bytes")
		file := append(make([]byte, o.Skip), want...)
		for scalar := range slices.Chunk(file[o.Skip:], o.Raw.Scalar.Size()) {
			if o.BigEndian {
				slices.Reverse(scalar)
			}
		}
		a, err := o.Open("a.dat", inMemory(file))
		got := make([]byte, n)
		if err != nil || a.Read(got, whole(o.Raw.Scalar, 1)) != nil || !bytes.Equal(got, want) || !slices.Equal(a.Shape[:len(o.RawShape)], o.RawShape) {
			t.Fatalf("got %x, %v; want %x", got, err, want)
		}
	})
}

func TestPNGRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		img := image.NewNRGBA64(image.Rect(0, 0, rapid.IntRange(1, 5).Draw(t, "w"), rapid.IntRange(1, 5).Draw(t, "h")))
		img.Pix = rapid.SliceOfN(rapid.Byte(), len(img.Pix), len(img.Pix)).Draw(t, "pixels")
		var want []byte
		for row := range slices.Chunk(img.Pix, img.Stride) {
			want = slices.Concat(row, want)
		}
		for sample := range slices.Chunk(want, 2) {
			slices.Reverse(sample)
		}
		var file bytes.Buffer
		if err := png.Encode(&file, img); err != nil {
			t.Fatal(err)
		}
		if got, _, err := loadPicture(file.Bytes(), elem.Type{Scalar: elem.UShort, Width: 4}); err != nil || !bytes.Equal(got, want) {
			t.Fatalf("got %x, %v; want %x", got, err, want)
		}
	})
}
