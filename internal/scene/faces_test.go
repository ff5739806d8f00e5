package scene

import (
	"fmt"
	"strings"
	"testing"

	"tandem/internal/fault"
)

// The square's triangles share two corners, one of which is once written with -0.
const squareSTL = `solid s
facet normal 0 0 1 outer loop vertex 0 0 0 vertex 2 0 0 vertex 2 2 0 endloop endfacet
facet normal 0 0 1 outer loop vertex -0 0 0 vertex 2 2 0 vertex 0 2 0 endloop endfacet
endsolid`

// The dart is concave at its second corner, so its fan would leave it. Its face has a colour, and the
// triangle beside it has a copy of the dart's first vertex.
const dartPLY = `ply
format ascii 1.0
element vertex 6
property float x
property float y
property float z
element face 2
property list uchar int vertex_indices
property uchar red
property uchar green
property uchar blue
end_header
0 0 0
2 1 0
4 0 0
2 4 0
0 0 0
-1 4 0
4 0 1 2 3 255 0 0
3 4 3 5 0 255 0
`

// firstComponents returns the first three components of each element that a buffer gets from its file.
func firstComponents(t *testing.T, b *Buffer, s *Scene) string {
	t.Helper()
	contents := make([]byte, int(b.Len().Value(s.start))*b.Type.Size())
	from := b.Load
	if from == nil {
		from = b.File
	}
	if err := from.Read(contents); err != nil {
		t.Fatal(err)
	}
	var elements []string
	for at := 0; at < len(contents); at += b.Type.Size() {
		get := func(i int) float64 { return b.Type.Scalar.Get(contents[at+i*b.Type.Scalar.Size():]) }
		elements = append(elements, fmt.Sprint(get(0), get(1), get(2)))
	}
	return strings.Join(elements, ", ")
}

func TestFacesIndexTheVerticesOfTheirFile(t *testing.T) {
	inFamily(t, map[string]string{"square.stl": squareSTL, "dart.ply": dartPLY, "faces.csv": "2,1,0\n", "moved.csv": "1,1,1\n2,2,2\n3,3,3\n4,4,4\n"})
	const (
		fromFiles = `buffers.p = { type = "float4", file = "square.stl" }
buffers.f = { type = "int3", file = "./square.stl", read.part = "faces" }`
		waiting = `params = { points = 1, triangles = 1 }
buffers.p = { type = "float4", size = "points" }
buffers.f = { type = "ushort3", size = "triangles", read = { part = "faces", vertices = "p", join = true } }`
		square, squareFaces = "0 0 0, 2 0 0, 2 2 0, 0 2 0", "0 1 2, 0 2 3"
		dart, dartFaces     = "0 0 0, 2 1 0, 4 0 0, 2 4 0, 0 0 0, -1 4 0", "1 2 3, 0 1 3, 4 3 5"
	)
	for _, c := range []struct{ scene, load, points, faces string }{
		{fromFiles, "", square, squareFaces},
		{fromFiles, "p=dart.ply", dart, dartFaces},
		{fromFiles, "f=dart.ply", dart, dartFaces},
		{fromFiles, "f=faces.csv", square, "2 1 0"},
		{fromFiles, "p=moved.csv", "1 1 1, 2 2 2, 3 3 3, 4 4 4", squareFaces},
		{waiting, "p=square.stl", square, squareFaces},
		{waiting, "p=dart.ply", dart, "1 2 3, 0 1 3, 0 3 5"},
	} {
		var options Options
		if name, file, given := strings.Cut(c.load, "="); given {
			options.Load = []Setting{{Name: name, Value: file, Pos: fault.Pos{File: "--load"}}}
		}
		s := loadChild(t, c.scene, options)
		if points, faces := firstComponents(t, s.Buffers[0], s), firstComponents(t, s.Buffers[1], s); points != c.points || faces != c.faces {
			t.Errorf("with %q the vertices are %s, and the faces %s", c.load, points, faces)
		}
	}
	s := loadChild(t, `buffers.p = { type = "float4", file = "square.stl" }`, Options{})
	if got := s.Buffers[0].Len().Value(s.start); got != 6 {
		t.Errorf("without its faces, the STL file has %v vertices", got)
	}
}

func TestWrongFacesAreRefused(t *testing.T) {
	withoutFaces, _, _ := strings.Cut(dartPLY, "4 0 1 2 3")
	inFamily(t, map[string]string{
		"square.stl": squareSTL, "points.csv": "1,1,1\n", "beyond.ply": strings.Replace(dartPLY, "3 4 3 5", "3 4 3 6", 1),
		"cloud.ply": strings.Replace(withoutFaces, "face 2", "face 0", 1),
	})
	load := Options{Load: []Setting{{Name: "p", Value: "points.csv", Pos: fault.Pos{File: "--load"}}}}
	for keys, want := range map[string]string{
		`type = "float3", file = "square.stl", read.part = "faces"`:                  "child.toml:2: a face is three indices, and f is a float3 buffer",
		`type = "uint", file = "square.stl", read.part = "faces"`:                    "a face is three indices",
		`type = "uint3", file = "square.stl", read.part = "face"`:                    `Did you mean "faces"?`,
		`type = "uint3", file = "square.stl", read = { part = "faces", origin = 1 }`: "faces have no origin",
		`type = "uint3", file = "square.stl", size = 3, read.part = "faces"`:         "square.stl has the size 2",
		`type = "uint3", file = "cloud.ply", read.part = "faces"`:                    "cloud.ply: the file has no faces",
		`type = "uint3", file = "beyond.ply", read.part = "faces"`:                   "beyond.ply:20: face 1: there is no vertex 6",
		`type = "uint3", size = 1, read.join = true`:                                 "join is for a buffer of faces",
		`type = "uint3", size = 1, read = { part = "faces", vertices = "q" }`:        `unknown buffer "q"`,
		`type = "uint3", size = 1, read = { part = "faces", vertices = "p" }`:        "points.csv has no faces",
	} {
		_, err := parse(File{Path: "child.toml"}, "buffers.p = { type = 'float4', size = 1 }\nbuffers.f = { "+keys+" }", load)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives\n%v\nwant %s", keys, err, want)
		}
	}
}
