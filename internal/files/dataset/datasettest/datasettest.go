// Package datasettest has what the tests of the readers share.
package datasettest

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os/exec"
	"testing"
	"testing/fstest"

	"tandem/internal/fault"
	"tandem/internal/files/dataset"
	"tandem/internal/files/decode"
)

// InMemory is a file with these contents.
func InMemory(name string, contents []byte) dataset.Source {
	files := fstest.MapFS{"file": {Data: contents}}
	return dataset.Source{Name: name, Open: func() (fs.File, error) { return files.Open("file") }}
}

// Python runs a script with Debian's Python, which has the independent writers whatever else is on the PATH.
func Python(t testing.TB, script string, args ...string) {
	t.Helper()
	if out, err := exec.Command("/usr/bin/python3", append([]string{"-B", script}, args...)...).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
}

// Values reads all the scalars of an array. It fails if there are more or fewer than the array says.
func Values(a *dataset.Array) ([]float64, error) {
	values, width := make([]float64, a.Scalars()), max(a.Components, 1)
	if a.Scatter != nil {
		return values, a.Scatter(func(element int, row []float64) error {
			copy(values[element*width:][:width], row)
			return nil
		})
	}
	r, err := a.Open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	size := a.Scalar.Size()
	stream := make([]byte, len(values)*size)
	if _, err := io.ReadFull(r, stream); err != nil {
		return nil, err
	}
	for i := range values {
		values[i] = a.Scalar.Get(stream[i*size:])
	}
	if n, err := r.Read(make([]byte, 64)); n > 0 {
		return nil, decode.Refuse("%s has more values than its header says", a.Name)
	} else if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	return values, nil
}

// Exercise reads all that a reader finds in some bytes, for a fuzz test. Any refusal is fine. It fails
// if the description breaks a promise of package dataset, or is of far more values than the bytes can hold.
func Exercise(t *testing.T, read dataset.Reader, name string, contents []byte) {
	file, err := read(InMemory(name, contents))
	if err != nil {
		if e, ok := errors.AsType[*fault.Error](err); ok && e.Fix == "" {
			t.Fatalf("no remedy: %v", err)
		}
		return
	}
	if file.Frames < 1 || file.Times != nil && len(file.Times) != file.Frames {
		t.Fatalf("%d frames with %d times", file.Frames, len(file.Times))
	}
	for number := range min(file.Frames, 8) {
		if frame, err := file.Frame(number); err == nil {
			if err := exerciseFrame(frame, len(contents)); err != nil {
				t.Fatalf("frame %d: %v", number, err)
			}
		}
	}
}

func exerciseFrame(f *dataset.Frame, fileBytes int) error {
	arrays, points := f.Arrays, 0
	if f.Points != nil {
		arrays, points = append([]*dataset.Array{f.Points}, arrays...), f.Points.Elements()
	}
	for _, a := range arrays {
		isPlausible := decode.HasRoomFor(64*int64(fileBytes), append([]int{max(a.Components, 1)}, a.Shape...), 1)
		if !isPlausible && a.Packed == 0 && a != f.Points { // A grid's points may follow from a few coordinates.
			return fmt.Errorf("%s claims %v elements of %d bytes", a.Name, a.Shape, fileBytes)
		}
		if isPlausible {
			_, _ = Values(a) // Damaged values may be refused.
		}
	}
	var broken error
	check := func(_ int, corners []uint32) error {
		for _, corner := range corners {
			if int(corner) >= points {
				broken = fmt.Errorf("the corner %d is not among %d points", corner, points)
			}
		}
		return broken
	}
	for _, walk := range []func(func(int, []uint32) error) error{f.Surface, f.Lines} {
		if walk != nil && points <= 64*fileBytes {
			_ = walk(check) // Damaged cells may be refused.
		}
	}
	return broken
}
