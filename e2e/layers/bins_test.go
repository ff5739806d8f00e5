//go:build linux

package layers

import (
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"tandem/e2e/internal/standin"
)

// hashed is the hash of testdata/crowd.cl.
func hashed(n uint32) uint32 {
	n = (n ^ n>>16) * 0x7feb352d
	n = (n ^ n>>15) * 0x846ca68b
	return n ^ n>>16
}

// crowdLight sums the linear light of the points of testdata/crowd.cl, for each pixel.
func crowdLight(count, pixels uint32) []vec {
	var lights [256]float64
	for i := range lights {
		lights[i] = linear(float64(i))
	}
	sums := make([]vec, pixels)
	for i := range count {
		color, sum := hashed(^i), &sums[hashed(i)%pixels]
		for channel := range sum {
			sum[channel] += lights[color>>(8*channel)&255]
		}
	}
	return sums
}

// A Hopper GPU sorts so many points into bins: one whole round, and a rest that ends within a page. A pixel
// has about twelve points, so that one too many or too few would show.
func TestBinnedPointsAreEachAddedOnce(t *testing.T) {
	const count, width, height, opacity = 8192*3072 + 300_001, 1920, 1080, 0.125
	b := newBox(t)
	imitated := os.Getenv("TANDEM_TEST_DISPLAY") == "" // A given display may have a real one.
	if imitated {
		b.Software()
		standin.Use(t, b, standin.GPU, standin.Hopper)
	}
	head := fmt.Sprintf(`background = '#000000'
program.sources = ['crowd.cl']
buffers.p = { type = 'float4', size = %d }
buffers.colors = { type = 'uint', size = %[1]d }
init = [{ kernel = 'crowd', over = 'p', args = { width = %d, height = %d } }]
`, count, width, height) + b.positions("cover", vec{700.5, 400.5, 10})
	layer := fmt.Sprint("type = 'points'; position = 'p'; opacity = ", opacity)
	points, mapped := layer+"; color = 'colors'", layer+"; color = { component = 'w', map = 'grey', range = [0, 255] }"
	const cover = "type = 'points'; position = 'cover'; method = 'splat'; blend = 'opaque'; size = 200; color = '#000000'"
	views := []view{
		see(paper(width, height), points),
		see(paper(300, 200), points),   // Too few of the points are in view to fill the pages.
		see(paper(2048, 1024), points), // The bins do not hold so many pixels.
		see(paper(width, height), mapped, cover),
	}
	b.compose(head, views...)
	trace := b.MustRun("render", "scene.toml", "-o", "{window}.png", "--trace").Stderr
	if imitated && !strings.Contains(trace, "sum_bins") {
		t.Error("the scene does not use the bins")
	}
	var shots []shot
	for i, v := range views {
		shots = append(shots, b.shot(fmt.Sprintf("w%d.png", i), v))
	}

	sums := crowdLight(count, width*height)
	colorAt := func(x, y float64) rgb {
		if x > width {
			return rgb{}
		}
		return levels(sums[int(y)*width+int(x)].Mul(opacity))
	}
	for _, s := range shots[:3] {
		s.colors(rounding, func(x, y float64) (rgb, bool) { return colorAt(x, y), true })
	}
	shots[3].colors(rounding, func(x, y float64) (rgb, bool) {
		if distance := math.Hypot(x-700.5, y-400.5); distance < 101 {
			return rgb{}, distance < 99
		}
		return grey(colorAt(x, y)[0] / 255), true
	})
}
