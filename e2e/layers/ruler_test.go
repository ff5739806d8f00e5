//go:build linux

package layers

import (
	"strings"
	"testing"
)

// The field has 100 pixels to the unit, with its origin at the bottom left.
const ruledField = "buffers.u = { type = 'float', size = [4, 3] }"

func ruled(picture fitted, from, to string) view {
	return see(picture, "type = 'image'; source = 'u'; color = { map = 'grey', range = [0, 1] }", "type = 'ruler'; unit = 'm'; from = "+from+"; to = "+to)
}

func TestARulerLiesBetweenItsEndsAndReadsItsLength(t *testing.T) {
	b := newBox(t)
	shots := b.draw(ruledField, "", ruled(fitted{400, 300}, "[0.5, 1]", "[3, 1]"), ruled(fitted{400, 300}, "[0.2, 0.5]", "[2.6, 1.5]"))
	shots[0].reads(14, "2.5 m")
	shots[1].reads(14, "2.6 m")
	_, x, y := shots[0].weigh(0, 98, 400, 102)
	b.near("the middle's x", x, 175, 0.5)
	b.near("the middle's y", y, 100, 0.5)

	b.must("render scene.toml -o {window}.svg")
	if figure := string(b.Read("w1.svg")); !strings.Contains(figure, "2.6 m") {
		t.Errorf("the figure lacks the length:\n%.2000s", figure)
	}
}

func TestScaleEnlargesTextLinesAndPoints(t *testing.T) {
	b := newBox(t)
	const head = ruledField + "\nbuffers.dot = { type = 'float2', values = [[0, 0]] }"
	views := func(size fitted) []view {
		return []view{
			ruled(size, "[0.5, 1]", "[3, 1]"),
			see(size, "type = 'points'; position = 'dot'; size = 10; color = '#ffffff'"),
			see(size, "type = 'text'; text = 'Label'; at = 'centre'; size = 12"),
		}
	}
	plain, large := b.draw(head, "", views(fitted{400, 300})...), b.draw(head, "--scale 3", views(fitted{1200, 900})...)
	large[0].reads(42, "2.5 m")
	b.near("the point's growth in area", large[1].total()/plain[1].total(), 9, 0.3)
	large[2].reads(36, "Label")
	b.Run("render", "scene.toml", "-o", "a.png", "--scale", "0").Expect(t, 2, "--scale 0: this is out of range")
}

func TestAFittedViewKeepsAboveAPlotAlongTheBottom(t *testing.T) {
	b := newBox(t)
	const field = "type = 'image'; source = 'u'; color = { map = 'grey', range = [-1, 0] }"
	const plot = "type = 'plot'; area = [0, 0, 1, 0.25]; background = '#000000'; color = '#000000'; series = [{ y = 'x', color = '#000000' }]"
	light, x, y := b.draw(ruledField, "", see(fitted{400, 200}, field, plot))[0].weigh(0, 50, 400, 200)
	b.near("the field's area", light, 200*150, 1)
	b.near("its middle's x", x, 200, 0.1)
	b.near("its middle's y", y, 125, 0.1)
}
