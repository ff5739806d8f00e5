package data

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"testing/fstest"

	"tandem/internal/elem"
	"tandem/internal/files/dataset/datasettest"
	"tandem/internal/files/decode"
)

func inMemory(file []byte) Opener {
	return func() (fs.File, error) { return fstest.MapFS{"f": {Data: file}}.Open("f") }
}

func npyFile(version byte, header string, values []byte) []byte {
	file := binary.LittleEndian.AppendUint32(append([]byte(npyMagic), version, 0), uint32(len(header)))
	if version == 1 {
		file = file[:10]
	}
	return append(append(file, header...), values...)
}

func plain(descr, shape string, values any) []byte {
	raw, err := binary.Append(nil, binary.LittleEndian, values)
	if err != nil {
		panic(err)
	}
	return npyFile(1, fmt.Sprintf("{'descr': %s, 'fortran_order': False, 'shape': %s, }\n", descr, shape), raw)
}

// whole takes every column, in order.
func whole(s elem.Scalar, width int) Layout {
	l := Layout{Type: elem.Type{Scalar: s, Width: width}, Stride: width}
	for c := range width {
		l.Columns = append(l.Columns, c)
	}
	return l
}

func load(file []byte, to Layout) ([]byte, error) {
	a, err := Open("a.NPY", inMemory(file))
	if err != nil {
		return nil, err
	}
	dst := make([]byte, decode.Count(a.Shape)/to.Stride*to.Type.Size())
	return dst, a.Read(dst, to)
}

func numbers(s elem.Scalar, raw []byte) []float64 {
	var all []float64
	for i := 0; i < len(raw); i += s.Size() {
		all = append(all, s.Get(raw[i:]))
	}
	return all
}

func appendBinary(file []byte, big bool, v any) []byte {
	var order binary.ByteOrder = binary.LittleEndian
	if big {
		order = binary.BigEndian
	}
	file, err := binary.Append(file, order, v)
	if err != nil {
		panic(err)
	}
	return file
}

func readMesh(name string, open Opener) (*Mesh, error) {
	return readMeshFrom(name, open, []elem.Number{})
}

func readMeshFrom(name string, open Opener, origin []elem.Number) (*Mesh, error) {
	a, err := Open(name, open)
	if err != nil {
		return nil, err
	}
	return a.Mesh(origin, nil)
}

// seriesOf opens a file that is only in memory.
func seriesOf(name string, file []byte) (*Series, error) {
	return OpenSeries(Request{Source: datasettest.InMemory(name, file)})
}

// valuesOf reads all that a selection means, as doubles.
func valuesOf(s *Series, of Selection) (*Array, []float64, error) {
	a, err := s.Open(of)
	if err == nil {
		err = a.Vouch()
	}
	if err != nil {
		return nil, nil, err
	}
	if !a.IsBare() {
		return readColumns(a, a.DefaultColumns(3))
	}
	dst := make([]byte, 8*decode.Count(a.Shape))
	err = a.Read(dst, whole(elem.Double, 1))
	return a, numbers(elem.Double, dst), err
}

// readColumns gives the columns of each row, one row after the other.
func readColumns(a *Array, columns []int) (_ *Array, values []float64, err error) {
	to := Layout{Type: elem.Type{Scalar: elem.Double, Width: len(columns)}, Columns: columns, Stride: a.Shape[len(a.Shape)-1]}
	dst := make([]byte, decode.Count(a.Shape)/to.Stride*to.Type.Size())
	err = a.Read(dst, to)
	for element := range slices.Chunk(dst, to.Type.Size()) {
		values = append(values, numbers(elem.Double, element)[:len(columns)]...)
	}
	return a, values, err
}

func loadNamed(name string, file []byte, of Selection) (*Array, []float64, error) {
	s, err := seriesOf(name, file)
	if err != nil {
		return nil, nil, err
	}
	return valuesOf(s, of)
}

// counting returns 0 to n - 1.
func counting(n int) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = float64(i)
	}
	return values
}

// folderOf writes files into a new folder, and returns its path with a separator at the end.
func folderOf(t *testing.T, files map[string]string) string {
	folder := t.TempDir() + string(filepath.Separator)
	for name, contents := range files {
		save(t, folder+name, contents)
	}
	return folder
}

func save(t *testing.T, path, contents string) {
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(contents), 0o600)); err != nil {
		t.Fatal(err)
	}
}

// allocatedBy counts the bytes that are allocated while f runs.
func allocatedBy(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

// packed returns what a compressor makes of some bytes.
func packed[W io.WriteCloser](compressor func(io.Writer) W, raw []byte) []byte {
	var out bytes.Buffer
	w := compressor(&out)
	_, _ = w.Write(raw) // A buffer takes everything.
	_ = w.Close()
	return out.Bytes()
}
