//go:build linux

package layers

import (
	"encoding/base64"
	"fmt"
	"image"
	"image/color"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tandem/e2e/internal/harness"
)

const (
	postOfFrame = "type = 'post'; frame = 'frame'; picture = 'shown'"
	postOfDepth = "type = 'post'; depth = 'depth'; picture = 'shown'"
	postOfBoth  = "type = 'post'; frame = 'frame'; depth = 'depth'; picture = 'shown'"

	samePass, turnPass = "{ kernel = 'same', over = 'shown' }", "{ kernel = 'turn', over = 'shown' }"
)

// posting declares the images of a post layer, with colours in a format, and derive passes of post.cl.
func posting(format string, passes ...string) string {
	return fmt.Sprintf(`program.sources = ['post.cl']
images.frame = { format = %q, size = 'window' }
images.shown = { format = %[1]q, size = 'frame' }
images.depth = { format = 'r32f', size = 'window' }
derive = [%s]
`, format, strings.Join(passes, ", "))
}

func measurePass(unit float64) string {
	return fmt.Sprintf("{ kernel = 'measure', over = 'shown', args = { unit = %g } }", unit)
}

// withAndWithout has each view twice: as it is, and then with a post layer before its other layers.
func withAndWithout(post string, views ...view) (pairs []view) {
	for _, v := range views {
		pairs = append(pairs, v, see(v.camera, append([]string{post}, v.layers...)...))
	}
	return pairs
}

// turned is the picture upside down.
func (s shot) turned() shot {
	turned, last := image.NewNRGBA(s.Rect), s.Rect.Max.Sub(image.Pt(1, 1))
	for x, y := range s.pixels {
		turned.SetNRGBA(x, y, s.NRGBAAt(last.X-x, last.Y-y))
	}
	s.NRGBA = turned
	return s
}

// distances holds what the kernel measure has written to the distance along each ray. A pixel's middle
// may be taken to lie as far ahead of the camera as any other part of it.
func (s shot) distances(camera pinhole, hit func(x, y float64) float64) {
	s.t.Helper()
	_, _, ahead := camera.axes()
	near, far, wrong := 0, 0, 0
	for x, y := range s.pixels {
		least, most := miss, 0.0
		for k := range 9 {
			px, py := float64(x)+float64(k%3)/2, float64(y)+float64(k/3)/2
			d := hit(px, py) * camera.ray(px, py).way.Dot(ahead) / camera.ray(float64(x)+0.5, float64(y)+0.5).way.Dot(ahead)
			least, most = min(least, d), max(most, d)
		}
		c := s.rgb(x, y)
		got := c[0] + c[1]/256
		if c[2] == 255 {
			got = miss
		}
		switch {
		case least == miss && hit(float64(x)-0.5, float64(y)+0.5) == miss && hit(float64(x)+1.5, float64(y)+0.5) == miss:
			far++
		case most < miss:
			near++
		default: // An outline crosses the pixel, or comes close to it.
			continue
		}
		const slack = 1.0 / 256
		if !(got >= least-slack && got <= most+slack) {
			wrong++
			if wrong <= 3 {
				s.t.Errorf("%s: pixel %d, %d is %.4f away, want %.4f to %.4f", s.name, x, y, got, least, most)
			}
		}
	}
	if wrong > 3 || near < 100 || far < 100 {
		s.t.Errorf("%s: %d pixels are wrong, of %d on a surface and %d beside it", s.name, wrong, near, far)
	}
}

// variety has views of each kind of frame: multisampled, with fields, borrowed from a kernel, flat and annotated.
func variety(b box) (head string, views []view) {
	head, all := solids(b, oblique)
	head += b.field("flat", "float", []int{8, 8}, func(p vec) []float64 { return is(p[0] * p[1]) })
	const glow = "type = 'points'; position = 'dot'; size = 9; opacity = 6; color = '#ff8040'"
	return head, []view{
		see(oblique, all[0].layer+"; color = '#4080ff'", all[3].layer, glow, "type = 'text'; text = 'Hi'"),
		see(parallel, all[2].layer+"; color = '#ff0000'"),
		see(fitted{200, 120}, "type = 'image'; source = 'flat'", "type = 'colorbar'", "type = 'axes'"),
	}
}

