package data

import (
	"math"

	"tandem/internal/elem"
)

// plyColors gathers the colours of an element's rows. What stands for full brightness is known only
// after the last, since programs write 0 to 255 in properties of any type.
type plyColors struct {
	channels []field // They are red, green, blue and perhaps alpha, or nil if the element has no colours.
	rows     [][4]float32
}

func newPLYColors(e *plyElement) *plyColors {
	c := &plyColors{}
	for _, column := range (Header{Columns: e.columns}).Channels() {
		c.channels = append(c.channels, e.record[column])
	}
	return c
}

func (c *plyColors) add(row []byte) {
	if c.channels == nil {
		return
	}
	var color [4]float32
	for i, f := range c.channels {
		if v := f.get(row); v > 0 { // NaN fails this test too.
			color[i] = float32(v)
		}
	}
	c.rows = append(c.rows, color)
}

// bytes returns the colours in RGBA, or nil if there are none.
func (c *plyColors) bytes() (colors [][4]uint8) {
	var brightest [4]float32
	for _, color := range c.rows {
		for i, v := range color {
			brightest[i] = max(brightest[i], v)
		}
	}
	var whites [4]float64
	for i, f := range c.channels {
		top := brightest[i]
		for other := range 3 { // Red, green and blue share one scale if they share a type.
			if i < 3 && c.channels[other].scalar == f.scalar {
				top = max(top, brightest[other])
			}
		}
		whites[i] = whiteOf(f.scalar, float64(top))
	}
	for _, color := range c.rows {
		bytes := [4]uint8{3: 255}
		for i := range c.channels {
			bytes[i] = uint8(math.Round(255 * min(float64(color[i])/whites[i], 1)))
		}
		colors = append(colors, bytes)
	}
	return colors
}

// whiteOf returns the least of the usual values for full brightness that suits the brightest value.
func whiteOf(s elem.Scalar, brightest float64) float64 {
	switch {
	case s.Real() && brightest <= 2: // A filter may leave a colour somewhat above 1.
		return 1
	case brightest <= math.MaxUint8:
		return math.MaxUint8
	case s == elem.Short:
		return math.MaxInt16
	case brightest <= math.MaxUint16:
		return math.MaxUint16
	case s == elem.Int:
		return math.MaxInt32
	}
	return math.MaxUint32
}
