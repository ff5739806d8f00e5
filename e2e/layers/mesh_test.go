//go:build linux

package layers

import (
	"math"
	"testing"
)

func TestMeshesFromBuffersGridsAndFiles(t *testing.T) {
	b := newBox(t)
	p := []vec{{-1, -1, 0.5}, {1, -1, 0.5}, {-1, 1, 0.5}, {1, 1, 0.5}, {math.NaN(), 0, 0}, {0, miss, 0}, {3, 0, 0}}
	head := b.positions("p", p...) + b.positions("soup", p[0], p[1], p[2], p[2], p[1], p[3], p[0], p[6], p[4], p[6]) +
		b.field("grid", "float4", []int{4, 4}, func(p vec) []float64 { return is(p[0]/0.75, p[1]/0.75, 0.5, 7) }) + `
buffers.triples = { type = 'uint3', values = [[0, 1, 2], [2, 3, 1], [0, 6, 7], [0, 6, 4], [5, 6, 1], [4000000000, 6, 0]] }
buffers.flat = { type = 'short', values = [0, 1, 2, 2, 1, 3, -1, 6, 1, 6, 3] }`
	const layer = "type = 'mesh'; color = '#ff0000'; "
	for _, s := range b.draw(head, "",
		see(oblique, layer+"position = 'p'; indices = 'triples'"), see(oblique, layer+"position = 'p'; indices = 'flat'; shading = 'flat'"),
		see(oblique, layer+"position = 'soup'"), see(oblique, layer+"position = 'grid'"), see(oblique, "type = 'mesh'; file = 'square.ply'")) {
		s.regions(0.1, func(x, y float64) hue { return nearest(oblique.ray(x, y).square(0.5, 1)) })
	}
}

func TestAMeshFollowsItsKernel(t *testing.T) {
	b := newBox(t)
	head := b.field("p", "float4", []int{2, 2}, func(p vec) []float64 { return is(2*p[0], 2*p[1], -1, 7) }) + moving("p", "[0, 0, 0.5, 0]")
	for i, s := range b.series(head, 4, 2, see(oblique, "type = 'mesh'; position = 'p'; color = '#ff0000'")) {
		s.regions(0.1, func(x, y float64) hue { return nearest(oblique.ray(x, y).square(float64(i)-1, 1)) })
	}
}
