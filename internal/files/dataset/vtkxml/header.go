package vtkxml

import (
	"encoding/binary"
	"errors"
	"io"
	"slices"

	"tandem/internal/fault"
	"tandem/internal/files/decode"
)

// maxBytes is beyond the size of any array, and leaves room for arithmetic.
const maxBytes = 1 << 48

// encoding is how a file stores its binary arrays.
type encoding struct {
	bigEndian bool
	wordSize  int    // The numbers in the header of an array have this many bytes.
	codec     *codec // It is nil if the file is not compressed.
}

func encodingOf(root *element) (encoding, error) {
	enc := encoding{wordSize: 4}
	switch order := root.keyword("byte_order"); order {
	case "", "LittleEndian":
	case "BigEndian":
		enc.bigEndian = true
	default:
		return enc, root.refuse("byte_order is %.40q, and not LittleEndian or BigEndian", order)
	}
	switch word := root.keyword("header_type"); word {
	case "", "UInt32":
	case "UInt64":
		enc.wordSize = 8
	default:
		return enc, root.refuse("header_type is %.40q, and not UInt32 or UInt64", word)
	}
	var known bool
	enc.codec, known = codecNamed(root.keyword("compressor"))
	if !known {
		return enc, root.refuse("Tandem does not know the compressor %.40q", root.keyword("compressor")).
			Try("Save the file with zlib, LZ4, LZMA or no compressor.")
	}
	return enc, nil
}

// header is what precedes the values of a binary array.
type header struct {
	size      int64   // The values have this many bytes.
	stored    int64   // They take this many after the header, before any base64.
	blockSize int64   // Each compressed block but the last unpacks to this.
	blocks    []int64 // These are the packed sizes.
}

var errHugeClaim = errors.New("its header claims more than its bytes can hold")

// readHeader reads the header at the start of r, and returns the bytes that the header itself takes.
func (enc encoding) readHeader(r io.Reader) (h header, length int64, err error) {
	word := make([]byte, 8)
	next := func() int64 {
		if err == nil {
			_, err = io.ReadFull(r, word[:enc.wordSize])
		}
		if err != nil {
			return 0
		}
		if enc.bigEndian {
			slices.Reverse(word[:enc.wordSize])
		}
		length += int64(enc.wordSize)
		return int64(min(binary.LittleEndian.Uint64(word), maxBytes))
	}
	if enc.codec == nil {
		size := next()
		return header{size: size, stored: size}, length, err
	}
	count := next()
	if count == 0 {
		return h, length, err
	}
	h.blockSize = next()
	last := next()
	for i := int64(0); i < count && err == nil; i++ {
		size, packed := h.blockSize, next()
		if i == count-1 && last != 0 {
			size = last
		}
		h.blocks = append(h.blocks, packed)
		h.size += size
		h.stored += packed
		if err == nil && (size > h.blockSize || size == 0 && count > 1 || size > packed*enc.codec.maxRatio || max(h.size, h.stored) > maxBytes) {
			err = errHugeClaim
		}
	}
	if err == nil && min(h.blockSize, h.size) > enc.codec.maxBlock {
		err = decode.Refuse("Tandem does not unpack LZ4 blocks of more than %s", fault.Bytes(enc.codec.maxBlock)).Try(resaveRemedy)
	}
	return h, length, err
}
