package camera

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// Pointer is what the left button has done in a view. A Shadertoy shader reads it as iMouse, most often
// to steer a camera of its own. Its places run from -1 to 1 each way, so that they suit a picture of any size.
type Pointer struct {
	at, pressedAt mgl64.Vec2

	used  bool // The button has been pressed at some time.
	down  bool
	fresh bool // No frame has shown the last press yet.
}

// Press notes that the button has gone down.
func (p *Pointer) Press(at mgl64.Vec2) {
	*p = Pointer{at: at, pressedAt: at, used: true, down: true, fresh: true}
}

// Move follows the mouse, but only while the button is down.
func (p *Pointer) Move(to mgl64.Vec2) {
	if p.down {
		p.at = to
	}
}

// Release notes that the button has gone up.
func (p *Pointer) Release() { p.down = false }

// Down reports whether the button is down.
func (p *Pointer) Down() bool { return p.down }

// EndFrame notes that a frame has shown the pointer as it is.
func (p *Pointer) EndFrame() { p.fresh = false }

// InPixels returns iMouse for a picture of a size: the pixel of the last drag, and the pixel at which
// that began. The third number is negated once the button is up, and the fourth after the first frame.
func (p *Pointer) InPixels(size [2]int) (mouse [4]float64) {
	if !p.used {
		return mouse
	}
	for axis, pixels := range size {
		const slack = 1e-6 // A place on a pixel's edge belongs to that pixel, however it was rounded on its way here.
		mouse[axis] = math.Floor((p.at[axis]+1)/2*float64(pixels) + slack)
		mouse[2+axis] = math.Floor((p.pressedAt[axis]+1)/2*float64(pixels) + slack)
	}
	if !p.down {
		mouse[2] = -mouse[2]
	}
	if !p.fresh {
		mouse[3] = -mouse[3]
	}
	return mouse
}
