// Package cl is a thin typed binding to OpenCL 1.2. It loads the library at run time and
// looks up each function, so that a missing or old driver is a message, not a failure to start.
//
// A Library may be used from any thread; a Context and its objects from one thread at a time.
// Nothing has a finalizer: every object is released by its owner.
package cl

// #cgo linux LDFLAGS: -ldl
// #include <stdlib.h>
// #include "native.h"
import "C"

import (
	"io"
	"os"
	"runtime"
	"strings"
	"sync/atomic"
	"unsafe"

	"tandem/internal/fault"
)

// LibraryVariable is the environment variable that names the OpenCL library to load.
const LibraryVariable = "TANDEM_OPENCL_LIBRARY"

// Options say who observes the calls. Both may be nil.
type Options struct {
	Trace io.Writer // This gets a line for every call.
	Watch Watch     // This is told of the calls that belong to no context.
}

// Watch is told when a call enters and leaves the driver, so that a crash can be placed.
type Watch interface {
	Enter(call string)
	// Leave gets the name of the call's result if that may mean that a kernel has faulted, and otherwise "".
	Leave(fault string)
}

// Library is the loaded OpenCL library. It is never unloaded: drivers do not survive that.
type Library struct {
	Path string

	root      caller
	functions [functionCount]uintptr
	signals   unsafe.Pointer
	trace     *tracer
	live      atomic.Int64
}

// Load opens the OpenCL library. Signal handlers must be installed before it is called.
func Load(options Options) (*Library, error) {
	name, fix := defaultLibrary()
	if named := os.Getenv(LibraryVariable); named != "" {
		name, fix = named, "Correct "+LibraryVariable+", or unset it to use the system's loader.\n"+fix
	}
	l := &Library{signals: C.tandem_save_signals()}
	l.root = caller{lib: l, watch: options.Watch}
	if options.Trace != nil {
		l.trace = &tracer{out: options.Trace, labels: map[uintptr]string{}}
	}

	var text [1024]C.char
	cname := C.CString(name)
	defer C.free(unsafe.Pointer(cname))
	l.root.enter("loading " + name)
	handle := C.tandem_open(cname, &text[0], C.int(len(text)))
	l.root.leave(success)
	if handle == 0 {
		why := strings.TrimSpace(C.GoString(&text[0]))
		return nil, fault.Machinef("cannot load the OpenCL library %s: %s", name, why).Try("%s", fix)
	}
	for f := range functionCount {
		symbol := C.CString(f.name())
		l.functions[f] = uintptr(C.tandem_symbol(handle, symbol))
		C.free(unsafe.Pointer(symbol))
	}
	if l.functions[getPlatformIDs] == 0 {
		return nil, fault.Machinef("%s is not an OpenCL loader: it has no clGetPlatformIDs", name).Try("%s", fix)
	}
	C.tandem_origin(C.uintptr_t(l.functions[getPlatformIDs]), &text[0], C.int(len(text)))
	l.Path = C.GoString(&text[0])
	return l, nil
}

func defaultLibrary() (name, fix string) {
	switch runtime.GOOS {
	case "windows":
		return "OpenCL.dll", "Install your graphics card's driver, which brings OpenCL."
	case "darwin":
		return "/System/Library/Frameworks/OpenCL.framework/OpenCL", "OpenCL is part of macOS: check that the system is whole."
	}
	return "libOpenCL.so.1", "Install the OpenCL loader, and a driver if you have none: sudo apt install ocl-icd-libopencl1 pocl-opencl-icd"
}

// Live is the number of objects created and not yet released.
func (l *Library) Live() int64 { return l.live.Load() }

// restoreSignals must follow every call that may start a driver's compiler, which takes over signal handlers.
func (l *Library) restoreSignals() { C.tandem_restore_signals(l.signals) }

func invoke(address uintptr, args []uintptr) uintptr {
	var words C.tandem_args
	for i, a := range args {
		words.word[i] = C.uintptr_t(a)
	}
	return uintptr(C.tandem_call(C.uintptr_t(address), words))
}

// flushOutput empties C's own buffer, which Go's exit does not.
func flushOutput() { C.tandem_flush() }

func threadID() int { return int(C.tandem_thread()) }
