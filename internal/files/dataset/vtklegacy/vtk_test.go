package vtklegacy

import (
	"bytes"
	"encoding/json"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tandem/internal/elem"
	"tandem/internal/files/dataset"
	"tandem/internal/files/dataset/datasettest"
)

// facts is what testdata/facts.py has had VTK say of a file.
type facts struct {
	Points  []byte
	Surface *measures
	Arrays  []struct {
		Name       string
		Place      dataset.Place
		Scalar     elem.Scalar
		Components int
		Bytes      []byte
	}
}

// measures sum up a surface and its lines. Weighted has each area and length times its cell's number.
type measures struct{ Area, Volume, Length, Weighted float64 }

func TestFilesThatVTKWrites(t *testing.T) {
	folder := t.TempDir()
	datasettest.Python(t, "testdata/write.py", folder)
	paths, _ := filepath.Glob(filepath.Join(folder, "*.vtk"))
	if len(paths) < 80 {
		t.Fatalf("VTK wrote only %d files", len(paths))
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) { compareWithVTK(t, path) })
	}
}

func compareWithVTK(t *testing.T, path string) {
	var want facts
	readJSON(t, path+".json", &want)
	_, frame := mustRead(t, dataset.OnDisk(path))
	if len(frame.Arrays) != len(want.Arrays) {
		t.Errorf("%d arrays, want %d", len(frame.Arrays), len(want.Arrays))
	}
	for _, w := range want.Arrays {
		i := slices.IndexFunc(frame.Arrays, func(a *dataset.Array) bool {
			return a.Place == w.Place && strings.TrimSuffix(a.Name, "_cells") == w.Name
		})
		if i < 0 {
			t.Errorf("no array %q in place %d", w.Name, w.Place)
			continue
		}
		a := frame.Arrays[i]
		if a.Scalar != w.Scalar || a.Components != w.Components || a.Scalars()*a.Scalar.Size() != len(w.Bytes) {
			t.Errorf("%s is %v of %d %s, want %d bytes of %d %s", a.Name, a.Shape, a.Components, a.Scalar, len(w.Bytes), w.Components, w.Scalar)
		}
		if !bytes.Equal(stream(t, a), w.Bytes) {
			t.Errorf("%s has other values", a.Name)
		}
		if a.Grid != nil && a.Place == dataset.OnPoints {
			comparePoints(t, nodes(a), want.Points, 1e-5)
		}
	}
	if frame.Points == nil {
		return
	}
	points := mustValues(t, frame.Points)
	comparePoints(t, points, want.Points, 0)
	got, w := measure(t, frame, points), *want.Surface
	for _, pair := range [][2]float64{{got.Area, w.Area}, {got.Volume, w.Volume}, {got.Length, w.Length}, {got.Weighted, w.Weighted}} {
		if math.Abs(pair[0]-pair[1]) > 1e-6*max(1, math.Abs(pair[1])) {
			t.Fatalf("the surface has %+v, want %+v", got, w)
		}
	}
}

func comparePoints(t *testing.T, got []float64, want []byte, tolerance float64) {
	if 8*len(got) != len(want) {
		t.Fatalf("%d coordinates, want %d", len(got), len(want)/8)
	}
	for i, v := range got {
		if w := elem.Double.Get(want[8*i:]); math.Abs(v-w) > tolerance*max(1, math.Abs(w)) {
			t.Fatalf("coordinate %d is %v, want %v", i, v, w)
		}
	}
}

// nodes lists where the elements of an array on a grid lie.
func nodes(a *dataset.Array) []float64 {
	var all []float64
	for element := range a.Elements() {
		at := vector(a.Grid.Origin)
		for axis := range a.Shape {
			length := a.Shape[len(a.Shape)-1-axis]
			at = at.plus(float64(element%length), a.Grid.Steps[axis])
			element /= length
		}
		all = append(all, at[:]...)
	}
	return all
}

type vector [3]float64

func (a vector) plus(times float64, b vector) vector {
	return vector{a[0] + times*b[0], a[1] + times*b[1], a[2] + times*b[2]}
}

func (a vector) cross(b vector) vector {
	return vector{a[1]*b[2] - a[2]*b[1], a[2]*b[0] - a[0]*b[2], a[0]*b[1] - a[1]*b[0]}
}

func (a vector) dot(b vector) float64 { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] }

