package data

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"strconv"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/files/decode"
)

// Survey holds the range and a sample of each component of a file's elements.
type Survey struct {
	// Low and High bound all the finite values. If there are none, Low is the greater.
	Low, High []float64
	// Samples has each component's values at even spaces through the file.
	Samples [][]float64

	thinning int
}

// rowOf returns the element, of so many, that a sample is of. It is the last of its run.
func (s Survey) rowOf(sample, elements int) int { return min((sample+1)<<s.thinning, elements) - 1 }

// Survey reads the whole file as a layout says, but in float64, and keeps at most maxSamples elements.
func (a *Array) Survey(to Layout, maxSamples int) (Survey, error) {
	to.Type.Scalar = elem.Double
	to.Scale = 0
	to.Origin = nil
	elements := decode.Count(a.Shape) / to.Stride
	if to.Spread {
		elements *= len(to.Columns)
	}
	thinning := bits.Len(uint(max(elements-1, 0) / maxSamples))
	kept := (elements-1)>>thinning + 1
	s := newSink(make([]byte, kept*to.Type.Size()), to, func(*fault.Error) {})
	s.thinning = uint8(thinning)
	for c := range s.components {
		s.components[c].mustMeasure = true
	}
	if err := a.readInto(s); err != nil {
		return Survey{}, err
	}
	survey := s.ranges()
	survey.thinning = thinning
	for c := range survey.Low {
		values := make([]float64, kept)
		for i := range values {
			values[i] = elem.Double.Get(s.at(i<<thinning, c))
		}
		survey.Samples = append(survey.Samples, values)
	}
	return survey, nil
}

// surveyRows is the fast path of a survey that keeps few of its rows: it widens the ranges in one loop,
// and converts only the samples. It reports false, and does nothing, for rows that it does not suit.
func (s *sink) surveyRows(first int, rows []byte, rowBytes int, from []field) bool {
	if !s.components[0].mustMeasure || slices.ContainsFunc(from, func(f field) bool { return f.scalar == elem.Long || f.scalar == elem.ULong }) {
		return false
	}
	last := first + len(rows)/rowBytes - 1
	for c, f := range from {
		s.components[c].widen(rows[f.offset:], rowBytes, f.scalar)
		for row := first; row <= last; row++ {
			row = min(row|(1<<s.thinning-1), last)
			binary.LittleEndian.PutUint64(s.at(row, c), math.Float64bits(f.get(rows[(row-first)*rowBytes:])))
		}
	}
	return true
}

// widen takes the finite ones of some values, which lie a stride apart, into the component's range.
func (c *component) widen(values []byte, stride int, scalar elem.Scalar) {
	low, high := c.low, c.high
	take := func(v float64) {
		if (v < low || v > high) && !math.IsInf(v, 0) {
			low, high = min(low, v), max(high, v)
		}
	}
	switch scalar {
	case elem.Float:
		for at := 0; at < len(values); at += stride {
			take(float64(math.Float32frombits(binary.LittleEndian.Uint32(values[at:]))))
		}
	case elem.Double:
		for at := 0; at < len(values); at += stride {
			take(math.Float64frombits(binary.LittleEndian.Uint64(values[at:])))
		}
	default:
		for at := 0; at < len(values); at += stride {
			take(scalar.Get(values[at:]))
		}
	}
	c.low, c.high = low, high
}

// ranges returns a Survey, without samples, of what the sink has stored.
func (s *sink) ranges() (survey Survey) {
	for _, c := range s.components[:min(len(s.components), len(s.Columns))] {
		survey.Low = append(survey.Low, c.low+c.origin)
		survey.High = append(survey.High, c.high+c.origin)
	}
	return survey
}

// Centre returns a round number near the middle of each of the first three components.
func (s Survey) Centre() (centre []elem.Number) {
	for c, low := range s.Low[:min(len(s.Low), 3)] {
		centre = append(centre, AsWritten(roundMiddle(low, s.High[c])))
	}
	return centre
}

// roundMiddle returns the middle of a range, rounded to the decimal place of the range's width.
func roundMiddle(low, high float64) float64 {
	if !(low <= high) {
		return 0
	}
	middle := low/2 + high/2
	if low == high || middle == 0 {
		return middle
	}
	digits := math.Floor(math.Log10(math.Abs(middle))) - math.Floor(math.Log10(high-low))
	if digits < 0 {
		return 0
	}
	text := strconv.FormatFloat(middle, 'e', int(min(digits, 14)), 64)
	round, _ := strconv.ParseFloat(text, 64) // An overflow gives infinity, which a sink refuses.
	return round
}
