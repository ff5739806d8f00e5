package volumes

import (
	"encoding/binary"
	"io"
	"math"
	"slices"

	"tandem/internal/elem"
	"tandem/internal/files/decode"
)

// scaling turns a stored value into slope × value + intercept.
type scaling struct{ slope, intercept float64 }

// result is the type of the scaled values: float, unless that would merge or lose stored values.
func (s scaling) result(stored elem.Scalar) elem.Scalar {
	const leastNormalFloat = 0x1p-126
	step := math.Abs(s.slope)
	switch {
	case stored == elem.Float && s.intercept == 0:
		return elem.Float
	case stored.Size() > 2:
		return elem.Double
	}
	greatest := math.Ldexp(step, 8*stored.Size()) + math.Abs(s.intercept)
	if greatest/step > 1<<23 || greatest > math.MaxFloat32 || step < leastNormalFloat {
		return elem.Double
	}
	return elem.Float
}

// apply scales a stream of so many scalars.
func (s scaling) apply(r io.Reader, stored elem.Scalar, count int) io.Reader {
	var chunk []byte
	from, to := stored.Size(), s.result(stored).Size()
	return decode.NewBatches(count, to, func(batch []byte) error {
		n := len(batch) / to
		chunk = slices.Grow(chunk[:0], n*from)[:n*from]
		if _, err := io.ReadFull(r, chunk); err != nil {
			return err
		}
		for i := range n {
			// The conversion forbids a fused multiply-add, whose result would differ between processors.
			v := float64(stored.Get(chunk[i*from:])*s.slope) + s.intercept
			if to == 8 {
				binary.LittleEndian.PutUint64(batch[8*i:], math.Float64bits(v))
				continue
			}
			if math.Abs(v) > math.MaxFloat32 && !math.IsInf(v, 0) {
				return decode.Refuse("scl_slope makes a value %g, which is too great for a float", v).Try(headerRemedy)
			}
			binary.LittleEndian.PutUint32(batch[4*i:], math.Float32bits(float32(v)))
		}
		return nil
	})
}
