package data

import (
	"encoding/binary"
	"fmt"
	"math"

	"tandem/internal/elem"
)

// converter stores the scalar at the start of src at the start of dst.
type converter func(dst, src []byte) error

// setSource tells the component the file's type, and returns the fastest converter from it.
func (c *component) setSource(from elem.Scalar) converter {
	c.fromIntegers = !from.Real()
	if c.fromIntegers {
		c.scale = 0
	}
	unchanged := c.scale == 0 && c.origin == 0
	switch {
	case unchanged && from == c.to && !c.mustMeasure:
		size := from.Size()
		return func(dst, src []byte) error {
			copy(dst, src[:size])
			return nil
		}
	case from == elem.Double:
		return func(dst, src []byte) error { return c.put(dst, math.Float64frombits(binary.LittleEndian.Uint64(src))) }
	case unchanged && (from == elem.Long || from == elem.ULong) && !c.to.Real():
		return int64Converter(from, c.to)
	case from == elem.Long || from == elem.ULong:
		return func(dst, src []byte) error { return c.putInt64(dst, from, src) }
	}
	return func(dst, src []byte) error { return c.put(dst, from.Get(src)) }
}

// putInt64 keeps all the bits of an integer until the origin has been subtracted.
func (c *component) putInt64(dst []byte, from elem.Scalar, src []byte) error {
	if v := from.Get(src); math.Abs(v) < 1<<52 && math.Abs(c.origin) < 1<<52 {
		return c.put(dst, v)
	}
	n := from.GetNumber(src)
	c.fine = c.fine || !n.IsFloat()
	return c.putFine(dst, n)
}

// int64Converter converts 64-bit integers directly, since a float64 on the way would round them.
func int64Converter(from, to elem.Scalar) converter {
	return func(dst, src []byte) error {
		v := int64(binary.LittleEndian.Uint64(src))
		if from == elem.ULong && v < 0 {
			return fmt.Errorf("%d does not fit in %s", uint64(v), to)
		}
		if to.PutInt(dst, v) != nil {
			return fmt.Errorf("%d does not fit in %s", v, to)
		}
		return nil
	}
}
