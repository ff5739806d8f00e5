//go:build linux && !wayland

// Xlib ends the process when its connection breaks. These handlers have its calls return instead.
#include <X11/Xlibint.h>
#include "_cgo_export.h"

// libX11 has this since version 1.7. With an older one, the process still ends.
extern void XSetIOErrorExitHandler(Display *, void (*)(Display *, void *), void *) __attribute__((weak));

static int report_loss(Display *display) {
	tandemDisplayLost(DisplayString(display));
	return 0;
}

// Xlib expects an exit here, so it has taken XLockDisplay's lock for good, which would block every
// other thread. It has also given up its inner lock, which the interrupted call will release again.
static void carry_on(Display *display, void *unused) {
	// Each thread that meets the error adds a level to the lock, and only the first of them can
	// take the levels off. Xlib does not tell how many there are, and unlocking too often does nothing.
	enum { MORE_THAN_ALL_THREADS = 1024 };
	for (int i = 0; i < MORE_THAN_ALL_THREADS; i++) XUnlockDisplay(display);
	LockDisplay(display);
}

void tandem_report_display_loss(void) { XSetIOErrorHandler(report_loss); }

void tandem_survive_display_loss(void *display) {
	if (XSetIOErrorExitHandler) XSetIOErrorExitHandler(display, carry_on, NULL);
}
