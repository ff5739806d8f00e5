package view

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"tandem/internal/elem"
	"tandem/internal/files/data"
)

// distribution holds a sample's finite values, sorted.
type distribution []float64

func distributionOf(values []float64) distribution {
	s := slices.DeleteFunc(slices.Clone(values), func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) })
	slices.Sort(s)
	return s
}

// quantile returns the value with that share of the others below it, or 0 if there are no values.
func (s distribution) quantile(share float64) float64 {
	if len(s) == 0 {
		return 0
	}
	return s[int(math.Round(share*float64(len(s)-1)))]
}

func (s distribution) allWhole() bool {
	return !slices.ContainsFunc(s, func(v float64) bool { return v != math.Trunc(v) })
}

// recentre subtracts a round origin from values whose differences a float would lose. It returns that
// origin, or nil if none is needed, and the new range.
func (s distribution) recentre(low, high float64) (origin []elem.Number, newLow, newHigh float64) {
	if !(low < high && max(-low, high) > 1000*(high-low)) {
		return nil, low, high
	}
	origin = data.Survey{Low: []float64{low}, High: []float64{high}}.Centre()
	for i := range s {
		s[i] = less(s[i], origin[0])
	}
	return origin, less(low, origin[0]), less(high, origin[0])
}

func less(v float64, origin elem.Number) float64 { return v - origin[0] - origin[1] }

// realType returns the smaller of float and double that holds numbers up to a size, and their differences.
func realType(size float64) string {
	if size > 1e37 || size > 0 && size < 1e-35 {
		return "double"
	}
	return "float"
}

// originEntry returns the entry of a read table that subtracts an origin, or none if origin is nil.
func originEntry(origin []elem.Number) []string {
	if origin == nil {
		return nil
	}
	return []string{"origin = " + data.List(origin)}
}

// colorScale says how values become colours.
type colorScale struct {
	low, high float64
	signed    bool // The scale is centred on zero.
	log       bool
	hasGaps   bool // NaN stands for a value that is missing, and is no alarm.
}

// colorScaleOf centres values of both signs on zero, and takes logarithms of values that span
// decades. It does neither if an origin has been subtracted, since zero then means nothing.
func colorScaleOf(s distribution, low, high float64, origin []elem.Number) colorScale {
	if origin != nil {
		return colorScale{low: low, high: high}
	}
	if !(low < high) {
		only := s.quantile(0)
		room := cmp.Or(math.Abs(only), 1)
		return colorScale{low: only - room, high: only + room}
	}
	if reach := max(-low, high); min(-low, high) > reach/4 {
		return colorScale{low: -reach, high: reach, signed: true}
	}
	if low > 0 && high > 500*low && s.quantile(0.5) < high/10 {
		return colorScale{low: max(low, high*1e-12, s.quantile(0.01)), high: high, log: true}
	}
	return colorScale{low: low, high: high}
}

// entry returns a layer's color entry. by is the entry that says what to colour by, or empty for
// the layer's source.
func (c colorScale) entry(by, colormap string) string {
	if c.signed {
		colormap = "coolwarm"
	}
	if by != "" {
		by += ", "
	}
	text := fmt.Sprintf("color = { %smap = %q, range = %s", by, colormap, floatList(c.low, c.high))
	if c.log {
		text += ", log = true"
	}
	if c.hasGaps {
		text += `, nan = "#262b36"`
	}
	return text + " }"
}

// floatList returns a TOML list, with as many digits as a float has.
func floatList(values ...float64) string {
	words := make([]string, len(values))
	for i, v := range values {
		words[i] = strconv.FormatFloat(v, 'g', 7, 64)
	}
	return "[" + strings.Join(words, ", ") + "]"
}
