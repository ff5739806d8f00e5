package cl

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"unsafe"
)

// tracer logs calls. A nil tracer does nothing.
type tracer struct {
	mu     sync.Mutex
	out    io.Writer
	labels map[uintptr]string // This has what to print for a handle, or for a pointer while it is in use.
}

func (t *tracer) label(handle uintptr, label string) {
	if t == nil || label == "" {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.labels[handle] = label
}

func (t *tracer) forget(handle uintptr) {
	if t == nil {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.labels, handle)
}

// show prints value in place of the heap pointer p until the returned function is called.
func (t *tracer) show(p unsafe.Pointer, format string, value any) (done func()) {
	if t == nil || p == nil {
		return func() {}
	}
	t.label(uintptr(p), fmt.Sprintf(format, value))
	return func() { t.forget(uintptr(p)) }
}

func (t *tracer) name(handle uintptr) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.labels[handle]
}

// call logs a call that has returned. Sizes and small numbers are decimal, and the rest hexadecimal.
func (t *tracer) call(context uintptr, f function, args []uintptr, status Status) {
	t.mu.Lock()
	defer t.mu.Unlock()
	names := strings.Fields(signatures[f].args)
	for i, name := range names {
		label, known := t.labels[args[i]]
		switch {
		case known:
			names[i] += "=" + label
		case strings.HasSuffix(name, "size") || strings.HasSuffix(name, "offset") || args[i] < 1<<16 && name != "param_name":
			names[i] += fmt.Sprintf("=%d", args[i])
		default:
			names[i] += fmt.Sprintf("=%#x", args[i])
		}
	}
	fmt.Fprintf(t.out, "cl context=%#x thread=%d %s(%s) = %s\n", context, threadID(), f.name(), strings.Join(names, ", "), status)
}
