package vtkcells

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/files/dataset"
	"tandem/internal/files/dataset/datasettest"
)

// The tests of package vtklegacy compare the surface of each kind of cell with VTK's own.

type cell struct {
	kind Kind
	ids  []uint32
}

func walkOf(cells ...cell) Walk {
	return func(visit func(Kind, []uint32) error) error {
		for _, c := range cells {
			if err := visit(c.kind, c.ids); err != nil {
				return err
			}
		}
		return nil
	}
}

// list prints the polygons or chains in sorted order, each from its least corner on if isCyclic.
func list(walk func(func(int, []uint32) error) error, isCyclic bool) ([]string, error) {
	var all []string
	err := walk(func(cell int, corners []uint32) error {
		first := 0
		if isCyclic {
			first = slices.Index(corners, slices.Min(corners))
		}
		all = append(all, fmt.Sprint(cell, slices.Concat(corners[first:], corners[:first])))
		return nil
	})
	slices.Sort(all)
	return all, err
}

func hexahedra(size [3]int) (cells []cell) {
	n, y, z := CellSize(size), uint32(size[0]), uint32(size[0]*size[1])
	for i := range n[0] * n[1] * n[2] {
		p := uint32(i%n[0]) + uint32(i/n[0]%n[1])*y + uint32(i/n[0]/n[1])*z
		cells = append(cells, cell{Hexahedron, []uint32{p, p + 1, p + 1 + y, p + y, p + z, p + 1 + z, p + 1 + y + z, p + y + z}})
	}
	return cells
}

func TestGridHasTheSurfaceOfItsHexahedra(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		size := [3]int(rapid.SliceOfN(rapid.IntRange(2, 5), 3, 3).Draw(t, "size"))
		want, _ := list(GridSurface(size), true)
		got, err := list(Surface(walkOf(hexahedra(size)...), size[0]*size[1]*size[2]), true)
		if n := CellSize(size); err != nil || !slices.Equal(got, want) || len(got) != 2*(n[0]*n[1]+n[1]*n[2]+n[2]*n[0]) {
			t.Fatalf("%v, %v, want %v", got, err, want)
		}
	})
}

func TestFlatGrids(t *testing.T) {
	for _, size := range [][3]int{{3, 2, 1}, {3, 1, 2}, {1, 3, 2}} {
		if got, _ := list(GridSurface(size), true); !slices.Equal(got, []string{"0 [0 1 4 3]", "1 [1 2 5 4]"}) {
			t.Errorf("%v has %v", size, got)
		}
	}
}

func TestSolidsAreClosed(t *testing.T) {
	for kind, s := range shapes {
		if s.dimensions != 3 {
			continue
		}
		edges := map[[2]uint8]int{}
		for _, face := range s.pieces {
			for i, corner := range face {
				edges[[2]uint8{corner, face[(i+1)%len(face)]}]++
			}
		}
		for edge, count := range edges {
			if count != 1 || edges[[2]uint8{edge[1], edge[0]}] != 1 || int(edge[0]) >= s.points {
				t.Errorf("kind %d has a fault at the edge %v", kind, edge)
			}
		}
	}
}

func TestCollapsedHexahedronMeetsTetrahedron(t *testing.T) {
	got, err := list(Surface(walkOf(cell{Hexahedron, []uint32{0, 1, 2, 2, 3, 3, 3, 3}}, cell{Tetra, []uint32{0, 2, 1, 4}}), 5), true)
	want := []string{"0 [0 1 3]", "0 [0 3 2]", "0 [1 2 3]", "1 [0 2 4]", "1 [0 4 1]", "1 [1 4 2]"}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("%v, %v", got, err)
	}
}

func TestLinearTypeWithQuadraticPoints(t *testing.T) {
	got, err := list(Surface(walkOf(cell{Tetra, []uint32{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}}), 10), true)
	if err != nil || len(got) != 4 {
		t.Errorf("%v, %v", got, err)
	}
}

func TestCurvedCells(t *testing.T) {
	cells := walkOf(cell{Vertex, []uint32{0}}, cell{CubicLine, []uint32{0, 3, 1, 2}}, cell{QuadraticPolygon, []uint32{0, 2, 4, 1, 3, 5}})
	chains, _ := list(Lines(cells, 6), false)
	polygons, _ := list(Surface(cells, 6), true)
	if got := fmt.Sprint(chains, polygons); got != "[1 [0 1 2 3]] [2 [0 1 2 3 4 5]]" {
		t.Error(got)
	}
}

