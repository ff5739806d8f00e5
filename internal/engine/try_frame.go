package engine

import (
	"context"
	"fmt"
	"image/color"

	"tandem/internal/gpu/display"
	"tandem/internal/scene"
)

// TryFrame draws a small scene as any run would, and fails unless its pixels have the colours that
// follow from the scene. It must be called on the main thread.
func (m *Machine) TryFrame(ctx context.Context) error {
	gl, release, err := display.Offscreen()
	if err != nil {
		return err
	}
	defer release()
	s, err := m.Open(ctx, Job{File: scene.Builtin("doctor/frame"), Size: [2]int{64, 64}, Supersample: 1}, gl)
	if err != nil {
		return err
	}
	defer s.Close()
	if err := s.Start(); err != nil {
		return err
	}
	w, err := s.NewWindow(s.WindowSpecs()[0])
	if err != nil {
		return err
	}
	defer w.Close()
	picture, err := w.Screenshot(ctx)
	if err != nil {
		return err
	}
	red, green, blue := color.NRGBA{R: 255, A: 255}, color.NRGBA{G: 255, A: 255}, color.NRGBA{B: 255, A: 255}
	for _, pixel := range []struct {
		what string
		x    int
		want color.NRGBA
	}{
		{"the background", 1, blue},
		{"a filled buffer", 32, green},
		{"a point that a kernel draws", 18, red},
		{"the layer that should hide a point", 44, green},
	} {
		if got := picture.NRGBAAt(pixel.x, 32); !alike(got, pixel.want) {
			return fmt.Errorf("%s has the colour %v, and not %v", pixel.what, got, pixel.want)
		}
	}
	return nil
}

// alike allows for a driver's rounding.
func alike(a, b color.NRGBA) bool {
	near := func(p, q uint8) bool { return max(p, q)-min(p, q) <= 16 }
	return near(a.R, b.R) && near(a.G, b.G) && near(a.B, b.B)
}
