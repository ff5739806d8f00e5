//go:build linux

package layers

import (
	"image"
	"math"
	"slices"
	"testing"

	"tandem/internal/scene/colormap"
)

// shot is a picture under test. Its pixels count from the bottom left.
type shot struct {
	*image.NRGBA
	t    *testing.T
	name string
}

// rgb is in sRGB levels, from 0 to 255.
type rgb = vec

func (s shot) rgb(x, y int) rgb {
	c := s.NRGBAAt(x, s.Rect.Dy()-1-y)
	return rgb{float64(c.R), float64(c.G), float64(c.B)}
}

// light is a pixel's brightest channel, as linear light.
func (s shot) light(x, y int) float64 {
	c := s.rgb(x, y)
	return linear(slices.Max(c[:]))
}

func (s shot) pixels(yield func(x, y int) bool) {
	for y := range s.Rect.Dy() {
		for x := range s.Rect.Dx() {
			if !yield(x, y) {
				return
			}
		}
	}
}

// weigh gives the light in a rectangle, and its centre.
func (s shot) weigh(x0, y0, x1, y1 int) (sum, x, y float64) {
	for j := y0; j < y1; j++ {
		for i := x0; i < x1; i++ {
			light := s.light(i, j)
			sum, x, y = sum+light, x+light*(float64(i)+0.5), y+light*(float64(j)+0.5)
		}
	}
	return sum, x / sum, y / sum
}

func (s shot) total() float64 {
	sum, _, _ := s.weigh(0, 0, s.Rect.Dx(), s.Rect.Dy())
	return sum
}

func linear(level float64) float64 {
	level /= 255
	if level > 0.04045 {
		return math.Pow((level+0.055)/1.055, 2.4)
	}
	return level / 12.92
}

func level(light float64) float64 {
	if light > 0.0031308 {
		return 255 * (1.055*math.Pow(min(light, 1), 1/2.4) - 0.055)
	}
	return 255 * 12.92 * light
}

func levels(light vec) rgb { return rgb{level(light[0]), level(light[1]), level(light[2])} }

func grey(share float64) rgb { return rgb{255, 255, 255}.Mul(min(max(share, 0), 1)) }

var viridis, _ = colormap.Table("viridis")

func entry(i int) rgb {
	return rgb{float64(viridis[i][0]), float64(viridis[i][1]), float64(viridis[i][2])}
}

// rounding is how far a level may be from the true one: half for storing it, and half for the
// 16-bit floats that it passes through and a driver's freedom in rounding.
const rounding = 1.0

// colors holds the middle of each pixel to a colour, except where want says that it is unknown.
func (s shot) colors(tolerance float64, want func(x, y float64) (rgb, bool)) {
	s.t.Helper()
	known, wrong := 0, 0
	for x, y := range s.pixels {
		c, ok := want(float64(x)+0.5, float64(y)+0.5)
		if !ok {
			continue
		}
		known++
		if d := s.rgb(x, y).Sub(c); !(max(math.Abs(d[0]), math.Abs(d[1]), math.Abs(d[2])) <= tolerance) {
			wrong++
			if wrong <= 3 {
				s.t.Errorf("%s: pixel %d, %d is %v, want %.1f", s.name, x, y, s.rgb(x, y), c)
			}
		}
	}
	if wrong > 3 || known == 0 {
		s.t.Errorf("%s: %d of %d known pixels are wrong", s.name, wrong, known)
	}
}

func (s shot) matches(other shot, tolerance float64) {
	s.t.Helper()
	if s.Rect != other.Rect || other.total() == 0 {
		s.t.Errorf("%s is blank, or not the size of %s", other.name, s.name)
	}
	s.colors(tolerance, func(x, y float64) (rgb, bool) { return other.rgb(int(x), int(y)), true })
}

func (s shot) blank() {
	s.t.Helper()
	s.colors(0, func(_, _ float64) (rgb, bool) { return rgb{}, true })
}

// hue tells things apart however they are lit.
type hue string

const (
	black  hue = "black"
	red    hue = "red"
	green  hue = "green"
	blue   hue = "blue"
	mixed  hue = "mixed"
	unsure hue = "unsure"
)

func (s shot) hue(x, y int) hue {
	c := s.rgb(x, y)
	for i, h := range []hue{red, green, blue} {
		if c[i] > max(c[(i+1)%3], c[(i+2)%3]) {
			return h
		}
	}
	return when(c == rgb{}, black, mixed)
}

func when(cond bool, then, otherwise hue) hue {
	if cond {
		return then
	}
	return otherwise
}

// nearest is the hue of the first hit among a red, a green and a blue thing.
func nearest(hits ...float64) hue {
	first := slices.Min(hits)
	return when(first < miss, []hue{red, green, blue}[slices.Index(hits, first)], black)
}

// regions holds each pixel to its hue, unless an edge comes within margin of the pixel's square.
// Every hue that want gives must be sure somewhere.
func (s shot) regions(margin float64, want func(x, y float64) hue) {
	s.t.Helper()
	sure, wrong := map[hue]int{}, 0
	for x, y := range s.pixels {
		h := want(float64(x)+0.5, float64(y)+0.5)
		sure[h] += 0
		for i := 0; i < 9 && h != unsure; i++ {
			reach := 0.5 + margin
			h = when(want(float64(x)+0.5+reach*float64(i%3-1), float64(y)+0.5+reach*float64(i/3-1)) == h, h, unsure)
		}
		sure[h]++
		if h != unsure && s.hue(x, y) != h {
			wrong++
			if wrong <= 3 {
				s.t.Errorf("%s: pixel %d, %d is %v, want %s", s.name, x, y, s.rgb(x, y), h)
			}
		}
	}
	for h, count := range sure {
		if count == 0 || len(sure) < 3 {
			s.t.Errorf("%s: the test is sure of too little %s: %v", s.name, h, sure)
		}
	}
	if wrong > 3 {
		s.t.Errorf("%s: %d pixels are wrong", s.name, wrong)
	}
}

// strokes holds the picture to red lines of a width, given each place's distance from their middles.
func (s shot) strokes(width float64, distance func(x, y float64) float64) {
	s.t.Helper()
	const corner = math.Sqrt2 / 2 // from a pixel's middle
	s.colors(rounding, func(x, y float64) (rgb, bool) {
		if d := distance(x, y); d > width/2-corner {
			return rgb{}, d > width/2+corner
		}
		return rgb{255, 0, 0}, true
	})
	if s.total() == 0 {
		s.t.Errorf("%s is blank", s.name)
	}
}
