package picture

import (
	"image"
	"image/color"
	"math"
)

// difference draws where the pictures differ, on a canvas that holds both. It also counts the
// pixels that differ by more than rounding, and gives the largest difference.
func difference(want, got [4]plane) (img *image.NRGBA, differing, worst int) {
	level := func(p plane, x, y int) int {
		if x >= p.w || y >= p.h {
			return 0
		}
		return p.at(x, y)
	}
	img = image.NewNRGBA(image.Rect(0, 0, max(want[0].w, got[0].w), max(want[0].h, got[0].h)))
	for y := range img.Rect.Dy() {
		for x := range img.Rect.Dx() {
			d := 0
			for c := range want {
				if e := level(got[c], x, y) - level(want[c], x, y); abs(e) > abs(d) {
					d = e
				}
			}
			if abs(d) > rounding {
				differing++
			}
			worst = max(worst, abs(d))
			grey := (level(want[0], x, y) + 2*level(want[1], x, y) + level(want[2], x, y)) / 16
			img.SetNRGBA(x, y, tint(float64(grey), d))
		}
	}
	return img, differing, worst
}

// tint returns the colour of a pixel that is d levels off. It grows strong at once past rounding, so
// that the faintest real difference is plain to see.
func tint(grey float64, d int) color.NRGBA {
	strength := 0.08 * float64(abs(d))
	if abs(d) > rounding {
		strength = 0.5 + 0.5*math.Sqrt(min(1, float64(abs(d))/64))
	}
	mix := func(v float64) uint8 { return uint8(grey + (v-grey)*strength) }
	if d < 0 {
		return color.NRGBA{R: mix(60), G: mix(160), B: mix(255), A: 255}
	}
	return color.NRGBA{R: mix(255), G: mix(140), B: mix(30), A: 255}
}
