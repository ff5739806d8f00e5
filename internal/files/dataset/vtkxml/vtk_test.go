package vtkxml

import (
	"bytes"
	"encoding/json"
	"io"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"tandem/internal/elem"
	"tandem/internal/files/dataset"
	"tandem/internal/files/dataset/datasettest"
	"tandem/internal/files/dataset/vtkcells"
)

// readByVTK is what testdata/write.py records of a file.
type readByVTK struct {
	Arrays    []arrayOfVTK
	Points    *arrayOfVTK
	Cells     [][]uint32 // Each has its kind, and then its points.
	Size      *[3]int
	LastPoint [3]float64
}

type arrayOfVTK struct {
	Name           string
	Place          dataset.Place
	Active         bool
	Scalar         elem.Scalar
	Components     int
	ComponentNames []string
	Bytes          []byte
}

func TestFilesThatVTKWrites(t *testing.T) {
	folder := t.TempDir()
	datasettest.Python(t, "testdata/write.py", folder)
	records, _ := filepath.Glob(filepath.Join(folder, "*.json"))
	if len(records) < 100 {
		t.Fatalf("VTK wrote only %d files", len(records))
	}
	for _, record := range records {
		path := strings.TrimSuffix(record, ".json")
		t.Run(filepath.Base(path), func(t *testing.T) { compareWithVTK(t, path) })
	}

	file, frame := mustRead(t, dataset.OnDisk(filepath.Join(folder, "ascii.vtu")))
	if !slices.Equal(file.Times, []float64{2.5}) || frame.Points.Name != "where" {
		t.Errorf("the times are %v, and the points are called %q", file.Times, frame.Points.Name)
	}
	if file, _ := mustRead(t, dataset.OnDisk(filepath.Join(folder, "parts.pvtu"))); len(file.Others) != 3 {
		t.Errorf("the parallel file has the other files %v", file.Others)
	}
}

func compareWithVTK(t *testing.T, path string) {
	var want readByVTK
	readJSON(t, path+".json", &want)
	_, frame := mustRead(t, dataset.OnDisk(path))
	arrays := slices.SortedStableFunc(slices.Values(frame.Arrays), func(a, b *dataset.Array) int { return int(a.Place - b.Place) })
	if filepath.Ext(path)[1] == 'p' { // VTK 9.1 does not always take field data from the pieces.
		arrays = slices.DeleteFunc(arrays, func(a *dataset.Array) bool { return a.Place == dataset.Free })
		want.Arrays = slices.DeleteFunc(want.Arrays, func(a arrayOfVTK) bool { return a.Place == dataset.Free })
	}
	if len(arrays) != len(want.Arrays) {
		t.Fatalf("there are %d arrays, and VTK has %d", len(arrays), len(want.Arrays))
	}
	for i, a := range arrays {
		w := want.Arrays[i]
		if !strings.HasPrefix(a.Name, w.Name) || a.Place != w.Place || a.Active != w.Active || !slices.Equal(a.ComponentNames, w.ComponentNames) {
			t.Errorf("got %+v, and VTK has %s on %d, active %v, with %v", a, w.Name, w.Place, w.Active, w.ComponentNames)
		}
		compareValues(t, a, w)
		if want.Size != nil && a.Place == dataset.OnPoints {
			compareGrid(t, frame, a, want)
		}
	}
	if want.Points != nil {
		compareValues(t, frame.Points, *want.Points)
	}
	if want.Size != nil {
		return
	}
	cells := func(visit func(vtkcells.Kind, []uint32) error) error {
		for _, c := range want.Cells {
			if err := visit(vtkcells.Kind(c[0]), c[1:]); err != nil {
				return err
			}
		}
		return nil
	}
	points := frame.Points.Elements()
	if got, want := collect(t, frame.Surface), collect(t, vtkcells.Surface(cells, points)); !reflect.DeepEqual(got, want) {
		t.Errorf("the surface is %.200s, and that of VTK's cells is %.200s", strings.Join(got, ""), strings.Join(want, ""))
	}
	if got, want := collect(t, frame.Lines), collect(t, vtkcells.Lines(cells, points)); !reflect.DeepEqual(got, want) {
		t.Errorf("the lines are %.200s, and those of VTK's cells are %.200s", strings.Join(got, ""), strings.Join(want, ""))
	}
}

