//go:build linux

package layers

import (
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
