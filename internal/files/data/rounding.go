package data

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strconv"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/files/decode"
)

// These are shares of the spread of a column, by which rounding moves its values.
const (
	noticeable     = 1.0 / 30000 // This is a pixel of a 4K picture that is enlarged eight times.
	spoiling       = 1.0 / 1000
	spoilingInHalf = 1.0 / 200 // Whoever chooses a half expects only three digits.
)

// keepsDigits reports whether a rounded value still has all the digits of the file's, as 293.15 has
// in a float. It is called only where the rounding may matter, since it is slow.
func (c *component) keepsDigits(v, stored float64) bool {
	if c.fromIntegers || math.Abs(stored-v) <= noticeable*(c.high-c.low) {
		return false
	}
	if v == c.lastKept {
		return true
	}
	var room [2][32]byte
	written := strconv.AppendFloat(room[0][:0], v, 'e', -1, 64)
	decimals := max(bytes.IndexByte(written, 'e')-bytes.IndexByte(written, '.')-1, 0)
	if !bytes.Contains(written, []byte(".")) {
		decimals = 0
	}
	// In the first case, the file has the shortest text of a float, as Tandem writes it.
	if bytes.Equal(written, strconv.AppendFloat(room[1][:0], stored, 'e', -1, 32)) ||
		c.toFloat && bytes.Equal(written, strconv.AppendFloat(room[1][:0], stored, 'e', decimals, 64)) {
		c.lastKept = v
		return true
	}
	return false
}

// loss is the share of a component's spread by which rounding has moved its values. It is infinite
// if an integer has changed, or all values have become zero.
func (s *sink) loss(component int) float64 {
	c := s.components[component]
	spread, magnitude := c.high-c.low, max(c.high, -c.low)
	if c.fine {
		spread = max(spread, c.fineHigh-c.fineLow)
	}
	widest := 0.0
	for _, axis := range s.components[:min(len(s.components), 3)] {
		widest = max(widest, axis.high-axis.low)
	}
	switch {
	case c.maxError == 0:
		return 0
	case c.fromIntegers:
		return math.Inf(1)
	case component < 3 && spread < 1e-11*widest: // A flat cloud's third axis holds only noise.
		return 0
	case c.maxError == magnitude:
		return math.Inf(1)
	case spread == 0, !c.fine && spread <= 1e-14*(magnitude+math.Abs(c.origin)): // Such a spread is the noise of float64.
		return 0
	}
	return c.maxError / spread
}

// checkRounding refuses values that rounding has spoilt, and notes those that it has moved noticeably.
// merges, unless nil, reports whether distinct points have become one.
func (s *sink) checkRounding(a *Array, merges func() (bool, error)) error {
	worst := 0
	for i := range s.components {
		if s.loss(i) > s.loss(worst) {
			worst = i
		}
	}
	c, loss := s.components[worst], s.loss(worst)
	if loss <= noticeable || c.to == elem.Half && loss <= spoilingInHalf || a.Kind == Picture {
		return nil
	}
	what := "the file"
	if s.Stride > 1 && !s.Spread {
		what = a.Label(s.Columns[worst])
	}
	e := decode.Refuse("%s runs from %.15g to %.15g, and a %s rounds its values by up to %.2g", what, c.low+c.origin, c.high+c.origin, c.to, c.maxError)
	e.Fix = "Use a type that holds them, or change their unit."
	if nearZero := max(c.high, -c.low) < 4*(c.high-c.low); !nearZero && (c.high > c.low || c.fineHigh > c.fineLow) && worst < 3 {
		e.Try("To keep them apart, recentre them on %s: %s.\nOr use a type that holds them.", List(s.ranges().Centre()), HowTo("origin", `"centre"`))
	}
	if low, high := c.low+c.origin, c.high+c.origin; (c.fromIntegers || c.fine) && max(-low, high) >= 1<<53 && low >= -(1<<63) && high < 1<<64 {
		exact := elem.Type{Scalar: elem.Long, Width: s.Type.Width}
		if high >= 1<<63 {
			exact.Scalar = elem.ULong
		}
		e.Try("Make the buffer a %s, which holds such integers exactly.", exact)
		// A new origin is a remedy only if the buffer's type holds the integers that it leaves.
		if reach := map[elem.Scalar]float64{elem.Float: 1 << 24, elem.Double: 1 << 53}[c.to]; high-low < reach && worst < 3 {
			e.Fix += "\nOr recentre them: " + HowTo("origin", `"centre"`) + "."
		}
	}
	spoilt := loss > spoiling
	if !spoilt && !a.Round && merges != nil {
		var err error
		spoilt, err = merges()
		if err != nil {
			return err
		}
	}
	if !spoilt || a.Round {
		a.warn(e)
		return nil
	}
	return decode.InFile(a.name, e.Try("%s\nTo accept the rounding, %s.", e.Fix, HowTo("round", "true")))
}

// mergesPoints reads a list of points again, and reports whether floats make more than one in a
// thousand the same as another.
func (a *Array) mergesPoints(to Layout) (bool, error) {
	const maxPoints = 1 << 24 // A larger cloud, which would take much memory here, is taken to be that dense.
	if len(a.Shape) != 2 || to.Spread || len(to.Columns) < 2 {
		return false, nil
	}
	if a.Shape[0] > maxPoints {
		return true, nil
	}
	to.Columns = to.Columns[:min(len(to.Columns), 3)]
	to.Type.Width = len(to.Columns)
	survey, err := a.Survey(to, a.Shape[0])
	if err != nil {
		return false, err
	}
	points := make([][3]float64, a.Shape[0])
	for axis, values := range survey.Samples {
		for i, v := range values {
			points[i][axis] = v - Origin{At: to.Origin}.Of(axis).Float()
		}
	}
	before := distinctPoints(points)
	for i, p := range points {
		points[i] = [3]float64{float64(float32(p[0])), float64(float32(p[1])), float64(float32(p[2]))}
	}
	return 1000*(before-distinctPoints(points)) > before, nil
}

// distinctPoints sorts points, and counts those that differ.
func distinctPoints(points [][3]float64) (n int) {
	compare := func(a, b [3]float64) int {
		return cmp.Or(cmp.Compare(a[0], b[0]), cmp.Compare(a[1], b[1]), cmp.Compare(a[2], b[2]))
	}
	slices.SortFunc(points, compare)
	for i := range points {
		if i == 0 || compare(points[i-1], points[i]) != 0 {
			n++
		}
	}
	return n
}

// forMesh words an error about rounding for a mesh layer, which has no read table.
func forMesh(e *fault.Error) *fault.Error {
	return e.Try(`To keep them apart, give the layer origin = "centre", or change the mesh's unit.`)
}
