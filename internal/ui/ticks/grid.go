package ticks

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"tandem/internal/elem"
)

// slack is the share of a step by which a tick may lie outside the range. It keeps an end that single
// precision has left just short of a round number.
const slack = 1e-4

// span is a range as exact decimals. Floating point would overflow for the widest ranges, and would put
// the ticks of the narrowest in the wrong places.
type span struct {
	low         *big.Rat
	descending  bool
	coordinates bool
	// The width is mantissa × 10^exponent.
	mantissa float64
	exponent int
}

func newSpan(first, second float64, origin elem.Number) span {
	// An end stands for its shortest decimal, which is what a user who typed it meant.
	decimal := func(v float64) *big.Rat {
		r, _ := new(big.Rat).SetString(strconv.FormatFloat(v, 'e', -1, 64)) // It can read any finite number.
		return r
	}
	s := span{low: decimal(min(first, second)), descending: second < first, coordinates: Coordinates(first+origin.Float(), second+origin.Float())}
	width := new(big.Rat).Sub(decimal(max(first, second)), s.low)
	s.exponent = int(float64(width.Num().BitLen()-width.Denom().BitLen()) * math.Log10(2))
	s.mantissa, _ = inUnits(width, s.exponent).Float64()
	if origin.IsWhole() {
		s.low.Add(s.low, new(big.Rat).SetInt(origin.Big()))
	} else {
		s.low.Add(s.low, decimal(origin.Float()))
	}
	return s
}

// inUnits returns v divided by a power of ten.
func inUnits(v *big.Rat, exponent int) *big.Rat {
	unit := new(big.Rat).SetInt(new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(max(exponent, -exponent))), nil))
	if exponent < 0 {
		return unit.Mul(v, unit)
	}
	return unit.Quo(v, unit)
}

// grid is evenly spaced ticks without labels. Tick i is at counts[i] × 10^exponent, in ascending order.
type grid struct {
	counts   []int64
	at       []float64
	exponent int
	// magnitude is the exponent of the range's end that is further from zero.
	magnitude int
	// coordinates says that the range is like those of a map.
	coordinates bool
}

// grid divides the span into at most so many parts, or into more if that is needed for two ticks.
func (s span) grid(intervals int, place func(at float64) float64) *grid {
	least := s.mantissa / (float64(intervals) + 1e-6)
	decade := math.Floor(math.Log10(least))
	step := int64(1)
	switch share := least / math.Pow(10, decade); {
	case share > 5:
		decade++
	case share > 2:
		step = 5
	case share > 1:
		step = 2
	}
	g := &grid{exponent: s.exponent + int(decade), coordinates: s.coordinates}

	// In the grid's units, the span starts at whole + fraction. The ends differ within 17 digits, so whole fits.
	start := inUnits(s.low, g.exponent)
	whole := new(big.Int).Div(start.Num(), start.Denom()).Int64()
	fraction, _ := new(big.Rat).Sub(start, new(big.Rat).SetInt64(whole)).Float64()
	width := s.mantissa / math.Pow(10, decade)
	margin := slack * float64(step)
	for i := int64(0); float64(i) <= fraction+width+margin; i++ {
		if (whole+i)%step != 0 || float64(i) < fraction-margin {
			continue
		}
		at := (float64(i) - fraction) / width
		if s.descending {
			at = 1 - at
		}
		g.counts = append(g.counts, whole+i)
		g.at = append(g.at, place(at))
	}
	if len(g.counts) < 2 {
		return s.grid(intervals+1, place)
	}
	g.magnitude = magnitudeOf(g.counts, g.exponent)
	return g
}

// gridAt returns one tick in the middle, for a value rounded to so many digits.
func gridAt(v float64, digits int) *grid {
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(v, 'e', digits-1, 64), "e")
	magnitude, _ := strconv.Atoi(exponent) // strconv can read what it wrote.
	count, _ := strconv.ParseInt(strings.Replace(mantissa, ".", "", 1), 10, 64)
	g := &grid{at: []float64{0.5}, magnitude: magnitude}
	count, g.exponent = trimZeros(count, magnitude-digits+1)
	g.counts = []int64{count}
	return g
}

// magnitudeOf returns the exponent of the first digit of the largest of some ascending numbers.
func magnitudeOf(counts []int64, exponent int) int {
	largest := max(-counts[0], counts[len(counts)-1])
	return exponent + len(strconv.FormatInt(largest, 10)) - 1
}

// notation is a way to label a grid.
type notation int

const (
	plain    notation = iota // The labels are the values.
	factored                 // They leave out a power of ten.
	offset                   // They leave out the digits that they share, and a power of ten if need be.
)

// readable reports whether a number whose first digit has this exponent is best written out.
func readable(magnitude int) bool { return magnitude >= -3 && magnitude <= 5 }

// label labels the grid in a notation, unless that does not suit it.
func (g *grid) label(in notation) (scale Scale, suits bool) {
	var shared int64
	common := 0 // This is the exponent of the factor.
	switch in {
	case plain:
		if !readable(g.magnitude) && (!g.coordinates || g.exponent < 0) {
			return Scale{}, false
		}
	case factored:
		if g.coordinates && g.exponent < 3 { // It would save one character at most.
			return Scale{}, false
		}
		common = g.magnitude
	case offset:
		shared = g.shared()
		if g.exponent < -1 || g.exponent > 1 {
			common = magnitudeOf([]int64{g.counts[0] - shared, g.counts[len(g.counts)-1] - shared}, g.exponent)
		}
	}
	for i, count := range g.counts {
		scale.Ticks = append(scale.Ticks, Tick{g.at[i], fixed(count-shared, g.exponent-common)})
	}
	scale.Note = strings.TrimSpace(factorNote(common) + " " + offsetNote(shared, g.exponent))
	return scale, true
}

// shared returns the roundest number from which all counts differ by less than 100. There is one,
// since a grid spans less than that.
func (g *grid) shared() int64 {
	low, high := g.counts[0], g.counts[len(g.counts)-1]
	far, away := high, int64(1)
	if -low > high {
		far, away = low, -1
	}
	for unit := int64(1e18); unit > 1; unit /= 10 {
		for _, round := range []int64{far / unit * unit, (far/unit + away) * unit} {
			if high-round < 100 && round-low < 100 {
				return round
			}
		}
	}
	return far
}
