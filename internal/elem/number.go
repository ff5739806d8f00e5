package elem

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"strconv"
)

// Number is any float64, or an integer of up to NumberBits bits. Its value is the sum of its terms,
// each of which is the float nearest to what the earlier ones leave. So the first term is the
// number as a float64, equal numbers have equal terms, and it can be kept among floats.
type Number [3]float64

// NumberBits is enough for the product of two 64-bit integers. Longer integers are rounded.
const NumberBits = 159

// exactInFloat is the magnitude below which a float64 holds every integer.
const exactInFloat = 1 << 53

// FromFloat returns v as a Number.
func FromFloat(v float64) Number { return Number{v} }

// FromInt returns v as a Number.
func FromInt(v int64) Number {
	if -exactInFloat < v && v < exactInFloat {
		return Number{float64(v)}
	}
	return FromBig(big.NewInt(v))
}

// FromBig returns v as a Number, which is infinite if v is beyond the largest float64.
func FromBig(v *big.Int) (n Number) {
	rest := new(big.Int).Set(v)
	for i := range n {
		n[i], _ = rest.Float64()
		if math.IsInf(n[i], 0) {
			break
		}
		rest.Sub(rest, bigOf(n[i]))
	}
	return n
}

// ParseNumber reads what String writes, and any other form of strconv.ParseFloat.
func ParseNumber(text string) (Number, error) {
	v, err := strconv.ParseFloat(text, 64)
	if err == nil && math.Abs(v) >= exactInFloat {
		if integer, ok := new(big.Int).SetString(text, 10); ok {
			return FromBig(integer), nil
		}
	}
	return Number{v}, err
}

func bigOf(whole float64) *big.Int {
	integer, _ := big.NewFloat(whole).Int(nil)
	return integer
}

// Float returns the nearest float64.
func (n Number) Float() float64 { return n[0] }

// IsFloat reports whether Float is exact.
func (n Number) IsFloat() bool { return n[1] == 0 }

// IsWhole reports whether n is an integer, which NaN and infinity are not.
func (n Number) IsWhole() bool { return n[0] == math.Trunc(n[0]) && !math.IsInf(n[0], 0) }

// Big returns the value of a whole number.
func (n Number) Big() *big.Int {
	sum := new(big.Int)
	for _, term := range n {
		sum.Add(sum, bigOf(term))
	}
	return sum
}

// Less reports whether n < m, which is false if either is NaN.
func (n Number) Less(m Number) bool {
	for i := range n {
		if n[i] != m[i] {
			return n[i] < m[i]
		}
	}
	return false
}

// Min returns the lesser number, or NaN if either is NaN.
func (n Number) Min(m Number) Number {
	if m.Less(n) || math.IsNaN(m[0]) {
		return m
	}
	return n
}

// Max returns the greater number, or NaN if either is NaN.
func (n Number) Max(m Number) Number {
	if n.Less(m) || math.IsNaN(m[0]) {
		return m
	}
	return n
}

// String writes n so that it reads back the same. An integer that a float64 cannot hold has all
// its digits, and so has any of up to 64 bits.
func (n Number) String() string {
	if !n.IsFloat() || n.IsWhole() && math.Abs(n[0]) <= 1<<64 {
		return n.Big().String()
	}
	return strconv.FormatFloat(n[0], 'g', -1, 64)
}

// GetNumber is like Get, and keeps all the bits of a 64-bit integer.
func (s Scalar) GetNumber(src []byte) Number {
	switch s {
	case Long:
		return FromInt(int64(binary.LittleEndian.Uint64(src)))
	case ULong:
		return FromBig(new(big.Int).SetUint64(binary.LittleEndian.Uint64(src)))
	}
	return Number{s.Get(src)}
}

// PutNumber is like Put, and keeps all the bits of a 64-bit integer. It does not allocate.
func (s Scalar) PutNumber(dst []byte, n Number) error {
	if n.IsFloat() || s.Real() {
		return s.Put(dst, n[0])
	}
	low, limit := s.limits()
	if n.Less(Number{low}) || !n.Less(Number{limit}) {
		return s.overflow(n)
	}
	// The first term may be the limit itself, which no integer type holds. Its remainder has the same low bits.
	bits := uint64(math.Mod(math.Abs(n[0]), 1<<64))
	if n[0] < 0 {
		bits = -bits
	}
	s.putBits(dst, bits+uint64(int64(n[1])))
	return nil
}

// CheckUnderflow refuses a number so small that s would hold it as zero, or with an error of over 1%.
func (s Scalar) CheckUnderflow(v float64) error {
	var stored [8]byte
	if s.Put(stored[:], v) == nil && math.Abs(s.Get(stored[:])-v) > math.Abs(v)/100 {
		return fmt.Errorf("%v is too small for %s", v, s)
	}
	return nil
}
