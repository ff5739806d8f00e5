package cl

// pieceBytes is about the most that MapPieces has on the host at once.
const pieceBytes = 16 << 20

// MapPieces is Map for one piece of m after another, in order. To map all of it, a GPU's driver
// would hold a whole copy on the host.
func (c *Context) MapPieces(m *Mem, access Access, use func(piece []byte) error) error {
	axis, units := 0, m.Bytes // it is cut between bytes, rows or slices
	if m.Format != nil {
		if axis = 1; m.Volume {
			axis = 2
		}
		units = int64(m.Size[axis])
	}
	unit := m.Bytes / units
	most := max(1, pieceBytes/unit)
	for first := int64(0); first < units; first += most {
		var origin [3]int
		piece, n := Mem{m.Layout, m.id}, min(most, units-first)
		origin[axis], piece.Size[axis], piece.Bytes = int(first), int(n), n*unit
		if err := c.mapPart(&piece, origin, access, use); err != nil {
			return err
		}
	}
	return nil
}
