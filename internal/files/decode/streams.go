package decode

import (
	"encoding/binary"
	"io"
	"slices"
)

// ChunkBytes is how much of a file is in memory at once: little enough to stay in the cache.
const ChunkBytes = 1 << 18

// Swapped turns big-endian scalars of this size little-endian. It returns whole scalars, so a Read
// must have room for at least one.
func Swapped(r io.Reader, size int) io.Reader {
	if size == 1 {
		return r
	}
	return swapper{r, size}
}

type swapper struct {
	r    io.Reader
	size int
}

func (s swapper) Read(p []byte) (int, error) {
	room := min(len(p), ChunkBytes)
	if room < s.size {
		return 0, io.ErrShortBuffer
	}
	n, err := io.ReadFull(s.r, p[:room-room%s.size])
	Swap(p[:n-n%s.size], s.size)
	if n > 0 && IsEOF(err) {
		err = nil // The next call meets the end again.
	}
	return n, err
}

// Swap reverses the bytes of each scalar of this size.
func Swap(scalars []byte, size int) {
	switch size {
	case 2:
		for ; len(scalars) >= 2; scalars = scalars[2:] {
			scalars[0], scalars[1] = scalars[1], scalars[0]
		}
	case 4:
		for ; len(scalars) >= 4; scalars = scalars[4:] {
			binary.LittleEndian.PutUint32(scalars, binary.BigEndian.Uint32(scalars))
		}
	case 8:
		for ; len(scalars) >= 8; scalars = scalars[8:] {
			binary.LittleEndian.PutUint64(scalars, binary.BigEndian.Uint64(scalars))
		}
	default:
		for scalar := range slices.Chunk(scalars, size) {
			slices.Reverse(scalar)
		}
	}
}

// batches is a reader whose bytes are made a whole number of rows at a time.
type batches struct {
	fill  func(batch []byte) error
	chunk []byte
	ready []byte // This part of chunk is filled and not yet read.
	left  int    // So many bytes are still to be filled.
}

// NewBatches returns a reader of so many rows, which fill makes some at a time, in order.
func NewBatches(rows, rowBytes int, fill func(batch []byte) error) io.Reader {
	batch := min(rows, max(1, ChunkBytes/rowBytes))
	return &batches{fill: fill, chunk: make([]byte, batch*rowBytes), left: rows * rowBytes}
}

func (b *batches) Read(p []byte) (int, error) {
	if len(b.ready) == 0 {
		if b.left == 0 {
			return 0, io.EOF
		}
		batch := b.chunk[:min(b.left, len(b.chunk))]
		if err := b.fill(batch); err != nil {
			return 0, err
		}
		b.ready = batch
		b.left -= len(batch)
	}
	n := copy(p, b.ready)
	b.ready = b.ready[n:]
	return n, nil
}