func TestRefusals(t *testing.T) {
	for want, c := range map[string]cell{
		"type 17":                   {17, nil},
		"type -1":                   {-1, nil},
		"type 900":                  {900, nil},
		"triangle with 4 points":    {Triangle, []uint32{0, 1, 2, 3}},
		"hexahedron with 2 points":  {LagrangeHexahedron, []uint32{0, 1}},
		"uses point 4":              {Line, []uint32{0, 4}},
		"uses point 9":              {Polyhedron, []uint32{1, 3, 0, 1, 9}},
		"do not make up its 2":      {Polyhedron, []uint32{2, 3, 0, 1, 2, 3, 0}},
		"6 numbers do not make up ": {Polyhedron, []uint32{1, 3, 0, 1, 2, 3}},
	} {
		_, ofSurface := list(Surface(walkOf(c), 4), false)
		_, ofLines := list(Lines(walkOf(c), 4), false)
		for _, err := range []error{ofSurface, ofLines} {
			if e, ok := errors.AsType[*fault.Error](err); !ok || !strings.Contains(e.What, want) || e.Fix == "" {
				t.Errorf("want %q, got %v", want, err)
			}
		}
	}
}

func gridFrame() *dataset.Frame {
	return &dataset.Frame{Arrays: []*dataset.Array{{Place: dataset.OnPoints}, {Place: dataset.OnCells}, {Place: dataset.Free}}}
}

func TestImage(t *testing.T) {
	frame := gridFrame()
	Image(frame, ImageGeometry{
		Size: [3]int{3, 1, 2}, First: [3]int{1, 2, 3}, Origin: [3]float64{10, 20, 30}, Spacing: [3]float64{2, 4, 8},
		Direction: [9]float64{0, -1, 0, 1, 0, 0, 0, 0, 1},
	})
	steps := [3][3]float64{{0, 2, 0}, {-4, 0, 0}, {0, 0, 8}}
	nodes, cells, free := frame.Arrays[0], frame.Arrays[1], frame.Arrays[2]
	if !slices.Equal(nodes.Shape, []int{2, 1, 3}) || *nodes.Grid != (dataset.Grid{Origin: [3]float64{2, 22, 54}, Steps: steps}) {
		t.Errorf("the nodes are %v on %v", nodes.Shape, nodes.Grid)
	}
	if !slices.Equal(cells.Shape, []int{2}) || *cells.Grid != (dataset.Grid{Origin: [3]float64{2, 23, 58}, Steps: steps}) {
		t.Errorf("the cells are %v on %v", cells.Shape, cells.Grid)
	}
	if free.Grid != nil || frame.Points != nil {
		t.Error("field data has been placed, or there are points")
	}
}

func TestRectilinear(t *testing.T) {
	for _, c := range []struct {
		x      []float64
		isEven bool
	}{
		{[]float64{0, 0.333333, 0.666667, 1}, true},
		{[]float64{3, 2, 1}, true},
		{[]float64{0, 0.334, 0.667, 1}, false},
		{[]float64{1e9, 1e9 + 1, 1e9 + 3}, false},
		{[]float64{1, 1}, false},
	} {
		frame := gridFrame()
		err := Rectilinear(frame, [3][]float64{c.x, {5, 6}, {7}}, elem.Double)
		if err != nil || (frame.Points == nil) != c.isEven || (frame.Arrays[0].Grid != nil) != c.isEven {
			t.Errorf("%v gives %+v, %v", c.x, frame, err)
		}
	}

	frame := gridFrame()
	if err := Rectilinear(frame, [3][]float64{{3, 1, 0}, {4, 5}, {6, 7}}, elem.Float); err != nil {
		t.Fatal(err)
	}
	points, err := datasettest.Values(frame.Points)
	if err != nil || !slices.Equal(frame.Points.Shape, []int{2, 2, 3}) || !slices.Equal(points[12:21], []float64{1, 5, 6, 0, 5, 6, 3, 4, 7}) {
		t.Errorf("the points are %v, %v", points, err)
	}
	// Since x falls, the bottom faces down only if it turns from x to y.
	if polygons, _ := list(frame.Surface, true); !slices.Contains(polygons, "0 [0 1 4 3]") {
		t.Errorf("the surface is %v", polygons)
	}
}

func TestNameArrays(t *testing.T) {
	frame := &dataset.Frame{Arrays: []*dataset.Array{
		{Name: "p", Place: dataset.Free}, {Name: "p", Place: dataset.OnCells}, {Name: "p", Place: dataset.OnPoints},
		{Name: "p", Place: dataset.OnPoints}, {Name: "p_2", Place: dataset.OnCells}, {Place: dataset.OnCells},
		{Name: "Normals", Place: dataset.OnPoints}, {Name: "Normals", Place: dataset.OnCells}, {Name: "vtkGhostType"},
	}}
	NameArrays(frame)
	var got []string
	for _, a := range frame.Arrays {
		got = append(got, fmt.Sprint(a.Name, " ", a.Minor))
	}
	want := "p_field false, p_cells false, p false, p_3 false, p_2 false, array false, Normals true, Normals_cells true, vtkGhostType true"
	if strings.Join(got, ", ") != want {
		t.Error(got)
	}
}

func BenchmarkSurface(b *testing.B) {
	surface := Surface(walkOf(hexahedra([3]int{101, 101, 101})...), 101*101*101)
	for b.Loop() {
		if err := surface(func(int, []uint32) error { return nil }); err != nil {
			b.Fatal(err)
		}
	}
}
