package data

import (
	"bytes"
	"encoding/binary"
	"io"
	"math"
	"slices"

	"tandem/internal/files/decode"
)

const longDoubleRemedy = "Save a.astype(numpy.float64)."

// narrowLongDoubles rounds count little-endian long doubles, of size bytes each, to doubles.
// A file does not say whether they are x86's 80 bits with padding or IEEE's 128 bits. So it takes
// the format in which all of them are well formed and within a double's range.
func narrowLongDoubles(r io.Reader, count, size int) (io.Reader, error) {
	raw := make([]byte, count*size)
	if _, err := io.ReadFull(r, raw); err != nil {
		return nil, err
	}
	x86 := narrowAll(raw, size, fromExtended)
	var ieee narrowed
	if size == 16 {
		ieee = narrowAll(raw, size, fromQuadruple)
	}
	// A few values may fit both formats by chance. Many fit both only if they are round in 128
	// bits, and so read as x86's zeros, or if x86's padding looks like a number.
	switch {
	case x86.valid && ieee.valid && !bytes.Equal(x86.doubles, ieee.doubles) && !hasFourDistinct(raw):
		return nil, decode.Refuse("the long doubles could be in x86's format or in IEEE's").Try(longDoubleRemedy)
	case ieee.valid && !x86.anyNonzero:
		return bytes.NewReader(ieee.doubles), nil
	case x86.valid:
		return bytes.NewReader(x86.doubles), nil
	}
	return nil, decode.Refuse("the long doubles are past a double's range, or in a format that is neither x86's nor IEEE's").Try(longDoubleRemedy)
}

// narrowed is the result of reading long doubles in one format. It is zero if any does not fit it.
type narrowed struct {
	doubles           []byte
	valid, anyNonzero bool
}

func narrowAll(raw []byte, size int, narrow func([]byte) (float64, bool)) narrowed {
	result := narrowed{valid: true}
	for value := range slices.Chunk(raw, size) {
		v, ok := narrow(value)
		if !ok {
			return narrowed{}
		}
		result.doubles = binary.LittleEndian.AppendUint64(result.doubles, math.Float64bits(v))
		result.anyNonzero = result.anyNonzero || v != 0
	}
	return result
}

// hasFourDistinct reports whether there are four different values of 16 bytes in raw.
func hasFourDistinct(raw []byte) bool {
	seen := map[[16]byte]bool{}
	for value := range slices.Chunk(raw, 16) {
		seen[[16]byte(value)] = true
		if len(seen) == 4 {
			return true
		}
	}
	return false
}

// fromExtended reads x86's 80-bit format, which stores the leading bit of the significand.
func fromExtended(b []byte) (float64, bool) {
	significand, head := binary.LittleEndian.Uint64(b), binary.LittleEndian.Uint16(b[8:])
	v, ok := assembleDouble(head, significand<<1)
	hasLeadingOne, hasExponent := significand>>63 == 1, head&0x7FFF != 0
	return v, ok && hasLeadingOne == hasExponent
}

// fromQuadruple reads IEEE's 128-bit format.
func fromQuadruple(b []byte) (float64, bool) {
	return assembleDouble(binary.LittleEndian.Uint16(b[14:]), binary.LittleEndian.Uint64(b[6:]))
}

// assembleDouble builds a double from head, which is a sign and 15 bits of exponent, and from the
// 64 bits after the leading one. It returns false for a value outside a double's range.
func assembleDouble(head uint16, fraction uint64) (v float64, ok bool) {
	switch exponent := int(head & 0x7FFF); {
	case exponent == 0:
		ok = fraction == 0
	case exponent == 0x7FFF && fraction != 0:
		v, ok = math.NaN(), true
	case exponent == 0x7FFF:
		v, ok = math.Inf(1), true
	default:
		v = math.Ldexp(float64(1<<63|fraction>>1), exponent-16383-63)
		ok = v != 0 && !math.IsInf(v, 0)
	}
	if head>>15 == 1 {
		v = -v
	}
	return v, ok
}
