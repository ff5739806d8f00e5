package display

// #cgo LDFLAGS: -ldl
// #include <stdint.h>
// #include <stdlib.h>
// const char *tandem_egl_open(uintptr_t *display, uintptr_t *context);
// void tandem_egl_close(uintptr_t display, uintptr_t context);
// void *tandem_egl_address(const char *name);
import "C"

import (
	"unsafe"

	"tandem/internal/fault"
)

// headless makes a context without a display current on the calling thread.
func headless(error) (*Info, func(), error) {
	var display, context C.uintptr_t
	if why := C.tandem_egl_open(&display, &context); why != nil {
		return nil, nil, fault.Machinef("there is no OpenGL to draw with: no window can be opened, and %s", C.GoString(why)).Try(needGL)
	}
	info, err := describe(Native{"EGL", uintptr(context), uintptr(display)}, "headless (EGL)", func(name string) unsafe.Pointer {
		text := C.CString(name)
		defer C.free(unsafe.Pointer(text))
		return C.tandem_egl_address(text)
	})
	return info, func() { C.tandem_egl_close(display, context) }, err
}
