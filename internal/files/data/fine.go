package data

import (
	"errors"
	"math"
	"math/big"
	"strings"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/files/decode"
)

// A column is fine if it has more digits than a double, as timestamps in nanoseconds have. Its values
// are then kept as two float64s until the origin has been subtracted. Any other column of text is
// taken for the doubles that it prints, however many digits it gives them.

// errFine stops the reading of a table at a column's first fine cell, so that it can start again.
var errFine = errors.New("a column has more digits than a double")

// IsFine reports whether the columns of a layout have more digits than a double. It reads the file,
// unless Read has.
func (a *Array) IsFine(to Layout) (bool, error) {
	if known := a.fine.Load(); known != nil {
		return *known, nil
	}
	to.Type.Scalar, to.Scale = elem.Double, 0
	s := newSink(make([]byte, to.Type.Size()), to, func(*fault.Error) {})
	s.thinning = 63
	if err := a.readInto(s); err != nil {
		return false, err
	}
	return a.noteFine(s), nil
}

// noteFine records whether s, or the sink of an earlier plane, has met a fine column.
func (a *Array) noteFine(s *sink) bool {
	known := a.fine.Load()
	fine := known != nil && *known
	for _, c := range s.components {
		fine = fine || c.fine
	}
	a.fine.Store(&fine)
	return fine
}

// mindsDigits reports whether the digits beyond a double's could matter for a value.
func (c *component) mindsDigits(v float64) bool {
	size := math.Abs(v)
	return size*(0x1p-53/noticeable) > c.high-c.low || c.origin != 0 && size > math.Abs(c.origin)/2 ||
		size >= 1<<53 && size <= 1<<64 && !c.toFloat
}

// putCell stores a cell of a fine column, or a long one that may show the column to be fine.
// v is the nearest float64.
func (c *component) putCell(dst, cell []byte, n notation, d decode.Decimal, v float64) error {
	if c.mustMeasure || math.IsNaN(v) || math.IsInf(v, 0) || v == 0 {
		return c.put(dst, v)
	}
	nearest := v
	if c.toFloat && c.origin == 0 {
		nearest = nearestFloat(cell, v)
	}
	if !c.fine && d.Scanned && d == c.lastCoarse {
		return c.put(dst, nearest)
	}
	rest, lastPlace := n.restOf(cell, d, v)
	isInteger := d.Scanned && d.Power == 0 && d.Plain
	if c.fine && nearest == v {
		c.fromIntegers = c.fromIntegers && (isInteger || v == math.Trunc(v) && rest == 0)
		return c.putFine(dst, elem.Number{v, rest})
	}
	if !c.fine && (math.Abs(rest) > 0.501*lastPlace || isInteger && rest != 0) {
		c.fine = true
		return errFine
	}
	c.lastCoarse = d
	return c.put(dst, nearest)
}

// restOf returns a cell's value less v, which is the nearest float64, and the unit of its last digit other than 0.
func (n notation) restOf(cell []byte, d decode.Decimal, v float64) (rest, lastPlace float64) {
	if d.Scanned && d.Digits != 0 && d.Power <= 0 && d.Power >= -22 {
		// A float64 holds this power of ten, and FMA gives what the product's rounding leaves out.
		size, scale := math.Abs(v), math.Pow10(int(-d.Power))
		product := float64(size * scale)
		whole := math.Floor(product)
		rest = (float64(int64(d.Digits-uint64(whole))) - (product - whole) - math.FMA(size, scale, -product)) / scale
		for ; d.Digits%10 == 0; d.Digits /= 10 {
			d.Power++
		}
		return rest * math.Copysign(1, v), math.Pow10(int(d.Power))
	}
	text, _ := n.plainText(cellText(cell))
	exact, ok := new(big.Rat).SetString(text)
	if !ok { // The cell is a missing value.
		return 0, 1
	}
	rest, _ = exact.Sub(exact, new(big.Rat).SetFloat64(v)).Float64()
	mantissa, _, _ := strings.Cut(text, "e")
	digits := strings.Trim(strings.Replace(mantissa, ".", "", 1), "+-0")
	return rest, math.Pow10(int(math.Floor(math.Log10(math.Abs(v))+1e-15)) + 1 - len(digits))
}

// putFine subtracts the origin before it rounds, and counts the digits that a float64 loses too.
func (c *component) putFine(dst []byte, n elem.Number) error {
	n = Sum(n, elem.Number{-c.origin, -c.originRest})
	if c.fineLow > c.fineHigh {
		c.first = n[0]
	}
	fromFirst := n[0] - c.first + n[1]
	c.fineLow, c.fineHigh = min(c.fineLow, fromFirst), max(c.fineHigh, fromFirst)
	if !c.to.Real() && c.scale == 0 {
		if n.IsWhole() && n[1] != math.Trunc(n[1]) {
			return errors.New("a fraction does not fit in " + string(c.to))
		}
		if !n.IsWhole() {
			return c.to.Put(dst, n[0]) // It words the error.
		}
		return c.to.PutNumber(dst, n)
	}
	if err := c.store(dst, n[0]); err != nil || c.scale != 0 {
		return err
	}
	c.maxError = max(c.maxError, math.Abs(c.to.Get(dst)-n[0]-n[1]))
	return nil
}

// restart forgets what has been stored, but not which columns are fine.
func (s *sink) restart() {
	s.mustRestart = false
	for i, old := range s.components {
		c := s.newComponent(i)
		c.fine, c.mustMeasure = old.fine, old.mustMeasure
		// A double is chosen to keep every integer, so it must. This holds until a cell is no integer.
		c.fromIntegers = c.fine && c.to == elem.Double
		s.components[i] = c
	}
}
