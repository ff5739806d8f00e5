package plot

import (
	"math"

	"gonum.org/v1/plot/vg"

	"tandem/internal/curve"
)

// scale places the values of one axis on the canvas.
type scale struct {
	log      bool
	ends     [2]float64   // These are the values at from and at to.
	spaced   curve.Extent // These are the ends, or their logarithms. Low may be the greater.
	from, to float64
}

func newScale(log bool, ends [2]float64, from, to vg.Length) scale {
	s := scale{log: log, ends: ends, from: float64(from), to: float64(to)}
	s.spaced = curve.Extent{Low: s.space(ends[0]), High: s.space(ends[1])}
	return s
}

// space returns what is evenly spaced along the axis: the value, or its logarithm.
func (s scale) space(v float64) float64 {
	if s.log {
		return math.Log10(v)
	}
	return v
}

// unspace is the inverse of space. Its result is a value that the axis can show.
func (s scale) unspace(v float64) float64 {
	if s.log {
		return max(min(math.Pow(10, v), math.MaxFloat64), 1e-307)
	}
	return max(min(v, math.MaxFloat64), -math.MaxFloat64)
}

func (s scale) shows(v float64) bool { return curve.Finite(v) && (!s.log || v > 0) }

// along returns the place at a share of the axis.
func (s scale) along(share float64) float64 { return s.from + share*(s.to-s.from) }

// place returns where a value lies, or NaN if it has no place. One that is far outside is brought
// nearer, where clipping is still exact.
func (s scale) place(v float64) float64 {
	const farthest = 1e6
	if !s.shows(v) {
		return math.NaN()
	}
	return s.along(max(-farthest, min(farthest, s.spaced.Share(s.space(v)))))
}

// clamp returns the place on the axis that is nearest to another.
func (s scale) clamp(place float64) float64 { return max(s.from, min(s.to, place)) }

// base returns the place from which bars rise: that of zero, or the end of the axis that is nearest to it.
func (s scale) base() float64 {
	if s.log {
		return s.clamp(s.place(min(s.ends[0], s.ends[1])))
	}
	return s.clamp(s.place(0))
}

func (s scale) holds(v float64) bool {
	return v >= min(s.ends[0], s.ends[1]) && v <= max(s.ends[0], s.ends[1])
}

// survey gathers the values that an automatic axis must show.
type survey struct {
	scale
	values       curve.Extent
	leastRefused float64 // This is the least of the values that are not positive, if the axis is logarithmic.
	margin       bool    // The ends need room, as for markers.
	fromZero     bool    // Bars rise along the axis.
}

func newSurvey(a Axis) *survey {
	return &survey{scale: scale{log: a.Log}, values: curve.NoExtent(), leastRefused: math.Inf(1)}
}

func (s *survey) add(v float64) {
	if s.shows(v) {
		s.values.Add(v)
	} else if curve.Finite(v) {
		s.leastRefused = min(s.leastRefused, v)
	}
}

func (s *survey) nothingPositive() bool { return s.values.Empty() && s.leastRefused <= 0 }

// choose returns the ends of an axis: those that it states, and otherwise those that suit the values.
// With round set they are round numbers, which seldom change from one frame to the next.
func (s *survey) choose(a Axis, round bool) [2]float64 {
	stated := [2]float64{math.NaN(), math.NaN()}
	if a.Range != nil {
		stated = *a.Range
	}
	hasLow, hasHigh := s.shows(stated[0]), s.shows(stated[1])
	if hasLow && hasHigh && s.tellsApart(stated) {
		return stated
	}
	if a.Names != nil {
		return [2]float64{-0.5, float64(len(a.Names)) - 0.5}
	}
	values := s.values
	if s.fromZero && !s.log {
		values.Add(0)
	}
	switch {
	case hasLow && hasHigh:
		values, hasLow, hasHigh = curve.Extent{Low: stated[0], High: stated[0]}, false, false
	case hasLow:
		values = curve.Extent{Low: stated[0], High: max(stated[0], values.High)}
	case hasHigh:
		values = curve.Extent{Low: min(stated[1], values.Low), High: stated[1]}
	case values.Empty():
		return [2]float64{s.unspace(0), s.unspace(1)}
	}
	ends := s.widen(values, round)
	if hasLow || s.fromZero && values.Low == 0 {
		ends[0] = values.Low
	}
	if hasHigh || s.fromZero && values.High == 0 && values.Low < 0 {
		ends[1] = values.High
	}
	if !s.tellsApart(ends) { // Past the largest and the smallest numbers, there is no room for a margin.
		return s.widen(curve.Extent{Low: ends[0], High: ends[0]}, false)
	}
	return ends
}

func (s scale) tellsApart(ends [2]float64) bool { return s.space(ends[0])/2 != s.space(ends[1])/2 }

// widen gives some values their margin.
func (s *survey) widen(values curve.Extent, round bool) [2]float64 {
	low, high := s.space(values.Low), s.space(values.High)
	margin := high/25 - low/25
	switch {
	case !(margin > max(1e-16*max(math.Abs(low), math.Abs(high)), 1e-305)): // The values are one, but for rounding.
		margin = math.Abs(low) / 10
		if s.log || margin < 1e-305 {
			margin = 1
		}
	case !s.margin:
		return [2]float64{values.Low, values.High}
	}
	low, high = max(low-margin, -math.MaxFloat64), min(high+margin, math.MaxFloat64)
	if round {
		low, high = roundOutward(low, high)
	}
	return [2]float64{s.unspace(low), s.unspace(high)}
}

