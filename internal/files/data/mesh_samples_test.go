package data

import (
	"encoding/json"
	"io/fs"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"tandem/internal/elem"
)

type meshFacts struct {
	Count, Triangles  int
	First, Last, Mean [3]float64
	Min               [3]float64  `json:"bbox_min"`
	Max               [3]float64  `json:"bbox_max"`
	Properties        []string    `json:"vertex_properties"`
	Faces             map[int]int `json:"faces_by_corner_count"`
	FirstColor        [4]uint8    `json:"first_rgba"`
	LastColor         [4]uint8    `json:"last_rgba"`
	Colors            int         `json:"distinct_colours"`
	Vertices          int         `json:"distinct_vertices"`
	Area              float64
}

func eachMeshSample(t *testing.T, extension string, check func(*testing.T, string, Opener, meshFacts)) {
	eachSample(t, extension, func(t *testing.T, name string, facts []byte) {
		var want meshFacts
		if err := json.Unmarshal(facts, &want); err != nil {
			t.Fatal(err)
		}
		check(t, name, func() (fs.File, error) { return os.Open(samples + name) }, want)
	})
}

func TestSampleMeshes(t *testing.T) {
	eachMeshSample(t, ".ply", checkSampleMesh)
	eachMeshSample(t, ".stl", checkSampleMesh)
}

func checkSampleMesh(t *testing.T, name string, open Opener, want meshFacts) {
	for corners, faces := range want.Faces {
		want.Triangles += (corners - 2) * faces
	}
	m, err := readMesh(name, open)
	if want.Triangles == 0 {
		wantRefusal(t, err, "no faces")
		return
	}
	if err != nil {
		t.Fatal(err)
	}
	if len(m.Triangles) != want.Triangles || distinct(m.Colors) != want.Colors {
		t.Fatalf("got %d triangles and %d colours, want %d and %d", len(m.Triangles), distinct(m.Colors), want.Triangles, want.Colors)
	}
	if c := m.Colors; c != nil && (len(c) != want.Count || c[0] != want.FirstColor || c[len(c)-1] != want.LastColor) {
		t.Errorf("got %d colours, from %v to %v", len(c), c[0], c[len(c)-1])
	}
	if want.Area != 0 && (distinct(m.Positions) != want.Vertices || !(math.Abs(area(m)/want.Area-1) <= 1e-5)) {
		t.Errorf("got %d distinct vertices and the area %v, want %d and %v", distinct(m.Positions), area(m), want.Vertices, want.Area)
	}
	var points []float64
	for _, p := range m.Positions {
		points = append(points, float64(p[0]), float64(p[1]), float64(p[2]))
	}
	want.checkPoints(t, points)
}

func TestSampleTables(t *testing.T) {
	eachMeshSample(t, ".ply", func(t *testing.T, name string, open Opener, want meshFacts) {
		a, err := Open(name, open)
		if err != nil {
			t.Fatal(err)
		}
		named := func(column, property string) bool { return strings.Fields(property)[1] == column }
		if !slices.Equal(a.Shape, []int{want.Count, len(want.Properties)}) || !slices.EqualFunc(a.Columns, want.Properties, named) {
			t.Fatalf("got %v with the columns %v", a.Shape, a.Columns)
		}
		dst := make([]byte, 32*want.Count)
		if err := a.Read(dst, Layout{Type: elem.Type{Scalar: elem.Double, Width: 3}, Columns: a.Default, Stride: a.Shape[1]}); err != nil {
			t.Fatal(err)
		}
		var points []float64
		for element := range slices.Chunk(dst, 32) {
			points = append(points, numbers(elem.Double, element[:24])...)
		}
		want.checkPoints(t, points)
	})
}

func (want meshFacts) checkPoints(t *testing.T, points []float64) {
	t.Helper()
	if len(points) != 3*want.Count {
		t.Fatalf("got %d points, want %d", len(points)/3, want.Count)
	}
	low, high, mean := slices.Clone(points[:3]), slices.Clone(points[:3]), make([]float64, 3)
	for i, v := range points {
		low[i%3], high[i%3] = min(low[i%3], v), max(high[i%3], v)
		mean[i%3] += v / float64(want.Count)
	}
	got := slices.Concat(points[:3], points[len(points)-3:], low, high, mean)
	expected := slices.Concat(want.First[:], want.Last[:], want.Min[:], want.Max[:], want.Mean[:])
	if !slices.EqualFunc(got, expected, func(a, b float64) bool { return math.Abs(a-b) <= 1e-6*(1+math.Abs(b)) }) {
		t.Errorf("first, last, bounds and mean are %v, want %v", got, expected)
	}
}

func distinct[T comparable](all []T) int {
	seen := map[T]bool{}
	for _, v := range all {
		seen[v] = true
	}
	return len(seen)
}

func area(m *Mesh) (sum float64) {
	for _, corners := range m.Triangles {
		var u, v [3]float64
		for axis, origin := range m.Positions[corners[0]] {
			u[axis], v[axis] = float64(m.Positions[corners[1]][axis]-origin), float64(m.Positions[corners[2]][axis]-origin)
		}
		sum += math.Hypot(math.Hypot(u[1]*v[2]-u[2]*v[1], u[2]*v[0]-u[0]*v[2]), u[0]*v[1]-u[1]*v[0]) / 2
	}
	return sum
}
