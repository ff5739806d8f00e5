package data

import (
	"bytes"
	"encoding/binary"
	"io"
	"math"
	"slices"
)

const longRemedy = "Save a.astype(numpy.float64)."

// narrowLongDoubles rounds count little-endian long doubles, of size bytes each, to doubles.
// A file does not say whether they are x86's 80 bits with padding or IEEE's 128, so the one
// reading is taken by which all are well formed and within a double's range.
func narrowLongDoubles(r io.Reader, count, size int) (io.Reader, error) {
	raw := make([]byte, count*size)
	if _, err := io.ReadFull(r, raw); err != nil {
		return nil, err
	}
	narrow := func(read func([]byte) (float64, bool)) (doubles []byte, nonzero, ok bool) {
		for value := range slices.Chunk(raw, size) {
			v, ok := read(value)
			if !ok {
				return nil, false, false
			}
			doubles, nonzero = binary.LittleEndian.AppendUint64(doubles, math.Float64bits(v)), nonzero || v != 0
		}
		return doubles, nonzero, true
	}
	doubles, nonzero, ok := narrow(fromExtended)
	if size == 16 {
		// A few values may fit both by chance. Many fit both only if they are round in 128 bits,
		// and so start with 80 zeros, or if it is x86's padding that looks like a number.
		wide, _, fits := narrow(fromQuadruple)
		if fits && ok && !bytes.Equal(wide, doubles) && !varied(raw) {
			return nil, refuse("the long doubles could be in x86's format or in IEEE's").Try(longRemedy)
		}
		if fits && !nonzero {
			doubles, ok = wide, true
		}
	}
	if !ok {
		return nil, refuse("the long doubles are past a double's range, or in a format that is neither x86's nor IEEE's").Try(longRemedy)
	}
	return bytes.NewReader(doubles), nil
}

func varied(raw []byte) bool {
	seen := map[[16]byte]bool{}
	for value := range slices.Chunk(raw, 16) {
		if seen[[16]byte(value)] = true; len(seen) == 4 {
			return true
		}
	}
	return false
}

func fromExtended(b []byte) (float64, bool) {
	bits, head := binary.LittleEndian.Uint64(b), binary.LittleEndian.Uint16(b[8:])
	v, ok := assemble(head, bits<<1)
	return v, ok && (bits>>63 == 1) == (head&0x7FFF != 0) // the leading bit is stored
}

func fromQuadruple(b []byte) (float64, bool) {
	return assemble(binary.LittleEndian.Uint16(b[14:]), binary.LittleEndian.Uint64(b[6:]))
}

// assemble takes a sign with 15 bits of exponent, and the 64 bits after the leading one.
func assemble(head uint16, fraction uint64) (v float64, ok bool) {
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
