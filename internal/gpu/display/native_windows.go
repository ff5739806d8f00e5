package display

// #cgo LDFLAGS: -lopengl32
// #include <stdint.h>
// #include <windows.h>
// static uintptr_t current_context(void) { return (uintptr_t)wglGetCurrentContext(); }
// static uintptr_t current_dc(void) { return (uintptr_t)wglGetCurrentDC(); }
import "C"

import "unsafe"

const windowSystem = "Windows (WGL)"

func (w *Window) native() Native {
	return Native{"WGL", uintptr(C.current_context()), uintptr(C.current_dc())}
}

// Handle is the window as the system's dialogs know it, or 0 where they cannot. Any thread may call it.
func (w *Window) Handle() uintptr { return uintptr(unsafe.Pointer(w.GetWin32Window())) }
