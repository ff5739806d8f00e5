package display

// #cgo CFLAGS: -DGL_SILENCE_DEPRECATION
// #cgo LDFLAGS: -framework OpenGL
// #include <stdint.h>
// #include <OpenGL/OpenGL.h>
// static uintptr_t current_context(void) { return (uintptr_t)CGLGetCurrentContext(); }
// static uintptr_t share_group(void) { return (uintptr_t)CGLGetShareGroup(CGLGetCurrentContext()); }
import "C"

const windowSystem = "macOS (CGL)"

func (w *Window) native() Native {
	return Native{"CGL", uintptr(C.current_context()), uintptr(C.share_group())}
}

// Handle is the window as the system's dialogs know it, or 0 where they cannot. Any thread may call it.
func (w *Window) Handle() uintptr { return 0 }
