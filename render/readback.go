package render

import (
	"image"
	"slices"

	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/fault"
	"tandem/internal/gpu/ogl"
)

// takePicture reads the target, which must be bound and of 8-bit colours. It spoils the target's contents.
func (t *target) takePicture() (*image.RGBA, error) {
	width, height := t.size[0], t.size[1]
	img := image.NewRGBA(image.Rect(0, 0, width, height))
	gl.ReadPixels(0, 0, int32(width), int32(height), gl.RGBA, gl.UNSIGNED_BYTE, gl.Ptr(img.Pix))
	alive := stillDraws()
	if err := ogl.Check("reading the picture"); err != nil {
		return nil, err
	}
	if !alive {
		return nil, fault.Machinef("OpenGL has stopped drawing, as it does after the GPU is reset").
			Try("Run Tandem again. A crash or a hang of any program on this GPU can cause a reset.")
	}
	row := make([]byte, img.Stride)
	for y := range height / 2 { // OpenGL's first row is the bottom one.
		top, bottom := img.Pix[y*img.Stride:][:img.Stride], img.Pix[(height-1-y)*img.Stride:][:img.Stride]
		copy(row, top)
		copy(top, bottom)
		copy(bottom, row)
	}
	return img, nil
}

// stillDraws fills the bound target with a colour, and reports whether that colour comes back.
// A context that a reset has killed may ignore every call and report no error, and its pictures are then blank.
func stillDraws() bool {
	scissor(image.Rectangle{})
	magenta := [4]float32{1, 0, 1, 1}
	gl.ClearBufferfv(gl.COLOR, 0, &magenta[0])
	pixel := make([]byte, 4)
	gl.ReadPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, gl.Ptr(pixel))
	return slices.Equal(pixel, []byte{255, 0, 255, 255})
}
