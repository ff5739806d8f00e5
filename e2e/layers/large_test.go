//go:build linux

package layers

import (
	"fmt"
	"math"
	"testing"
)

// hugeField has 144 million cells, and OpenGL reads 134 million. Its left third is a chequerboard, its
// middle third rises with y, and in its right third no cell is like its neighbours.
const hugeField = `
background = "#000000"
[program]
code = """
kernel void start(global uchar *u) {
    int x = get_global_id(0), y = get_global_id(1);
    u[y * 12000 + x] = x < 4000 ? (x + y) % 2 * 255 : x < 8000 ? y / 48 : 7 * x + 13 * y;
}"""
[buffers]
u = { type = "uchar", size = [12000, 12000] }
[[init]]
kernel = "start"
over = "u"
`

const hugeImage = "type = 'image'; source = 'u'; bounds = [[0, 0], [12000, 12000]]; color = { map = 'grey', range = [0, 255] }"

// over looks straight down at a place, so that a pixel is so many cells wide.
func over(x, y, cells float64, w, h int) pinhole {
	return pinhole{eye: vec{x, y, cells * float64(h) / 2}, target: vec{x, y, 0}, fov: 90, w: w, h: h, orthographic: true}
}

// onGround is the place of the plane z = 0 that a camera sees at a pixel.
func onGround(c pinhole, x, y float64) vec {
	r := c.ray(x, y)
	return r.at(r.plane(vec{0, 0, 1}, 0))
}

func TestFieldsBeyondOpenGLsLimitAreDrawn(t *testing.T) {
	b := newBox(t)
	whole, corner := over(6000, 6000, 125, 96, 96), over(11990, 11994, 0.25, 96, 64)
	leaning := pinhole{eye: vec{11900, 100, 6}, target: vec{11903, 112, 0}, fov: 70, w: 96, h: 64} // It sees the horizon too.
	skyward := pinhole{eye: vec{6000, -2000, 3000}, target: vec{6000, 6000, 0}, fov: 70, w: 96, h: 64}
	away := over(-9000, 0, 1, 32, 32)
	shots := b.draw(hugeField, "",
		see(whole, hugeImage), see(corner, hugeImage), see(leaning, hugeImage), see(skyward, hugeImage), see(away, hugeImage),
		see(over(6000, 9000, 40, 64, 64), "type = 'contours'; source = 'u'; bounds = [[0, 0], [12000, 12000]]; levels = [187.5]; width = 2"),
		see(whole, "type = 'surface'; source = 'u'; bounds = [[0, 0], [12000, 12000]]; height = 0; color = '#ff0000'"))

	ramp := func(c pinhole) func(x, y float64) (rgb, bool) {
		return func(x, y float64) (rgb, bool) {
			p := onGround(c, x, y)
			return grey(p[1] / 48 / 255), p[0] > 4400 && p[0] < 7600 && p[1] > 400 && p[1] < 11000
		}
	}
	shots[0].colors(2, ramp(whole))
	shots[3].colors(5, ramp(skyward))
	chequered, _, _ := shots[0].weigh(2, 2, 30, 94)
	b.near("the light of the chequerboard", chequered/(28*92), 0.5, 0.02)

	// From close by, each cell shows. Pixels that a cell's edge may cross are left out.
	for i, c := range []pinhole{corner, leaning} {
		shots[1+i].colors(rounding, func(x, y float64) (rgb, bool) {
			low, high := onGround(c, x-0.4, y-0.4), onGround(c, x+0.4, y+0.4)
			cx, cy := math.Floor(low[0]), math.Floor(low[1])
			if !(max(cx, cy) < 12000) {
				return rgb{}, c == corner
			}
			if high.Sub(low).Len() > 0.8 { // Several cells are averaged.
				return rgb{}, false
			}
			return grey(math.Mod(7*cx+13*cy, 256) / 255), cx == math.Floor(high[0]) && cy == math.Floor(high[1]) && cx == math.Floor(onGround(c, x-0.4, y+0.4)[0]) &&
				cx == math.Floor(onGround(c, x+0.4, y-0.4)[0]) && cy == math.Floor(onGround(c, x-0.4, y+0.4)[1]) && cy == math.Floor(onGround(c, x+0.4, y-0.4)[1])
		})
	}
	shots[4].blank()

	// The level lies between the rows 9023 and 9024, which is 0.6 of a pixel above the middle.
	_, _, y := shots[5].weigh(0, 0, 64, 64)
	b.near("the height of the contour", y, 32.6, 0.3)
	if c := shots[6].rgb(90, 90); c[0] < 50 || c[1] > c[0]/2 {
		t.Errorf("the far corner of the surface is %v", c)
	}
}

func TestColoursBeyondOpenGLsLimitAreDrawn(t *testing.T) {
	b := newBox(t)
	head := `
[program]
code = "kernel void mark(global uchar4 *u) { u[12000 * 12000 - 1] = (uchar4)(250, 100, 10, 255); }"
[buffers]
u = { type = "uchar4", size = [12000, 12000], fill = [10, 20, 200, 255] }
[[init]]
kernel = "mark"
over = 1
`
	const layer, corner = "source = 'u'; bounds = [[0, 0], [12000, 12000]]; ", 11998
	near := over(corner, corner, 0.25, 16, 16)
	shots := b.draw(head, "", see(near, layer+"type = 'image'"), see(near, layer+"type = 'image'; filter = 'smooth'"),
		see(near, layer+"type = 'surface'; height = 0; color = 'u'"))
	// The middle of this pixel is three eighths of the way from a plain cell to the marked one.
	b.near("the light between two cells", linear(shots[1].rgb(11, 15)[0]), linear(10)*5/8+linear(250)*3/8, 0.01)
	if c := shots[2].rgb(2, 2); c[2] < 2*c[0] {
		t.Errorf("the blue surface is %v", c)
	}
	shots[0].colors(rounding, func(x, y float64) (rgb, bool) {
		if min(x, y) > 12 {
			return rgb{250, 100, 10}, true
		}
		return rgb{10, 20, 200}, true
	})
}

// The run would take hours, so it is refused before its first step or not at all.
func TestWhatOpenGLCannotDrawIsRefusedBeforeTheRun(t *testing.T) {
	b := newBox(t)
	const head = `
[buffers]
pos = { type = "uchar2", size = 140_000_000 }
few = { type = "float2", size = 4 }
pairs = { type = "uchar2", size = 70_000_000 }
field = { type = "uchar", size = [20001, 20001] }
[[layers]]
`
	for layer, said := range map[string]string{
		"type = 'lines'\nposition = 'pos'":                                 `pos has 140000000 elements, and OpenGL here reads at most 134217728`,
		"type = 'lines'\nposition = 'few'\nindices = 'pairs'":              `pairs has 70000000 elements, and OpenGL here reads at most 67108864`,
		"type = 'points'\nposition = 'pos'\nmethod = 'raster'\nsize = 100": `pos has 140000000 elements`,
		"type = 'surface'\nsource = 'field'\ndetail = 20000":               `this layer has 2400000000 vertices, and OpenGL draws at most 2147483647`,
	} {
		scene := b.Write("scene.toml", head+layer)
		said = fmt.Sprintf(`scene.toml:7: %s.*\n +\w`, said)
		b.Run("render", scene, "--steps=2000000000", "-o", "out.png").Expect(t, 3, said)
		b.Run("check", scene).Expect(t, 3, said)
	}
	b.MustRun("check", b.Write("scene.toml", head+"type = 'points'\nposition = 'pos'\nmethod = 'raster'"))
}