// measure finds the volume by the divergence theorem, so its sign shows the winding.
func measure(t *testing.T, frame *dataset.Frame, points []float64) (m measures) {
	at := func(id uint32) vector { return vector(points[3*id:]) }
	for _, polygon := range collect(t, frame.Surface) {
		var normal, centre vector
		first := at(polygon.corners[0])
		for i, id := range polygon.corners {
			next := at(polygon.corners[(i+1)%len(polygon.corners)])
			normal = normal.plus(0.5, at(id).plus(-1, first).cross(next.plus(-1, first)))
			centre = centre.plus(1/float64(len(polygon.corners)), at(id))
		}
		area := math.Sqrt(normal.dot(normal))
		m.Area += area
		m.Weighted += float64(polygon.cell) * area
		m.Volume += normal.dot(centre) / 3
	}
	for _, chain := range collect(t, frame.Lines) {
		for i, id := range chain.corners[1:] {
			step := at(id).plus(-1, at(chain.corners[i]))
			m.Length += math.Sqrt(step.dot(step))
			m.Weighted += float64(chain.cell) * math.Sqrt(step.dot(step))
		}
	}
	return m
}

func TestSharedFiles(t *testing.T) {
	const folder = "../../../../../shared/data/formats"
	if _, err := os.Stat(folder); err != nil {
		t.Skip("the shared data files are absent")
	}
	var all struct {
		Grid struct {
			Array                 string
			Shape                 []int
			Origin, Spacing       [3]float64
			First, Last, Min, Max float64
		} `json:"ironProt.vtk"`
		Mesh struct {
			Count, Cells int
			First, Last  []float64
		} `json:"SurfaceVectors.vtk"`
	}
	readJSON(t, folder+"/facts.json", &all)

	_, frame := mustRead(t, dataset.OnDisk(folder+"/ironProt.vtk"))
	a, grid := frame.Arrays[0], all.Grid
	if a.Name != grid.Array || a.Scalar != elem.UChar || !slices.Equal(a.Shape, grid.Shape) || *a.Grid != *dataset.Aligned(grid.Origin, grid.Spacing) {
		t.Errorf("ironProt.vtk has %+v", a)
	}
	v := mustValues(t, a)
	if v[0] != grid.First || v[len(v)-1] != grid.Last || slices.Min(v) != grid.Min || slices.Max(v) != grid.Max {
		t.Error("ironProt.vtk has other values")
	}

	_, frame = mustRead(t, dataset.OnDisk(folder+"/SurfaceVectors.vtk"))
	v = mustValues(t, frame.Points)
	if len(v) != 3*all.Mesh.Count || !slices.Equal(v[:3], all.Mesh.First) || !slices.Equal(v[len(v)-3:], all.Mesh.Last) {
		t.Error("SurfaceVectors.vtk has other points")
	}
	if polygons := collect(t, frame.Surface); len(polygons) != all.Mesh.Cells {
		t.Errorf("SurfaceVectors.vtk has %d polygons, want %d", len(polygons), all.Mesh.Cells)
	}
}

func readJSON(t *testing.T, path string, into any) {
	contents, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(contents, into)
	}
	if err != nil {
		t.Fatal(err)
	}
}

// failer is a test of package testing or of rapid.
type failer interface {
	Helper()
	Fatal(args ...any)
}

func mustRead(t failer, src dataset.Source) (*dataset.File, *dataset.Frame) {
	t.Helper()
	file, err := Read(src)
	if err != nil {
		t.Fatal(err)
	}
	frame, err := file.Frame(0)
	if err != nil {
		t.Fatal(err)
	}
	return file, frame
}

func mustValues(t failer, a *dataset.Array) []float64 {
	t.Helper()
	values, err := datasettest.Values(a)
	if err != nil {
		t.Fatal(err)
	}
	return values
}

func stream(t *testing.T, a *dataset.Array) []byte {
	r, err := a.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	var all bytes.Buffer
	if _, err := io.Copy(&all, r); err != nil {
		t.Fatal(err)
	}
	return all.Bytes()
}

// piece is a polygon or a chain.
type piece struct {
	cell    int
	corners []uint32
}

func collect(t failer, walk func(func(int, []uint32) error) error) (pieces []piece) {
	t.Helper()
	if walk == nil {
		return nil
	}
	err := walk(func(cell int, corners []uint32) error {
		pieces = append(pieces, piece{cell, slices.Clone(corners)})
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return pieces
}
