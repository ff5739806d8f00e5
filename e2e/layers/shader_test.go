//go:build linux

package layers

import (
	"fmt"
	"strings"
	"testing"
)

const shaderInputs = `params.blues = [0.2, 0.1]
buffers.reds = { type = 'int', values = [10, 90, 170, 250] }
images.greens = { format = 'r32f', values = [[0.2], [0.8]] }
`

func TestAShaderReadsParamsBuffersAndImages(t *testing.T) {
	b := newBox(t)
	const layer = "type = 'shader'; fragment = 'inputs.glsl'"
	for smooth, s := range b.draw(shaderInputs+"light.exposure = 2", "--steps 3 --set blues=[0.1,0.2]", see(fitted{16, 8}, layer), see(fitted{16, 8}, layer+"; filter = 'smooth'")) {
		s.colors(rounding, func(x, y float64) (rgb, bool) {
			up := []float64{float64(int(y / 4)), min(max(y/4-0.5, 0), 1)}[smooth]
			return rgb{10 + 80*float64(int(x/4)), 255 * (0.2 + 0.6*up), 255 * 0.7}, true
		})
	}
}

func TestAShaderTakesVerticesFromBuffers(t *testing.T) {
	b := newBox(t)
	head := b.positions("p", vec{-1, -1, 0}, vec{1, -1, 0}, vec{-1, 1, 0}, vec{1, 1, 0}) + "buffers.channel = { type = 'uchar', size = 4, fill = 1 }"
	const layer = "type = 'shader'; vertex = 'corners.glsl'; fragment = 'tinted.glsl'; primitive = 'triangle_strip'"
	for _, s := range b.draw(head, "", see(oblique, layer), see(oblique, layer+"; count = 1000")) {
		s.regions(0.1, func(x, y float64) hue { return nearest(miss, oblique.ray(x, y).square(0, 1)) })
	}
}

func TestAShadersErrorsAreAtItsOwnLines(t *testing.T) {
	b := newBox(t)
	good := string(b.Read("inputs.glsl"))
	b.compose(shaderInputs, see(fitted{8, 8}, "type = 'shader'; fragment = 'bad.glsl'"))
	for _, c := range []struct{ before, old, typed, says string }{
		{"", "blues.x", "nothing.x", `^bad.glsl:10: .*nothing`},
		{"// A comment.\n#version 330 core\n", "blues.x", "nothing.x", `^bad.glsl:12: .*nothing`},
		{"#ifdef GL_ARB_gpu_shader5\n#extension GL_ARB_gpu_shader5 : enable\n#endif\n", "blues.x", "nothing.x", `\A(interop.*\n)?bad.glsl:13: .*nothing`},
		{"", "vec2 blues", "vec2 bleus", `^bad.glsl:3: .*"bleus"[\s\S]*blues`},
		{"", "isamplerBuffer", "sampler2D", `^bad.glsl:1: [\s\S]*uniform isamplerBuffer reds;`},
		{"", "out vec4", "vec4", `^bad.glsl: .*one output`},
	} {
		b.Write("bad.glsl", c.before+strings.Replace(good, c.old, c.typed, 1))
		b.Run("render", "scene.toml", "-o", "out.png").Expect(t, 2, c.says)
		b.Run("check", "scene.toml").Expect(t, 2, c.says)
	}
}

// Each shader gives (0.2, 0.4, 0.6), from names that Tandem's own GLSL has too.
func TestAShaderMayUseAnyName(t *testing.T) {
	b := newBox(t)
	const blue = "vec4(0.2, 0.4, 0.6, 1.0)"
	head := b.positions("position", vec{-1, -1, 0}, vec{3, -1, 0}, vec{-1, 3, 0})
	var shaders []string
	for _, name := range strings.Fields("c color max to_linear tandem_field tandem_main tandem_finish TANDEM_OUT tandem_ALPHA") {
		shaders = append(shaders, fmt.Sprintf("out vec4 %s; void main() { %[1]s = %s; }", name, blue))
	}
	for _, name := range strings.Fields("uv greaterThan tandem_corner tandem_crop tandem_is_field is_field") {
		head += fmt.Sprintf("params.%s = 0.4\n", name)
		shaders = append(shaders, fmt.Sprintf("uniform float %s; out vec4 o; void main() { o = vec4(0.2, %[1]s, 0.6, sign(gl_FragCoord.x)); }", name))
	}
	const macros = "#define a r\n#define rgb bgr\n#define c 3e8\n#define pow(x, y) x\n#define xy yx\n#define TANDEM_ADD\n"
	shaders = append(shaders,
		macros+"out vec4 o; void main() { o = "+blue+"; }\n#define o 0",
		macros+"#extension GL_ARB_gpu_shader5 : enable\nout vec4 o; void main() { o = "+blue+" * (c / 3e8); }",
		"#ifdef GL_no_such\n#extension GL_no_such : enable\n#define max min\n#else\n#define max(x, y) x\n#endif\nout vec4 o; void main() { o = max("+blue+", 1); }",
		"out vec4 o; vec4 to_linear(vec4 c) { return c; } vec4 tandem1_main, tandem_; void main() { o = to_linear("+blue+"); }")
	var views []view
	for i, text := range shaders {
		b.Write(fmt.Sprint(i, ".glsl"), text)
		views = append(views, see(fitted{4, 4}, fmt.Sprintf("type = 'shader'; fragment = '%d.glsl'", i)))
	}
	b.Write("vertex.glsl", macros+"in vec4 position; uniform float tandem_crop; out float tandem_field;\n"+
		"void main() { gl_Position = vec4(position.x, position.y, 0, 1); tandem_field = tandem_crop; }")
	b.Write("fed.glsl", "in float tandem_field; out vec4 o; void main() { o = vec4(0.2, tandem_field, 0.6, 1.0); }")
	views = append(views, see(fitted{4, 4}, "type = 'shader'; vertex = 'vertex.glsl'; fragment = 'fed.glsl'"))
	for _, s := range b.draw(head, "", views...) {
		s.colors(0, func(_, _ float64) (rgb, bool) { return rgb{51, 102, 153}, true })
	}
}

