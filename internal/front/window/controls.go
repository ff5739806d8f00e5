package window

import (
	"fmt"
	"path/filepath"
	"time"

	"github.com/go-gl/glfw/v3.3/glfw"
	"github.com/go-gl/mathgl/mgl64"

	"tandem/internal/files/output"
	"tandem/internal/files/picture"
	"tandem/internal/scene"
	"tandem/internal/ui/panel"
)

// controls is what a window remembers of the user's hands.
type controls struct {
	cursor                     mgl64.Vec2
	seen                       bool // the cursor has been in the window
	inside, onPanel, panelDown bool
	down                       int // the buttons that went down on the picture
	moved                      time.Time
	drag                       drag
	screenshot                 string // where the next frame is to be saved, without the extension
}

// stir notes that the mouse has done something in the window.
func (c *controls) stir() { c.inside, c.moved = true, time.Now() }

// hovering reports whether the cursor is on the picture, with no button down.
func (c *controls) hovering() bool { return c.inside && c.seen && !c.onPanel && c.down == 0 }

type drag int

const (
	notDragging drag = iota
	orbiting
	panning
)

// handle acts on an event, on the render thread and under the scene's lock.
func (w *window) handle(e event) error {
	switch e := e.(type) {
	case closed:
		w.closing = true
	case exposed:
		w.stale, w.gauges.moment = true, 0
	case iconified:
		w.minimised = bool(e)
	case resized:
		w.size, w.scale, w.resized, w.stale = e.size, e.scale, true, true
	case pressed:
		return w.press(e)
	case panel.Command:
		return w.obey(e)
	case panel.Speed:
		w.speed, w.repaint = float64(e), true
	case panel.Edits:
		w.editor.ask(e)
	case panel.Open:
		w.editor.ask(open(scene.Builtin(string(e))))
	case told:
		w.say(string(e))
	case dropped:
		w.editor.ask(e)
	case pointed:
		w.point(mgl64.Vec2(e))
	case clicked:
		w.click(e)
	case scrolled:
		w.view.Camera.Zoom(w.view.Aim(), float64(e), w.controls.cursor)
		w.stale = true
	}
	return nil
}

func (w *window) obey(command panel.Command) error {
	switch command {
	case panel.Play:
		w.paused, w.halted = !w.paused, false
		w.changed()
	case panel.Step:
		w.paused = true
		w.owed++
	case panel.Reset:
		if w.halted || w.session.BlownUp() {
			w.recover()
		}
		w.restarted()
		if err := w.session.Reset(); err != nil {
			return err
		}
		return w.sampleStart()
	case panel.Save:
		w.editor.ask(save(w.cameraEdits()))
	}
	return nil
}

func (w *window) press(e pressed) error {
	if e.key == glfw.KeyS && e.mods&(glfw.ModControl|glfw.ModSuper) != 0 {
		return w.obey(panel.Save)
	}
	switch e.key {
	case glfw.KeyEscape:
		w.closing = true
	case glfw.KeySpace:
		return w.obey(panel.Play)
	case glfw.KeyN, glfw.KeyRight:
		return w.obey(panel.Step)
	case glfw.KeyR:
		return w.obey(panel.Reset)
	case glfw.KeyF, glfw.KeyF11:
		w.onMain(w.native.ToggleFullscreen)
	case glfw.KeyV:
		w.toggleRecording()
	case glfw.KeyK:
		w.keepNow()
	case glfw.KeyC:
		w.view.Refit()
		w.stale = true
	case glfw.KeyS, glfw.KeyF12:
		w.controls.screenshot = filepath.Join(w.machine.Config.Screenshots, w.job.File.Name())
		w.stale = true
	}
	return nil
}

func (w *window) point(at mgl64.Vec2) {
	c := &w.controls
	switch moved := at.Sub(c.cursor); c.drag {
	case orbiting:
		w.view.Camera.Orbit(w.view.Aim(), moved)
	case panning:
		w.view.Camera.Pan(w.view.Aim(), moved)
	}
	if c.drag != notDragging {
		w.stale = true
	} else if w.session.ReadsMouse() {
		now, before := w.view.Mouse(at), w.view.Mouse(c.cursor)
		for i := 0; i < 3 && c.seen; i++ {
			w.moved[i] += now[i] - before[i]
		}
		w.mouse.At, w.stale = now, true
	}
	c.cursor, c.seen = at, true
}

// click gives the buttons to the kernels if they read the mouse, and with Alt or otherwise to the camera.
func (w *window) click(e clicked) {
	bit := 1 << e.button
	switch {
	case !e.down:
		w.controls.drag = notDragging
		w.mouse.Buttons &^= bit
	case w.session.ReadsMouse() && e.mods&glfw.ModAlt == 0:
		w.mouse.Buttons |= bit
		w.clicks |= bit
	case e.button == glfw.MouseButtonLeft && e.mods&glfw.ModShift == 0 && !w.view.Aim().Flat:
		w.controls.drag = orbiting
	default:
		w.controls.drag = panning
	}
	w.stale = w.stale || w.session.ReadsMouse()
}

// takeScreenshot saves the last frame, if that was asked for, under a name that no file has.
// A failure is only reported: the simulation is worth more than the picture.
func (w *window) takeScreenshot() {
	stem := w.controls.screenshot
	if w.controls.screenshot = ""; stem == "" {
		return
	}
	w.send(exposed{}) // that frame made no room for the panel
	path := output.Unused(stem, ".png")
	img, err := w.view.Picture()
	if err == nil {
		err = picture.Write(path, img, w.recorder.notes...)
	}
	if err != nil {
		fmt.Fprintln(w.machine.Log, err)
		return
	}
	fmt.Fprintln(w.machine.Log, "saved", path)
}
