package data

import (
	"encoding/binary"
	"fmt"
	"io/fs"
	"testing/fstest"

	"tandem/internal/elem"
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
	dst := make([]byte, count(a.Shape)/to.Stride*to.Type.Size())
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
