package picture

import (
	"image"
	"image/color"
	"math"
	"math/rand/v2"
)

const width, height = 320, 240

// layer is a brightness for each pixel. Layers add up.
type layer func(x, y int) float64

func paint(layers ...layer) *image.NRGBA {
	img := image.NewNRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			v := 0.0
			for _, l := range layers {
				v += l(x, y)
			}
			img.SetNRGBA(x, y, color.NRGBA{G: uint8(min(max(math.Round(v), 0), 255)), A: 255})
		}
	}
	return img
}

func (l layer) moved(dx, dy int) layer {
	return func(x, y int) float64 { return l(x-dx, y-dy) }
}

func flat(level float64) layer { return func(_, _ int) float64 { return level } }

// dither is the worst of rounding: every pixel up to 2 levels off.
func dither() layer {
	r := rand.New(rand.NewPCG(1, 1))
	return func(_, _ int) float64 { return float64(r.IntN(5) - 2) }
}

// points scatters n points, of which the share hop land one pixel over.
func points(seed uint64, n int, level, hop float64) layer {
	r := rand.New(rand.NewPCG(seed, 0))
	sum := make([]float64, width*height)
	for range n {
		p, step := image.Pt(r.IntN(width), r.IntN(height)), []image.Point{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}[r.IntN(4)]
		if r.Float64() < hop {
			p = p.Add(step)
		}
		if p.In(image.Rect(0, 0, width, height)) {
			sum[p.Y*width+p.X] += level
		}
	}
	return func(x, y int) float64 { return sum[(y+height)%height*width+(x+width)%width] }
}

func waves(amplitude float64) layer {
	return func(x, y int) float64 { return 110 + amplitude*math.Sin(float64(x)/37)*math.Cos(float64(y)/29) }
}

func mist(x, y int) float64 {
	if math.Hypot(float64(x-100), float64(y-90)) < 49 { // a tenth of the picture
		return 6
	}
	return 0
}

func thread(x, y int) float64 {
	if x >= 100 && x < 220 && y == 40+x/3 {
		return 10
	}
	return 0
}

type pattern [4][2]float64

// wires are rings and spokes one pixel wide, multisampled.
func wires(level float64, samples pattern) layer {
	return func(x, y int) float64 {
		v := 0.0
		for _, s := range samples {
			dx, dy := float64(x)+s[0]-160.3, float64(y)+s[1]-120.2
			r := math.Hypot(dx, dy)
			if math.Mod(r, 23) < 1 || math.Abs(r*math.Sin(math.Remainder(math.Atan2(dy, dx), math.Pi/12))) < 0.5 {
				v += level / 4
			}
		}
		return v
	}
}

// julia is chaotic on its boundary, where a fused multiply-add changes the outcome.
func julia(fused bool) layer {
	return func(x, y int) float64 {
		re, im := float32(x-160)/100, float32(y-120)/100
		for i := range 600 {
			if re*re+im*im > 4 {
				return float64(min(255, 20+i))
			}
			if a, b := float64(re), float64(im); fused {
				re, im = float32(a*a-b*b-0.8), float32(2*a*b+0.156)
			} else {
				re, im = float32(re*re)-float32(im*im)-0.8, float32(2*re*im)+0.156
			}
		}
		return 0
	}
}
