package cl

import "unsafe"

const (
	// MaxPattern is the size of the largest pattern that fills a buffer.
	MaxPattern = 128

	// fillReach is how far into a buffer the driver's own fill is trusted. NVIDIA's counts in 32 bits:
	// beyond them it fills the wrong place with no error, or hangs.
	fillReach = 1 << 30
)

// Fill queues a fill of m. For a buffer, pattern is an element, whose size is a power of two.
// For an image it is four floats, or four 32-bit integers where the format is integer.
func (c *Context) Fill(m *Mem, pattern []byte) error {
	if m.Format == nil {
		return c.FillPart(m, pattern, 0, m.Bytes)
	}
	copy(c.pattern[:], pattern)
	var origin [3]int
	defer c.releaseFillEvent()
	return c.do(enqueueFillImage, c.queue, m.id, uintptr(unsafe.Pointer(&c.pattern)),
		uintptr(unsafe.Pointer(&origin)), uintptr(unsafe.Pointer(&m.Size)), 0, 0, uintptr(unsafe.Pointer(&c.fillEvent)))
}

// FillPart queues a fill of part of a buffer. The driver copies the pattern at once, which makes
// this the way to write a few bytes without waiting.
func (c *Context) FillPart(m *Mem, pattern []byte, offset, size int64) error {
	if offset+size >= fillReach {
		return c.fillPieces(m, pattern, offset, size)
	}
	copy(c.pattern[:], pattern)
	defer c.releaseFillEvent()
	return c.do(enqueueFillBuffer, c.queue, m.id, uintptr(unsafe.Pointer(&c.pattern)), uintptr(len(pattern)),
		uintptr(offset), uintptr(size), 0, 0, uintptr(unsafe.Pointer(&c.fillEvent)))
}

// releaseFillEvent lets go of the last fill's event. Nothing waits for it, but Apple's driver leaves
// the memory as it was unless it is asked for one.
func (c *Context) releaseFillEvent() {
	if c.fillEvent != 0 {
		_ = c.do(releaseEvent, c.fillEvent) // A failure leaves nothing to be done, and shows in the trace.
		c.fillEvent = 0
	}
}

// fillPieces is FillPart for any place and size. It fills the start, and then doubles what is filled,
// since a few large copies are faster than many small ones.
func (c *Context) fillPieces(m *Mem, pattern []byte, offset, size int64) error {
	done, err := c.fillStart(m, pattern, offset, size)
	for ; done < size && err == nil; done *= 2 {
		err = c.copyPart(m, m, offset, offset+done, min(done, size-done))
	}
	return err
}

// fillStart fills the first bytes of a part, and says how many. Where those lie beyond the driver's
// reach too, they are copied from a buffer of their own.
func (c *Context) fillStart(m *Mem, pattern []byte, offset, size int64) (done int64, err error) {
	if offset < fillReach/2 {
		return fillReach / 2, c.FillPart(m, pattern, offset, fillReach/2)
	}
	piece, err := c.NewMem("piece of a fill", Layout{Bytes: min(size, pieceBytes)})
	if err != nil {
		return 0, err
	}
	defer c.Free(piece) // The driver keeps it until the copy is done.
	if err := c.Fill(piece, pattern); err != nil {
		return 0, err
	}
	return piece.Bytes, c.copyPart(piece, m, 0, offset, piece.Bytes)
}
