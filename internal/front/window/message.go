package window

import (
	"context"
	"fmt"

	"github.com/go-gl/glfw/v3.3/glfw"
	"github.com/go-gl/mathgl/mgl64"

	"tandem/internal/gpu/display"
	"tandem/internal/scene/camera"
	"tandem/internal/ui"
	"tandem/internal/ui/panel"
	"tandem/render"
)

// messageWindow has no run, and needs no OpenCL. The main thread is its render thread.
type messageWindow struct {
	*panel.Message
	native  *display.Window
	surface surface
	chosen  string
	changed bool
}

// Tell shows a message in a window of its own, until the user has chosen one of its buttons or ctx ends.
// Closing the window chooses the last. It must be called on the main thread.
func Tell(ctx context.Context, message *panel.Message) (chosen string, err error) {
	if err := display.Open(); err != nil {
		return "", err
	}
	native, err := display.NewWindow("Tandem: "+message.Title, [2]int{680, 400}, nil)
	if err != nil {
		return "", err
	}
	defer native.Destroy()
	if _, err := native.Attach(); err != nil {
		return "", err
	}
	defer native.Detach()
	screen := render.NewScreen()
	defer screen.Release()

	w := &messageWindow{Message: message, native: native, surface: surface{density: 1, zoom: 1}}
	list := newListing(fmt.Sprint(native.Handle()), &message.UI, func() float64 { return w.surface.scale() })
	listen(native, w.handle)
	native.Show()
	events := display.NewEvents()
	for w.chosen == "" && ctx.Err() == nil && display.Err() == nil {
		if w.changed && w.surface.visibility() == visible {
			w.changed = false
			screen.Resize(w.surface.size, w.surface.scale())
			if err := screen.Present(nil, camera.Margins{}, false, w.paint); err != nil {
				return "", err
			}
			native.SwapBuffers()
			list.write(&message.UI, true)
		}
		events.Wait(func() {})
	}
	return w.chosen, display.Err()
}

func (w *messageWindow) paint(p ui.Painter) {
	w.chosen = w.Paint(p)
	if w.Copied != "" {
		w.native.SetClipboard(w.Copied)
		w.Copied = ""
	}
}

func (w *messageWindow) handle(e event) {
	w.changed = true
	switch e := e.(type) {
	case closed:
		w.chosen = w.Buttons[len(w.Buttons)-1]
	case resized:
		w.surface.size, w.surface.density = e.size, e.scale
	case pointed:
		at := w.surface.pixelAt(mgl64.Vec2(e))
		w.Queue(ui.Input{Kind: ui.Move, X: at[0], Y: at[1]})
	case scrolled:
		w.Queue(ui.Input{Kind: ui.Wheel, Notches: float64(e)})
	case pressed:
		w.Queue(e.asInput())
	case clicked:
		if e.button == glfw.MouseButtonLeft {
			w.Queue(e.asInput())
		}
	}
}
