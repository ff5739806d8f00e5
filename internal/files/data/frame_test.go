package data

import (
	"slices"
	"strings"
	"testing"
)

func TestParaViewNamesItsColumns(t *testing.T) {
	const table = `"p","Velocity:0","Velocity:1","Velocity:2","Points:0","Points:1","Points:2"` + "\n9,4,5,6,1,2,3\n9,7,8,9,0,0,1\n"
	a, got, err := loadNamed("a.csv", []byte(table), Selection{})
	if err != nil || !slices.Equal(got, []float64{1, 2, 3, 0, 0, 1}) {
		t.Fatalf("got %v, %v", got, err)
	}
	for _, name := range []string{"Velocity", "velocity"} {
		if found := a.FindArray(name, 3, false); len(found) != 1 || !slices.Equal(found[0], []int{1, 2, 3}) {
			t.Errorf("%s is in the columns %v", name, found)
		}
	}
}

// square is a quadrilateral, a triangle and a line, with values on their points and cells.
const square = `# vtk DataFile Version 3.0
a
ASCII
DATASET POLYDATA
POINTS 5 float
0 0 0  1 0 0  1 1 0  0 1 0  2 0 0
LINES 1 4
3 0 4 2
POLYGONS 2 9
4 0 1 2 3
3 1 4 2
CELL_DATA 3
SCALARS zone int
LOOKUP_TABLE default
7 8 9
POINT_DATA 5
SCALARS p double
LOOKUP_TABLE default
10 11 12 13 14
VECTORS Vel float
0 1 0  2 3 0  4 5 0  6 7 0  8 9 0
`

func TestWhatABufferGetsOfAFrame(t *testing.T) {
	for _, c := range []struct {
		of   Selection
		want []float64
	}{
		{Selection{For: Buffer{Name: "at", Width: 2}}, []float64{0, 0, 1, 0, 1, 1, 0, 1, 2, 0}},
		{Selection{For: Buffer{Name: "velocity", Width: 2}}, counting(10)},
		{Selection{For: Buffer{Name: "P", Width: 1}}, []float64{10, 11, 12, 13, 14}},
		{Selection{Array: "p", Rows: Corners}, []float64{10, 11, 12, 10, 12, 13, 11, 14, 12}},
		{Selection{Array: "zone", Rows: Corners}, []float64{8, 8, 8, 8, 8, 8, 9, 9, 9}},
		{Selection{Rows: Segments}, []float64{0, 4, 4, 2}},
	} {
		if _, got, err := loadNamed("a.vtk", []byte(square), c.of); err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%+v: got %v, %v", c.of, got, err)
		}
	}
	a, _, err := loadNamed("a.vtk", []byte(square), Selection{For: Buffer{Width: 4, Columns: []string{"p", "Vel_y", "x", "y"}}})
	if err != nil {
		t.Fatal(err)
	}
	picked, _ := a.Pick([]string{"p", "Vel_y", "x", "y"}, len(a.Columns))
	if _, got, err := readColumns(a, picked); err != nil || !slices.Equal(got[12:], []float64{13, 7, 0, 1, 14, 9, 2, 0}) {
		t.Errorf("columns of several arrays: got %v, %v", got, err)
	}
	_, _, err = loadNamed("a.vtk", []byte(square), Selection{Rows: BoxEdges})
	wantRefusal(t, err, "no box")
}

func TestOnlyAUsedVertexMustBeSomewhere(t *testing.T) {
	const vertices = "v nan 0 0\nv 1 0 0\nv 2 0 0\nv 1 1 0\n"
	m, err := readMesh("a.obj", inMemory([]byte(vertices+"f 2 3 4\n")))
	if err != nil || !slices.Equal(m.Positions, [][3]float32{{1, 0, 0}, {1, 0, 0}, {2, 0, 0}, {1, 1, 0}}) {
		t.Errorf("got %v, %v", m, err)
	}
	_, err = readMesh("a.obj", inMemory([]byte(vertices+"f 2 3 1\n")))
	wantRefusal(t, err, "vertex 0 is at [NaN 0 0]")

	facesFirst := "ply\nformat ascii 1.0\nelement face 1\nproperty list uchar int vertex_indices\nelement vertex 4\n" +
		"property float x\nproperty float y\nproperty float z\nend_header\n3 3 2 1\nnan 0 0\n" + strings.Repeat(" ", 40)
	_, err = readMesh("a.ply", inMemory([]byte(facesFirst)))
	wantRefusal(t, err, "a.ply")
}
