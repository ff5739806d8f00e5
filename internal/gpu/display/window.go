package display

import (
	"errors"
	"time"

	"github.com/go-gl/glfw/v3.3/glfw"

	"tandem/internal/fault"
)

// Window is a GLFW window with its context.
type Window struct {
	*glfw.Window
	windowed struct{ x, y, width, height int } // The window was there before it went fullscreen.

	period time.Duration // This is the monitor's period where Pace stands in for vsync, and otherwise zero.
	paced  time.Time     // The last frame was due then.
}

// On Wayland a swap with vsync waits until the window can be seen, which stops the simulation of
// one that is minimised or covered. The compositor never tears, so a timer serves instead.
const onWayland = windowSystem == "Wayland (EGL)"

// NewWindow creates a hidden window. If share is not nil, the new context joins its share
// group; its context must then be current on no thread, which WGL requires.
func NewWindow(title string, size [2]int, share *Window) (*Window, error) {
	if !connected() {
		return nil, Err()
	}
	w := &Window{}
	err := catchGLFW(func() (err error) {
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
		if onWayland {
			glfw.WindowHint(glfw.FocusOnShow, glfw.False)                // GLFW would only log the attempt as an error.
			glfw.WindowHint(glfw.ContextCreationAPI, glfw.EGLContextAPI) // It is EGL anyway, but GLFW gives the handle only with this hint.
			w.period = refreshPeriod()
		}
		glfw.WindowHintString(glfw.X11ClassName, "Tandem")
		glfw.WindowHintString(glfw.X11InstanceName, "tandem")
		var group *glfw.Window
		if share != nil {
			group = share.Window
		}
		w.Window, err = glfw.CreateWindow(size[0], size[1], title, nil, group)
		if err == nil && w.Window == nil {
			return errors.New("GLFW gave no reason")
		}
		return err
	})
	if !connected() {
		return nil, Err()
	}
	if err != nil {
		return nil, fault.Machinef("cannot open an OpenGL 4.1 window: %v", err).Try(needGL)
	}
	return w, nil
}

// Attach makes the window's context current. Any goroutine may call it, once it is locked to its thread.
func (w *Window) Attach() (*Info, error) {
	if !connected() {
		return nil, Err()
	}
	w.MakeContextCurrent()
	if !connected() {
		return nil, Err()
	}
	return describe(w.native(), windowSystem, glfw.GetProcAddress)
}

// Detach undoes Attach, on the same thread.
func (w *Window) Detach() {
	if connected() {
		glfw.DetachCurrentContext()
	}
}

// SwapBuffers shows what has been drawn. It is for the thread that called Attach.
func (w *Window) SwapBuffers() {
	if connected() {
		w.Window.SwapBuffers()
	}
}

// Show puts the window on the desktop.
func (w *Window) Show() {
	if connected() {
		w.Window.Show()
	}
}

// SetTitle changes the text of the title bar.
func (w *Window) SetTitle(title string) {
	if connected() {
		w.Window.SetTitle(title)
	}
}

// Destroy frees the window and its context, which must be current on no thread.
func (w *Window) Destroy() {
	if connected() {
		w.Window.Destroy()
	}
}

// SetVSync holds the window to its monitor's rate, or frees it. Call it once, after Attach, on that thread.
func (w *Window) SetVSync(on bool) {
	if !connected() {
		return
	}
	interval := 0
	if !on {
		w.period = 0
	} else if !onWayland {
		interval = 1
	}
	glfw.SwapInterval(interval)
}

// Pace waits for the next frame where the swap does not. Call it after each swap, on the same thread.
func (w *Window) Pace() {
	w.paced = w.paced.Add(w.period)
	if early := time.Until(w.paced); early > 0 {
		time.Sleep(early)
	} else {
		w.paced = time.Now()
	}
}

// refreshPeriod is that of the fastest monitor, and at most a 60th of a second.
func refreshPeriod() time.Duration {
	rate := 60
	for _, m := range glfw.GetMonitors() {
		if mode := m.GetVideoMode(); mode != nil {
			rate = max(rate, mode.RefreshRate)
		}
	}
	return time.Second / time.Duration(rate)
}

// Withdraw takes the window off the desktop and keeps its context. Hide alone does nothing to a
// fullscreen window, and leaves a minimised one in the task bar.
func (w *Window) Withdraw() {
	if !connected() {
		return
	}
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
	if !connected() {
		return
	}
	at := &w.windowed
	if w.GetMonitor() != nil {
		w.SetMonitor(nil, at.x, at.y, at.width, at.height, 0)
		return
	}
	at.x, at.y = w.GetPos()
	at.width, at.height = w.GetSize()
	if monitor := monitorAt(at.x+at.width/2, at.y+at.height/2); monitor != nil {
		mode := monitor.GetVideoMode()
		w.SetMonitor(monitor, 0, 0, mode.Width, mode.Height, glfw.DontCare)
	}
}

// monitorAt is the monitor that holds a point of the desktop, or else the primary one, which may be nil.
func monitorAt(x, y int) *glfw.Monitor {
	found := glfw.GetPrimaryMonitor()
	for _, m := range glfw.GetMonitors() {
		left, top := m.GetPos()
		mode := m.GetVideoMode()
		if mode != nil && x >= left && x < left+mode.Width && y >= top && y < top+mode.Height {
			found = m
		}
	}
	return found
}
