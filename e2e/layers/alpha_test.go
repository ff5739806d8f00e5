//go:build linux

package layers

import (
	"fmt"
	"strings"
	"testing"
)

// Each buffer is orange, with an alpha of 0.
const noAlpha = `buffers.packed = { type = 'uint', size = [4, 4], fill = 0x0080ff }
images.flat = { format = 'rgba32f', size = [4, 4], fill = [1, 0.50196, 0, 0] }
buffers.cube = { type = 'uchar4', size = [2, 2, 2], fill = [255, 128, 0, 0] }
buffers.tints = { type = 'float4', size = 1, fill = [1, 0.50196, 0, 0] }
buffers.p = { type = 'float4', size = 1 }
`

func TestAnAlphaOfZeroIsExplainedAndCanBeIgnored(t *testing.T) {
	b := newBox(t)
	const square, cube = "; bounds = [[-9, -9], [9, 9]]", "; bounds = [[-9, -9, -1], [9, 9, 1]]"
	var hidden, shown []view
	for _, c := range [][2]string{
		{"packed", "type = 'image'; source = 'packed'" + square},
		{"flat", "type = 'image'; source = 'flat'" + square},
		{"cube", "type = 'slice'; source = 'cube'" + cube},
		{"cube", "type = 'volume'; source = 'cube'; density = 50" + cube},
		{"tints", "type = 'points'; position = 'p'; size = 20" + methods[0]},
		{"tints", "type = 'points'; position = 'p'; size = 20" + methods[1]},
	} {
		camera := pinhole{eye: vec{0, 0, 5}, fov: 40, w: 4, h: 4}
		hidden = append(hidden, see(camera, c[1]+"; color = '"+c[0]+"'"))
		shown = append(shown, see(camera, c[1]+"; color = { rgb = '"+c[0]+"' }"))
	}
	b.compose(noAlpha, append(hidden, shown...)...)
	r := b.Run("render", "scene.toml", "-o", "{window}-%d.png", "--steps", "1", "--every", "1")
	r.Expect(t, 0, `scene.toml:\d+: warning: this layer is invisible.*packed has colours but its alpha is 0`, `color = \{ rgb = "packed" \}`)
	if got := strings.Count(r.Stderr, "invisible"); got != len(hidden) {
		t.Errorf("%d layers are hidden, and there are %d hints:\n%s", len(hidden), got, r.Stderr)
	}
	for i, v := range shown {
		b.shot(fmt.Sprintf("w%d-0.png", len(hidden)+i), v).colors(rounding, func(_, _ float64) (rgb, bool) { return rgb{255, 128, 0}, true })
	}
}

func TestTheHintAboutAlphaWaitsForColours(t *testing.T) {
	b := newBox(t)
	const head = `buffers.late = { type = 'uchar4', size = [2, 2] }
		buffers.partly = { type = 'uchar4', values = [[[9, 9, 9, 0], [9, 9, 9, 1]]] }
		buffers.p = { type = 'float4', size = 1, fill = [1, 1, 1, 0] }
		step = [{ fill = { buffer = 'late', value = ['(step >= 2) * 255', 0, 0, 0] } }]`
	b.compose(head, see(fitted{4, 4}, "type = 'image'; source = 'late'", "type = 'image'; source = 'partly'",
		"type = 'points'; position = 'p'; color = 'p'; blend = 'opaque'"))
	r := b.Run("render", "scene.toml", "-o", "%d.png", "--steps", "5", "--every", "1")
	if strings.Count(r.Stderr, "warning") != 1 || !strings.Contains(r.Stderr, "at step 3, since late has colours") {
		t.Errorf("want one hint, about late:\n%s", r.Stderr)
	}
}
