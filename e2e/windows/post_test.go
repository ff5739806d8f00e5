//go:build linux

package windows

import (
	"fmt"
	"strings"
	"testing"
)

// posted has a red dot, which its kernel turns green and mirrors. The dot lies 60 pixels right of the middle and 30 above it.
const posted = `title = "Posted"
program.sources = ["post.cl"]
buffers.p = { type = "float2", values = [[0.4, 0.2]] }
images.frame = { format = "rgba8", size = "window" }
images.shown = { format = "rgba8", size = "window" }
derive = [{ kernel = "mirror", over = "shown" }]
step = [{ fill = { buffer = "p", value = [0.4, 0.2] } }]
camera = { eye = [0, 0, 1], target = [0, 0, 0], fov = 90 }
windows = [{ size = [400, 300] }]
layers = [
  { type = "points", position = "p", size = 11, color = "#ff0000" },
  { type = "post", frame = "frame", picture = "shown", visible = true },
]
`

const mirroring = `kernel void mirror(read_only image2d_t frame, write_only image2d_t shown, int2 window) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(shown, p, read_imagef(frame, (int2)(window.x - 1 - p.x, p.y)).yxzw);
}`

func TestAPausedWindowRunsItsPostKernelForEveryFrame(t *testing.T) {
	for _, shares := range []bool{false, true} {
		t.Run(fmt.Sprint("shared=", shares), func(t *testing.T) {
			b := &bench{desk: newDesk(t)}
			if shares {
				b.share()
			}
			b.Write("s.toml", posted)
			b.Write("post.cl", mirroring)
			b.p = b.Start("run", "s.toml", "--report=report.json")
			b.w = b.x.Window("Posted")
			b.pause(b.w)
			b.await("the mirrored dot", func() bool { return at(b.w.Shot(), green, 140, 120) })

			b.w.Resize(500, 300)
			b.await("the dot in a wider window", func() bool { return at(b.w.Shot(), green, 190, 120) })
			b.w.Drag(1, 200, 200, 240, 220)
			b.await("the dot to follow the camera", func() bool { return at(b.w.Shot(), green, 150, 140) })
			b.Write("post.cl", strings.Replace(mirroring, ".yxzw", "", 1))
			b.await("the edited kernel", func() bool { return at(b.w.Shot(), red, 150, 140) })
			b.Write("s.toml", strings.Replace(posted, "visible = true", "visible = false", 1))
			b.await("the frame itself", func() bool { return at(b.w.Shot(), red, 350, 140) })
			b.Write("s.toml", posted)
			b.await("the kernel's picture again", func() bool { return at(b.w.Shot(), red, 150, 140) })
			b.close()
		})
	}
}
