package decode

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// DoubleDigits is the length of the longest number that a double always holds.
const DoubleDigits = 15

// Decimal is the size of a number as its text has it: Digits × 10^Power.
type Decimal struct {
	Digits  uint64
	Power   int32
	Scanned bool // Without this, the text has another form, and nothing is known of it.
	Plain   bool // It has no exponent.
}

// ParseDecimal reads a plain decimal number of up to 19 digits in one pass, and rounds it correctly.
// It is three times as fast as strconv. If it returns false, the cell may still be a number that
// strconv can read.
func ParseDecimal(cell []byte, mark byte) (v float64, d Decimal, ok bool) {
	sign, i := 1.0, 0
	if len(cell) > 0 && (cell[0] == '-' || cell[0] == '+') {
		// In ASCII the comma lies between + and -. Subtracting saves a branch that data makes unpredictable.
		sign = float64(',' - int(cell[0]))
		i++
	}
	var digits uint64
	wholeStart := i
	for i < len(cell) && IsDigit(cell[i]) {
		digits = 10*digits + uint64(cell[i]-'0')
		i++
	}
	length := i - wholeStart
	power := 0
	if i < len(cell) && cell[i] == mark {
		i++
		fractionStart := i
		for ; i+4 <= len(cell); i += 4 {
			four, allDigits := fourDigits(cell[i:])
			if !allDigits {
				break
			}
			digits = 10000*digits + four
		}
		for i < len(cell) && IsDigit(cell[i]) {
			digits = 10*digits + uint64(cell[i]-'0')
			i++
		}
		if i == fractionStart && mark == ',' {
			return 0, d, false // A comma with no digits after it is punctuation.
		}
		length += i - fractionStart
		power = fractionStart - i
	}
	if i < len(cell) {
		exponent, ok := parseExponent(cell[i:])
		if !ok {
			return 0, d, false
		}
		power += exponent
	}
	if length == 0 || length > 19 {
		return 0, d, false
	}
	d = Decimal{digits, int32(power), true, i == len(cell)}
	switch {
	case power < -27 || power > 22:
		return 0, d, false
	case digits == 0:
		return sign * 0, d, true
	case power < 0 && power >= -22 && length <= DoubleDigits: // A float64 holds both numbers exactly.
		return sign * float64(int64(digits)) / math.Pow10(-power), d, true
	case power < 0:
		return sign * divideByPowerOfTen(digits, -power), d, true
	}
	// The product is rounded only once if a float64 holds both factors exactly.
	return sign * float64(digits) * math.Pow10(power), d, digits < 1<<53
}

// fourDigits reads the first four bytes of text at once, as one word.
func fourDigits(text []byte) (v uint64, allDigits bool) {
	word := binary.LittleEndian.Uint32(text)
	each := word - 0x30303030 // A byte below '0' gets its top bit from this, and one above '9' from the sum below.
	pairs := (10*each + each>>8) & 0x00ff00ff
	return uint64(pairs&0xff*100 + pairs>>16), (each|(word+0x46464646))&0x80808080 == 0
}

// IsDigit reports whether c is one of 0 to 9.
func IsDigit(c byte) bool { return c-'0' <= 9 }

// parseExponent reads text such as "e-3". It takes Fortran's D for the E too.
func parseExponent(text []byte) (exponent int, ok bool) {
	letter := text[0] | 0x20 // This is its lower case.
	if letter != 'e' && letter != 'd' || len(text) < 2 || len(text) > 5 {
		return 0, false
	}
	digits := text[1:]
	if len(digits) > 1 && (digits[0] == '-' || digits[0] == '+') {
		digits = digits[1:]
	}
	for _, c := range digits {
		if !IsDigit(c) {
			return 0, false
		}
		exponent = 10*exponent + int(c-'0')
	}
	if text[1] == '-' {
		return -exponent, true
	}
	return exponent, true
}

// powersOfFive are those that fit in 63 bits.
var powersOfFive = func() (powers [28]uint64) {
	powers[0] = 1
	for i := 1; i < len(powers); i++ {
		powers[i] = 5 * powers[i-1]
	}
	return powers
}()

// divideByPowerOfTen returns digits / 10^power, correctly rounded. It divides by the power of five
// in integers, and leaves the power of two to the float's exponent. The quotient has 63 bits or
// more and its last bit is set if there is a remainder, so its conversion is the only rounding.
func divideByPowerOfTen(digits uint64, power int) float64 {
	digitsShift := bits.LeadingZeros64(digits)
	divisorShift := bits.LeadingZeros64(powersOfFive[power])
	digits <<= digitsShift
	quotient, remainder := bits.Div64(digits>>1, digits<<63, powersOfFive[power]<<divisorShift)
	quotient |= min(remainder, 1)
	powerOfTwo := math.Float64frombits(uint64(1023-62+divisorShift-digitsShift-power) << 52)
	return float64(int64(quotient>>1|quotient&1)) * powerOfTwo
}
