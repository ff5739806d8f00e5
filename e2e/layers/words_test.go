//go:build linux

package layers

import "testing"

func TestAShaderReadsDoublesAndLongsExactlyOrStops(t *testing.T) {
	b := newBox(t)
	const head = `buffers.p = { type = "double3", values = [[0, 101325.000, 0], [0, 101325.001, 0], [0, 101325.003, 0]] }
buffers.id = { type = "long", values = [4611686018427387904, 4611686018427387905, 4611686018427387907] }
buffers.huge = { type = "double", values = [0, 1e40, 3e40] }
buffers.fine = { type = "double", values = [0, 0.1, 0.3] }`
	shader := func(name, uniform, value string) view {
		b.Write(name, "uniform "+uniform+"; out vec4 c;\nvoid main() { int i = int(gl_FragCoord.x); c = vec4(vec3(float("+value+") / 3), 1); }")
		return see(fitted{3, 1}, "type = 'shader'; fragment = '"+name+"'")
	}
	for _, s := range b.draw(head, "",
		shader("a.glsl", "usamplerBuffer p", "(packDouble2x32(texelFetch(p, 4 * i + 1).xy) - 101325.0lf) * 1000"),
		shader("b.glsl", "usamplerBuffer id", "texelFetch(id, i).x"),
		shader("c.glsl", "samplerBuffer fine", "texelFetch(fine, i).x * 10")) {
		s.colors(rounding, func(x, _ float64) (rgb, bool) { return grey(is(0, 1, 3)[int(x)] / 3), true })
	}
	for name, says := range map[string]string{"p": `p\.y [\s\S]*texelFetch\(p, 4 \* i \+ 1\)`, "id": "usamplerBuffer id", "huge": "usamplerBuffer huge"} {
		b.compose(head, shader("bad.glsl", "samplerBuffer "+name, "texelFetch("+name+", i).x"))
		b.Run("render", "scene.toml", "-o", "out.png").Expect(t, 2, `bad.glsl:1: the shader reads`, says)
	}
}
