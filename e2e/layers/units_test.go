//go:build linux

package layers

import (
	"fmt"
	"testing"
)

// Powers of two round alike, so only a limit or a constant with a unit can change a picture.
func TestPicturesAreTheSameFromAtomsToStars(t *testing.T) {
	b := newBox(t)
	head := b.field("u", "float", []int{8, 8, 8}, func(p vec) []float64 { return is(p.Len()) }) +
		b.field("sheet", "float", []int{8, 8}, func(p vec) []float64 { return is(p.Len()) }) +
		b.field("flow", "float2", []int{8, 8}, func(p vec) []float64 { return is(-p[1], p[0]) })
	var first []shot
	for _, unit := range is(1, 0x1p-36, 0x1p56) {
		bent := b.field("p", "float4", []int{3, 3}, func(p vec) []float64 { return is(p[0]*unit, p[1]*unit, p.Len()*unit, 7) })
		square, cube := fmt.Sprintf("; bounds = [[0, 0], [%.17e, %.17[1]e]]", unit), fmt.Sprintf("; bounds = [[0, 0, 0], [%.17e, %.17[1]e, %.17[1]e]]", unit)
		var views []view
		for _, layer := range []string{
			"type = 'points'; position = 'p'; size = 5" + methods[0], "type = 'points'; position = 'p'; size = 5" + methods[1],
			fmt.Sprintf("type = 'spheres'; position = 'p'; radius = %.17e", 0.4*unit), "type = 'lines'; position = 'p'", "type = 'mesh'; position = 'p'",
			"type = 'contours'; source = 'sheet'; levels = [0.5]" + square, "type = 'surface'; source = 'sheet'" + square,
			fmt.Sprintf("type = 'arrows'; source = 'flow'; count = 4; scale = %.17e", 0.2*unit) + square, "type = 'streamlines'; source = 'flow'; seeds = 9" + square,
			"type = 'slice'; source = 'u'" + cube, "type = 'volume'; source = 'u'" + cube, "type = 'isosurface'; source = 'u'; level = 0.8" + cube,
		} {
			views = append(views, see(fitted{48, 48}, layer+"; color = '#ff8040'"))
		}
		shots := b.draw(head+bent, "", views...)
		for i := range first {
			shots[i].matches(first[i], 2*rounding)
		}
		if unit == 1 {
			first = shots
		}
	}
}
