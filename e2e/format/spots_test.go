//go:build linux

package format

import "testing"

const labelled = `program.code = """
kernel void waves(global float *u, int hole) {
    int x = get_global_id(0), y = get_global_id(1);
    u[y * 128 + x] = hole && x / 2 == 24 && y / 2 == 24 ? NAN : 0.5f + 0.3f * sin(x * 0.1f) * cos(y * 0.13f);
}
kernel void beads(global float4 *pos, int missing) {
    int i = get_global_id(0);
    pos[i] = (float4)(20 + i % 30 * 3, 10 + i / 30 * 3, 0, i == missing ? 0 : 1.7f);
}"""
params = { hole = 0, missing = -1, label = 5.25, sign = 0, point = 0 }
buffers = { u = { type = "float", size = [128, 128] }, pos = { type = "float4", size = 300 } }
init = [{ kernel = "waves", over = "u" }, { kernel = "beads", over = "pos" }]
layers = [
  { type = "image", source = "u", color.range = [0, 1] },
  { type = "spheres", position = "pos", radius.component = "w" },
  { type = "text", text = "E = {label:.2f}", size = 14 },
  { type = "text", text = "-", size = 14, at = "top", color = [1, 1, 1, "sign"] },
  { type = "text", text = ".", size = 14, at = "bottom", color = [1, 1, 1, "point"] },
]
tests = [{ size = [256, 256], image = "small.png" }, { size = [1280, 720], image = "large.png" }]
`

func TestASmallChangeFailsAScreenshotTest(t *testing.T) {
	b := newBox(t)
	b.Write("s.toml", labelled)
	b.must("test s.toml --update")
	b.must("test s.toml")
	for _, change := range []string{"label=6.25", "sign=1", "point=1", "hole=1", "missing=135"} {
		b.fails(1, "test s.toml --set "+change, "the picture differs", "0 passed, 2 failed")
	}
}
