//go:build linux && !wayland

package display

import (
	"unsafe"

	"github.com/go-gl/glfw/v3.3/glfw"
)

const windowSystem = "X11 (GLX)"

func (w *Window) native() Native {
	return Native{"GLX", uintptr(unsafe.Pointer(w.GetGLXContext())), uintptr(unsafe.Pointer(glfw.GetX11Display()))}
}

// Handle is the window as the system's dialogs know it, or 0 where they cannot. Any thread may call it.
func (w *Window) Handle() uintptr { return uintptr(w.GetX11Window()) }