func roundOutward(low, high float64) (float64, float64) {
	step := roundBelow(high/12 - low/12)
	return math.Floor(low/step) * step, math.Ceil(high/step) * step
}

// withHeadroom raises the upper end of an ascending scale, so that its present range takes at most a share of it.
func (s scale) withHeadroom(share float64) scale {
	low := s.spaced.Low
	_, high := roundOutward(low, min(low+(s.spaced.High-low)/share, math.MaxFloat64))
	return newScale(s.log, [2]float64{s.ends[0], s.unspace(high)}, vg.Length(s.from), vg.Length(s.to))
}

// roundBelow returns the greatest number up to v that is 1, 2 or 5 times a power of ten.
func roundBelow(v float64) float64 {
	unit := math.Pow(10, math.Floor(math.Log10(v)))
	switch {
	case v >= 5*unit:
		return 5 * unit
	case v >= 2*unit:
		return 2 * unit
	}
	return unit
}

// chooseRanges makes the two scales. It works out the functions in between, since they fill the range of x.
func (d *drawer) chooseRanges() Drawn {
	xs, ys := newSurvey(d.X), newSurvey(d.Y)
	for _, s := range d.Series {
		xs.addXOf(s)
	}
	d.x = newScale(d.X.Log, xs.choose(d.X, false), d.frame.Min.X, d.frame.Max.X)

	// A function is there to be compared with the data, and may go far beyond it. So it counts only where there is none.
	functions := newSurvey(d.Y)
	for _, s := range d.Series {
		points, into := s.Points, ys
		if s.Function != nil {
			points, into = d.evaluate(s), functions
		}
		d.curves = append(d.curves, points)
		into.addVisible(points, d.x)
		ys.fromZero = ys.fromZero || s.Style == Bars
	}
	ys.addNear(functions)
	ys.margin = !d.Bare
	d.y = newScale(d.Y.Log, ys.choose(d.Y, !d.Bare), d.frame.Min.Y, d.frame.Max.Y)
	return Drawn{
		HasValues:       [2]bool{!xs.values.Empty(), !ys.values.Empty()},
		NothingPositive: [2]bool{xs.nothingPositive(), ys.nothingPositive()},
		Negative:        xs.nothingPositive() && xs.leastRefused < 0 || ys.nothingPositive() && ys.leastRefused < 0,
	}
}

func (s *survey) addXOf(series Series) {
	for _, p := range series.Points {
		s.add(p.X)
	}
	s.fromZero = s.fromZero || series.Style == Rows
	last := len(series.Points) - 1
	switch {
	case series.Span != nil:
		s.add(series.Span[0])
		s.add(series.Span[1])
	case (series.Style == Bars || series.Style == Steps) && last > 0 && !s.log:
		s.add(series.Points[0].X - (series.Points[1].X-series.Points[0].X)/2)
		s.add(series.Points[last].X + (series.Points[last].X-series.Points[last-1].X)/2)
	case series.Marker != "" || series.Style == Rows:
		s.margin = true
	}
}

// addVisible adds the y of the points that lie within the range of x.
func (s *survey) addVisible(points []curve.Point, x scale) {
	for _, p := range points {
		if x.holds(p.X) {
			s.add(p.Y)
		}
	}
}

// addNear adds the ends of another survey, unless they lie further from the values than those are apart.
func (s *survey) addNear(other *survey) {
	s.leastRefused = min(s.leastRefused, other.leastRefused)
	if other.values.Empty() {
		return
	}
	low, high := s.space(s.values.Low), s.space(s.values.High)
	for _, end := range []float64{other.values.Low, other.values.High} {
		if at := s.space(end); !(low < high) || at >= low-(high-low) && at <= high+(high-low) {
			s.add(end)
		}
	}
}

// evaluate returns the points of a function, one to each pixel along the part of the axis that it spans.
func (d *drawer) evaluate(s Series) []curve.Point {
	const mostPoints = 1 << 14
	within := curve.Extent{Low: min(d.x.ends[0], d.x.ends[1]), High: max(d.x.ends[0], d.x.ends[1])}
	if s.Span != nil {
		within.Low = max(within.Low, min(s.Span[0], s.Span[1]))
		within.High = min(within.High, max(s.Span[0], s.Span[1]))
	}
	if !(within.Low < within.High) {
		return nil
	}
	spacing := d.Pixel
	if s.Style != Line || s.Marker != "" {
		spacing = 1.5 * d.em
	}
	intervals := int(min(math.Ceil(math.Abs(d.x.place(within.High)-d.x.place(within.Low))/spacing), mostPoints))
	points := make([]curve.Point, max(intervals, 1)+1)
	for i := range points {
		share := float64(i) / float64(len(points)-1)
		x := d.x.unspace((1-share)*d.x.space(within.Low) + share*d.x.space(within.High))
		x = max(within.Low, min(within.High, x))
		points[i] = curve.Point{X: x, Y: s.Function(x)}
	}
	return points
}
