package picture

import "image"

// Flattener lays pictures over black, in linear light, as the layers of a scene with a black
// background are. It holds the result for each alpha and level.
type Flattener [256][256]uint8

// NewFlattener computes the table.
func NewFlattener() *Flattener {
	var f Flattener
	for level := range 256 {
		light := ToLinear(float64(level) / 255)
		for alpha := range 256 {
			f[alpha][level] = uint8(255*toSRGB(light*float64(alpha)/255) + 0.5)
		}
	}
	return &f
}

// Flatten fills rgb with three bytes for each pixel. The picture's rows must have no gaps between them.
func (f *Flattener) Flatten(rgb []byte, img *image.NRGBA) {
	for i := range len(rgb) / 3 {
		to, from := rgb[3*i:3*i+3], img.Pix[4*i:4*i+4]
		levels := &f[from[3]]
		to[0], to[1], to[2] = levels[from[0]], levels[from[1]], levels[from[2]]
	}
}
