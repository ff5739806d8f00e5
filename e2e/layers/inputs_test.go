//go:build linux

package layers

import (
	"fmt"
	"math"
	"regexp"
	"strings"
	"testing"
)

const assorted = `buffers.row = { type = 'float', size = 6 }
buffers.p = { type = 'float4', size = 6 }
buffers.few = { type = 'float4', size = 5 }
buffers.wide = { type = 'float8', size = [3, 2] }
buffers.sheet = { type = 'float', size = [3, 2] }
buffers.flow = { type = 'float2', size = [3, 2] }
buffers.u = { type = 'float', size = [3, 2, 2] }
buffers.longs = { type = 'long', size = 6 }
images.photo = { format = 'rgba8', size = [3, 2] }
`

func TestTheWrongKindOfBufferIsAClearError(t *testing.T) {
	b := newBox(t)
	for _, layer := range []string{ // the last key of each is wrong
		"type = 'points'; position = 'row'", "type = 'points'; position = 'photo'", "type = 'points'; position = 'p'; color = 'few'",
		"type = 'points'; position = 'p'; size = 'few'", "type = 'points'; position = 'p'; color = 'row'", "type = 'points'; position = 'p'; color = 'photo'",
		"type = 'spheres'; radius = 1; position = 'wide'", "type = 'spheres'; position = 'p'; radius = 'u'",
		"type = 'lines'; position = 'row'", "type = 'lines'; position = 'p'; indices = 'row'", "type = 'lines'; position = 'p'; indices = 'longs'",
		"type = 'mesh'; position = 'sheet'", "type = 'mesh'; position = 'p'; indices = 'few'",
		"type = 'image'; source = 'u'", "type = 'image'; source = 'wide'", "type = 'image'; source = 'sheet'; color = 'p'",
		"type = 'contours'; source = 'row'", "type = 'surface'; source = 'u'", "type = 'arrows'; source = 'sheet'", "type = 'streamlines'; source = 'p'",
		"type = 'streamlines'; source = 'flow'; seeds = 'row'", "type = 'slice'; source = 'photo'", "type = 'volume'; source = 'sheet'",
		"type = 'isosurface'; level = 0; source = 'row'", "type = 'isosurface'; level = 0; source = 'u'; color = 'photo'",
	} {
		b.compose(assorted, see(oblique, layer))
		line, name := strings.Count(assorted, "\n")+4+strings.Count(layer, ";"), regexp.MustCompile(`(\w+)'$`).FindStringSubmatch(layer)[1]
		b.Run("render", "scene.toml", "-o", "out.png").Expect(t, 2, fmt.Sprintf(`\Ascene.toml:%d: %s\b.*\n\s+\S.*\n\z`, line, name))
	}
}

func TestPositionsThatAreNowhereDrawNothing(t *testing.T) {
	b := newBox(t)
	nan, behind := math.NaN(), func(x, y float64) vec { return oblique.point(x, y, -3) }
	head := b.positions("p", behind(10, 10), behind(80, 10), behind(40, 60), vec{nan, 0, 0}, vec{0, miss, 0}, vec{0, 0, -miss}, vec{miss, miss, miss}, vec{nan, nan, nan}, vec{0, 0, nan}) +
		b.field("u", "float", []int{4, 4, 4}, func(vec) []float64 { return is(nan) }) + b.field("sheet", "float", []int{4, 4}, func(vec) []float64 { return is(nan) }) +
		b.field("flow", "float2", []int{4, 4}, func(p vec) []float64 { return is(nan, miss*p[0]) })
	var views []view
	for _, c := range []pinhole{oblique, parallel} {
		for _, layer := range []string{
			"type = 'points'; position = 'p'; size = 9" + methods[0], "type = 'points'; position = 'p'; size = 9" + methods[1],
			"type = 'spheres'; position = 'p'; radius = 1", "type = 'lines'; position = 'p'; strip = true; width = 9", "type = 'mesh'; position = 'p'",
			"type = 'isosurface'; source = 'u'; level = 0" + inCube, "type = 'contours'; source = 'sheet'; levels = [0]" + inSquare, "type = 'surface'; source = 'sheet'; height = 1" + inSquare,
			"type = 'arrows'; source = 'flow'; scale = 1" + inSquare, "type = 'streamlines'; source = 'flow'; seeds = 'p'" + inSquare,
		} {
			views = append(views, see(c, layer+"; color = '#ff0000'"))
		}
	}
	for _, s := range b.draw(head, "", views...) {
		s.blank()
	}
}

func TestEveryLayerPassesCheckAndRunsWithoutAPicture(t *testing.T) {
	b := newBox(t)
	b.compose(assorted+shaderInputs, see(fitted{32, 32},
		"type = 'points'; position = 'p'; trails = 4", "type = 'points'; position = 'p'; method = 'splat'", "type = 'spheres'; position = 'p'; radius = 1",
		"type = 'lines'; position = 'p'", "type = 'mesh'; position = 'flow'", "type = 'mesh'; file = 'square.ply'",
		"type = 'lines'; position = 'p'; radius = 'row'", "type = 'mesh'; position = 'flow'; instances = { position = 'p', scale = 'longs' }",
		"type = 'image'; source = 'flow'; color = { quantity = 'vorticity' }", "type = 'contours'; source = 'sheet'", "type = 'surface'; source = 'sheet'; height = 1",
		"type = 'arrows'; source = 'flow'", "type = 'streamlines'; source = 'flow'", "type = 'slice'; source = 'u'", "type = 'volume'; source = 'u'",
		"type = 'isosurface'; source = 'u'; level = 1", "type = 'shader'; fragment = 'inputs.glsl'", "type = 'colorbar'", "type = 'axes'", "type = 'text'; text = '{time}'"))
	b.Run("check", "scene.toml").Expect(t, 0, "It needs")
	b.Setenv("DISPLAY", "")
	b.must("render scene.toml --steps 2 --report report.json")
	if _, bytes := b.traffic(); bytes != 0 {
		t.Errorf("%v bytes a frame cross the host, with no frames", bytes)
	}
}
