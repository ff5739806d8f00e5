package picture

import (
	"image"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

// discs are n round points. With hop, each lands a pixel elsewhere, in a direction of its own.
func discs(n int, size float64, hop bool) layer {
	places, ways := rand.New(rand.NewPCG(3, 0)), rand.New(rand.NewPCG(4, 0))
	sum := make([]float64, width*height)
	for range n {
		x, y := 20+180*places.Float64(), 20+200*places.Float64()
		cell := image.Pt(int(x), int(y))
		if hop {
			x, y = x+float64(ways.IntN(3)-1), y+float64(ways.IntN(3)-1)
		}
		for k := range 30 * 30 {
			p := cell.Add(image.Pt(k%30-11, k/30-11))
			sum[p.Y*width+p.X] += 200 * min(max(size/2+0.5-math.Hypot(float64(p.X)-x, float64(p.Y)-y), 0), 1)
		}
	}
	return func(x, y int) float64 { return sum[y*width+x] }
}

// hatching stands for a figure's text and axes, which have far more detail than its points.
func hatching(x, y int) float64 {
	if x > 220 && (x+y)%4 == 0 {
		return 255
	}
	return 0
}

func TestPointsMayHopButNotGrow(t *testing.T) {
	for _, n := range []int{12, 24} {
		want := paint(discs(n, 7, false), hatching)
		if found := checkGrowth(split(want)[1], split(paint(discs(n, 7, true), hatching, dither()))[1]); found != "" {
			t.Errorf("points that hop count as grown: %s", found)
		}
		for _, size := range []float64{5, 6, 8, 9} {
			expect(t, "another size", false, want, paint(discs(n, size, false), hatching, dither()))
		}
		expect(t, "another size on another driver", false, want, paint(discs(n, 9, true), hatching, dither()))
	}
}

func TestACountOfStraysIsComparedWithItsLimit(t *testing.T) {
	why := Compare(paint(points(1, 40, 200, 0)), paint(points(2, 40, 200, 0))).Why
	if want := "in the green channel, 80 pixels have changed, more than the 2 allowed: 40 are missing and 40 are new"; !strings.HasPrefix(why, want) {
		t.Error(why)
	}
}
