//go:build linux

package steering

import (
	"bytes"
	"fmt"
	"image"
	"testing"

	"tandem/e2e/internal/harness"
)

func (b box) draw(scene, flags string) *image.NRGBA {
	b.t.Helper()
	b.Write("scene.toml", scene)
	b.expect(0, "render scene.toml --size 96x64 -o picture.png "+flags)
	return b.Picture("picture.png")
}

// A layer with a count must look like one whose buffers end there, with the same camera and colour range.
func TestCountDrawsAsAShorterBufferDoes(t *testing.T) {
	const six = "[0, 0, 0, 0], [1, 0, 0, 1], [0, 1, 0, 2], [1, 1, 0, 3], [2, 1, 0, 4], [2, 0, 0, 5]"
	const scene = `buffers.pos = { type = "float4", values = [%s] }
		buffers.indices = { type = "uint", values = [%s] }
		buffers.alive = { type = "uint", size = 1 }
		step = { fill = { buffer = "alive", value = %d } }
		layers = { position = "pos", color = { component = "w" }, %s }`
	for keys, c := range map[string]struct {
		count   int
		indexed bool
	}{
		`type = "points", size = 9, method = "raster"`:                  {count: 6},
		`type = "points", size = 9, method = "splat"`:                   {count: 6},
		`type = "points", size = 9, method = "splat", blend = "opaque"`: {count: 6},
		`type = "points", size = 9, trails = 2`:                         {count: 6},
		`type = "spheres", radius = 0.3`:                                {count: 6},
		`type = "lines"`:                                                {count: 3},
		`type = "lines", strip = true`:                                  {count: 5},
		`type = "lines", strip = 4`:                                     {count: 4},
		`type = "lines", indices = "indices"`:                           {count: 3, indexed: true},
		`type = "mesh"`:                                                 {count: 2},
		`type = "mesh", indices = "indices"`:                            {count: 2, indexed: true},
	} {
		t.Run(keys, func(t *testing.T) {
			b := newBox(t)
			const indices = "0, 1, 2, 3, 4, 5"
			longer, moreIndices := six+", [9, 9, 5, 99], [-7, 3, 1, -50], [0.5, 0.5, 1, 7]", indices
			if c.indexed {
				longer, moreIndices = six, indices+", 1, 5, 3"
			}
			want := b.draw(fmt.Sprintf(scene, six, indices, 0, keys), "--steps 1")
			counted := fmt.Sprintf(scene, longer, moreIndices, c.count, keys+`, count = "value(alive)"`)
			if !harness.Same(b.draw(counted, "--steps 1"), want) {
				t.Error("the pictures differ")
			}
			// Nothing is drawn at step 0, so the camera must wait for something to be fitted to.
			b.expect(0, "render scene.toml --size 96x64 --steps 1 --every 1 -o frame%d.png")
			if !harness.Same(b.Picture("frame1.png"), want) {
				t.Error("the picture differs after one in which the count was 0")
			}
			if empty := b.Picture("frame0.png"); !harness.Same(empty, b.draw("", "")) {
				t.Error("a count of 0 has drawn something")
			}
		})
	}
}

func TestValuesInLayersTheLightAndTheCamera(t *testing.T) {
	b := newBox(t)
	const scene = `buffers.pos = { type = "float4", values = [[0, 0, 0, 1], [1, 0, 0, 3]] }
		buffers.top = { type = "float", size = 1 }
		derive = { reduce = { of = "pos", by = "max", component = "w", into = "top" } }
		camera = { eye = [0, 0, "%[1]s"], target = [0, 0, 0] }
		light.exposure = "%[1]s / 4"
		layers = [
		  { type = "spheres", position = "pos", radius = "%[1]s / 10", color = { component = "w", range = [0, "%[1]s"] }, count = 99 },
		  { type = "points", position = "pos", size = "%[1]s * 2" },
		  { type = "text", text = "{%[1]s}" },
		]`
	if !harness.Same(b.draw(fmt.Sprintf(scene, "value(top)"), ""), b.draw(fmt.Sprintf(scene, "3"), "")) {
		t.Error("value(top) does not draw as its number does")
	}
}

func TestAnExpressionOfTheTimeIsPlottedOverTime(t *testing.T) {
	b := newBox(t)
	const scene = `probes.square = "time^2"
		layers = { type = "plot", series = [{ y = %q }] }`
	want := b.draw(fmt.Sprintf(scene, "square"), "--steps 9")
	if !bytes.Equal(b.draw(fmt.Sprintf(scene, "time^2"), "--steps 9").Pix, want.Pix) {
		t.Error("its curve is not that of a probe of the same expression")
	}
}

func TestPointsShowOnWhite(t *testing.T) {
	picture := newBox(t).draw(`background = "#ffffff"
		buffers.pos = { type = "float2", size = 1 }
		layers = { type = "points", position = "pos", size = 20, color = "#000000" }`, "--steps 0")
	if middle := picture.NRGBAAt(48, 32); middle.R != 0 {
		t.Errorf("a black point is %v", middle)
	}
}
