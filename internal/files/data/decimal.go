package data

import (
	"math"
	"math/bits"
)

// scan reads a plain decimal number of up to 19 digits in one pass, and rounds it correctly.
// It is three times as fast as strconv, which is left all that this is not ok for.
func scan(cell []byte, mark byte) (v float64, ok bool) {
	sign, i := 1.0, 0
	if len(cell) > 0 && (cell[0] == '-' || cell[0] == '+') {
		sign, i = float64(','-int(cell[0])), 1 // the comma lies between the two
	}
	var digits uint64
	start, power := i, 0
	for ; i < len(cell) && cell[i]-'0' <= 9; i++ {
		digits = 10*digits + uint64(cell[i]-'0')
	}
	n := i - start
	if i < len(cell) && cell[i] == mark {
		i++
		for start = i; i < len(cell) && cell[i]-'0' <= 9; i++ {
			digits = 10*digits + uint64(cell[i]-'0')
		}
		if n, power = n+i-start, start-i; power == 0 && mark == ',' {
			return 0, false
		}
	}
	if i < len(cell) {
		e, ok := exponent(cell[i:])
		if power += e; !ok {
			return 0, false
		}
	}
	switch {
	case n == 0 || n > 19 || power < -27 || power > 22:
		return 0, false
	case digits == 0:
		return sign * 0, true
	case power < 0:
		return sign * divide(digits, -power), true
	}
	return sign * float64(digits) * math.Pow10(power), digits < 1<<53 // two exact factors
}

// exponent takes Fortran's D too.
func exponent(text []byte) (e int, ok bool) {
	if letter := text[0] | 0x20; letter != 'e' && letter != 'd' || len(text) < 2 || len(text) > 5 {
		return 0, false
	}
	digits := text[1:]
	if len(digits) > 1 && (digits[0] == '-' || digits[0] == '+') {
		digits = digits[1:]
	}
	for _, c := range digits {
		if e = 10*e + int(c-'0'); c-'0' > 9 {
			return 0, false
		}
	}
	if text[1] == '-' {
		e = -e
	}
	return e, true
}

// fives are the powers of five that fit in 63 bits.
var fives = func() (all [28]uint64) {
	for i, n := 0, uint64(1); i < len(all); i, n = i+1, 5*n {
		all[i] = n
	}
	return all
}()

// divide is digits / 10^power. The quotient by the power of five has 63 bits or more, and its
// last stands for any remainder, so that converting it is the only rounding.
func divide(digits uint64, power int) float64 {
	up, down := bits.LeadingZeros64(digits), bits.LeadingZeros64(fives[power])
	digits <<= up
	quotient, remainder := bits.Div64(digits>>1, digits<<63, fives[power]<<down)
	quotient |= min(remainder, 1)
	return float64(int64(quotient>>1|quotient&1)) * math.Float64frombits(uint64(1023-62+down-up-power)<<52)
}
