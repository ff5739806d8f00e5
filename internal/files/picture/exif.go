package picture

import (
	"bytes"
	"encoding/binary"
)

// orientation is Exif's number for how a JPEG's pixels are stored, from 1 to 8. A camera stores
// them as its sensor lay.
type orientation int

const upright orientation = 1

// exifOrientation reads the orientation from head, which is a JPEG file up to its frame header.
func exifOrientation(head []byte) orientation {
	const orientationTag, entryBytes = 0x0112, 12
	_, tiff, _ := bytes.Cut(head, []byte("Exif\x00\x00"))
	if len(tiff) < 8 {
		return upright
	}
	var order binary.ByteOrder = binary.BigEndian
	if tiff[0] == 'I' {
		order = binary.LittleEndian
	}
	directory := int64(order.Uint32(tiff[4:]))
	if directory+2 > int64(len(tiff)) {
		return upright
	}
	entries := tiff[directory+2:]
	count := min(int(order.Uint16(tiff[directory:])), len(entries)/entryBytes)
	for i := range count {
		entry := entries[i*entryBytes:]
		tag, value := order.Uint16(entry), order.Uint16(entry[8:])
		if tag == orientationTag && value >= 1 && value <= 8 {
			return orientation(value)
		}
	}
	return upright
}

// transposed reports whether the stored rows are the upright picture's columns.
func (o orientation) transposed() bool { return o > 4 }

// Stored returns where the decoded image has the pixel that the upright picture has at (x, y).
func (f *File) Stored(x, y int) (int, int) {
	switch f.orientation {
	case 2, 6:
		x = f.Width - 1 - x
	case 3, 7:
		x, y = f.Width-1-x, f.Height-1-y
	case 4, 8:
		y = f.Height - 1 - y
	}
	if f.orientation.transposed() {
		return y, x
	}
	return x, y
}
