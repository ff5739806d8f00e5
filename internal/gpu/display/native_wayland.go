//go:build linux && wayland

package display

import "github.com/go-gl/glfw/v3.3/glfw"

const windowSystem = "Wayland (EGL)"

func (w *Window) native() Native {
	return Native{"EGL", uintptr(w.GetEGLContext()), uintptr(glfw.GetEGLDisplay())}
}

// Handle is the window as the system's dialogs know it, or 0 where they cannot. Any thread may call it.
func (w *Window) Handle() uintptr { return 0 }
