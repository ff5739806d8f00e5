package cl

import (
	"fmt"
	"slices"
	"unsafe"
)

// ContextOptions say how a context is made.
type ContextOptions struct {
	GL       *GL   // If set, this is the context to share with, which must be current on this thread.
	FromType bool  // This uses clCreateContextFromType, the only call that some drivers get right.
	Watch    Watch // This may be nil.
}

// Context is an OpenCL context on one device, with its one in-order queue.
type Context struct {
	Device *Device

	caller
	queue   uintptr
	status  Status // The driver writes here, so that no call needs an allocation for it.
	counts  *counts
	pattern [MaxPattern]byte // A fill passes its pattern from here, for the same reason.

	fillEvent uintptr // The driver writes a fill's event here.
}

// NewContext creates a context on d.
func (d *Device) NewContext(options ContextOptions) (*Context, error) {
	c := &Context{Device: d, caller: caller{lib: d.Platform.lib, watch: options.Watch}, counts: &counts{}}
	defer c.lib.restoreSignals()
	if err := c.open(options); err != nil {
		c.Release()
		return nil, err
	}
	return c, nil
}

// open creates the context and its queue.
func (c *Context) open(options ContextOptions) (err error) {
	d := c.Device
	properties := d.Platform.properties(options.GL)
	// Apple's share group brings its own GPUs, and none may be listed beside it.
	fromGroup := options.GL != nil && options.GL.System == "CGL" && d.Type == "GPU"
	switch {
	case options.FromType:
		c.context, err = c.create(createContextFromType, "", &c.status,
			uintptr(unsafe.Pointer(&properties[0])), d.typeBits, 0, 0, uintptr(unsafe.Pointer(&c.status)))
	case fromGroup:
		c.context, err = c.create(createContext, "", &c.status, uintptr(unsafe.Pointer(&properties[0])), 0, 0, 0, 0, uintptr(unsafe.Pointer(&c.status)))
	default:
		c.context, err = c.create(createContext, "", &c.status,
			uintptr(unsafe.Pointer(&properties[0])), 1, uintptr(unsafe.Pointer(&d.id)), 0, 0, uintptr(unsafe.Pointer(&c.status)))
	}
	if err != nil {
		return err
	}
	if options.FromType || fromGroup {
		if err := c.checkHasDevice(); err != nil {
			return err
		}
	}
	c.queue, err = c.create(createCommandQueue, "", &c.status, c.context, d.id, 0, uintptr(unsafe.Pointer(&c.status)))
	return err
}

// checkHasDevice is for a context whose devices the driver has chosen.
func (c *Context) checkHasDevice() error {
	const contextDevices = 0x1081
	q := c.query(getContextInfo, c.context)
	devices := q.words(contextDevices)
	if q.err != nil {
		return q.err
	}
	if !slices.Contains(devices, int(c.Device.id)) {
		return fmt.Errorf("the driver gave a context without %s", c.Device.Name)
	}
	return nil
}

// Release frees the queue and the context. Their objects must have been released.
func (c *Context) Release() {
	c.release(releaseCommandQueue, c.queue)
	c.release(releaseContext, c.context)
	c.queue, c.context = 0, 0
}

// Finish waits for the queued work, and passes on what kernels have printed.
func (c *Context) Finish() error {
	defer flushOutput()
	return c.do(finish, c.queue)
}

// HostBytes counts the bytes that have passed between device memory and the host.
func (c *Context) HostBytes() int64 { return c.counts.hostBytes }