func TestAPostKernelThatCopiesChangesNothing(t *testing.T) {
	inBothModes(t, func(b box, flags string) {
		head, views := variety(b)
		if strings.Contains(flags, "shared") {
			views = views[:2] // A colour bar reads its range through the host.
		}
		for _, c := range []struct {
			format, light string
			tolerance     float64
		}{
			{"rgba8", "background = '#203040'\nlight = { tonemap = 'filmic', bloom = 1, exposure = 1.5 }\n", 0},
			{"rgba8", "background = '#80402040'\n", 0},
			{"rgba16f", "light = { shadows = true, occlusion = true, floor = -1 }\n", rounding},
		} {
			shots := b.draw(c.light+head+posting(c.format, samePass), flags, withAndWithout(postOfFrame, views...)...)
			for pair := range slices.Chunk(shots, 2) {
				pair[1].matches(pair[0], c.tolerance)
				if c.tolerance == 0 && !harness.Same(pair[0].NRGBA, pair[1].NRGBA) {
					b.t.Errorf("%s differs from the picture without it, with %s", pair[1].name, c.light)
				}
			}
		}
	})
}

func TestAPostKernelMovesTheFrameAndNotItsText(t *testing.T) {
	b := newBox(t)
	head := b.positions("p", vec{70, 15, 0}) + posting("rgba8", turnPass)
	const dot, text = "type = 'points'; position = 'p'; size = 12; color = '#ff0000'", "type = 'text'; text = 'Hi'; at = 'top right'"
	shots := b.draw(head, "", see(paper(96, 64), dot, text, postOfFrame), see(paper(96, 64), text))
	shots[0].colors(0, func(x, y float64) (rgb, bool) {
		if d := math.Hypot(x-26, y-49); d < 7 {
			return rgb{255, 0, 0}, d < 5
		}
		return shots[1].rgb(int(x), int(y)), true
	})
	if shots[1].total() == 0 {
		t.Error("there is no text")
	}
}

func TestAPostKernelGetsTheDistanceAlongEachRay(t *testing.T) {
	inBothModes(t, func(b box, flags string) {
		var head string
		var views []view
		var hits []func(x, y float64) float64
		for _, c := range []pinhole{oblique, parallel} {
			var all []solid
			head, all = solids(b, c)
			for _, s := range []solid{all[0], all[1], all[3]} {
				views, hits = append(views, see(c, s.layer, postOfDepth)), append(hits, s.hit)
			}
			// Fog has no depth, and does not hide that of what lies in it.
			views = append(views, see(c, all[1].layer, all[3].layer, "type = 'volume'; source = 'u'"+inCube, postOfDepth))
			hits = append(hits, func(x, y float64) float64 { return min(all[1].hit(x, y), all[3].hit(x, y)) })
		}
		views = append(views, see(above, "type = 'points'; position = 'dot'; size = 9", postOfDepth))
		for _, light := range []string{"", "light.shadows = true\n"} { // Layers that are shaded are drawn in another order.
			shots := b.draw(light+head+posting("rgba8", measurePass(1)), flags, views...)
			for i, hit := range hits {
				shots[i].distances(views[i].camera.(pinhole), hit)
			}
			shots[len(hits)].colors(0, func(_, _ float64) (rgb, bool) { return rgb{0, 0, 255}, true })
		}
	})
}

func TestAPostKernelGetsDepthInTheScenesUnits(t *testing.T) {
	b := newBox(t)
	for _, unit := range is(1e-30, 1e30) {
		var views []view
		for _, c := range []pinhole{oblique, parallel} {
			c.eye = c.eye.Mul(unit)
			// The axes have the camera measure the data, which brings an orthographic one's far plane to its scale.
			views = append(views, see(c, fmt.Sprintf("type = 'spheres'; position = 'p'; radius = %g", unit), "type = 'axes'; ticks = false", postOfDepth))
		}
		shots := b.draw(b.positions("p", vec{unit, 0, 0})+posting("rgba8", measurePass(unit)), "", views...)
		for i, c := range []pinhole{oblique, parallel} {
			shots[i].distances(c, func(x, y float64) float64 { return c.ray(x, y).sphere(vec{1, 0, 0}, 1) })
		}
	}
}

