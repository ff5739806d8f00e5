//go:build linux

package layers

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"math"
	"strings"
	"testing"
)

// toy writes a mainImage with a body, and returns its layer.
func (b box) toy(file, body string) string {
	b.Write(file, "void mainImage(out vec4 O, in vec2 U) {\n"+body+"\n}\n")
	return fmt.Sprintf("type = 'shader'; fragment = '%s'", file)
}

func (s shot) filled(want rgb) {
	s.t.Helper()
	s.colors(rounding, func(_, _ float64) (rgb, bool) { return want, true })
}

func TestAMainImageSeesThePixelsOfTheWholePicture(t *testing.T) {
	b := newBox(t)
	layer := b.toy("a.glsl", "O = vec4(U / iResolution.xy, 0.4 * iResolution.z * float(U == gl_FragCoord.xy && fract(U) == vec2(0.5)), 0);")
	for _, size := range []fitted{{32, 24}, {8400, 24}, {24, 8400}} {
		for _, flags := range []string{"", "--supersample 2"} {
			b.draw("", flags, see(size, layer))[0].colors(rounding, func(x, y float64) (rgb, bool) {
				return rgb{255 * x / float64(size[0]), 255 * y / float64(size[1]), 102}, true
			})
		}
	}
}

func TestAMainImagesClockCountsSixtiethsUnlessTheSceneHasADt(t *testing.T) {
	b := newBox(t)
	clock := see(fitted{4, 4}, b.toy("clock.glsl", "O = vec4(iTime, float(iFrame) / 100.0, 10.0 * iTimeDelta, 1);"))
	rest := see(fitted{4, 4}, b.toy("rest.glsl", "O = vec4(iDate.w, iFrameRate / 100.0, iDate.xyz == vec3(2000, 0, 1) && iSampleRate == 44100.0 && iChannelTime[3] == 0.0, 1);"))
	for _, c := range []struct {
		head, flags string
		dt          float64
	}{{"", "", 1.0 / 60}, {"params.time = 7", "", 1.0 / 60}, {"dt = 0.025", "", 0.025}, {"", "--set dt=0.02", 0.02}} {
		shots := b.draw(c.head, "--steps 30 "+c.flags, clock, rest)
		shots[0].filled(rgb{30 * c.dt, 0.3, 10 * c.dt}.Mul(255))
		shots[1].filled(rgb{30 * c.dt, 0.01 / c.dt, 1}.Mul(255))
	}
	b.draw("params.iTime = 0.8", "", clock)[0].filled(rgb{0.8, 0, 1.0 / 6}.Mul(255))
}

func TestAMainImagesAlphaCountsOnlyWithBlend(t *testing.T) {
	b := newBox(t)
	layer := b.toy("a.glsl", "O = vec4(1, 0, 0, 0.25);")
	shots := b.draw("background = '#0000ff'", "", see(fitted{4, 4}, layer), see(fitted{4, 4}, layer+"; blend = 'alpha'"), see(fitted{4, 4}, layer+"; blend = 'add'"))
	shots[0].filled(rgb{255, 0, 0})
	shots[1].filled(levels(vec{0.25, 0, 0.75}))
	shots[2].filled(levels(vec{0.25, 0, 1}))
}

func TestChannelsAreUprightAndSmoothAndRepeat(t *testing.T) {
	b := newBox(t)
	photo := image.NewGray(image.Rect(0, 0, 8, 16)) // Its upper half is white.
	for i := range 64 {
		photo.SetGray(i%8, i/8, color.Gray{Y: 255})
	}
	var asPNG, asJPEG bytes.Buffer
	if png.Encode(&asPNG, photo) != nil || jpeg.Encode(&asJPEG, photo, &jpeg.Options{Quality: 100}) != nil {
		t.Fatal("cannot encode the photo")
	}
	b.Write("a.png", asPNG.String())
	b.Write("a.jpg", asJPEG.String())
	const head = `images.a = { format = 'rgba8', file = 'a.png' }
images.iChannel1 = { format = 'rgba8', file = 'a.jpg' }
images.deep = { format = 'r32f', size = [2, 2, 5], fill = 0.5 }
images.whole = { format = 'r8ui', size = [2, 2], fill = 3 }`
	layer := b.toy("a.glsl", `vec2 at = 2.0 * U / iResolution.xy;
bool sizes = iChannelResolution[0] == vec3(8, 16, 1) && iChannelResolution[2] == vec3(2, 2, 5);
O = vec4(texture(iChannel0, at).r, texture(iChannel1, at).g, texture(iChannel2, vec3(7)).r * float(texture(iChannel3, at).r) * float(sizes) / 2.5, 1);`)
	layer += "; channels = ['a', '', 'deep', 'whole']"
	shots := b.draw(head, "", see(fitted{4, 128}, layer), see(fitted{4, 128}, layer+"; filter = 'nearest'"))
	white := func(row float64) float64 { return float64(int(row+16) / 8 % 2) }
	shots[0].colors(rounding, func(_, y float64) (rgb, bool) {
		below := math.Floor(y/4 - 0.5)
		share := white(below) + (white(below+1)-white(below))*(y/4-0.5-below)
		return rgb{255 * share, 255 * share, 153}, true
	})
	shots[1].colors(rounding, func(_, y float64) (rgb, bool) { return rgb{255 * white(y/4), 255 * white(y/4), 153}, true })
}

