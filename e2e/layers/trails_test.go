//go:build linux

package layers

import (
	"fmt"
	"testing"
)

// A particle goes from (10, 20) to (18, 24). The ring is not yet full, and its empty slots must not count.
func TestAxesEncloseTrails(t *testing.T) {
	b := newBox(t)
	for _, kind := range []string{"float2", "int2"} {
		head := fmt.Sprintf(`program.code = 'kernel void go(global %[1]s *p) { p[0] += (%[1]s)(2, 1); }'
buffers.p = { type = '%[1]s', values = [[10, 20]] }
buffers.ends = { type = 'float2', values = [[10, 20], [18, 24]] }
step = [{ kernel = 'go', over = 1 }]`, kind)
		const (
			trail = "type = 'points'; position = 'p'; size = 5; trails = { steps = 20, width = 3 }"
			ends  = "type = 'points'; position = 'ends'; size = 0"
			axes  = "type = 'axes'"
		)
		shots := b.draw(head, "--steps 4", see(fitted{300, 200}, trail, axes), see(fitted{300, 200}, trail, ends, axes))
		shots[0].matches(shots[1], 0)
	}
}