func TestAPostKernelSeesAllTiles(t *testing.T) {
	inBothModes(t, func(b box, flags string) {
		var dots []vec
		for x := 0.0; x < 2100; x += 11 {
			dots = append(dots, vec{x, 8 + 5*math.Sin(x*x), 0})
		}
		head := "light.bloom = 1\n" + b.positions("p", dots...) + posting("rgba8", turnPass)
		pair := withAndWithout(postOfFrame, see(paper(2100, 20), "type = 'points'; position = 'p'; size = 7; color = '#ff8020'"))
		shots := b.draw(head, flags+" --supersample 4", pair...)
		shots[1].matches(shots[0].turned(), 0)
	})
}

func TestDepthAndAnnotationsOfAPostLayerCrossTiles(t *testing.T) {
	b := newBox(t)
	// The camera sees 120 degrees from side to side, and the wall ends before the right edge.
	c := pinhole{eye: vec{0, 0, 5}, fov: 0.57, w: 8400, h: 24}
	head := b.positions("wall", vec{-20, -1, 0}, vec{7, -1, 0}, vec{7, 9, 0}) + b.positions("ball", vec{-20, 0, -30})
	layers := []string{"type = 'mesh'; position = 'wall'", "type = 'points'; position = 'ball'"}
	b.draw(head+posting("rgba8", measurePass(1)), "", see(c, append(layers, postOfDepth)...))[0].distances(c, func(x, y float64) float64 {
		r := c.ray(x, y)
		if hit := r.plane(vec{0, 0, 1}, 0); r.at(hit)[0] < 7 {
			return hit
		}
		return miss
	})
	layers = append(layers, "type = 'ruler'; from = [-8, -0.01]; to = [8, 0.01]; color = '#ff0000'", "type = 'text'; text = 'Hi'; at = 'right'; size = 9")
	shots := b.draw(head+posting("rgba8", samePass), "", withAndWithout(postOfFrame, see(c, layers...))...)
	shots[1].matches(shots[0], 0)
}

func TestAPostPicturesAlphaCountsOnlyOnATransparentBackground(t *testing.T) {
	b := newBox(t)
	b.Write("wild.cl", "kernel void wild(write_only image2d_t shown) { write_imagef(shown, (int2)(get_global_id(0), get_global_id(1)), (float4)(NAN, 7, 0.2f, 0.4f)); }")
	head := strings.Replace(posting("rgba32f", "{ kernel = 'wild', over = 'shown' }"), "post.cl", "wild.cl", 1)
	for background, want := range map[string]color.NRGBA{"#000000": {0, 255, 51, 255}, "#00000000": {0, 255, 128, 102}} {
		s := b.draw(fmt.Sprintf("background = %q\n", background)+head, "", see(fitted{8, 8}, postOfFrame))[0]
		if got := s.NRGBAAt(3, 3); got != want {
			t.Errorf("on %s the picture is %v, want %v", background, got, want)
		}
	}
}

