//go:build linux

package format

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"tandem/e2e/internal/harness"
)

// The known answers of Random123.
func TestPhilox(t *testing.T) {
	b := newBox(t)
	b.render(using("random.cl")+`init = [{ kernel = "philox", over = "bits" }]
		[buffers]
		counter = { type = "uint4", values = [[0, 0, 0, 0], [0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff], [0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344]] }
		key = { type = "uint2", values = [[0, 0], [0xffffffff, 0xffffffff], [0xa4093822, 0x299f31d0]] }
		bits = { type = "uint4", size = 3 }`, "--save bits=bits.npy")
	b.holds("bits.npy",
		0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8,
		0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd,
		0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1)
}

func TestDistributions(t *testing.T) {
	b := newBox(t)
	const n = 50000
	b.render(using("random.cl")+fmt.Sprintf(`init = [{ kernel = "draw", over = "uniform" }]
		[buffers]
		uniform = { type = "float4", size = %d }
		normal = { type = "float4", size = %[1]d }
		direction = { type = "float3", size = %[1]d }`, n), "--save uniform=uniform.npy --save normal=normal.npy --save direction=direction.npy")
	// The moments from the first to the eighth. Each mean may be four standard errors off.
	for name, m := range map[string][8]float64{
		"uniform":   {1 / 2., 1 / 3., 1 / 4., 1 / 5., 1 / 6., 1 / 7., 1 / 8., 1 / 9.},
		"normal":    {0, 1, 0, 3, 0, 15, 0, 105},
		"direction": {0, 1 / 3., 0, 1 / 5., 0, 1 / 7., 0, 1 / 9.},
	} {
		values := b.Array(name + ".npy").Values
		width := len(values) / n
		mean := func(of func(v []float64) float64) (sum float64) {
			for v := range slices.Chunk(values, width) {
				sum += of(v) / n
			}
			return sum
		}
		for c := range width {
			for k := 1; k <= 4; k++ {
				got := mean(func(v []float64) float64 { return math.Pow(v[c], float64(k)) })
				b.near(fmt.Sprintf("moment %d of %s[%d]", k, name, c), got, m[k-1], 4*math.Sqrt((m[2*k-1]-m[k-1]*m[k-1])/n))
			}
			for other := range c {
				got := mean(func(v []float64) float64 { return (v[c] - m[0]) * (v[other] - m[0]) })
				b.near(fmt.Sprintf("the covariance of %s[%d] and [%d]", name, c, other), got, 0, 4*(m[1]-m[0]*m[0])/math.Sqrt(n))
			}
		}
	}
	if u := b.Array("uniform.npy").Values; !(0 < slices.Min(u) && slices.Max(u) < 1) {
		t.Errorf("uniform numbers reach from %v to %v", slices.Min(u), slices.Max(u))
	}
	for d := range slices.Chunk(b.Array("direction.npy").Values, 3) {
		if length := math.Sqrt(d[0]*d[0] + d[1]*d[1] + d[2]*d[2]); !harness.Near(length, 1, 1e-6) {
			t.Fatalf("%v has the length %v", d, length)
		}
	}
}
