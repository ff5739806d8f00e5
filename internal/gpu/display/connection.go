package display

import (
	"sync"

	"tandem/internal/fault"
)

// connection is global because Xlib has one error handler for the process, and GLFW one connection.
var connection = connectionState{lost: make(chan struct{})}

type connectionState struct {
	lost chan struct{}

	mu     sync.Mutex
	err    error
	onLost func(error)
}

func (c *connectionState) lose(name string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.err != nil {
		return
	}
	c.err = fault.Failedf("the connection to the display %s was lost", name).
		Try("Its X server has ended, or the link to it has broken. For a long run, `tandem render` needs no display.")
	if c.onLost != nil {
		c.onLost(c.err)
	}
	close(c.lost)
}

// Lost is closed when the connection to the X display has broken. The process lives on, and a call
// that was under way returns, on every thread. Events.Wait notices the loss at once. Any thread may call Lost.
//
// A caller should then stop, save what it can, close its windows as usual, and exit with Err.
// After the loss:
//
//   - OpenCL works as before, and so does OpenGL on a context that is current already: a thread may
//     run steps, draw into framebuffer objects, read pixels and buffers back, and release everything.
//     That is tested on Mesa. A driver that depends on the X server may fail these calls.
//   - Nothing may be drawn into a window's own framebuffer any more, because the driver asks the
//     server for its size. Finishing the frame that is under way is safe.
//   - All that this package declares may still be called. Events.Wait calls its tasks and gets no events.
//     Open, NewWindow and Attach fail with Err. The other methods of Window, and Close, do nothing.
//   - The methods that Window only inherits from GLFW must not be called over and over. They return,
//     but Xlib never empties its request buffer again, and crashes when that is full.
//
// With a libX11 older than 1.7, the process ends right after OnLost's callback.
func Lost() <-chan struct{} { return connection.lost }

// Err is nil until Lost is closed, and then an error that names the display. Any thread may call it.
func Err() error {
	connection.mu.Lock()
	defer connection.mu.Unlock()
	return connection.err
}

// OnLost sets the one function that is told of the loss first, before any call returns from it, in
// case the process does not survive. It runs inside Xlib, on any thread, and must not call this package.
func OnLost(tell func(error)) {
	connection.mu.Lock()
	defer connection.mu.Unlock()
	connection.onLost = tell
}

func connected() bool { return Err() == nil }