func TestPostPassesMayMeasureTheFrameAndKeepEarlierOnes(t *testing.T) {
	b := newBox(t)
	const step = "step = [{ kernel = 'move', over = 'p', args = { by = [20, 0, 0, 0] } }]\nimages.next = { format = 'rgba8', size = 'window' }\n"
	head := b.positions("p", vec{20, 20, 0}) + step + posting("rgba8", "{ kernel = 'expose', over = 'next' }", "{ swap = ['shown', 'next'] }")
	for i, s := range b.series(head, 2, 1, see(paper(80, 40), "type = 'points'; position = 'p'; size = 12; color = '#ff0000'", postOfFrame)) {
		s.regions(0.5, func(x, y float64) hue {
			return when(math.Hypot(x-20*min(max(math.Round(x/20), 1), float64(i+1)), y-20) < 6, red, black)
		})
	}

	// The ball comes 1 nearer in each step, from 4 away.
	c := pinhole{eye: vec{0, 0, 5}, fov: 40, w: 65, h: 65}
	head = b.positions("p", vec{}) + "buffers.middle = { type = 'float', size = 1 }\nstep = [{ kernel = 'move', over = 'p', args = { by = [0, 0, 1, 0] } }]\n" +
		posting("rgba8", "{ kernel = 'focus', over = 1 }", "{ kernel = 'paint', over = 'shown', args = { color = ['value(middle) / 5', 0, 0, 1] } }")
	c.eye[0] = 1e-3 // A camera that looks straight down would make the view flat.
	for i, s := range b.series(head, 2, 1, see(c, "type = 'spheres'; position = 'p'; radius = 1", postOfDepth)) {
		s.colors(rounding, func(_, _ float64) (rgb, bool) { return rgb{51 * float64(4-i), 0, 0}, true })
	}
}

// sideBySide shows a dot in three views. Only the last two have a post layer, and their cameras differ.
const sideBySide = `
layers = [
  { name = 'dot', type = 'points', position = 'p', size = 12, color = '#ff0000' },
  { name = 'post', type = 'post', frame = 'frame', picture = 'shown' },
  { name = 'off', type = 'post', frame = 'frame', picture = 'shown', visible = false },
]
camera = { eye = [32, 32, 32], target = [32, 32, 0], fov = 90, projection = 'orthographic' }
views = [
  { layers = ['dot', 'off'] },
  { layers = ['dot', 'post'] },
  { layers = ['dot', 'post', 'off'], camera = { eye = [12, 32, 32], target = [12, 32, 0], fov = 90, projection = 'orthographic' } },
]
`

func TestEachViewHasItsOwnPostPicture(t *testing.T) {
	b := newBox(t)
	b.Write("scene.toml", b.positions("p", vec{10, 20, 0})+posting("rgba8", turnPass)+sideBySide)
	b.must("render scene.toml --size 192x64 -o out.png")
	b.shot("out.png", view{}).regions(0.5, func(x, y float64) hue {
		return when(min(math.Hypot(x-10, y-20), math.Hypot(x-64-54, y-44), math.Hypot(x-128-34, y-44)) < 6, red, black)
	})
}

func TestAFigureHasThePostPictureUnderItsText(t *testing.T) {
	b := newBox(t)
	b.compose(posting("rgba8", "{ kernel = 'paint', over = 'shown', args = { color = [0.2, 0.4, 0.6, 1] } }"),
		see(fitted{96, 64}, "type = 'text'; text = 'Crisp'", postOfFrame))
	b.must("render scene.toml -o out.svg")
	embedded := regexp.MustCompile(`(?s)image/png;base64,([^"]+).*Crisp`).FindSubmatch(b.Read("out.svg"))
	if embedded == nil {
		t.Fatalf("the figure lacks a picture with text over it:\n%s", b.Read("out.svg"))
	}
	file, err := base64.StdEncoding.DecodeString(string(embedded[1]))
	if err != nil {
		t.Fatal(err)
	}
	b.Write("panel.png", string(file))
	b.shot("panel.png", view{}).colors(0, func(_, _ float64) (rgb, bool) { return rgb{51, 102, 153}, true })
}

func TestAPostLayersMemoryIsCounted(t *testing.T) {
	b := newBox(t)
	total := func(layers ...string) float64 {
		b.compose(posting("rgba16f", samePass), see(fitted{100, 50}, append(layers, "type = 'text'; text = 'Hi'")...))
		b.must("render scene.toml -o out.png --interop copy --report report.json")
		var file struct {
			Scenes []struct {
				Memory struct {
					Bytes float64 `json:"total_bytes"`
				}
			}
		}
		b.JSON("report.json", &file)
		return file.Scenes[0].Memory.Bytes
	}
	// OpenGL has its copies of the three images, and keeps the finished picture.
	b.near("the bytes for each pixel", (total(postOfBoth)-total())/5000, 8+8+4+4, 0)
}

