package picture

import (
	"image"
	"slices"
)

// plane is one channel of a picture.
type plane struct {
	w, h int
	pix  []uint8
}

func newPlane(w, h int) plane { return plane{w, h, make([]uint8, w*h)} }

// split returns the planes of red, green, blue and alpha. Colours are multiplied by alpha, so that
// all invisible ones are equal.
func split(img *image.NRGBA) (planes [4]plane) {
	w, h := img.Rect.Dx(), img.Rect.Dy()
	for c := range planes {
		pix := make([]uint8, w*h)
		for y := range h {
			row := img.Pix[y*img.Stride:]
			for x := range w {
				v := int(row[4*x+c])
				if c < 3 {
					v = (v*int(row[4*x+3]) + 127) / 255
				}
				pix[y*w+x] = uint8(v)
			}
		}
		planes[c] = plane{w, h, pix}
	}
	return planes
}

// at returns a pixel. Beyond the plane, it repeats the border.
func (p plane) at(x, y int) int {
	return int(p.pix[min(max(y, 0), p.h-1)*p.w+min(max(x, 0), p.w-1)])
}

// around returns the range of the 3x3 pixels about (x, y), and how far they are from lying on a slope.
func (p plane) around(x, y int) (low, high, rough int) {
	mid := p.at(x, y)
	low, high = mid, mid
	for _, d := range [...]image.Point{{1, 0}, {0, 1}, {1, 1}, {1, -1}} {
		a, b := p.at(x+d.X, y+d.Y), p.at(x-d.X, y-d.Y)
		low, high = min(low, a, b), max(high, a, b)
		rough = max(rough, abs(a+b-2*mid))
	}
	return low, high, min(rough, high-low)
}

// detail measures the steps between neighbours: the difference that a move by one pixel would make.
type detail struct {
	pixels         int     // So many pixels have a clear step to a neighbour.
	steps, squares float64 // These are summed over all pixels.
}

func (p plane) detail() (d detail) {
	for y := range p.h {
		for x := range p.w {
			dx, dy := abs(p.at(x+1, y)-p.at(x, y)), abs(p.at(x, y+1)-p.at(x, y))
			if max(dx, dy) > 2*rounding {
				d.pixels++
			}
			d.steps += float64(dx+dy) / 2
			d.squares += float64(dx*dx+dy*dy) / 2
		}
	}
	return d
}

// blank reports whether a picture has only one colour.
func blank(planes [4]plane) bool {
	return !slices.ContainsFunc(planes[:], func(p plane) bool {
		return slices.ContainsFunc(p.pix, func(v uint8) bool { return v != p.pix[0] })
	})
}

func abs(v int) int { return max(v, -v) }
