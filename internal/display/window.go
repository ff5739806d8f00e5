package display

import (
	"errors"

	"github.com/go-gl/glfw/v3.3/glfw"

	"tandem/internal/fault"
)

// Window is a GLFW window with its context.
type Window struct {
	*glfw.Window
	windowed [4]int // its place and size before it went fullscreen
}

// NewWindow creates a hidden window. If share is not nil, the new context joins its share
// group; its context must then be current on no thread, which WGL requires.
func NewWindow(title string, size [2]int, share *Window) (*Window, error) {
	w := &Window{}
	err := guarded(func() (err error) {
		for hint, value := range map[glfw.Hint]int{
			glfw.ContextVersionMajor: 4, glfw.ContextVersionMinor: 1,
			glfw.OpenGLProfile: glfw.OpenGLCoreProfile, glfw.OpenGLForwardCompatible: glfw.True,
			glfw.Visible: glfw.False, glfw.Resizable: glfw.True, glfw.ScaleToMonitor: glfw.True,
			glfw.AutoIconify: glfw.False,
			// Multisampling and depth are in the renderer's own target, so that a window and
			// a PNG get the same pixels.
			glfw.DepthBits: 0, glfw.StencilBits: 0,
		} {
			glfw.WindowHint(hint, value)
		}
		glfw.WindowHintString(glfw.X11ClassName, "Tandem")
		glfw.WindowHintString(glfw.X11InstanceName, "tandem")
		var group *glfw.Window
		if share != nil {
			group = share.Window
		}
		if w.Window, err = glfw.CreateWindow(size[0], size[1], title, nil, group); err == nil && w.Window == nil {
			err = errors.New("GLFW gave no reason")
		}
		return err
	})
	if err != nil {
		return nil, fault.Machinef("cannot open an OpenGL 4.1 window: %v", err).Try(needGL)
	}
	return w, nil
}

// Attach makes the window's context current. Any thread may call it, locked to its goroutine.
func (w *Window) Attach() (*Info, error) {
	w.MakeContextCurrent()
	return describe(w.native(), windowSystem, glfw.GetProcAddress)
}

// Detach undoes Attach, on the same thread.
func (w *Window) Detach() { glfw.DetachCurrentContext() }

// Withdraw takes the window off the desktop and keeps its context. Hide alone does nothing to a
// fullscreen window, and leaves a minimised one in the task bar.
func (w *Window) Withdraw() {
	if w.GetAttrib(glfw.Iconified) == glfw.True {
		w.Restore()
	}
	if w.GetMonitor() != nil {
		w.ToggleFullscreen()
	}
	w.Hide()
}

// ToggleFullscreen fills the monitor that holds the window's middle, or goes back.
func (w *Window) ToggleFullscreen() {
	if at := w.windowed; w.GetMonitor() != nil {
		w.SetMonitor(nil, at[0], at[1], at[2], at[3], 0)
		return
	}
	x, y := w.GetPos()
	width, height := w.GetSize()
	w.windowed = [4]int{x, y, width, height}
	best := glfw.GetPrimaryMonitor()
	for _, m := range glfw.GetMonitors() {
		left, top := m.GetPos()
		mode := m.GetVideoMode()
		if dx, dy := x+width/2-left, y+height/2-top; mode != nil && dx >= 0 && dx < mode.Width && dy >= 0 && dy < mode.Height {
			best = m
		}
	}
	if best != nil {
		mode := best.GetVideoMode()
		w.SetMonitor(best, 0, 0, mode.Width, mode.Height, glfw.DontCare)
	}
}
