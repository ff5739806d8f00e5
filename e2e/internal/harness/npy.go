//go:build linux

package harness

import (
	"encoding/binary"
	"fmt"
	"regexp"

	"github.com/x448/float16"
)

// Array is a .npy file, read and written here without Tandem's code.
type Array struct {
	Kind, Shape string // as in "f4" and "2, 3"
	Values      []float64
	Raw         []byte
}

var npyHeader = regexp.MustCompile(`^\{'descr': '[<|](\w+)', 'fortran_order': False, 'shape': \((.*?),?\), \} *\n$`)

// Array reads a .npy file.
func (s *Sandbox) Array(name string) Array {
	s.t.Helper()
	file := s.Read(name)
	start := 10 + int(binary.LittleEndian.Uint16(file[8:]))
	header := npyHeader.FindStringSubmatch(string(file[10:start]))
	if header == nil || string(file[:8]) != "\x93NUMPY\x01\x00" {
		s.t.Fatalf("%s starts with %q", name, file[:start])
	}
	a := Array{Kind: header[1], Shape: header[2], Raw: file[start:]}
	a.Values = map[string]func([]byte) []float64{
		"i1": decode[int8], "u1": decode[uint8], "i2": decode[int16], "u2": decode[uint16], "f2": decode[uint16],
		"i4": decode[int32], "u4": decode[uint32], "i8": decode[int64], "u8": decode[uint64], "f4": decode[float32], "f8": decode[float64],
	}[a.Kind](a.Raw)
	for i := 0; a.Kind == "f2" && i < len(a.Values); i++ {
		a.Values[i] = float64(float16.Frombits(uint16(a.Values[i])).Float32())
	}
	return a
}

func decode[T int8 | uint8 | int16 | uint16 | int32 | uint32 | int64 | uint64 | float32 | float64](raw []byte) []float64 {
	typed := make([]T, len(raw)/binary.Size(T(0)))
	_, _ = binary.Decode(raw, binary.LittleEndian, typed) // it has the length that fits
	values := make([]float64, len(typed))
	for i, v := range typed {
		values[i] = float64(v)
	}
	return values
}

// WriteArray writes float64, as NumPy does by default.
func (s *Sandbox) WriteArray(name, shape string, values ...float64) {
	s.t.Helper()
	s.WriteTyped(name, "f8", shape, values)
}

// WriteTyped writes a slice of the Go type that kind names.
func (s *Sandbox) WriteTyped(name, kind, shape string, values any) {
	s.t.Helper()
	header := fmt.Sprintf("%-117s\n", "{'descr': '<"+kind+"', 'fortran_order': False, 'shape': ("+shape+",), }")
	file, err := binary.Append([]byte("\x93NUMPY\x01\x00\x76\x00"+header), binary.LittleEndian, values)
	s.check(err)
	s.Write(name, string(file))
}
