package data

import (
	"bytes"
	"encoding/binary"
)

// orientation is Exif's number for how a JPEG's pixels are stored, from 1, which is upright, to 8.
// A camera stores them as its sensor lay. head is the file up to its frame's header.
func orientation(head []byte) int {
	const tag, entryBytes = 0x0112, 12
	_, tiff, _ := bytes.Cut(head, []byte("Exif\x00\x00"))
	if len(tiff) < 8 {
		return 1
	}
	var order binary.ByteOrder = binary.BigEndian
	if tiff[0] == 'I' {
		order = binary.LittleEndian
	}
	start := int64(order.Uint32(tiff[4:]))
	if start+2 > int64(len(tiff)) {
		return 1
	}
	for n, entries := order.Uint16(tiff[start:]), tiff[start+2:]; n > 0 && len(entries) >= entryBytes; n, entries = n-1, entries[entryBytes:] {
		if v := int(order.Uint16(entries[8:])); order.Uint16(entries) == tag && v >= 1 && v <= 8 {
			return v
		}
	}
	return 1
}

// stored is where the file has the pixel that an upright picture of this size has at (x, y).
func stored(orientation, x, y, width, height int) (int, int) {
	switch orientation {
	case 2, 6:
		x = width - 1 - x
	case 3, 7:
		x, y = width-1-x, height-1-y
	case 4, 8:
		y = height - 1 - y
	}
	if orientation > 4 {
		return y, x
	}
	return x, y
}