func TestAUniformWithAnInitialValueTakesTheScenes(t *testing.T) {
	b := newBox(t)
	b.Write("a.glsl", "uniform vec2 own = vec2(0.2, max(0.4, 0.1)), given = vec2(1.0); out vec4 o; void main() { o = vec4(own, given.x, 1.0); }")
	s := b.draw("params.given = 0.6", "", see(fitted{4, 4}, "type = 'shader'; fragment = 'a.glsl'"))[0]
	s.colors(0, func(_, _ float64) (rgb, bool) { return rgb{51, 102, 153}, true })
}

func TestADeclarationThatCannotBeReadIsRefused(t *testing.T) {
	b := newBox(t)
	b.compose("params.gain = 1\n"+b.positions("p", vec{}), see(fitted{4, 4}, "type = 'shader'; vertex = 'v.glsl'; fragment = 'f.glsl'; count = 3"))
	for _, c := range []struct{ vertex, fragment, says string }{
		{"vec4 p;", "#define PARAM(n) uniform float n;\nPARAM(gain)", `^f.glsl:2: gain would get no value.*\n.*uniform TYPE gain;`},
		{"vec4 p;", "\nuniform Params {\nfloat gain; };", `^f.glsl:3: gain would get no value`},
		{"#define INPUT(n) in vec4 n\nINPUT(p);", "uniform float gain;", `^v.glsl:2: p would get no value.*\n.*in TYPE p;`},
	} {
		b.Write("v.glsl", c.vertex+"\nvoid main() { gl_Position = p; }")
		b.Write("f.glsl", c.fragment+"\nout vec4 o; void main() { o = vec4(gain); }")
		b.Run("check", "scene.toml").Expect(t, 2, c.says)
	}
}

func TestAShadersRowsMayCountFromTheTopOfATiledPicture(t *testing.T) {
	b := newBox(t)
	b.Write("a.glsl", "layout(origin_upper_left) in vec4 gl_FragCoord; out vec4 o; void main() { o = vec4(vec3(gl_FragCoord.y / 9000.0), 1.0); }")
	s := b.draw("", "", see(fitted{2, 9000}, "type = 'shader'; fragment = 'a.glsl'"))[0]
	s.colors(rounding, func(_, y float64) (rgb, bool) { return grey(1 - y/9000), true })
}

const whiteFragment = "out vec4 color; void main() { color = vec4(1); }"

func TestAShadersPointSizeIsInLogicalPixels(t *testing.T) {
	b := newBox(t)
	b.Write("white.glsl", whiteFragment)
	b.Write("fixed.glsl", "void main() { gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 6; }")
	b.Write("share.glsl", "uniform vec2 window; void main() { gl_Position = vec4(0, 0, 0, 1); gl_PointSize = window.y * 6 / 16; }")
	const layer = "type = 'shader'; fragment = 'white.glsl'; primitive = 'points'; count = 1; vertex = "
	for _, s := range b.draw("", "--supersample 3", see(fitted{16, 16}, layer+"'fixed.glsl'"), see(fitted{16, 16}, layer+"'share.glsl'")) {
		b.near("the area in "+s.name, s.total(), 36, 0.5)
	}
}

// The points float 20 m above a black plain, at coordinates that floats hold exactly.
func TestAShadersDepthHoldsInMapCoordinates(t *testing.T) {
	b := newBox(t)
	b.Write("white.glsl", whiteFragment)
	b.Write("grid.glsl", `uniform mat4 camera; uniform vec2 corner;
void main() { gl_Position = camera * vec4(corner + 50 + 100 * vec2(gl_VertexID % 10, gl_VertexID / 10), 20, 1); gl_PointSize = 1; }`)
	const head = "params.corner = [500000.0, 5648000.0]\nbuffers.u = { type = 'float', size = [2, 2] }"
	s := b.draw(head, "", see(fitted{160, 120}, "type = 'surface'; source = 'u'; height = 1; color = '#000000'; bounds = [[500000, 5648000], [501000, 5649000]]",
		"type = 'shader'; vertex = 'grid.glsl'; fragment = 'white.glsl'; primitive = 'points'; count = 100"))[0]
	seen := 0.0
	for x, y := range s.pixels {
		if light := s.light(x, y); light > 0.2 {
			seen += light
		}
	}
	b.near("the number of points that are seen", seen, 100, 8)
}
