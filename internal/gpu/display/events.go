package display

import (
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/go-gl/glfw/v3.3/glfw"
)

// Events is the main thread's event loop, as the render threads see it.
type Events struct {
	takeTurns bool         // No event may be handled while a thread calls OpenGL.
	turn      sync.RWMutex // The main thread takes it to write, and render threads to read.
	llvmpipe  sync.Mutex
}

// NewEvents makes the loop for this system. On Apple silicon, a call of OpenGL on one thread crashes while
// a resize is handled on another, so there the two take turns.
func NewEvents() *Events { return &Events{takeTurns: runtime.GOOS == "darwin"} }

// Wait waits a moment for events, and handles them. Then it calls tasks, which may change windows.
func (e *Events) Wait(tasks func()) {
	switch {
	case !connected():
		time.Sleep(10 * time.Millisecond)
	case e.takeTurns:
		time.Sleep(4 * time.Millisecond)
		e.turn.Lock()
		defer e.turn.Unlock()
		glfw.PollEvents()
	default:
		// The wait has a limit, because a render thread's swap can read an event off the connection
		// without waking this thread.
		glfw.WaitEventsTimeout(0.05)
	}
	tasks()
}

// Wake ends a Wait. Any thread may call it.
func (e *Events) Wake() { glfw.PostEmptyEvent() }

// LockFor gives the Info.Lock for all windows of the share group whose first context this is. It is nil
// where the driver needs none. Any thread may call it.
func (e *Events) LockFor(first *Info) sync.Locker {
	switch {
	case e.takeTurns:
		return e.turn.RLocker()
	case strings.HasPrefix(first.Renderer, "llvmpipe"):
		// It looks through every context's queue of draws while their own threads add to them, and Mesa 22.3 crashes there.
		return &e.llvmpipe
	}
	return nil
}

// AcquireUsesFirstContext reports whether the windows of a group need a lock of their own while they share memory
// with OpenCL. To acquire an object of Mesa's, Intel's driver flushes the group's first context from the calling thread.
func (i *Info) AcquireUsesFirstContext() bool { return strings.Contains(i.Version, "Mesa") }
