//go:build linux

package server

import "testing"

func TestAClientGetsAPostLayersPictureAndNotItsImages(t *testing.T) {
	s := sandbox(t)
	s.Write("post.toml", `program.sources = ["post.cl"]
images.frame = { format = "rgba8", size = "window" }
images.shown = { format = "rgba8", size = "window" }
derive = [{ kernel = "invert", over = "shown" }]
layers = [{ type = "post", frame = "frame", picture = "shown" }]
background = "#ff8000"`)
	s.Write("post.cl", `kernel void invert(read_only image2d_t frame, write_only image2d_t shown) {
		int2 p = (int2)(get_global_id(0), get_global_id(1));
		write_imagef(shown, p, 1 - read_imagef(frame, p));
	}`)
	c := start(t, s, "serve", "post.toml")
	c.Write("got.png", string(c.get("GET /picture.png?size=16x16", "")))
	if got := c.Picture("got.png").NRGBAAt(8, 8); got.R != 0 || got.G != 127 || got.B != 255 {
		t.Errorf("the inverse of orange is %v", got)
	}
	c.refused("GET /buffers/shown", "", 400, "comes from the drawn frame")
}
