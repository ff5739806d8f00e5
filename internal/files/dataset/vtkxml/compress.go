package vtkxml

import (
	"bufio"
	"bytes"
	"compress/zlib"
	"errors"
	"io"
	"slices"

	"github.com/pierrec/lz4/v4"

	"tandem/internal/files/decode"
)

// codec is one of VTK's compressors.
type codec struct {
	maxRatio int64 // No data unpacks to more than this many times its size.
	maxBlock int64
	// newUnpacker returns a function for one stream, which reuses its memory from block to block.
	newUnpacker func() unpacker
}

// unpacker starts on a block of so many packed bytes that should unpack to size.
type unpacker func(block *bufio.Reader, packed, size int64) (io.Reader, error)

func codecNamed(name string) (c *codec, known bool) {
	switch name {
	case "":
		return nil, true
	case "vtkZLibDataCompressor":
		return &codec{maxRatio: decode.MaxDeflateRatio, maxBlock: maxBytes, newUnpacker: newZlibUnpacker}, true
	case "vtkLZ4DataCompressor": // Its blocks are unpacked whole. VTK's have 32 KiB.
		return &codec{maxRatio: 255, maxBlock: 64 << 20, newUnpacker: newLZ4Unpacker}, true
	case "vtkLZMADataCompressor":
		return &codec{maxRatio: 8192, maxBlock: maxBytes, newUnpacker: func() unpacker { return unpackXZ }}, true
	}
	return nil, false
}

func newZlibUnpacker() unpacker {
	var r io.Reader
	return func(block *bufio.Reader, _, _ int64) (io.Reader, error) {
		if used, ok := r.(zlib.Resetter); ok {
			return r, used.Reset(block, nil)
		}
		var err error
		r, err = zlib.NewReader(block)
		return r, err
	}
}

func newLZ4Unpacker() unpacker {
	var src, dst []byte
	return func(block *bufio.Reader, packed, size int64) (io.Reader, error) {
		if packed > int64(lz4.CompressBlockBound(int(size))) {
			return nil, errLongBlock
		}
		src = slices.Grow(src[:0], int(packed))[:packed]
		dst = slices.Grow(dst[:0], int(size))[:size]
		if _, err := io.ReadFull(block, src); err != nil {
			return nil, err
		}
		n, err := lz4.UncompressBlock(src, dst)
		if err != nil {
			return nil, errors.New("an LZ4 block is invalid, or longer than its header says")
		}
		return bytes.NewReader(dst[:n]), nil
	}
}

var (
	errLongBlock  = errors.New("a compressed block is longer than its header says")
	errShortBlock = errors.New("a compressed block is shorter than its header says")
)

// blockReader unpacks the blocks of an array one after another.
type blockReader struct {
	header header // Its blocks are those that have not been started.
	unpack unpacker
	packed io.LimitedReader // It ends with the current block.
	buffer *bufio.Reader    // It reads packed.
	block  io.Reader
	left   int64 // So many unpacked bytes of the current block have not been read.
}

func newBlockReader(r io.Reader, h header, c *codec) *blockReader {
	b := &blockReader{header: h, unpack: c.newUnpacker(), packed: io.LimitedReader{R: r}}
	b.buffer = bufio.NewReaderSize(&b.packed, int(min(h.stored, 1<<16)))
	return b
}

func (b *blockReader) Read(p []byte) (int, error) {
	if b.left == 0 {
		if len(b.header.blocks) == 0 {
			return 0, io.EOF
		}
		if err := b.startBlock(); err != nil {
			return 0, b.diagnose(err)
		}
	}
	n, err := b.block.Read(p[:min(int64(len(p)), b.left)])
	b.left -= int64(n)
	if b.left == 0 && (err == nil || errors.Is(err, io.EOF)) {
		err = b.endBlock()
	}
	if err != nil {
		return 0, b.diagnose(err) // A caller that has all the bytes it wants would overlook an error beside them.
	}
	return n, nil
}

func (b *blockReader) startBlock() error {
	h := &b.header
	b.packed.N = h.blocks[0]
	b.left = min(h.blockSize, h.size)
	h.blocks = h.blocks[1:]
	h.size -= b.left
	var err error
	b.block, err = b.unpack(b.buffer, b.packed.N, b.left)
	return err
}

// diagnose tells a block that the file has only a part of from one that is damaged.
func (b *blockReader) diagnose(err error) error {
	if _, readErr := b.buffer.WriteTo(io.Discard); readErr != nil {
		return readErr
	}
	if b.packed.N > 0 {
		return io.ErrUnexpectedEOF
	}
	if decode.IsEOF(err) {
		return errShortBlock
	}
	return err
}

// endBlock reads to the end of the block, which has the codec test its checksum.
func (b *blockReader) endBlock() error {
	var excess [1]byte
	n, err := io.ReadFull(b.block, excess[:])
	if n > 0 {
		return errLongBlock
	}
	if !errors.Is(err, io.EOF) {
		return err
	}
	_, err = b.buffer.WriteTo(io.Discard)
	return err
}
