package ticks

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
)

// plainDigits is how many digits a whole number may have and still be read at a glance.
const plainDigits = 7

// Value writes a number with so many significant digits, as in 9.64×10⁻²². It is written out instead,
// with all the digits before its point, if it is of an everyday size or that is no longer.
func Value(v float64, digits int) string {
	if !finite(v) || v == 0 {
		return Label(strconv.FormatFloat(v, 'g', -1, 64))
	}
	g := gridAt(v, digits)
	written := fixed(g.counts[0], g.exponent)
	if g.magnitude >= digits { // Zeros in place of the further digits would be false.
		written = Label(strconv.FormatFloat(v, 'f', 0, 64))
	}
	short := fixed(g.counts[0], g.exponent-g.magnitude) + factorNote(g.magnitude)
	if g.magnitude >= -4 && g.magnitude < plainDigits || utf8.RuneCountInString(written) <= utf8.RuneCountInString(short) {
		return written
	}
	return short
}

// WholeDigits returns how many digits a whole number has before its trailing zeros. It returns 0 for a fraction.
func WholeDigits(v float64) int {
	if !finite(v) || v != math.Trunc(v) {
		return 0
	}
	mantissa, _, _ := strings.Cut(strconv.FormatFloat(math.Abs(v), 'e', -1, 64), "e")
	return len(strings.Replace(mantissa, ".", "", 1))
}

// Coordinates reports whether a range is like the coordinates of a map, which are best written out: its ends
// have four to seven digits, and it is further from zero than it is wide, so a factor would save little.
func Coordinates(first, second float64) bool {
	near, far := min(math.Abs(first), math.Abs(second)), max(math.Abs(first), math.Abs(second))
	return far >= 1000 && far < math.Pow10(plainDigits) && near > math.Abs(second-first)
}
