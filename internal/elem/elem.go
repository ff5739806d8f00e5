// Package elem describes the elements of buffers and images, and their bytes in device memory.
package elem

import (
	"encoding/binary"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/x448/float16"
)

// Scalar is an OpenCL scalar type, by its name in OpenCL C.
type Scalar string

// These are all the scalar types.
const (
	Char   Scalar = "char"
	UChar  Scalar = "uchar"
	Short  Scalar = "short"
	UShort Scalar = "ushort"
	Int    Scalar = "int"
	UInt   Scalar = "uint"
	Long   Scalar = "long"
	ULong  Scalar = "ulong"
	Half   Scalar = "half"
	Float  Scalar = "float"
	Double Scalar = "double"
)

// Size is the scalar's size in bytes.
func (s Scalar) Size() int {
	switch s {
	case Char, UChar:
		return 1
	case Short, UShort, Half:
		return 2
	case Long, ULong, Double:
		return 8
	}
	return 4
}

// Real reports whether s is a floating-point type.
func (s Scalar) Real() bool { return s == Half || s == Float || s == Double }

// Unsigned reports whether s is an unsigned integer type.
func (s Scalar) Unsigned() bool { return s[0] == 'u' }

// Put stores v, little-endian. A fraction or an overflow is an error, never rounded or wrapped.
func (s Scalar) Put(dst []byte, v float64) error {
	var bits uint64
	switch s {
	case Double:
		bits = math.Float64bits(v)
	case Float:
		bits = uint64(math.Float32bits(float32(v)))
	case Half:
		bits = uint64(float16.Fromfloat32(float32(v)).Bits())
	default:
		low, limit := s.limits()
		switch {
		case v != math.Trunc(v):
			return fmt.Errorf("%v is not a whole number, which %s needs", v, s)
		case v < low || v >= limit:
			return s.overflow(FromFloat(v))
		case v < 0:
			bits = uint64(int64(v))
		default:
			bits = uint64(v)
		}
	}
	s.putBits(dst, bits)
	if s.Real() && math.IsInf(s.Get(dst), 0) && !math.IsInf(v, 0) {
		return s.overflow(FromFloat(v))
	}
	return nil
}

// PutInt is Put for integers that a float64 cannot hold exactly.
func (s Scalar) PutInt(dst []byte, v int64) error {
	if s == Long || s == ULong && v >= 0 {
		s.putBits(dst, uint64(v))
		return nil
	}
	return s.Put(dst, float64(v))
}

// limits says that an integer type holds the values from low up to, but not including, limit.
func (s Scalar) limits() (low, limit float64) {
	half := float64(uint64(1) << (8*s.Size() - 1))
	if s.Unsigned() {
		return 0, 2 * half
	}
	return -half, half
}

func (s Scalar) overflow(n Number) error { return fmt.Errorf("%s does not fit in %s", n, s) }

func (s Scalar) putBits(dst []byte, bits uint64) {
	for i := range s.Size() {
		dst[i] = byte(bits >> (8 * i))
	}
}

// Get reads one little-endian scalar.
func (s Scalar) Get(src []byte) float64 {
	le := binary.LittleEndian
	switch s {
	case Char:
		return float64(int8(src[0]))
	case UChar:
		return float64(src[0])
	case Short:
		return float64(int16(le.Uint16(src)))
	case UShort:
		return float64(le.Uint16(src))
	case Int:
		return float64(int32(le.Uint32(src)))
	case UInt:
		return float64(le.Uint32(src))
	case Long:
		return float64(int64(le.Uint64(src)))
	case ULong:
		return float64(le.Uint64(src))
	case Half:
		return float64(float16.Frombits(le.Uint16(src)).Float32())
	case Float:
		return float64(math.Float32frombits(le.Uint32(src)))
	}
	return math.Float64frombits(le.Uint64(src))
}

// Type is a scalar (Width 1), a vector, or a struct (Width 0).
type Type struct {
	Scalar Scalar
	Width  int
	Struct *Struct
}

// Lanes is the number of scalars stored: a vector of 3 is stored as 4.
func (t Type) Lanes() int {
	if t.Width == 3 {
		return 4
	}
	return t.Width
}

// Size is the size of one element in bytes. For a scalar or a vector it is the alignment too.
func (t Type) Size() int {
	if t.Struct != nil {
		return t.Struct.Size
	}
	return t.Lanes() * t.Scalar.Size()
}

func (t Type) String() string {
	if t.Struct != nil {
		return t.Struct.Name
	}
	if t.Width == 1 {
		return string(t.Scalar)
	}
	return string(t.Scalar) + strconv.Itoa(t.Width)
}

func widths() []int { return []int{1, 2, 3, 4, 8, 16} }

// Types lists every scalar and vector.
func Types() []Type {
	var all []Type
	for _, s := range []Scalar{Char, UChar, Short, UShort, Int, UInt, Long, ULong, Half, Float, Double} {
		for _, w := range widths() {
			all = append(all, Type{Scalar: s, Width: w})
		}
	}
	return all
}

// Parse reads a type's name in OpenCL C, such as "float4" or "unsigned int".
func Parse(name string) (Type, bool) {
	name = strings.Replace(name, "unsigned ", "u", 1)
	for _, t := range Types() {
		if t.String() == name {
			return t, true
		}
	}
	return Type{}, false
}
