package engine

import (
	"github.com/go-gl/mathgl/mgl64"

	"tandem/internal/scene"
	"tandem/internal/scene/camera"
	"tandem/render"
)

// ReadsPointer reports whether a shader of the view follows the left button, through its camera's Pointer.
func (v *View) ReadsPointer() bool { return render.ReadsPointer(v.Plan.Layers) }

// setPointer gives the next frame the user's pointer, or that of the running test.
func (v *View) setPointer() {
	pointer := v.Camera.Pointer
	if s := v.session; s.job.Test > 0 {
		pointer = scriptedPointer(s.Plan.Tests[s.job.Test-1].Mouse, s.Steps(), v.Size())
	}
	v.state.SetPointer(pointer.InPixels(v.frame.Picture))
}

// scriptedPointer plays a test's mouse for so many steps. Its positions are pixels of a view of that size.
func scriptedPointer(script []scene.Mouse, steps int, size [2]int) (p camera.Pointer) {
	for _, mouse := range script[:min(steps, len(script))] {
		at := mgl64.Vec2{2*mouse.At[0]/float64(size[0]) - 1, 2*mouse.At[1]/float64(size[1]) - 1}
		p.EndFrame()
		switch {
		case mouse.Buttons&1 == 0:
			p.Release()
		case p.Down():
			p.Move(at)
		default:
			p.Press(at)
		}
	}
	if steps > len(script) {
		p.EndFrame()
		p.Release()
	}
	return p
}
