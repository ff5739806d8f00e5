//go:build linux

package drivers

import (
	"testing"

	"tandem/e2e/internal/standin"
)

// The shader is white only if the buffer seems to end where it does.
const sharedOverrun = `params.off = 0
buffers.u = { type = "float", size = 1000 }
step = [{ kernel = "k", over = "u" }]
layers = [{ type = "shader", fragment = "length.glsl" }]
program.code = "kernel void k(global float *u, int off) { u[(int)get_global_id(0) + off] = 1; }"`

func TestASharedBufferHasAGuardThatShadersDoNotSee(t *testing.T) {
	r := newRig(t)
	r.Display()
	r.play()
	r.Write("o.toml", sharedOverrun)
	r.Write("length.glsl", "uniform samplerBuffer u; out vec4 c; void main() { c = vec4(vec3(textureSize(u) == 1000), 1); }")
	render := []string{"render", "o.toml", "--steps=2", "--size=4x4", "--interop=shared", "-o", "out.png"}
	r.MustRun(render...)
	if got := r.Picture("out.png").NRGBAAt(1, 1); got.R != 255 {
		t.Errorf("the shader sees another length, and draws %v", got)
	}
	r.Run(append(render, "--set=off=3")...).Expect(t, 1, "^interop: shared", "the kernel k wrote past the end of u in step 1: at offsets 1000 to 1002,")
	r.Run(append(render, "--set=off=-1", "--check-bounds")...).Expect(t, 1, "the kernel k wrote before the start of u in step 1: at offset -1,")
}

// The buffer has a little over 1 GiB, and the kernel adds 1 to its last element.
const hugeFill = `params = { n = 268_436_457, off = 0 }
buffers.u = { type = "uint", size = "n", fill = 3 }
step = [{ kernel = "k", over = 1 }]
probes.total = { of = "u", reduce = "sum" }
program.code = "kernel void k(global uint *u, int n, int off) { u[n - 1 + off] += 1; }"
tests = [{ name = "is filled", steps = 1, expect = { total = [805_309_372, 805_309_372] } }]`

func TestAHugeBufferAndItsGuardAreFilled(t *testing.T) {
	r := newRig(t)
	r.play(standin.FillsWrap)
	r.Write("huge.toml", hugeFill)
	r.MustRun("test", "huge.toml", "--interop=copy")
	r.Run("render", "huge.toml", "--interop=copy", "--steps=1", "--set=off=1", "--probes=p.csv").
		Expect(t, 1, "the kernel k wrote past the end of u in step 1: at offset 268436457,")
}
