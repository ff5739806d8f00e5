package data

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"tandem/internal/elem"
)

const (
	plyPoints = "element vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
	plyFaces  = "element face 1\nproperty list uchar int vertex_indices\n"
)

func TestTextMeshesAsPeopleSaveThem(t *testing.T) {
	want := &Mesh{Positions: [][3]float32{{0, 0, 0}, {1.5, 0, 0}, {0, 1000, 0}}, Triangles: separateTriangles(1)}
	for name, text := range map[string]string{
		"a.ply": string(plyOf(plyASCII, plyPoints+plyFaces)) + "0 0 0\n1.5 0 0\n0 1000 0\n3 0 1 2\n",
		"a.stl": "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1.5 0 0\nvertex 0 1000 0\nendloop\nendfacet\nendsolid a\n",
	} {
		for _, saved := range []string{
			"\uFEFF" + text, utf16(unicode.LittleEndian, text), strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "\n", "\r"),
			strings.Replace(text, "1.5", "1,5", 1), strings.Replace(text, "1000", "1.0D+03", 1),
		} {
			wantMesh(t, name, []byte(saved), want)
		}
	}
}

func TestBinaryPLYWithCRInItsHeader(t *testing.T) {
	lineFeeds := []any{math.Float32frombits(0x0a0a0a0a), float32(2), float32(3)}
	file := bytes.Replace(plyOf(plyLittle, plyPoints, lineFeeds, lineFeeds, lineFeeds), []byte("\n"), []byte("\r"), 7)
	if got := numbers(elem.Float, readTable(t, openTable(t, file), whole(elem.Float, 3))); got[10] != 3 {
		t.Errorf("got %v", got)
	}
}

func TestPLYFaceColors(t *testing.T) {
	file := plyOf(plyASCII, plyPoints+plyFaces+"property uchar red\nproperty uchar green\nproperty uchar blue\n", []any{"0 0 0\n1 0 0\n0 1 0\n3 2 0 1 9 8 7"})
	wantMesh(t, "a.ply", file, &Mesh{[][3]float32{{0, 1, 0}, {0, 0, 0}, {1, 0, 0}}, separateTriangles(1), slices.Repeat([][4]uint8{{9, 8, 7, 255}}, 3)})
}

func TestTextPLYKeepsItsDigits(t *testing.T) {
	file := plyOf(plyASCII, plyPoints+plyFaces, []any{"5648349.875 0 0\n5648349.75 1 0\n5648349.625 0 1\n3 0 1 2"})
	m, err := readMeshFrom("a.ply", inMemory(file), []elem.Number{{5648349}})
	if err != nil || !slices.Equal(m.Positions, [][3]float32{{0.875, 0, 0}, {0.75, 1, 0}, {0.625, 0, 1}}) {
		t.Errorf("got %v, %v", m, err)
	}
}

func TestRowsBeyondTheHeaderAreNotDropped(t *testing.T) {
	point := []any{float32(1), float32(2), float32(3)}
	for _, format := range plyFormats() {
		a := openTable(t, plyOf(format, plyPoints+"element face 0\n", point, point, point, point))
		wantRefusal(t, a.Read(make([]byte, 48), whole(elem.Float, 3)), "counts 3 of element vertex, but more")
		readTable(t, openTable(t, append(plyOf(format, plyPoints, point, point, point), "\r\n"...)), whole(elem.Float, 3))
	}
	_, err := Open("a.npy", inMemory(plain("'<f8'", "(2,)", make([]float64, 20))))
	wantRefusal(t, err, "144 B follow")
}
