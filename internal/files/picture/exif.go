package picture

import (
	"bytes"
	"encoding/binary"
	"io"
)

// orientation is Exif's number for how a picture's pixels are stored, from 1 to 8. A camera stores
// them as its sensor lay.
type orientation int

const upright orientation = 1

const exifMark = "Exif\x00\x00"

// jpegExif returns the Exif data in head, which is a JPEG file up to its frame header.
func jpegExif(head []byte) []byte {
	_, tiff, _ := bytes.Cut(head, []byte(exifMark))
	return tiff
}

// pngExif returns the start of a PNG file's eXIf chunk, which may lie before or after the pixels.
func pngExif(file io.ReaderAt) []byte {
	const signatureBytes, checksumBytes, maxBytes = 8, 4, 1 << 16
	var lead [8]byte // A chunk starts with its length and its type.
	for at := int64(signatureBytes); ; {
		if _, err := file.ReadAt(lead[:], at); err != nil {
			return nil
		}
		at += int64(len(lead))
		length := int64(binary.BigEndian.Uint32(lead[:]))
		switch string(lead[4:]) {
		case "IEND":
			return nil
		case "eXIf":
			tiff := make([]byte, min(length, maxBytes))
			n, _ := file.ReadAt(tiff, at) // The decoder refuses a file that is cut short.
			return bytes.TrimPrefix(tiff[:n], []byte(exifMark))
		}
		at += length + checksumBytes
	}
}

// exifOrientation reads the orientation from Exif data, which has the form of a TIFF file.
func exifOrientation(tiff []byte) orientation {
	const orientationTag, entryBytes = 0x0112, 12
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
