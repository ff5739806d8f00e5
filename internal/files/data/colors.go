package data

import (
	"math"

	"tandem/internal/elem"
)

// vertexColors gathers the colours of a mesh. What stands for full brightness is known only
// after the last, since programs write 0 to 255 in numbers of any type.
type vertexColors struct {
	scalars []elem.Scalar // These are the types of red, green, blue and perhaps alpha.
	rows    [][4]float32
}

func (c *vertexColors) add(channels []float64) {
	var color [4]float32
	for i, v := range channels {
		if v > 0 { // NaN fails this test too.
			color[i] = float32(v)
		}
	}
	c.rows = append(c.rows, color)
}

// plyColors gathers the colours of an element's rows.
type plyColors struct {
	vertexColors
	channels []field // They are nil if the element has no colours.
}

func newPLYColors(e *plyElement) *plyColors {
	c := &plyColors{}
	for _, column := range (Header{Columns: e.columns}).Channels() {
		c.channels = append(c.channels, e.record[column])
		c.scalars = append(c.scalars, e.record[column].scalar)
	}
	return c
}

func (c *plyColors) addRow(row []byte) {
	if c.channels == nil {
		return
	}
	var values [4]float64
	for i, f := range c.channels {
		values[i] = f.get(row)
	}
	c.add(values[:len(c.channels)])
}

// bytes returns the colours in RGBA, or nil if there are none.
func (c *vertexColors) bytes() (colors [][4]uint8) {
	var brightest [4]float32
	for _, color := range c.rows {
		for i, v := range color {
			brightest[i] = max(brightest[i], v)
		}
	}
	var whites [4]float64
	for i, scalar := range c.scalars {
		top := brightest[i]
		for other := range 3 { // Red, green and blue share one scale if they share a type.
			if i < 3 && c.scalars[other] == scalar {
				top = max(top, brightest[other])
			}
		}
		whites[i] = whiteOf(scalar, float64(top))
	}
	for _, color := range c.rows {
		bytes := [4]uint8{3: 255}
		for i := range c.scalars {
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
