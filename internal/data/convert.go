package data

import (
	"encoding/binary"
	"fmt"
	"math"

	"tandem/internal/elem"
)

// converter stores the scalar at the start of src at the start of dst.
type converter func(dst, src []byte) error

func converterFor(from, to elem.Scalar, scale float64) converter {
	switch {
	case scale != 0:
		return func(dst, src []byte) error { return to.Put(dst, math.Round(from.Get(src)*scale)) }
	case from == to && from.Size() == 4:
		return func(dst, src []byte) error {
			*(*[4]byte)(dst) = [4]byte(src)
			return nil
		}
	case from == to:
		size := from.Size()
		return func(dst, src []byte) error {
			copy(dst, src[:size])
			return nil
		}
	case from == elem.Double && to == elem.Float:
		return narrow
	case (from == elem.Long || from == elem.ULong) && !to.Real():
		return wide(from, to)
	}
	return func(dst, src []byte) error { return to.Put(dst, from.Get(src)) }
}

// narrow is the common case, since NumPy's default is float64 and a GPU's is float32.
func narrow(dst, src []byte) error {
	v := math.Float64frombits(binary.LittleEndian.Uint64(src))
	if math.Abs(v) > math.MaxFloat32 {
		return elem.Float.Put(dst, v)
	}
	binary.LittleEndian.PutUint32(dst, math.Float32bits(float32(v)))
	return nil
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
