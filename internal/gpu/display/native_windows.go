package display

// #cgo LDFLAGS: -lopengl32
// #include <stdint.h>
// #include <windows.h>
// static uintptr_t current_context(void) { return (uintptr_t)wglGetCurrentContext(); }
// static uintptr_t current_dc(void) { return (uintptr_t)wglGetCurrentDC(); }
import "C"

const windowSystem = "Windows (WGL)"

func (w *Window) native() Native {
	return Native{"WGL", uintptr(C.current_context()), uintptr(C.current_dc())}
}
