package cl

import (
	"errors"
	"unsafe"
)

// GL identifies an OpenGL context to share with.
type GL struct {
	System  string // This is GLX, EGL, WGL or CGL.
	Context uintptr
	Display uintptr // For WGL this is the device context, and for CGL the share group.
}

// properties is the zero-terminated list for a context on p. Its entries have the size of a pointer,
// because a handle cut to 32 bits crashes the driver.
func (p *Platform) properties(gl *GL) []uintptr {
	const platform, glContext, appleShareGroup = 0x1084, 0x2008, 0x10000000
	switch {
	case gl == nil:
		return []uintptr{platform, p.id, 0}
	case gl.System == "CGL":
		return []uintptr{appleShareGroup, gl.Display, 0}
	}
	display := map[string]uintptr{"EGL": 0x2009, "GLX": 0x200A, "WGL": 0x200B}[gl.System]
	return []uintptr{platform, p.id, glContext, gl.Context, display, gl.Display, 0}
}

// DeviceBehind is the platform's device that runs the GL context, or nil where it has none.
// A driver may crash here: call it only in a process that can be lost.
func (p *Platform) DeviceBehind(gl GL) (*Device, error) {
	ask := p.askKhronos
	if gl.System == "CGL" {
		ask = p.askApple
	}
	id, err := ask(gl)
	if err != nil {
		return nil, err
	}
	for _, d := range p.Devices {
		if d.id == id {
			return d, nil
		}
	}
	return nil, nil
}

// askKhronos gives the handle of the device behind a GL context, or 0.
func (p *Platform) askKhronos(gl GL) (id uintptr, err error) {
	const currentDevice = 0x2006
	c := &p.lib.root
	name := cString(getGLContextInfo.name())
	defer c.lib.trace.show(unsafe.Pointer(name), "%q", getGLContextInfo.name())()
	address, err := c.get(getExtensionFunction, new(Status), p.id, uintptr(unsafe.Pointer(name)))
	if err != nil {
		return 0, err
	}
	if address == 0 {
		return 0, errors.New("the driver has no GL sharing")
	}
	var size uintptr
	properties := p.properties(&gl)
	err = c.extension(address, getGLContextInfo, uintptr(unsafe.Pointer(&properties[0])), currentDevice,
		unsafe.Sizeof(id), uintptr(unsafe.Pointer(&id)), uintptr(unsafe.Pointer(&size)))
	if size == 0 {
		return 0, err
	}
	return id, err
}

// askApple is askKhronos for Apple's driver, which answers only through a context on the share group.
// Every GPU is in that group, and one of them draws.
func (p *Platform) askApple(gl GL) (id uintptr, err error) {
	const currentVirtualScreen = 0x10000002
	c := &p.lib.root
	properties := p.properties(&gl)
	status := new(Status)
	context, err := c.create(createContext, "", status, uintptr(unsafe.Pointer(&properties[0])), 0, 0, 0, 0, uintptr(unsafe.Pointer(status)))
	if err != nil {
		return 0, err
	}
	defer c.release(releaseContext, context)
	err = c.do(getAppleContextInfo, context, gl.Context, currentVirtualScreen, unsafe.Sizeof(id), uintptr(unsafe.Pointer(&id)), 0)
	return id, err
}

// extension is do for a function whose address the platform has given.
//
//go:uintptrescapes
func (c *caller) extension(address uintptr, f function, args ...uintptr) error {
	_, err := c.callAt(address, f, nil, args)
	return err
}
