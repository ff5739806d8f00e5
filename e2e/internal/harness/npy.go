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
	Kind   string    // This is NumPy's type code, such as "f4".
	Shape  string    // This is the shape as the header writes it, such as "2, 3".
	Values []float64 // These are the elements, converted to float64.
	Raw    []byte    // These are the elements' bytes.
}

// npyMagic starts a file of format 1.0. The header's length follows in two bytes.
const npyMagic = "\x93NUMPY\x01\x00"

var npyHeader = regexp.MustCompile(`^\{'descr': '[<|](\w+)', 'fortran_order': False, 'shape': \((.*?),?\), \} *\n$`)

// Array reads a .npy file.
func (s *Sandbox) Array(name string) Array {
	s.t.Helper()
	file := s.Read(name)
	start := 10 + int(binary.LittleEndian.Uint16(file[8:]))
	header := npyHeader.FindStringSubmatch(string(file[10:start]))
	if header == nil || string(file[:8]) != npyMagic {
		s.t.Fatalf("%s starts with %q", name, file[:start])
	}
	kind, shape, raw := header[1], header[2], file[start:]
	decoders := map[string]func([]byte) []float64{
		"i1": decode[int8], "i2": decode[int16], "i4": decode[int32], "i8": decode[int64],
		"u1": decode[uint8], "u2": decode[uint16], "u4": decode[uint32], "u8": decode[uint64],
		"f2": decodeHalves, "f4": decode[float32], "f8": decode[float64],
	}
	decoder, known := decoders[kind]
	if !known {
		s.t.Fatalf("%s has the unknown type %s", name, kind)
	}
	return Array{Kind: kind, Shape: shape, Values: decoder(raw), Raw: raw}
}

func decodeHalves(raw []byte) []float64 {
	values := decode[uint16](raw)
	for i, bits := range values {
		values[i] = float64(float16.Frombits(uint16(bits)).Float32())
	}
	return values
}

func decode[T int8 | uint8 | int16 | uint16 | int32 | uint32 | int64 | uint64 | float32 | float64](raw []byte) []float64 {
	typed := make([]T, len(raw)/binary.Size(T(0)))
	_, _ = binary.Decode(raw, binary.LittleEndian, typed) // It cannot fail, since typed is no longer than raw.
	values := make([]float64, len(typed))
	for i, v := range typed {
		values[i] = float64(v)
	}
	return values
}

// WriteArray writes a .npy file of float64, which is NumPy's default type.
func (s *Sandbox) WriteArray(name, shape string, values ...float64) {
	s.t.Helper()
	s.WriteTyped(name, "f8", shape, values)
}

// WriteTyped writes a .npy file. values must be a slice of the Go type that matches kind.
func (s *Sandbox) WriteTyped(name, kind, shape string, values any) {
	s.t.Helper()
	header := fmt.Sprintf("%-117s\n", "{'descr': '<"+kind+"', 'fortran_order': False, 'shape': ("+shape+",), }")
	const headerLength = "\x76\x00" // This is 118, in little-endian order.
	file, err := binary.Append([]byte(npyMagic+headerLength+header), binary.LittleEndian, values)
	s.check(err)
	s.Write(name, string(file))
}