func TestAMainImageMayHaveABrowsersHabits(t *testing.T) {
	b := newBox(t)
	b.Write("macro.glsl", "#define mainImage(O, U) O.g += U.x * 9.")
	b.Write("wrapped.glsl", "void inner(out vec4, vec2);\nvoid mainImage(out vec4 O, vec2 U) { inner(O, U); O = O.grba; }\n"+
		"#define mainImage inner\nvoid mainImage(out vec4 O, vec2 U) { O.r = 1.; }")
	b.Write("own-main.glsl", "out vec4 o; void mainImage(out vec4 O) { O = vec4(1, 0, 0, 1); } void main() { mainImage(o); o = o.grba; }")
	b.Write("own-uniform.glsl", "float tandem_color, tandem_pixel; uniform float gain; uniform vec3 eye; void mainImage(out vec4 O, vec2 U) { O.g = gain * sign(eye.z); }")
	var views []view
	for _, file := range []string{"habits", "macro", "wrapped", "own-main", "own-uniform"} {
		views = append(views, see(fitted{4, 4}, "type = 'shader'; fragment = '"+file+".glsl'"))
	}
	for _, s := range b.draw("params.gain = 1", "", views...) {
		s.filled(rgb{0, 255, 0})
	}
}

func TestATestsMouseDrivesIMouse(t *testing.T) {
	b := newBox(t)
	layer := b.toy("a.glsl", "O = vec4(vec3(100.0 + iMouse[int(U.x) / 16]) / 255.0, 1);")
	const script = "[{ at = [1, 2], buttons = 2 }, [10.5, 20], [30, 7], { at = [50, 9], buttons = 0 }, [5, 6]]"
	wants := [][4]float64{{}, {}, {10, 20, 10, 20}, {30, 7, 10, -20}, {30, 7, -10, -20}, {5, 6, 5, 6}, {5, 6, -5, -6}}
	var tests []string
	for steps := range wants {
		tests = append(tests, fmt.Sprintf("{ name = 't%d', steps = %[1]d, image = 't%[1]d.png', mouse = %s }", steps, script))
	}
	v := see(fitted{64, 24}, layer)
	b.compose("tests = ["+strings.Join(tests, ", ")+"]", v)
	b.must("test scene.toml --update")
	for steps, want := range wants {
		b.shot(fmt.Sprintf("t%d.png", steps), v).colors(0, func(x, _ float64) (rgb, bool) {
			return rgb{1, 1, 1}.Mul(100 + want[int(x)/16]), true
		})
	}
}

func TestAMainImagesErrorsSayWhereAndWhatToDo(t *testing.T) {
	b := newBox(t)
	const head = "images.a = { format = 'r8', size = [2, 2] }\nbuffers.u = { type = 'float', size = [2, 2] }"
	const start = "#define A 1. \\\n + 2.\nvoid mainImage(out vec4 O, vec2 U) {\n"
	for _, c := range []struct {
		keys, text string
		exit       int
		says       string
	}{
		{"", start + "float a, b;\nO = nothing;\n}", 2, `^a.glsl:5: .*nothing.*\n.*O = nothing;`},
		{"", start + "O = packed;\n}", 2, "^a.glsl:4: .*[`\"']packed"},
		{"", "\n\nvoid mainImage(out vec3 O) {\n}\n\nfloat a;", 2, `^a.glsl:3: .*\n.*void mainImage`},
		{"", start + "O = texture(iChannel2, U); }", 0, `a.glsl:4: .*iChannel2 has no image.*\n.*\[images\]`},
		{"", "uniform float leftover;\n" + start + "O.r = leftover; }", 0, `a.glsl:1: .*"leftover", so that uniform is 0`},
		{"", start + "O = texture(iChannel0, U.xyx); }", 2, `a.glsl:4: .*vec3.*\n.*\n(.*type mismatch.*\n.*\n)?\z`},
		{"; channels = ['a', 'a', 'a', 'a', 'a']", start + "}", 2, `^scene.toml:7: channels lists 5`},
		{"; channels = ['u']", start + "}", 2, `^scene.toml:7: u is not an image.*\n.*copy`},
		{"; channels = ['nothing']", start + "}", 2, `^scene.toml:7: .*"nothing"`},
		{"; channels = ['wood.png']", start + "}", 2, `^scene.toml:7: .*\n.*file = "wood.png"`},
		{"; channels = [1]", start + "}", 2, `^scene.toml:7: `},
		{"; channels = ['a']", whiteFragment, 2, `^scene.toml:7: only a shader with mainImage`},
	} {
		b.Write("a.glsl", c.text)
		b.compose(head, see(fitted{4, 4}, "type = 'shader'; fragment = 'a.glsl'"+c.keys))
		b.Run("render", "scene.toml", "-o", "out.png").Expect(t, c.exit, c.says)
	}
}
