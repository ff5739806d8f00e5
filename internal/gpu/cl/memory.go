package cl

import (
	"fmt"
	"slices"
	"unsafe"

	"tandem/internal/elem"
)

// Layout is the shape of a buffer or an image.
type Layout struct {
	Bytes  int64
	Format *elem.Format // This is nil for a buffer.
	Size   [3]int       // This is the size of an image, in pixels.
	Volume bool         // The image has three dimensions.

	Guards   Guards
	Constant bool // A kernel takes the buffer as constant memory, whose limit counts all that its cl_mem holds.
}

// Guards are the numbers of spare bytes that lie before and after a buffer. Only Mem.Whole reaches them.
// Before must be a multiple of the device's alignment.
type Guards struct{ Before, After int64 }

// Mem is a buffer or an image.
type Mem struct {
	Layout
	id    uintptr
	whole *Mem // It is nil without guards.
}

// Whole is the buffer with its guards, or nil if it has none. It is freed with m.
func (m *Mem) Whole() *Mem { return m.whole }

const readWrite = 1

type imageFormat struct{ order, channel uint32 }

func formatOf(f *elem.Format) imageFormat {
	orders := map[int]uint32{1: 0x10B0, 2: 0x10B2, 4: 0x10B5}
	channels := map[elem.Scalar]uint32{
		elem.Char: 0x10D7, elem.Short: 0x10D8, elem.Int: 0x10D9, elem.UChar: 0x10DA, elem.UShort: 0x10DB, elem.UInt: 0x10DC,
		elem.Half: 0x10DD, elem.Float: 0x10DE,
	}
	if f.Normalized {
		channels = map[elem.Scalar]uint32{elem.UChar: 0x10D2, elem.UShort: 0x10D3}
	}
	return imageFormat{orders[f.Type.Width], channels[f.Type.Scalar]}
}

func imageType(volume bool) uintptr {
	if volume {
		return 0x10F2
	}
	return 0x10F1
}

// HasFormat reports whether the device has images of this format.
func (c *Context) HasFormat(f *elem.Format, volume bool) bool {
	if !c.Device.Images {
		return false
	}
	var formats [512]imageFormat
	var n uint32
	err := c.do(getSupportedImageFormats, c.context, readWrite, imageType(volume), uintptr(len(formats)),
		uintptr(unsafe.Pointer(&formats)), uintptr(unsafe.Pointer(&n)))
	return err == nil && slices.Contains(formats[:], formatOf(f))
}

// NewMem allocates a buffer or an image, with undefined contents.
func (c *Context) NewMem(name string, l Layout) (*Mem, error) {
	if l.Guards != (Guards{}) {
		return c.newGuarded(name, l)
	}
	m := &Mem{Layout: l}
	var err error
	if l.Format == nil {
		m.id, err = c.create(createBuffer, name, &c.status, c.context, readWrite, uintptr(l.Bytes), 0, uintptr(unsafe.Pointer(&c.status)))
		return m, err
	}
	format := formatOf(l.Format)
	description := [9]uintptr{imageType(l.Volume), uintptr(l.Size[0]), uintptr(l.Size[1]), uintptr(l.Size[2])} // This is a cl_image_desc.
	m.id, err = c.create(createImage, name, &c.status, c.context, readWrite,
		uintptr(unsafe.Pointer(&format)), uintptr(unsafe.Pointer(&description)), 0, uintptr(unsafe.Pointer(&c.status)))
	return m, err
}

// newGuarded allocates a buffer with its guards, and gives the part between them.
func (c *Context) newGuarded(name string, l Layout) (*Mem, error) {
	const byRegion = 0x1220
	whole, err := c.NewMem(name+" with its guards", Layout{Bytes: l.Guards.Before + l.Bytes + l.Guards.After})
	if err != nil {
		return nil, err
	}
	region := [2]uintptr{uintptr(l.Guards.Before), uintptr(l.Bytes)}
	id, err := c.create(createSubBuffer, name, &c.status, whole.id, readWrite, byRegion, uintptr(unsafe.Pointer(&region)), uintptr(unsafe.Pointer(&c.status)))
	if err != nil {
		c.Free(whole)
		return nil, err
	}
	return &Mem{Layout: l, id: id, whole: whole}, nil
}

