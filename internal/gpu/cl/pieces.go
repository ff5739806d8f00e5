package cl

const (
	// pieceBytes is about the most that MapPieces has on the host at once, and fillPieces on the device.
	pieceBytes = 16 << 20

	// fillReach is how far into a buffer the driver's own fill is trusted. NVIDIA's counts in 32 bits:
	// beyond them it fills the wrong place with no error, or hangs.
	fillReach = 1 << 30
)

// MapPieces is Map for one piece of m after another, in order. To map all of it, a GPU's driver
// would hold a whole copy on the host.
func (c *Context) MapPieces(m *Mem, access Access, use func(piece []byte) error) error {
	// A buffer is cut between bytes, an image between rows, and a volume between slices.
	axis, units := 0, m.Bytes
	if m.Format != nil {
		axis = 1
		if m.Volume {
			axis = 2
		}
		units = int64(m.Size[axis])
	}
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

// fillPieces is FillPart for any place and size. It fills one piece, copies that into place, and then
// doubles what is filled, since a few large copies are faster than many small ones.
func (c *Context) fillPieces(m *Mem, pattern []byte, offset, size int64) error {
	piece, err := c.NewMem("piece of a fill", Layout{Bytes: min(size, pieceBytes)})
	if err != nil {
		return err
	}
	defer c.Free(piece) // The driver keeps it until the copy is done.
	if err := c.Fill(piece, pattern); err != nil {
		return err
	}
	err = c.copyPart(piece, m, 0, offset, piece.Bytes)
	for done := piece.Bytes; done < size && err == nil; done *= 2 {
		err = c.copyPart(m, m, offset, offset+done, min(done, size-done))
	}
	return err
}
