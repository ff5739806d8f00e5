//go:build linux

package harness

/*
#cgo LDFLAGS: -lX11
#include <stdlib.h>
#include <string.h>
#include <X11/Xatom.h>
#include <X11/Xlib.h>
#include <X11/Xutil.h>

// Xlib's own handler exits when a window has gone. The calls' results report that anyway.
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

static void send_dnd(Display *display, Window from, Window to, const char *message, long a, long b, long c) {
	XEvent event = {.xclient = {
		.type = ClientMessage, .window = to, .format = 32,
		.message_type = XInternAtom(display, message, False), .data.l = {from, a, b, 0, c},
	}};
	XSendEvent(display, to, False, NoEventMask, &event);
}

// start_drop plays the source in the XDND protocol: it offers a list of URIs, and drops it.
static void start_drop(Display *display, Window to) {
	Window from = XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0);
	XSetSelectionOwner(display, XInternAtom(display, "XdndSelection", False), from, CurrentTime);
	send_dnd(display, from, to, "XdndEnter", 5 << 24, XInternAtom(display, "text/uri-list", False), 0);
	send_dnd(display, from, to, "XdndDrop", 0, CurrentTime, 0);
}

// serve_drop hands the list over, if the target has asked for it.
static int serve_drop(Display *display, const char *uris) {
	XEvent event;
	if (!XCheckTypedEvent(display, SelectionRequest, &event)) return 0;
	XSelectionRequestEvent r = event.xselectionrequest;
	XChangeProperty(display, r.requestor, r.property, r.target, 8, PropModeReplace, (const unsigned char *)uris, strlen(uris));
	XEvent answer = {.xselection = {.type = SelectionNotify, .requestor = r.requestor, .selection = r.selection, .target = r.target, .property = r.property}};
	return XSendEvent(display, r.requestor, False, NoEventMask, &answer);
}

// drop_finished looks for the target's reply. The source must wait for it, or GLFW dies sending it.
static int drop_finished(Display *display) {
	XEvent event;
	return XCheckTypedEvent(display, ClientMessage, &event);
}

static long read_pixel(Display *display, Window window, int x, int y) {
	XImage *image = XGetImage(display, window, x, y, 1, 1, AllPlanes, ZPixmap);
	if (!image) return -1;
	long pixel = XGetPixel(image, 0, 0) & 0xffffff;
	XDestroyImage(image);
	return pixel;
}

static void set_resources(Display *display, const char *text) {
	XChangeProperty(display, DefaultRootWindow(display), XA_RESOURCE_MANAGER, XA_STRING, 8, PropModeReplace, (const unsigned char *)text, strlen(text));
}
*/
import "C"

import (
	"image"
	"image/color"
	"strconv"
	"sync"
	"unsafe"
)

// connection does what xdotool cannot: older releases have no polite close, and none tells
// whether a given window is on the screen.
type connection struct{ display *C.Display }

// xlib lets one connection be open at a time, because Xlib's error handler belongs to the whole process.
var xlib sync.Mutex

// connected calls use with a connection that is closed afterwards. Any goroutine may call it.
func (d *Display) connected(use func(connection)) {
	d.s.t.Helper()
	xlib.Lock()
	defer xlib.Unlock()
	previous := C.ignore_errors()
	defer C.XSetErrorHandler(previous)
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
	number, _ := strconv.ParseUint(id, 10, 32) // A bad id gives 0, which names no window.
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
	if !ok {
		return image.Rectangle{}
	}
	var left, top C.int
	var child C.Window
	if C.XTranslateCoordinates(x.display, window, attributes.root, 0, 0, &left, &top, &child) == 0 {
		return image.Rectangle{}
	}
	return image.Rect(int(left), int(top), int(left+attributes.width), int(top+attributes.height))
}

func (x connection) setResources(resources string) {
	text := C.CString(resources)
	defer C.free(unsafe.Pointer(text))
	C.set_resources(x.display, text)
}

// pixel returns the colour at a point, which is transparent if the window has gone.
func (x connection) pixel(id string, left, top int) color.NRGBA {
	window, _, _ := x.find(id)
	rgb := C.read_pixel(x.display, window, C.int(left), C.int(top))
	if rgb < 0 {
		return color.NRGBA{}
	}
	return color.NRGBA{uint8(rgb >> 16), uint8(rgb >> 8), uint8(rgb), 255}
}

// drop starts to drop a file on a window. Call the result until it reports the end.
func (x connection) drop(id, uri string) (done func() bool) {
	window, _, _ := x.find(id)
	C.start_drop(x.display, window)
	return func() bool {
		text := C.CString(uri + "\r\n")
		defer C.free(unsafe.Pointer(text))
		C.serve_drop(x.display, text)
		return C.drop_finished(x.display) != 0
	}
}

// askToClose sends WM_DELETE_WINDOW. It returns false if the window has gone.
func (x connection) askToClose(id string) bool {
	window, _, ok := x.find(id)
	if ok {
		C.send_delete(x.display, window)
	}
	return ok
}
