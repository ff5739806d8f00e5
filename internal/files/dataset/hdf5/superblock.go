package hdf5

import (
	"encoding/binary"
	"io"
	"math"
	"strings"

	"tandem/internal/files/decode"
)

const signature = "\x89HDF\r\n\x1a\n"

// Is reports whether a file that starts so is HDF5, as NetCDF-4 and MATLAB 7.3 files are.
func Is(head []byte) bool {
	_, found := findSuperblock(strings.NewReader(string(head)), int64(len(head)))
	return found
}

// findSuperblock looks past a user block, whose size is a power of two from 512 up.
func findSuperblock(file io.ReaderAt, size int64) (offset int64, found bool) {
	mark := make([]byte, len(signature))
	for ; offset < size; offset = max(512, 2*offset) {
		if n, _ := file.ReadAt(mark, offset); string(mark[:n]) == signature {
			return offset, true
		}
	}
	return 0, false
}

// checkSuperblock refuses a file that is not HDF5, or is shorter than its superblock says. It leaves
// versions that it does not know to the library.
func checkSuperblock(file io.ReaderAt, size int64) error {
	offset, found := findSuperblock(file, size)
	if !found {
		return decode.Refuse("this is not an HDF5 or NetCDF-4 file: it has no HDF5 signature").Try("Check the file's format, or save it again.")
	}
	var block [52]byte
	n, err := file.ReadAt(block[:], offset)
	if err != nil && !decode.IsEOF(err) {
		return err
	}
	// The base address comes first, and the address of the file's end is the third.
	addresses, width := 12, int(block[9])
	version := int(block[8])
	if version < 2 {
		addresses, width = 24+4*version, int(block[13])
	}
	if version > 3 || width > 8 {
		return nil
	}
	if n < addresses+3*width {
		return decode.Refuse("the file ends within its HDF5 superblock, after %d bytes", size).Try(decode.CutShortRemedy)
	}
	address := func(number int) uint64 {
		var word [8]byte
		copy(word[:], block[addresses+number*width:][:width])
		return binary.LittleEndian.Uint64(word[:])
	}
	// A user block that was put in front later has moved the superblock away from the base address.
	length := address(2) - address(0)
	if length > math.MaxInt64 {
		return decode.Refuse("the HDF5 superblock is damaged: it gives the file an impossible size").Try(damageRemedy)
	}
	if want := length + uint64(offset); want > uint64(size) {
		return decode.Refuse("the file has %d bytes, but its HDF5 superblock says %d", size, want).Try(decode.CutShortRemedy)
	}
	return nil
}
