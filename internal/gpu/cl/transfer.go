package cl

import (
	"errors"
	"unsafe"
)

// Copy queues a copy between two buffers or images of one size.
func (c *Context) Copy(from, to *Mem) error {
	if from.Format == nil && to.Format == nil {
		return c.copyPart(from, to, 0, 0, from.Bytes)
	}
	var origin [3]int
	switch {
	case from.Format == nil:
		buffer, offset := from.inWhole()
		return c.do(enqueueCopyBufferToImage, c.queue, buffer, to.id, offset,
			uintptr(unsafe.Pointer(&origin)), uintptr(unsafe.Pointer(&to.Size)), 0, 0, 0)
	case to.Format == nil:
		buffer, offset := to.inWhole()
		return c.do(enqueueCopyImageToBuffer, c.queue, from.id, buffer,
			uintptr(unsafe.Pointer(&origin)), uintptr(unsafe.Pointer(&from.Size)), offset, 0, 0, 0)
	}
	return c.do(enqueueCopyImage, c.queue, from.id, to.id,
		uintptr(unsafe.Pointer(&origin)), uintptr(unsafe.Pointer(&origin)), uintptr(unsafe.Pointer(&from.Size)), 0, 0, 0)
}

// copyPart queues a copy between two buffers, or between two parts of one that do not overlap.
func (c *Context) copyPart(from, to *Mem, fromOffset, toOffset, size int64) error {
	return c.do(enqueueCopyBuffer, c.queue, from.id, to.id, uintptr(fromOffset), uintptr(toOffset), uintptr(size), 0, 0, 0)
}

// inWhole gives a buffer as a place in its whole allocation. PoCL 3.1 crashes when it copies
// between a sub-buffer and an image.
func (m *Mem) inWhole() (buffer, offset uintptr) {
	if m.whole == nil {
		return m.id, 0
	}
	return m.whole.id, uintptr(m.Guards.Before)
}

// Access says what the host does with mapped memory.
type Access uintptr

// These are the kinds of access. Their values are OpenCL's map flags.
const (
	Read      Access = 1
	Overwrite Access = 4 // The earlier contents are not fetched.
)

// Map waits for the queued work and gives m's contents, tightly packed, to use, which must not keep them.
func (c *Context) Map(m *Mem, access Access, use func(contents []byte) error) error {
	return c.mapPart(m, [3]int{}, access, use)
}

// MapAlarms is Map for the few words in which a watch on the kernels reports. HostBytes leaves them out,
// since they are none of the scene's data.
func (c *Context) MapAlarms(m *Mem, access Access, use func(contents []byte) error) error {
	defer func(before int64) { c.counts.hostBytes = before }(c.counts.hostBytes)
	return c.Map(m, access, use)
}

// MapOne is Map for reading one element, of size bytes.
func (c *Context) MapOne(m *Mem, index, size int, use func(element []byte) error) error {
	origin := [3]int{index * size}
	if m.Format != nil {
		origin = [3]int{index % m.Size[0], index / m.Size[0] % m.Size[1], index / m.Size[0] / m.Size[1]}
	}
	element := *m
	element.Bytes, element.Size = int64(size), [3]int{1, 1, 1}
	return c.mapPart(&element, origin, Read, use)
}

// mapPart maps as much as m's layout says, from a pixel or a byte on. It and bufferInPieces are the only ways
// between device memory and the host, so HostBytes misses nothing.
func (c *Context) mapPart(m *Mem, origin [3]int, access Access, use func([]byte) error) error {
	var address uintptr
	var pitch [2]int
	var err error
	if m.Format == nil {
		address, err = c.get(enqueueMapBuffer, &c.status, c.queue, m.id, 1, uintptr(access), uintptr(origin[0]), uintptr(m.Bytes),
			0, 0, 0, uintptr(unsafe.Pointer(&c.status)))
	} else {
		address, err = c.get(enqueueMapImage, &c.status, c.queue, m.id, 1, uintptr(access),
			uintptr(unsafe.Pointer(&origin)), uintptr(unsafe.Pointer(&m.Size)),
			uintptr(unsafe.Pointer(&pitch[0])), uintptr(unsafe.Pointer(&pitch[1])), 0, 0, 0, uintptr(unsafe.Pointer(&c.status)))
	}
	if err != nil {
		return err
	}
	c.counts.hostBytes += m.Bytes
	mapped := *(*unsafe.Pointer)(unsafe.Pointer(&address)) // This is the driver's memory, which Go never moves.
	useErr := m.usePacked(mapped, pitch, access, use)
	unmapErr := c.do(enqueueUnmapMemObject, c.queue, m.id, address, 0, 0, 0)
	return errors.Join(useErr, unmapErr)
}

// usePacked gives mapped memory to use, without the padding that a driver may put after an image's rows and slices.
func (m *Mem) usePacked(mapped unsafe.Pointer, pitch [2]int, access Access, use func([]byte) error) error {
	row := 0
	if m.Format != nil {
		row = m.Size[0] * m.Format.Type.Size()
	}
	if pitch[0] == row && (!m.Volume || pitch[1] == row*m.Size[1]) {
		return use(unsafe.Slice((*byte)(mapped), m.Bytes))
	}
	packed := make([]byte, m.Bytes)
	padded := func(i int) []byte {
		return unsafe.Slice((*byte)(unsafe.Add(mapped, i/m.Size[1]*pitch[1]+i%m.Size[1]*pitch[0])), row)
	}
	rows := m.Size[1] * m.Size[2]
	if access == Read {
		for i := range rows {
			copy(packed[i*row:], padded(i))
		}
		return use(packed)
	}
	err := use(packed)
	for i := range rows {
		copy(padded(i), packed[i*row:])
	}
	return err
}
