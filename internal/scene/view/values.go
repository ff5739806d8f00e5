package view

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"tandem/internal/files/data"
)

// spread is a sample's finite values, in order.
type spread []float64

func spreadOf(values []float64) spread {
	s := slices.DeleteFunc(slices.Clone(values), func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) })
	slices.Sort(s)
	return s
}

// at is the value with that share of the others below it, or 0 if there are none.
func (s spread) at(share float64) float64 {
	if len(s) == 0 {
		return 0
	}
	return s[int(math.Round(share*float64(len(s)-1)))]
}

func (s spread) whole() bool {
	return !slices.ContainsFunc(s, func(v float64) bool { return v != math.Trunc(v) })
}

// recentre takes a round origin off values whose differences a float would lose. It gives that, or
// nil, and their new ends.
func (s spread) recentre(low, high float64) (origin []float64, newLow, newHigh float64) {
	if !(low < high && max(-low, high) > 1000*(high-low)) {
		return nil, low, high
	}
	origin = data.Survey{Low: []float64{low}, High: []float64{high}}.Centre()
	for i := range s {
		s[i] -= origin[0]
	}
	return origin, low - origin[0], high - origin[0]
}

// less is the entries of a read table that subtract an origin, which may be nil.
func less(origin []float64) []string {
	if origin == nil {
		return nil
	}
	return []string{"origin = " + data.List(origin)}
}

// shifted says what has been subtracted along an axis, so that its ticks stay true.
func shifted(name string, origin []float64, axis int) string {
	switch {
	case origin == nil || origin[axis] == 0:
		return name
	case origin[axis] < 0:
		return fmt.Sprintf("%s + %.15g", name, -origin[axis])
	}
	return fmt.Sprintf("%s − %.15g", name, origin[axis])
}

// scale is how values become colours.
type scale struct {
	low, high   float64
	signed, log bool
}

// scaleOf centres values of both signs on zero, and takes logarithms of those that span decades.
// The zero of values that have had an origin taken off means nothing.
func scaleOf(s spread, low, high float64, origin []float64) scale {
	switch reach := max(-low, high); {
	case origin != nil:
	case !(low < high):
		return scale{low: s.at(0) - max(1, math.Abs(s.at(0))), high: s.at(0) + max(1, math.Abs(s.at(0)))}
	case min(-low, high) > reach/4:
		return scale{low: -reach, high: reach, signed: true}
	case low > 0 && high > 1000*low && s.at(0.5) < high/100:
		return scale{low: max(low, high*1e-12, s.at(0.01)), high: high, log: true}
	}
	return scale{low: low, high: high}
}

// color is the key of a layer. by may be empty, for its source.
func (c scale) color(by, colormap string) string {
	if c.signed {
		colormap = "coolwarm"
	}
	if by != "" {
		by += ", "
	}
	text := fmt.Sprintf("color = { %smap = %q, range = %s", by, colormap, numbers(c.low, c.high))
	if c.log {
		text += ", log = true"
	}
	return text + " }"
}

// numbers is a TOML list with the digits of a float.
func numbers(values ...float64) string {
	words := make([]string, len(values))
	for i, v := range values {
		words[i] = strconv.FormatFloat(v, 'g', 7, 64)
	}
	return "[" + strings.Join(words, ", ") + "]"
}