// WrapGL makes a GL buffer, or a complete texture of one level, usable between Acquire and Relinquish.
// The GL buffer includes the guard after its end. It cannot have one before its start, since
// NVIDIA's driver crashes in clCreateSubBuffer on a wrapped buffer.
func (c *Context) WrapGL(name string, l Layout, object uint32) (*Mem, error) {
	const texture2D, texture3D = 0x0DE1, 0x806F
	m := &Mem{Layout: l}
	var err error
	if l.Format == nil {
		m.id, err = c.create(createFromGLBuffer, name, &c.status, c.context, readWrite, uintptr(object), uintptr(unsafe.Pointer(&c.status)))
		if err != nil {
			return m, err
		}
		if err := c.checkWhole(m); err != nil {
			c.Free(m)
			return m, err
		}
		if l.Guards.After > 0 {
			m.whole = &Mem{Layout: Layout{Bytes: l.Bytes + l.Guards.After}, id: m.id}
		}
		return m, nil
	}
	target := uintptr(texture2D)
	if l.Volume {
		target = texture3D
	}
	m.id, err = c.create(createFromGLTexture, name, &c.status, c.context, readWrite, target, 0, uintptr(object), uintptr(unsafe.Pointer(&c.status)))
	return m, err
}

// checkWhole fails if the driver has only a part of a wrapped buffer. NVIDIA's keeps the size in 32 signed bits.
func (c *Context) checkWhole(m *Mem) error {
	const memSize = 0x1102
	q := c.query(getMemObjectInfo, m.id)
	got := q.number(memSize)
	if q.err != nil {
		return q.err
	}
	if bytes := m.Bytes + m.Guards.After; got < bytes {
		return fmt.Errorf("the driver takes its %d bytes for %d", bytes, got)
	}
	return nil
}

// Free releases m.
func (c *Context) Free(m *Mem) {
	c.release(releaseMemObject, m.id)
	if m.whole != nil && m.whole.id != m.id {
		c.Free(m.whole)
	}
	m.id, m.whole = 0, nil
}

// Acquire takes wrapped objects from GL, which must have finished with them.
func (c *Context) Acquire(mems []*Mem) error { return c.handOver(enqueueAcquireGLObjects, mems) }

// Relinquish queues their return to GL, which may use them after Finish.
func (c *Context) Relinquish(mems []*Mem) error { return c.handOver(enqueueReleaseGLObjects, mems) }

func (c *Context) handOver(f function, mems []*Mem) error {
	ids := make([]uintptr, len(mems))
	for i, m := range mems {
		ids[i] = m.id
	}
	if t := c.lib.trace; t != nil {
		names := make([]string, len(ids))
		for i, id := range ids {
			names[i] = t.name(id)
		}
		defer t.show(unsafe.Pointer(&ids[0]), "%v", names)()
	}
	return c.do(f, c.queue, uintptr(len(ids)), uintptr(unsafe.Pointer(&ids[0])), 0, 0, 0)
}

// Sampler is how a kernel reads an image.
type Sampler uintptr

// NewSampler creates a sampler. The address mode is none, edge, border, repeat or mirror.
func (c *Context) NewSampler(normalized bool, address string, linear bool) (Sampler, error) {
	const firstAddress, nearest = 0x1130, 0x1140
	mode := firstAddress + slices.Index([]string{"none", "edge", "border", "repeat", "mirror"}, address)
	id, err := c.create(createSampler, "", &c.status, c.context, bit(normalized), uintptr(mode), nearest+bit(linear), uintptr(unsafe.Pointer(&c.status)))
	return Sampler(id), err
}

// FreeSampler releases s.
func (c *Context) FreeSampler(s Sampler) { c.release(releaseSampler, uintptr(s)) }

func bit(b bool) uintptr {
	if b {
		return 1
	}
	return 0
}