func TestMisusesOfAPostLayerAreRefused(t *testing.T) {
	b := newBox(t)
	const (
		extras = "buffers.middle = { type = 'float', size = 1 }\nbuffers.p = { type = 'float4', size = 1 }\n" +
			"buffers.pixels = { type = 'float4', size = 'window' }\nimages.half = { format = 'rgba8', size = 'ceil(window / 2)' }\n"
		focusPass = "{ kernel = 'focus', over = 1 }"
	)
	for _, c := range []struct{ head, pass, layers, want string }{
		{layers: "type = 'post'; frame = 'frame'", want: `picture`},
		{layers: "type = 'post'; picture = 'shown'", want: `needs frame, depth or both`},
		{layers: "type = 'post'; frame = 'shown'; picture = 'shown'", want: `shown is both the frame and the picture`},
		{layers: "type = 'post'; frame = 'pixels'; picture = 'shown'", want: `pixels is a window-sized float4 buffer, which does not suit frame`},
		{layers: "type = 'post'; depth = 'frame'; picture = 'shown'", want: `does not suit depth(?s).*r32f`},
		{layers: "type = 'post'; frame = 'half'; picture = 'shown'", want: `half does not have the window's size`},
		{layers: "type = 'post'; depth = 'depth'; picture = 'frame'", want: `no \[\[derive\]\] pass writes frame`},
		{layers: postOfBoth + "|" + postOfFrame, want: `draws both this post layer and the one on line \d+`},
		{layers: postOfDepth + "|" + postOfFrame + "; visible = false", want: `shown depends on frame, which only another post layer`},
		{pass: "{ fill = { buffer = 'depth' } }", want: `this pass writes depth, which OpenGL fills`},
		{layers: postOfBoth + "|type = 'image'; source = 'frame'", want: `this layer needs frame, which comes from the drawn frame`},
		{layers: postOfBoth + "|type = 'contours'; source = 'shown'", want: `this layer needs shown`},
		{layers: postOfBoth + "|type = 'spheres'; position = 'p'; radius = 'middle'", want: `this layer needs middle`},
		{layers: postOfBoth + "|type = 'points'; position = 'p'; size = 'middle'; blend = 'alpha'; method = 'splat'", want: `this layer needs middle`},
		{
			head: "buffers.fog = { type = 'float', size = [2, 2, 2] }\nlight.shadows = true", pass: "{ fill = { buffer = 'fog', value = 'value(middle)' } }",
			layers: postOfBoth + "|type = 'volume'; source = 'fog'", want: `this layer needs fog`,
		},
		{layers: postOfBoth + "|type = 'plot'; series = [{ y = 'middle' }]", want: `this layer needs middle`},
		{layers: postOfBoth + "|type = 'text'; text = '{value(middle)}'", want: `this layer needs middle`},
		{head: "light.exposure = 'value(middle)'", want: `the light needs middle`},
		{head: "views = [{ camera.fov = 'value(middle)' }]", want: `the camera needs middle`},
		{head: "params.far = 'value(middle)'", want: `this parameter needs middle`},
		{head: "probes.nearest = { of = 'depth', reduce = 'min' }", want: `this probe needs depth`},
		{head: "until = 'value(middle) < 1'", want: `until depends on a window's size or camera`},
		{head: "step = [{ kernel = 'same', over = [1, 1] }]", want: `"frame" belongs to a view`},
		{head: "step = [{ fill = { buffer = 'p', value = 'value(middle)' } }]", want: `this pass uses middle`},
	} {
		if c.layers == "" {
			c.layers = postOfBoth
		}
		passes := []string{samePass, focusPass, c.pass}
		b.compose(c.head+"\n"+extras+posting("rgba8", passes...), see(fitted{8, 8}, strings.Split(c.layers, "|")...))
		b.Run("check", "scene.toml").Expect(t, 2, `scene\.toml:\d+: .*`+c.want)
	}
	b.compose(extras+posting("rgba8", samePass), see(fitted{8, 8}, postOfBoth))
	b.Run("render", "scene.toml", "--save", "depth=depth.npy").Expect(t, 2, `a saved file needs depth`)
}
