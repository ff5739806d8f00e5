//go:build linux

package harness

/*
#cgo LDFLAGS: -lX11
#include <stdlib.h>
#include <string.h>
#include <X11/Xatom.h>
#include <X11/Xlib.h>

// Xlib's own handler exits when a window has gone; the calls' results say enough.
static int ignore_error(Display *display, XErrorEvent *error) { return 0; }
static XErrorHandler ignore_errors(void) { return XSetErrorHandler(ignore_error); }

static void send_delete(Display *display, Window window) {
	XEvent event = {.xclient = {
		.type = ClientMessage, .window = window, .format = 32,
		.message_type = XInternAtom(display, "WM_PROTOCOLS", False),
		.data.l = {XInternAtom(display, "WM_DELETE_WINDOW", False), CurrentTime},
	}};
	XSendEvent(display, window, False, NoEventMask, &event);
}

static void set_resources(Display *display, const char *text) {
	XChangeProperty(display, DefaultRootWindow(display), XA_RESOURCE_MANAGER, XA_STRING, 8, PropModeReplace, (const unsigned char *)text, strlen(text));
}
*/
import "C"

import (
	"image"
	"strconv"
	"sync"
	"unsafe"
)

// connection does what xdotool cannot: older releases have no polite close, and none tells
// whether a given window is on the screen.
type connection struct{ display *C.Display }

var xlib sync.Mutex // the error handler belongs to the whole process

func (d *Display) connected(use func(connection)) {
	d.s.t.Helper()
	xlib.Lock()
	defer xlib.Unlock()
	defer C.XSetErrorHandler(C.ignore_errors())
	name := C.CString(d.name)
	defer C.free(unsafe.Pointer(name))
	display := C.XOpenDisplay(name)
	if display == nil {
		d.s.t.Fatalf("cannot open display %s", d.name)
	}
	defer C.XCloseDisplay(display)
	use(connection{display})
}

func (x connection) find(id string) (window C.Window, attributes C.XWindowAttributes, ok bool) {
	number, _ := strconv.ParseUint(id, 10, 32) // 0 is no window
	window = C.Window(number)
	ok = C.XGetWindowAttributes(x.display, window, &attributes) != 0
	return window, attributes, ok
}

func (x connection) viewable(id string) bool {
	_, attributes, ok := x.find(id)
	return ok && attributes.map_state == C.IsViewable
}

// bounds is the window's place on the screen, or empty if it has gone.
func (x connection) bounds(id string) image.Rectangle {
	window, attributes, ok := x.find(id)
	var left, top C.int
	var child C.Window
	if !ok || C.XTranslateCoordinates(x.display, window, attributes.root, 0, 0, &left, &top, &child) == 0 {
		return image.Rectangle{}
	}
	return image.Rect(int(left), int(top), int(left+attributes.width), int(top+attributes.height))
}

func (x connection) setResources(resources string) {
	text := C.CString(resources)
	defer C.free(unsafe.Pointer(text))
	C.set_resources(x.display, text)
}

func (x connection) askToClose(id string) bool {
	window, _, ok := x.find(id)
	if ok {
		C.send_delete(x.display, window)
	}
	return ok
}
