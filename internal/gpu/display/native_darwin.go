package display

// #cgo CFLAGS: -DGL_SILENCE_DEPRECATION
// #cgo LDFLAGS: -framework OpenGL
// #include <stdint.h>
// #include <OpenGL/OpenGL.h>
// static uintptr_t share_group(void) { return (uintptr_t)CGLGetShareGroup(CGLGetCurrentContext()); }
import "C"

const windowSystem = "macOS (CGL)"

func (w *Window) native() Native { return Native{System: "CGL", Context: uintptr(C.share_group())} }
