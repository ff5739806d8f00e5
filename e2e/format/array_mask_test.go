//go:build linux

package format

import "testing"

func TestAnArrayMaskKeepsItsThinPartsWhenItShrinks(t *testing.T) {
	b := newBox(t)
	b.Write("m.toml", `buffers.m = { type = "uchar", size = [4, 4, 4], read = { fit = "contain" } }
probes.solid = { of = "m", reduce = "sum" }`)
	for _, c := range []struct {
		name  string
		solid func(x, y, z int) bool
		cells float64
	}{
		{"a plate between two middles", func(_, _, z int) bool { return z == 4 }, 16},
		{"a plate on the middles", func(x, _, _ int) bool { return x == 6 }, 16},
		{"a rod", func(x, y, _ int) bool { return x == 0 && y == 15 }, 4},
		{"a block", func(x, y, z int) bool { return x < 9 && y < 9 && z < 9 }, 8},
	} {
		voxels := make([]float64, 16*16*16)
		for i := range voxels {
			if c.solid(i%16, i/16%16, i/256) {
				voxels[i] = 1
			}
		}
		b.WriteArray("m.npy", "16, 16, 16", voxels...)
		b.must("render m.toml --load m=m.npy --report report.json")
		b.near(c.name, b.report().probe("solid"), c.cells, 0)
	}
}
