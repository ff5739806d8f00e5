package data

import (
	"math"
	"math/bits"
	"strconv"

	"tandem/internal/elem"
	"tandem/internal/fault"
)

// Survey is what a pass over a file finds, by component.
type Survey struct {
	Low, High []float64   // of all the finite values; Low is the greater where there are none
	Samples   [][]float64 // evenly spaced through the file
}

// Survey reads the whole file as a layout says, but in float64, and keeps at most so many elements.
func (a *Array) Survey(to Layout, most int) (Survey, error) {
	elements := count(a.Shape) / to.Stride
	if to.Type.Scalar, to.Scale, to.Origin = elem.Double, 0, nil; to.Spread {
		elements *= len(to.Columns)
	}
	thin := bits.Len(uint(max(elements-1, 0) / most))
	kept := (elements-1)>>thin + 1
	s := newSink(make([]byte, kept*to.Type.Size()), to, func(*fault.Error) {})
	s.thin = uint8(thin)
	for c := range s.lanes {
		s.lanes[c].measures = true
	}
	err := a.pour(s)
	survey := s.survey()
	for c := range survey.Low {
		values := make([]float64, kept)
		for i := range values {
			values[i] = elem.Double.Get(s.at(i<<thin, c))
		}
		survey.Samples = append(survey.Samples, values)
	}
	return survey, err
}

func (s *sink) survey() (found Survey) {
	for _, l := range s.lanes[:min(len(s.lanes), len(s.Columns))] {
		found.Low, found.High = append(found.Low, l.low+l.origin), append(found.High, l.high+l.origin)
	}
	return found
}

// Centre is a round number near the middle of each of the first three components.
func (s Survey) Centre() (centre []float64) {
	for c, low := range s.Low[:min(len(s.Low), 3)] {
		centre = append(centre, roundMiddle(low, s.High[c]))
	}
	return centre
}

func roundMiddle(low, high float64) float64 {
	middle := low/2 + high/2
	if !(low <= high) {
		return 0
	} else if low == high || middle == 0 {
		return middle
	}
	digits := math.Floor(math.Log10(math.Abs(middle))) - math.Floor(math.Log10(high-low))
	if digits < 0 {
		return 0
	}
	round, _ := strconv.ParseFloat(strconv.FormatFloat(middle, 'e', int(min(digits, 14)), 64), 64) // an overflow is infinite, which put refuses
	return round
}
