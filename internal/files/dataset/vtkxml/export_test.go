package vtkxml_test

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"

	"tandem/internal/elem"
	"tandem/internal/files/dataset"
	"tandem/internal/files/dataset/datasettest"
	"tandem/internal/files/dataset/vtkxml"
	"tandem/internal/files/export"
)

func TestFilesThatTandemWrites(t *testing.T) {
	contents, _ := binary.Append(nil, binary.LittleEndian, []float32{1, 2, 3, 4}) // Floats can always be encoded.
	set := export.Set{Time: 0.5, Fields: []export.Field{{Name: "at", Type: elem.Type{Scalar: elem.Float, Width: 2}, Axes: []int{2}, Contents: contents}}}
	for name, want := range map[string][]float64{"saved.vti": {1, 2, 3, 4}, "saved.vtp": {1, 2, 0, 3, 4, 0}} {
		format, err := export.For(name, set.Fields)
		if err != nil {
			t.Fatal(err)
		}
		var saved bytes.Buffer
		if err := format.Write(&saved, set); err != nil {
			t.Fatal(err)
		}
		file, err := vtkxml.Read(datasettest.InMemory(name, saved.Bytes()))
		if err != nil {
			t.Fatal(err)
		}
		frame, err := file.Frame(0)
		if err != nil {
			t.Fatal(err)
		}
		arrays := append(slices.Clone(frame.Arrays), frame.Points)
		at := arrays[slices.IndexFunc(arrays, func(a *dataset.Array) bool { return a.Name == "at" })]
		if got, err := datasettest.Values(at); err != nil || !slices.Equal(got, want) || !slices.Equal(file.Times, []float64{0.5}) {
			t.Errorf("%s has %v at the times %v, with the error %v", name, got, file.Times, err)
		}
	}
}
