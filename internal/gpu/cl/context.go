package cl

import (
	"errors"
	"fmt"
	"slices"
	"unsafe"
)

// GL identifies an OpenGL context to share with.
type GL struct {
	System  string  // This is GLX, EGL, WGL or CGL.
	Context uintptr // For CGL, this is the share group.
	Display uintptr // For WGL, this is the device context.
}

// properties is the zero-terminated list for a context on p. Its entries have the size of a pointer,
// because a handle cut to 32 bits crashes the driver.
func (p *Platform) properties(gl *GL) []uintptr {
	const platform, glContext, appleShareGroup = 0x1084, 0x2008, 0x10000000
	switch {
	case gl == nil:
		return []uintptr{platform, p.id, 0}
	case gl.System == "CGL":
		return []uintptr{appleShareGroup, gl.Context, 0}
	}
	display := map[string]uintptr{"EGL": 0x2009, "GLX": 0x200A, "WGL": 0x200B}[gl.System]
	return []uintptr{platform, p.id, glContext, gl.Context, display, gl.Display, 0}
}

// DeviceBehind is the platform's device that runs the GL context, or nil where it has none.
// A driver may crash here: call it only in a process that can be lost.
func (p *Platform) DeviceBehind(gl GL) (*Device, error) {
	const currentDevice = 0x2006
	c := &p.lib.root
	name := cString(getGLContextInfo.name())
	defer c.lib.trace.show(unsafe.Pointer(name), "%q", getGLContextInfo.name())()
	address, err := c.get(getExtensionFunction, new(Status), p.id, uintptr(unsafe.Pointer(name)))
	if err != nil {
		return nil, err
	}
	if address == 0 {
		return nil, errors.New("the driver has no GL sharing")
	}
	var id, size uintptr
	properties := p.properties(&gl)
	err = c.extension(address, getGLContextInfo, uintptr(unsafe.Pointer(&properties[0])), currentDevice,
		unsafe.Sizeof(id), uintptr(unsafe.Pointer(&id)), uintptr(unsafe.Pointer(&size)))
	if err != nil || size == 0 {
		return nil, err
	}
	for _, d := range p.Devices {
		if d.id == id {
			return d, nil
		}
	}
	return nil, nil
}

// extension is do for a function whose address the platform has given.
//
//go:uintptrescapes
func (c *caller) extension(address uintptr, f function, args ...uintptr) error {
	_, err := c.callAt(address, f, nil, args)
	return err
}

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
}

// NewContext creates a context on d.
func (d *Device) NewContext(options ContextOptions) (*Context, error) {
	c := &Context{Device: d, caller: caller{lib: d.Platform.lib, watch: options.Watch}, counts: &counts{}}
	defer c.lib.restoreSignals()
	if err := c.open(d.Platform.properties(options.GL), options.FromType); err != nil {
		c.Release()
		return nil, err
	}
	return c, nil
}

// open creates the context and its queue.
func (c *Context) open(properties []uintptr, fromType bool) (err error) {
	d := c.Device
	if fromType {
		c.context, err = c.create(createContextFromType, "", &c.status,
			uintptr(unsafe.Pointer(&properties[0])), d.typeBits, 0, 0, uintptr(unsafe.Pointer(&c.status)))
	} else {
		c.context, err = c.create(createContext, "", &c.status,
			uintptr(unsafe.Pointer(&properties[0])), 1, uintptr(unsafe.Pointer(&d.id)), 0, 0, uintptr(unsafe.Pointer(&c.status)))
	}
	if err != nil {
		return err
	}
	if fromType {
		if err := c.checkHasDevice(); err != nil {
			return err
		}
	}
	c.queue, err = c.create(createCommandQueue, "", &c.status, c.context, d.id, 0, uintptr(unsafe.Pointer(&c.status)))
	return err
}

// checkHasDevice is for a context that was made by type, whose devices the driver has chosen.
func (c *Context) checkHasDevice() error {
	const contextDevices = 0x1081
	q := c.query(getContextInfo, c.context)
	devices := q.words(contextDevices)
	if q.err != nil {
		return q.err
	}
	if !slices.Contains(devices, int(c.Device.id)) {
		return fmt.Errorf("clCreateContextFromType gave a context without %s", c.Device.Name)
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
