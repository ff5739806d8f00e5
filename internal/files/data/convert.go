package data

import (
	"encoding/binary"
	"fmt"
	"math"

	"tandem/internal/elem"
)

// converter stores the scalar at the start of src at the start of dst.
type converter func(dst, src []byte) error

func (l *lane) converterFrom(from elem.Scalar) converter {
	if l.whole = !from.Real(); l.whole {
		l.scale = 0
	}
	switch plain := l.scale == 0 && l.origin == 0; {
	case plain && from == l.to && !l.measures:
		size := from.Size()
		return func(dst, src []byte) error {
			copy(dst, src[:size])
			return nil
		}
	case from == elem.Double:
		return func(dst, src []byte) error { return l.put(dst, math.Float64frombits(binary.LittleEndian.Uint64(src))) }
	case plain && (from == elem.Long || from == elem.ULong) && !l.to.Real():
		return wide(from, l.to)
	}
	return func(dst, src []byte) error { return l.put(dst, from.Get(src)) }
}

// wide converts 64-bit integers, which a float64 on the way would round.
func wide(from, to elem.Scalar) converter {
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
