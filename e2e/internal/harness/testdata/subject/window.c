#include <X11/Xlib.h>
#include <stdio.h>

// This shows an orange window with a blue corner, and prints its input until it is asked to close.
void show_window(const char *title) {
	Display *d = XOpenDisplay(NULL);
	Window w = XCreateSimpleWindow(d, DefaultRootWindow(d), 0, 0, 200, 100, 0, 0, 0xff8010);
	XCreateSimpleWindow(d, w, 0, 0, 10, 5, 0, 0, 0x0000ff);
	Atom close = XInternAtom(d, "WM_DELETE_WINDOW", False);
	XSetWMProtocols(d, w, &close, 1);
	XStoreName(d, w, title);
	XSelectInput(d, w, KeyPressMask | ButtonPressMask | ButtonReleaseMask);
	XMapSubwindows(d, w);
	XMapWindow(d, w);
	for (XEvent e;; fflush(stdout)) {
		XNextEvent(d, &e);
		if (e.type == ClientMessage && (Atom)e.xclient.data.l[0] == close) return;
		if (e.type == KeyPress) printf("%s;", XKeysymToString(XLookupKeysym(&e.xkey, 0)));
		if (e.type == ButtonPress) printf("%u from %d,%d", e.xbutton.button, e.xbutton.x, e.xbutton.y);
		if (e.type == ButtonRelease) printf(" to %d,%d;", e.xbutton.x, e.xbutton.y);
	}
}
