package vtkxml

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"hash"
	"hash/crc32"
	"hash/crc64"
	"io"
	"slices"

	"github.com/ulikunitz/xz/lzma"
)

const (
	xzMagic       = "\xfd7zXZ\x00"
	xzHeaderBytes = 12
	maxDictionary = 64 << 20 // This is what xz uses at its highest level.
)

var errNotXZ = errors.New("an LZMA block is not a plain xz stream")

// xzReader reads an xz stream of one block. Package xz would allocate the dictionary that the stream
// asks for, which is megabytes for each of VTK's blocks of 32 KiB, and 4 GiB for a damaged one.
type xzReader struct {
	packed io.LimitedReader // It counts the bytes since the headers, from which the padding follows.
	data   io.Reader
	check  hash.Hash // It is nil for a stream with no CRC.
	err    error
}

func unpackXZ(block *bufio.Reader, _, size int64) (io.Reader, error) {
	head, err := block.Peek(xzHeaderBytes + 1)
	if err != nil || !bytes.HasPrefix(head, []byte(xzMagic)) {
		return nil, errNotXZ
	}
	x := &xzReader{packed: io.LimitedReader{R: block, N: maxBytes}}
	switch head[7] {
	case 1:
		x.check = crc32.NewIEEE()
	case 4:
		x.check = crc64.New(crc64.MakeTable(crc64.ECMA))
	}
	headers := make([]byte, xzHeaderBytes+4*(int(head[xzHeaderBytes])+1))
	if _, err := io.ReadFull(block, headers); err != nil {
		return nil, err
	}
	dictionary, err := dictionarySize(headers[xzHeaderBytes:])
	if err != nil {
		return nil, err
	}
	config := lzma.Reader2Config{DictCap: int(max(lzma.MinDictCap, min(dictionary, size, maxDictionary)))}
	x.data, err = config.NewReader2(&x.packed)
	return x, err
}

// dictionarySize reads the header of an xz block, whose only filter must be LZMA2.
func dictionarySize(header []byte) (int64, error) {
	flags, rest := header[1], header[2:]
	for _, hasSize := range []byte{0x40, 0x80} {
		if flags&hasSize != 0 {
			_, n := binary.Uvarint(rest)
			rest = rest[max(n, 0):]
		}
	}
	if flags&0x3f != 0 || len(rest) < 3 || rest[0] != 0x21 || rest[1] != 1 {
		return 0, errNotXZ
	}
	return lzma.DecodeDictCap(rest[2])
}

func (x *xzReader) Read(p []byte) (int, error) {
	if x.err != nil {
		return 0, x.err
	}
	var n int
	n, x.err = x.data.Read(p)
	if x.check != nil {
		x.check.Write(p[:n])
		if errors.Is(x.err, io.EOF) {
			x.err = x.verify()
		}
	}
	return n, x.err
}

// verify returns io.EOF if the CRC after the data is right.
func (x *xzReader) verify() error {
	padding := int(x.packed.N % 4) // The count started at a multiple of four.
	stored := make([]byte, padding+x.check.Size())
	_, err := io.ReadFull(&x.packed, stored)
	slices.Reverse(stored[padding:])
	if err != nil || !bytes.Equal(stored[padding:], x.check.Sum(nil)) {
		return errors.New("an LZMA block has a wrong checksum")
	}
	return io.EOF
}
