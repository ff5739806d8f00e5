//go:build linux

package layers

import "testing"

func TestFramesGrowWithTheirText(t *testing.T) {
	b := newBox(t)
	figure := func(size string) view {
		return see(fitted{900, 600}, "type = 'image'; source = 'u'; opacity = 0; color = { range = [0, 1] }",
			"type = 'axes'; ticks = false; color = '#ff0000'; size = "+size)
	}
	for i, s := range b.draw("buffers.u = { type = 'float', size = [2, 1] }", "", figure("14"), figure("42")) {
		red := 0
		for y := range 600 {
			if s.rgb(450, y) == (rgb{255, 0, 0}) {
				red++
			}
		}
		if want := []int{2, 6}[i]; red != want {
			t.Errorf("%s: the top and the bottom of the frame have %d rows, want %d", s.name, red, want)
		}
	}
}
