package hdf5

import (
	"encoding/json"
	"errors"
	"io"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/files/dataset"
)

// written is the folder of the files that h5py and netCDF4 have written.
var written string

func TestMain(m *testing.M) {
	var err error
	written, err = os.MkdirTemp("", "hdf5")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(written) }()
	if out, err := exec.Command("/usr/bin/python3", "-B", "testdata/write.py", written).CombinedOutput(); err != nil {
		log.Panicf("%v\n%s", err, out)
	}
	m.Run()
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func read(name string) *dataset.File {
	return must(Read(dataset.OnDisk(filepath.Join(written, name))))
}

func names(file *dataset.File, frame int) []string {
	var all []string
	for _, a := range must(file.Frame(frame)).Arrays {
		all = append(all, a.Name)
	}
	return all
}

func find(t *testing.T, file *dataset.File, frame int, name string) *dataset.Array {
	t.Helper()
	i := slices.Index(names(file, frame), name)
	if i < 0 {
		t.Fatalf("frame %d has no %q, but %q", frame, name, names(file, frame))
	}
	return must(file.Frame(frame)).Arrays[i]
}

func bytesOf(a *dataset.Array) ([]byte, error) {
	r, err := a.Open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return io.ReadAll(r)
}

func wantRefusal(t *testing.T, err error, words ...string) {
	t.Helper()
	e, ok := errors.AsType[*fault.Error](err)
	if !ok || e.Fix == "" {
		t.Fatalf("got %v, want a refusal with a remedy", err)
	}
	for _, word := range words {
		if !strings.Contains(e.Error(), word) {
			t.Errorf("%q lacks %q", e, word)
		}
	}
}

// expected is an array as the independent reader gives it, with all its frames.
type expected struct {
	Name   string
	Scalar elem.Scalar
	Shape  []int
	Raw    []byte
}

func expectedIn(t *testing.T, path string) []expected {
	var all []expected
	if err := json.Unmarshal(must(os.ReadFile(path+".json")), &all); err != nil {
		t.Fatal(err)
	}
	return all
}

// compare checks an array's shape and values in every frame.
func compare(t *testing.T, file *dataset.File, want expected) {
	t.Helper()
	for frame := range file.Frames {
		a, shape, raw := find(t, file, frame, want.Name), want.Shape, want.Raw
		if len(shape) == len(a.Shape)+1 && shape[0] == file.Frames {
			shape, raw = shape[1:], raw[frame*len(raw)/file.Frames:][:len(raw)/file.Frames]
		}
		got, err := bytesOf(a)
		if err != nil || !slices.Equal(a.Shape, shape) || len(got) != a.Scalars()*a.Scalar.Size() {
			t.Errorf("%s has the shape %v and %d bytes (%v), want %v", a.Name, a.Shape, len(got), err, shape)
			return
		}
		if a.Scalar == want.Scalar && string(got) == string(raw) {
			continue
		}
		for i := range a.Scalars() {
			x, y := a.Scalar.GetNumber(got[i*a.Scalar.Size():]), want.Scalar.GetNumber(raw[i*want.Scalar.Size():])
			if x != y && (!math.IsNaN(x.Float()) || !math.IsNaN(y.Float())) {
				t.Errorf("value %d of %s in frame %d is the %s %v, want the %s %v", i, a.Name, frame, a.Scalar, x, want.Scalar, y)
				return
			}
		}
	}
}
