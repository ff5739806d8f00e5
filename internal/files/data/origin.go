package data

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"tandem/internal/elem"
)

// Origin says how a buffer's values differ from those of its file.
type Origin struct {
	// At was subtracted from the first components. It is nil if nothing was.
	At []elem.Number
	// Fine says that the file has more digits than a double.
	Fine bool
}

// Of returns what was subtracted from one component.
func (o Origin) Of(component int) elem.Number {
	if component < 0 || component >= len(o.At) {
		return elem.Number{}
	}
	return o.At[component]
}

// IsZero reports whether the buffer has the file's own values.
func (o Origin) IsZero() bool {
	return !slices.ContainsFunc(o.At, func(n elem.Number) bool { return n.Float() != 0 })
}

// AsWritten returns the integer that a large float's shortest text stands for, which is what a user
// who types 1.76722560012346e18 means. Any other float stays as it is.
func AsWritten(v float64) elem.Number {
	if !(math.Abs(v) < 1<<64) {
		return elem.FromFloat(v)
	}
	n, _ := elem.ParseNumber(strconv.FormatFloat(v, 'f', -1, 64)) // It reads any float.
	return n
}

// List prints numbers as a scene writes them, with all their digits.
func List(values []elem.Number) string {
	words := make([]string, len(values))
	for i, n := range values {
		switch size := math.Abs(n.Float()); {
		case size >= 1<<63: // TOML has no such integers.
			words[i] = strconv.FormatFloat(n.Float(), 'g', -1, 64)
		case size >= 1 && !n.IsWhole():
			words[i] = strconv.FormatFloat(n.Float(), 'f', -1, 64)
		default:
			words[i] = n.String()
		}
	}
	return "[" + strings.Join(words, ", ") + "]"
}

// twoSum returns the float64 nearest to a + b, and what that leaves out.
func twoSum(a, b float64) (sum, rest float64) {
	sum = a + b
	fromB := sum - a
	return sum, (a - (sum - fromB)) + (b - fromB)
}

// Sum returns a + b to some 32 digits, as the nearest float64 and what that leaves out.
// It is exact for integers of 64 bits.
func Sum(a, b elem.Number) elem.Number {
	sum, rest := twoSum(a[0], b[0])
	if math.IsNaN(rest) { // A term is not finite.
		return elem.Number{sum}
	}
	sum, rest = twoSum(sum, rest+a[1]+b[1])
	return elem.Number{sum, rest}
}
