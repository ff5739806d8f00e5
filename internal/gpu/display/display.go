// Package display makes OpenGL 4.1 contexts: in GLFW windows, or through EGL where there is no
// display. Unless its comment says otherwise, a function here is for the main thread only.
package display

import (
	"fmt"
	"log"
	"os"
	"strings"
	"sync"
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/glfw/v3.3/glfw"

	"tandem/internal/fault"
)

const needGL = "Tandem needs OpenGL 4.1. Install your card's driver, or Mesa: sudo apt install libgl1-mesa-dri libglx-mesa0 libegl1 libegl-mesa0"

// Native holds the handles that OpenCL needs to share with a context.
type Native struct {
	System  string // This is GLX, EGL, WGL or CGL.
	Context uintptr
	Display uintptr
}

// Info describes the context that is current on a thread.
type Info struct {
	Native   `json:"-"`
	Renderer string `json:"renderer"`
	Vendor   string `json:"vendor"`
	Version  string `json:"version"`
	Windows  string `json:"window_system"`

	BufferTexels int `json:"-"` // A shader reads at most so many texels of a buffer.

	// Lock, if set, is held by each thread while it calls OpenGL, and given up while OpenCL works.
	Lock sync.Locker `json:"-"`
}

// gl.Init writes the binding's globals, so it runs once however many contexts there are.
var loadGL sync.Once

// describe loads OpenGL's functions through address, and asks the current context what it is.
func describe(native Native, windows string, address func(string) unsafe.Pointer) (*Info, error) {
	var err error
	loadGL.Do(func() { err = gl.InitWithProcAddrFunc(address) })
	if err != nil {
		return nil, fault.Machinef("the OpenGL driver lacks %v", err).Try(needGL)
	}
	text := func(name uint32) string { return gl.GoStr(gl.GetString(name)) }
	var texels int32
	gl.GetIntegerv(gl.MAX_TEXTURE_BUFFER_SIZE, &texels)
	return &Info{Native: native, Renderer: text(gl.RENDERER), Vendor: text(gl.VENDOR), Version: text(gl.VERSION), Windows: windows, BufferTexels: int(texels)}, nil
}

// catchGLFW runs GLFW calls, and turns their failure into an error.
// The binding reports some failures by a panic and some only in the log.
func catchGLFW(call func() error) (err error) {
	var logged strings.Builder
	log.SetOutput(&logged)
	log.SetFlags(0)
	defer func() {
		log.SetOutput(os.Stderr)
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
		if err != nil && logged.Len() > 0 {
			err = fmt.Errorf("%s", strings.TrimPrefix(strings.TrimSpace(logged.String()), "PlatformError: "))
		}
	}()
	return call()
}

// Open connects to the window system, unless it has already.
func Open() error {
	if !connected() {
		return Err()
	}
	reportLoss()
	err := catchGLFW(func() error {
		glfw.InitHint(glfw.CocoaChdirResources, glfw.False) // Paths must stay relative to the user's folder.
		if err := glfw.Init(); err != nil {
			return err
		}
		glfw.DefaultWindowHints() // Without a display, Init succeeds and this call fails.
		surviveLoss()
		return nil
	})
	if err != nil {
		return fault.Machinef("there is no display to open a window on: %v", err).
			Try("Run from a desktop, or draw a picture without one: tandem render SCENE --steps 100 -o picture.png")
	}
	return nil
}

// Close disconnects from the window system, if connected. No context may be current on another thread.
func Close() {
	if connected() {
		glfw.Terminate()
	}
}

// Offscreen makes a context current on the main thread, for pictures that no window shows.
// It is a hidden window's where there is a display, because NVIDIA does not share with EGL.
func Offscreen() (info *Info, release func(), err error) {
	info, release, err = hiddenWindow()
	if err != nil {
		return headless(err)
	}
	return info, release, nil
}

func hiddenWindow() (info *Info, release func(), err error) {
	if err := Open(); err != nil {
		return nil, nil, err
	}
	w, err := NewWindow("Tandem", [2]int{16, 16}, nil)
	if err != nil {
		Close()
		return nil, nil, err
	}
	info, err = w.Attach()
	if err != nil {
		Close()
		return nil, nil, err
	}
	return info, func() {
		w.Detach()
		w.Destroy()
		Close()
	}, nil
}
