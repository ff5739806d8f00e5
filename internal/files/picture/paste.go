package picture

import (
	"image"
	"image/color"
	"math"
)

// Paste puts src, shrunk by a whole factor, into dst with its top left at a point, and cuts off
// what does not fit. Pixels are averaged as light, not as sRGB numbers.
func Paste(dst *image.NRGBA, src *image.RGBA, at image.Point, factor int) {
	var light [256]float64
	for level := range light {
		light[level] = ToLinear(float64(level) / 255)
	}
	area := image.Rectangle{at, at.Add(src.Rect.Size().Div(factor))}.Intersect(dst.Rect)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			out := (*[4]uint8)(dst.Pix[dst.PixOffset(x, y):])
			first := src.PixOffset((x-at.X)*factor, (y-at.Y)*factor)
			if factor == 1 {
				*out = unpremultiply(src.Pix[first:])
				continue
			}
			var sum [4]float64
			for i := range factor * factor {
				row, column := i/factor, i%factor
				p := unpremultiply(src.Pix[first+row*src.Stride+4*column:])
				for c := range 3 {
					sum[c] += light[p[c]] * float64(p[3])
				}
				sum[3] += float64(p[3])
			}
			for c := range 3 {
				out[c] = uint8(255*toSRGB(sum[c]/max(sum[3], 1)) + 0.5)
			}
			out[3] = uint8(sum[3]/float64(factor*factor) + 0.5)
		}
	}
}

// FillAround gives a colour to all of dst that lies outside a rectangle.
func FillAround(dst *image.NRGBA, spared image.Rectangle, c color.RGBA) {
	pixel := unpremultiply([]uint8{c.R, c.G, c.B, c.A})
	fill := func(y, from, to int) {
		for x := from; x < to; x++ {
			*(*[4]uint8)(dst.Pix[dst.PixOffset(x, y):]) = pixel
		}
	}
	whole := dst.Rect
	spared = spared.Intersect(whole)
	for y := whole.Min.Y; y < whole.Max.Y; y++ {
		if y < spared.Min.Y || y >= spared.Max.Y {
			fill(y, whole.Min.X, whole.Max.X)
			continue
		}
		fill(y, whole.Min.X, spared.Min.X)
		fill(y, spared.Max.X, whole.Max.X)
	}
}

// unpremultiply converts the first pixel of a slice to straight alpha.
func unpremultiply(premultiplied []uint8) [4]uint8 {
	p := [4]uint8(premultiplied)
	if a := int(p[3]); a != 255 && a != 0 {
		for c := range 3 {
			p[c] = uint8(min(255, (int(p[c])*255+a/2)/a))
		}
	}
	return p
}

// ToLinear turns an sRGB value, from 0 to 1, into light.
func ToLinear(srgb float64) float64 {
	if srgb <= 0.04045 {
		return srgb / 12.92
	}
	return math.Pow((srgb+0.055)/1.055, 2.4)
}

func toSRGB(light float64) float64 {
	if light <= 0.0031308 {
		return light * 12.92
	}
	return 1.055*math.Pow(light, 1/2.4) - 0.055
}
