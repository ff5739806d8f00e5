package cl

// pieceBytes is about the most that MapPieces has on the host at once, and fillStart on the device.
const pieceBytes = 16 << 20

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
