package render

import (
	"image"
	"image/color"
	"math"

	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/scene"
	"tandem/internal/scene/camera"
	"tandem/internal/scene/formula"
	"tandem/internal/ui"
)

// Screen puts the views of a live window together in its framebuffer, and paints the panel over them.
// It belongs to the thread on which the window's GL context is current.
type Screen struct {
	// Offscreen has the screen use a framebuffer of its own, in place of the window's. Set it before Resize.
	Offscreen bool

	canvas canvas // It draws only the panel. Its frame is the whole window.
	target target // Its framebuffer is 0, which is the window's, unless the screen is offscreen.
}

// Placed is a view's renderer, and where its last frame goes.
type Placed struct {
	Renderer *Renderer
	Corner   [2]int // This is the frame's bottom left corner, in device pixels from that of the window.
}

// NewScreen makes a screen. Call Resize before any other use of it.
func NewScreen() *Screen {
	s := &Screen{}
	s.canvas.create()
	s.canvas.Frame = &Frame{Vars: make(formula.Vars, scene.WindowSlot+scene.ViewSlots), Supersample: 1}
	return s
}

// Release frees the screen's GL objects.
func (s *Screen) Release() {
	s.canvas.release()
	s.target.release()
}

// Resize sets the window's size in device pixels, and how many of those make one pixel of the scene.
func (s *Screen) Resize(size [2]int, scale float64) {
	if s.Offscreen && s.target.size != size {
		s.target.release()
		s.target = newTarget(size, 1, false, gl.RGBA8)
	}
	c := &s.canvas
	c.Size = size
	c.Picture = size
	c.Vars[scene.ScaleSlot] = scale
	for axis, pixels := range size {
		c.Vars[scene.PictureSlot+axis] = float64(pixels) / scale
	}
}

// Present shows the last frames of the views, later ones over earlier ones, and calls paintPanel to draw over them.
//
// It may leave out the margins that are covered, which the panel must then fill. There may be no view.
// If panelUnchanged is set, it may replay the last panel instead of calling paintPanel.
func (s *Screen) Present(views []Placed, covered camera.Margins, panelUnchanged bool, paintPanel func(ui.Painter)) error {
	c := &s.canvas
	c.err = nil
	if len(views) > 0 && !s.isFilledBy(views[0]) {
		s.clear(views[0].Renderer.Background())
	}
	for _, view := range views {
		if err := s.show(view, covered); err != nil {
			return err
		}
	}
	gl.BindFramebuffer(gl.FRAMEBUFFER, s.target.framebuffer)
	gl.Viewport(0, 0, int32(c.Size[0]), int32(c.Size[1]))
	panel := &c.overlay.panel
	if panelUnchanged && panel.size == c.Size {
		c.drawBatches(panel.batches[:panel.used]...)
	} else {
		c.fonts().Sweep()
		c.record(panel)
		painter := panelPainter{c}
		paintPanel(painter)
		painter.Clip(ui.Rect{}) // This also draws what the panel has gathered.
	}
	return c.finish("drawing the panel")
}

// Picture reads what Present has left in an offscreen framebuffer.
func (s *Screen) Picture() (*image.RGBA, error) {
	s.target.bind()
	return s.target.takePicture()
}

func (s *Screen) isFilledBy(view Placed) bool {
	return view.Corner == [2]int{} && view.Renderer.hdr.format.size == s.canvas.Size
}

func (s *Screen) clear(background color.RGBA) {
	levels := [4]float32{float32(background.R) / 255, float32(background.G) / 255, float32(background.B) / 255, float32(background.A) / 255}
	gl.BindFramebuffer(gl.FRAMEBUFFER, s.target.framebuffer)
	gl.ClearBufferfv(gl.COLOR, 0, &levels[0])
}

// show tone-maps a view that fills the window straight into it. Any other is finished in a framebuffer of
// its own and copied, since OpenGL does not promise the same pixels from a viewport at another place.
func (s *Screen) show(view Placed, covered camera.Margins) error {
	r := view.Renderer
	size := r.hdr.format.size
	if size == [2]int{} { // An error has kept this view from its first frame.
		return nil
	}
	if s.isFilledBy(view) {
		painter := panelPainter{&s.canvas}
		width, height := painter.Size()
		gl.BindFramebuffer(gl.FRAMEBUFFER, s.target.framebuffer)
		scissor(painter.pixels(ui.Rect{W: width, H: height}.Less(covered)))
		defer scissor(image.Rectangle{})
		return r.toneMap()
	}
	if err := r.Print(); err != nil {
		return err
	}
	left, bottom, width, height := int32(view.Corner[0]), int32(view.Corner[1]), int32(size[0]), int32(size[1])
	gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, s.target.framebuffer)
	gl.BlitFramebuffer(0, 0, width, height, left, bottom, left+width, bottom+height, gl.COLOR_BUFFER_BIT, gl.NEAREST)
	return nil
}

// PlacedBytes returns the GL memory in which a view that does not fill its live window is finished.
func PlacedBytes(size [2]int) int64 { return 4 * int64(size[0]) * int64(size[1]) }

// Background returns the colour of the last frame where no layer has drawn.
func (r *Renderer) Background() color.RGBA {
	c := r.exposure.background
	level := func(share float64) uint8 { return uint8(math.Round(255 * max(0, min(share, 1)))) }
	alpha := min(c[3], 1)
	return color.RGBA{R: level(c[0] * alpha), G: level(c[1] * alpha), B: level(c[2] * alpha), A: level(alpha)}
}
