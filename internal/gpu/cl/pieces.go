package cl

import "unsafe"

// pieceBytes is about the most that InPieces has on the host at once, and fillStart on the device.
const pieceBytes = 16 << 20

// InPieces is Map for one piece of m after another, in order. To map all of it, a GPU's driver
// would hold a whole copy on the host.
func (c *Context) InPieces(m *Mem, access Access, use func(piece []byte) error) error {
	if m.Format == nil {
		return c.bufferInPieces(m, access, use)
	}
	// An image is cut between rows, and a volume between slices.
	axis := 1
	if m.Volume {
		axis = 2
	}
	units := int64(m.Size[axis])
	unitBytes := m.Bytes / units
	unitsPerPiece := max(1, pieceBytes/unitBytes)
	for first := int64(0); first < units; first += unitsPerPiece {
		count := min(unitsPerPiece, units-first)
		piece := *m
		piece.Size[axis] = int(count)
		piece.Bytes = count * unitBytes
		var origin [3]int
		origin[axis] = int(first)
		if err := c.mapPart(&piece, origin, access, use); err != nil {
			return err
		}
	}
	return nil
}

// bufferInPieces copies, and maps nothing: NVIDIA's driver keeps every page of a buffer that has once been mapped.
func (c *Context) bufferInPieces(m *Mem, access Access, use func(piece []byte) error) error {
	const size = 4 << 20
	room := make([]byte, min(m.Bytes, size))
	transfer := func(f function, offset int64, piece []byte) error {
		c.counts.hostBytes += int64(len(piece))
		return c.do(f, c.queue, m.id, 1, uintptr(offset), uintptr(len(piece)), uintptr(unsafe.Pointer(&piece[0])), 0, 0, 0)
	}
	for offset := int64(0); offset < m.Bytes; offset += size {
		piece := room[:min(size, m.Bytes-offset)]
		if access == Read {
			if err := transfer(enqueueReadBuffer, offset, piece); err != nil {
				return err
			}
		}
		if err := use(piece); err != nil {
			return err
		}
		if access == Overwrite {
			if err := transfer(enqueueWriteBuffer, offset, piece); err != nil {
				return err
			}
		}
	}
	return nil
}
