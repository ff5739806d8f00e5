package render

import (
	"image/color"
	"runtime"
	"strings"
	"testing"

	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/gpu/display"
)

// With no current context OpenGL ignores every call and reports no error, as after a reset of the GPU.
func TestADeadContextGivesAnErrorAndNoBlankPicture(t *testing.T) {
	runtime.LockOSThread()
	_, release, err := display.Offscreen()
	if err != nil {
		t.Fatal(err)
	}
	canvas := newTarget([2]int{3, 2}, 1, false, gl.RGBA8)
	gl.ClearColor(0, 1, 0, 1)
	gl.Clear(gl.COLOR_BUFFER_BIT)
	img, err := canvas.takePicture()
	release()
	if err != nil {
		t.Fatal(err)
	}
	if got, green := img.RGBAAt(0, 1), (color.RGBA{0, 255, 0, 255}); got != green {
		t.Errorf("a live context gives %v, and not %v", got, green)
	}

	if _, err := canvas.takePicture(); err == nil || !strings.Contains(err.Error(), "has stopped drawing") {
		t.Errorf("a dead context gives the error %v", err)
	}
}