func compareValues(t *testing.T, a *dataset.Array, want arrayOfVTK) {
	got := make([]byte, a.Scalars()*a.Scalar.Size())
	if a.Open == nil {
		for i, v := range mustValues(t, a) {
			check(t, a.Scalar.Put(got[i*a.Scalar.Size():], v))
		}
	} else {
		r, err := a.Open()
		check(t, err)
		defer r.Close()
		got, err = io.ReadAll(r)
		check(t, err)
	}
	if a.Scalar != want.Scalar || a.Components != want.Components || len(got) != a.Scalars()*a.Scalar.Size() || !bytes.Equal(got, want.Bytes) {
		t.Errorf("%s has %v of %d × %s: %.32x, and VTK has %d × %s: %.32x", a.Name, a.Shape, a.Components, a.Scalar, got, want.Components, want.Scalar, want.Bytes)
	}
}

func compareGrid(t *testing.T, frame *dataset.Frame, a *dataset.Array, want readByVTK) {
	if !slices.Equal(a.Shape, vtkcells.Shape(*want.Size)) {
		t.Errorf("%s has the shape %v in a grid of %v", a.Name, a.Shape, *want.Size)
	}
	var last [3]float64
	if a.Grid == nil {
		copy(last[:], mustValues(t, frame.Points)[3*a.Elements()-3:])
	} else {
		last = a.Grid.Origin
		for axis, step := range a.Grid.Steps {
			for i := range last {
				last[i] += step[i] * float64(want.Size[axis]-1)
			}
		}
	}
	for i := range last {
		if math.Abs(last[i]-want.LastPoint[i]) > 1e-9 {
			t.Fatalf("the last point is at %v, and VTK has it at %v", last, want.LastPoint)
		}
	}
}

func readJSON(t *testing.T, path string, into any) {
	text, err := os.ReadFile(path)
	check(t, err)
	check(t, json.Unmarshal(text, into))
}

func TestSharedFiles(t *testing.T) {
	const folder = "../../../../../shared/data/formats/"
	if _, err := os.Stat(folder); err != nil {
		t.Skip("the shared data files are absent")
	}
	var all map[string]json.RawMessage
	readJSON(t, folder+"facts.json", &all)

	var image struct {
		Array                 string
		Shape                 []int
		First, Last, Min, Max float64
		Origin, Spacing       [3]float64
	}
	check(t, json.Unmarshal(all["vase.vti"], &image))
	_, frame := mustRead(t, dataset.OnDisk(folder+"vase.vti"))
	a := frame.Arrays[0]
	v := mustValues(t, a)
	if a.Name != image.Array || !slices.Equal(a.Shape, image.Shape) || *a.Grid != *dataset.Aligned(image.Origin, image.Spacing) ||
		v[0] != image.First || v[len(v)-1] != image.Last || slices.Min(v) != image.Min || slices.Max(v) != image.Max {
		t.Errorf("vase.vti has %+v, want %+v", a, image)
	}

	for _, name := range []string{"cow.vtp", "Tetrahedron.vtu"} {
		var mesh struct {
			Count       int
			First, Last []float64
		}
		check(t, json.Unmarshal(all[name], &mesh))
		_, frame := mustRead(t, dataset.OnDisk(folder+name))
		v := mustValues(t, frame.Points)
		if len(v) != 3*mesh.Count || !slices.Equal(v[:3], mesh.First) || !slices.Equal(v[len(v)-3:], mesh.Last) || len(collect(t, frame.Surface)) == 0 {
			t.Errorf("%s has %d points from %v to %v, want %+v and a surface", name, len(v)/3, v[:3], v[len(v)-3:], mesh)
		}
	}
}
