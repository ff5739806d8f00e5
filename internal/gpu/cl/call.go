package cl

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
	"unsafe"

	"tandem/internal/fault"
)

// caller makes every call into the driver, so that each is watched and traced. Its methods that
// take uintptr arguments are marked uintptrescapes. That keeps a Go pointer valid if it is converted
// in the call's own argument list.
type caller struct {
	lib     *Library
	context uintptr
	watch   Watch
}

func (c *caller) enter(call string) {
	if c.watch != nil {
		c.watch.Enter(call)
	}
}

func (c *caller) leave(status Status) {
	if c.watch != nil {
		c.watch.Leave(status.fault())
	}
}

// callAt calls the function at address. If status is nil, the function returns its status.
// Otherwise it returns a value, and writes its status there.
func (c *caller) callAt(address uintptr, f function, status *Status, args []uintptr) (uintptr, error) {
	if address == 0 {
		return 0, fault.Machinef("%s has no %s", c.lib.Path, f.name()).Try("Tandem needs OpenCL 1.2: update the loader and the driver.")
	}
	c.enter(f.name())
	result := invoke(address, args)
	code := Status(result)
	if status != nil {
		code = *status
	}
	if f == enqueueNDRangeKernel && code == outOfResources {
		c.leave(success) // Kernel.Launch finds out whether this is a fault.
	} else {
		c.leave(code)
	}
	if c.lib.trace != nil {
		c.lib.trace.call(c.context, f, slices.Clone(args), code) // Without the clone, args would escape to the heap in every call.
	}
	if code != success {
		return 0, &Error{Call: f.name(), Status: code}
	}
	return result, nil
}

// do calls a function that returns its status.
//
//go:uintptrescapes
func (c *caller) do(f function, args ...uintptr) error {
	_, err := c.callAt(c.lib.functions[f], f, nil, args)
	return err
}

// doWithoutAllocating is do for the calls that every launch makes. Its pointers must point into the
// heap, where nothing moves, and the caller must keep what they point to alive.
func (c *caller) doWithoutAllocating(f function, args ...uintptr) error {
	_, err := c.callAt(c.lib.functions[f], f, nil, args)
	return err
}

// get calls a function that returns a value. The last argument must point to status.
//
//go:uintptrescapes
func (c *caller) get(f function, status *Status, args ...uintptr) (uintptr, error) {
	return c.callAt(c.lib.functions[f], f, status, args)
}

// create calls a function that returns a new object, and counts the object. The trace calls it label.
//
//go:uintptrescapes
func (c *caller) create(f function, label string, status *Status, args ...uintptr) (uintptr, error) {
	handle, err := c.callAt(c.lib.functions[f], f, status, args)
	if err != nil {
		return 0, err
	}
	c.lib.live.Add(1)
	c.lib.trace.label(handle, label)
	return handle, nil
}

// release frees an object. A failure leaves nothing to be done, and shows in the trace and in Live.
func (c *caller) release(f function, handle uintptr) {
	if handle == 0 {
		return
	}
	if err := c.do(f, handle); err != nil {
		return
	}
	c.lib.live.Add(-1)
	c.lib.trace.forget(handle)
}

// query runs one of the clGet…Info functions on an object and, where it takes one, a second
// handle or index. After an error it asks no more and gives zero values, so check err once at the end.
type query struct {
	*caller
	f    function
	head []uintptr // These arguments come before the name of the parameter.
	err  error
}

func (c *caller) query(f function, head ...uintptr) *query {
	return &query{caller: c, f: f, head: head}
}

//go:uintptrescapes
func (q *query) ask(tail ...uintptr) {
	if q.err == nil {
		q.err = q.do(q.f, slices.Concat(q.head, tail)...)
	}
}

func (q *query) bytes(param uintptr) []byte {
	var size uintptr
	q.ask(param, 0, 0, uintptr(unsafe.Pointer(&size)))
	if q.err != nil || size == 0 {
		return nil
	}
	value := make([]byte, size)
	q.ask(param, size, uintptr(unsafe.Pointer(&value[0])), 0)
	return value
}

func (q *query) text(param uintptr) string {
	value, _, _ := bytes.Cut(q.bytes(param), []byte{0})
	return strings.TrimSpace(string(value))
}

// number reads an unsigned integer of any width.
func (q *query) number(param uintptr) int64 {
	var value [8]byte
	copy(value[:], q.bytes(param))
	return int64(binary.LittleEndian.Uint64(value[:]))
}

// words reads an array of sizes or handles.
func (q *query) words(param uintptr) []int {
	var all []int
	for value := q.bytes(param); len(value) >= 8; value = value[8:] {
		all = append(all, int(binary.LittleEndian.Uint64(value)))
	}
	return all
}

func cString(s string) *byte { return &append([]byte(s), 0)[0] }
