package cl

import (
	"errors"
	"fmt"
	"slices"
	"unsafe"
)

// GL identifies an OpenGL context to share with.
type GL struct {
	System  string  // GLX, EGL, WGL or CGL
	Context uintptr // the share group for CGL
	Display uintptr // the device context for WGL
}

// properties is the zero-ended list for a context on p. Its entries are pointer-sized: a handle
// cut to 32 bits crashes the driver.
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
	for _, d := range p.Devices {
		if err == nil && size != 0 && d.id == id {
			return d, nil
		}
	}
	return nil, err
}

//go:uintptrescapes
func (c *caller) extension(address uintptr, f function, args ...uintptr) error {
	_, err := c.at(address, f, nil, args)
	return err
}

// ContextOptions say how a context is made.
type ContextOptions struct {
	GL       *GL   // the context to share with, current on this thread; nil for none
	FromType bool  // use clCreateContextFromType, the only call that some drivers get right
	Watch    Watch // may be nil
}

// Context is an OpenCL context on one device, with its one in-order queue.
type Context struct {
	Device *Device

	caller
	queue  uintptr
	status Status
	*tally
	pattern [MaxPattern]byte
}

// NewContext creates a context on d.
func (d *Device) NewContext(options ContextOptions) (*Context, error) {
	c := &Context{Device: d, caller: caller{lib: d.Platform.lib, watch: options.Watch}, tally: &tally{}}
	defer c.lib.restoreSignals()
	properties := d.Platform.properties(options.GL)
	var err error
	if options.FromType {
		c.context, err = c.create(createContextFromType, "", &c.status,
			uintptr(unsafe.Pointer(&properties[0])), d.bits, 0, 0, uintptr(unsafe.Pointer(&c.status)))
		if err == nil {
			err = c.holdsDevice()
		}
	} else {
		c.context, err = c.create(createContext, "", &c.status,
			uintptr(unsafe.Pointer(&properties[0])), 1, uintptr(unsafe.Pointer(&d.id)), 0, 0, uintptr(unsafe.Pointer(&c.status)))
	}
	if err == nil {
		c.queue, err = c.create(createCommandQueue, "", &c.status, c.context, d.id, 0, uintptr(unsafe.Pointer(&c.status)))
	}
	if err != nil {
		c.Release()
		return nil, err
	}
	return c, nil
}

func (c *Context) holdsDevice() error {
	const devices = 0x1081
	q := c.query(getContextInfo, c.context)
	if !slices.Contains(q.words(devices), int(c.Device.id)) && q.err == nil {
		return fmt.Errorf("clCreateContextFromType gave a context without %s", c.Device.Name)
	}
	return q.err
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
func (c *Context) HostBytes() int64 { return c.hostBytes }
