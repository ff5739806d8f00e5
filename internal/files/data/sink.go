package data

import (
	"encoding/binary"
	"math"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/files/decode"
)

// sink stores numbers in a buffer as a Layout says, and measures what rounding them loses.
type sink struct {
	Layout
	dst                       []byte
	elementBytes, scalarBytes int
	// Each run of 2^thinning elements shares one place in dst, which so keeps only the last of them.
	thinning   uint8
	components []component
	warn       func(*fault.Error)
	// mustRestart says that a column has turned out to be fine, so its earlier cells were misread.
	mustRestart bool
}

// component converts the values of one component of the elements, and keeps their range.
type component struct {
	to            elem.Scalar
	toFloat       bool // It spares put a comparison of strings.
	origin, scale float64
	low, high     float64 // These bound the finite values, after the origin is subtracted.
	maxError      float64 // Rounding has moved no value by more than this, among those that it has changed.
	lastKept      float64 // This value is known to keep its digits.
	fromIntegers  bool
	mustMeasure   bool // No fast path may copy values past put.

	originRest        float64        // This is what a float64 leaves out of a large integer origin.
	fine              bool           // The column has more digits than a double.
	first             float64        // This is the first value that putFine got.
	fineLow, fineHigh float64        // These bound the values of putFine less first, and so keep all their digits.
	lastCoarse        decode.Decimal // This cell is known to be the text of a double.
}

func newSink(dst []byte, to Layout, warn func(*fault.Error)) *sink {
	s := &sink{Layout: to, dst: dst, elementBytes: to.Type.Size(), scalarBytes: to.Type.Scalar.Size(), warn: warn}
	for i := range to.Type.Width {
		s.components = append(s.components, s.newComponent(i))
	}
	return s
}

func (l Layout) newComponent(i int) component {
	origin := Origin{At: l.Origin}.Of(i)
	return component{
		to: l.Type.Scalar, toFloat: l.Type.Scalar == elem.Float, origin: origin[0], originRest: origin[1], scale: l.Scale,
		low: math.Inf(1), high: math.Inf(-1), fineLow: math.Inf(1), fineHigh: math.Inf(-1),
	}
}

// at returns dst from one component of one element on.
func (s *sink) at(element, component int) []byte {
	place := element >> (s.thinning & 63) // The mask spares the compiler's check for a shift that is too wide.
	return s.dst[place*s.elementBytes+component*s.scalarBytes:]
}

func (s *sink) put(element, component int, v float64) error {
	return s.components[component].put(s.at(element, component), v)
}

func (c *component) put(dst []byte, v float64) error { return c.store(dst, v-c.origin-c.originRest) }

// store takes a value from which the origin has been subtracted.
func (c *component) store(dst []byte, v float64) error {
	if c.scale != 0 {
		return c.to.Put(dst, math.Round(v*c.scale))
	}
	var stored float64
	if c.toFloat && math.Abs(v) <= math.MaxFloat32 {
		// This is the common case, since NumPy's default is float64 and a GPU's is float32.
		binary.LittleEndian.PutUint32(dst, math.Float32bits(float32(v)))
		stored = float64(float32(v))
	} else {
		if err := c.to.Put(dst, v); err != nil {
			return err
		}
		if math.IsInf(v, 0) {
			return nil
		}
		stored = c.to.Get(dst)
	}
	// Unlike min and max, these comparisons ignore NaN.
	if v < c.low {
		c.low = v
	}
	if v > c.high {
		c.high = v
	}
	if moved := math.Abs(stored - v); moved > c.maxError && !c.keepsDigits(v, stored) {
		c.maxError = moved
	}
	return nil
}
