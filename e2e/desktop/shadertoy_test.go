//go:build linux

package desktop

import (
	"image"
	"image/color"
	"testing"
)

// pointerToy is green while the button is down, and blue once half a second has passed. It is red at the
// pixel of the last drag, and at the pixel where that began if iMouse.w is negative.
const pointerToy = `void mainImage(out vec4 O, vec2 U) {
    O = vec4(floor(U) == iMouse.xy || floor(U) == vec2(abs(iMouse.z), -iMouse.w), iMouse.z > 0.0, iTime > 0.5, 0);
}`

func TestAShadertoyPlaysAndFollowsTheMouse(t *testing.T) {
	u := newUser(t)
	u.Write("toy.glsl", pointerToy)
	u.Write("toy.toml", "title = 'Toy'\nlayers = [{ type = 'shader', fragment = 'toy.glsl' }]")
	u.open("Toy", "run", "toy.toml")
	// marked waits for a background, and for red at each place.
	marked := func(what string, green uint8, places ...image.Point) {
		t.Helper()
		u.await(what, func() bool {
			middle := u.In("Picture", 0.5, 0.5)
			found := u.Pixel(middle.X, middle.Y) == color.NRGBA{0, green, 255, 255}
			for _, at := range places {
				found = found && u.Pixel(at.X, at.Y).R == 255
			}
			return found
		})
	}
	marked("the clock to run", 0)
	u.Key("space")
	from, to, away := u.In("Picture", 0.2, 0.3), u.In("Picture", 0.7, 0.6), u.In("Picture", 0.3, 0.8)
	u.Hover(from.X, from.Y)
	u.x.Xdotool("mousedown", "1")
	marked("the press", 255, from)
	u.Hover(to.X, to.Y)
	marked("the drag", 255, from, to)
	u.x.Xdotool("mouseup", "1")
	u.Hover(away.X, away.Y)
	marked("the release", 0, from, to)
	u.quit()
}
