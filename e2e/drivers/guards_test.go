//go:build linux

package drivers

import "testing"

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
