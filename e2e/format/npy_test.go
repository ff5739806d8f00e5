//go:build linux

package format

import (
	"encoding/binary"
	"fmt"
	"regexp"

	"github.com/x448/float16"
)

// array is a .npy file, read and written here without Tandem's code.
type array struct {
	kind, shape string // as in "f4" and "2, 3"
	values      []float64
	raw         []byte
}

var npyHeader = regexp.MustCompile(`^\{'descr': '[<|](\w+)', 'fortran_order': False, 'shape': \((.*?),?\), \} *\n$`)

func (b box) array(name string) array {
	b.t.Helper()
	file := b.Read(name)
	start := 10 + int(binary.LittleEndian.Uint16(file[8:]))
	header := npyHeader.FindStringSubmatch(string(file[10:start]))
	if header == nil || string(file[:8]) != "\x93NUMPY\x01\x00" {
		b.t.Fatalf("%s starts with %q", name, file[:start])
	}
	a := array{kind: header[1], shape: header[2], raw: file[start:]}
	a.values = map[string]func([]byte) []float64{
		"i1": decode[int8], "u1": decode[uint8], "i2": decode[int16], "u2": decode[uint16], "f2": decode[uint16],
		"i4": decode[int32], "u4": decode[uint32], "i8": decode[int64], "u8": decode[uint64], "f4": decode[float32], "f8": decode[float64],
	}[a.kind](a.raw)
	for i := 0; a.kind == "f2" && i < len(a.values); i++ {
		a.values[i] = float64(float16.Frombits(uint16(a.values[i])).Float32())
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

// writeArray writes float64, as NumPy does by default.
func (b box) writeArray(name, shape string, values ...float64) {
	b.t.Helper()
	b.writeTyped(name, "f8", shape, values)
}

func (b box) writeTyped(name, kind, shape string, values any) {
	b.t.Helper()
	header := fmt.Sprintf("%-117s\n", "{'descr': '<"+kind+"', 'fortran_order': False, 'shape': ("+shape+",), }")
	file, err := binary.Append([]byte("\x93NUMPY\x01\x00\x76\x00"+header), binary.LittleEndian, values)
	if err != nil {
		b.t.Fatal(err)
	}
	b.Write(name, string(file))
}

func (b box) shaped(name, kind, shape string) {
	b.t.Helper()
	if a := b.array(name); a.kind != kind || a.shape != shape {
		b.t.Errorf("%s is %s (%s), want %s (%s)", name, a.kind, a.shape, kind, shape)
	}
}

// counting is 0, 1, 2 and so on.
func counting(n int) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = float64(i)
	}
	return values
}
