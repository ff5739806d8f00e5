package vtklegacy

import (
	"encoding/binary"
	"io"
	"math"

	"tandem/internal/elem"
	"tandem/internal/files/decode"
)

// integers reads a block one number at a time.
type integers struct {
	io.ReadCloser
	block *block
	left  int
	chunk []byte
	ready []int // These are decoded and not yet taken.
	room  []int
}

func openIntegers(b *block) (*integers, error) {
	if b.scalar.Real() {
		return nil, decode.RefuseLine(b.line, "%s has the type %s", b.what, b.scalar).Try("Write it as int or vtktypeint64.")
	}
	r, err := b.open()
	if err != nil {
		return nil, err
	}
	batch := min(b.count, 1<<13)
	return &integers{ReadCloser: r, block: b, left: b.count, chunk: make([]byte, batch*b.scalar.Size()), room: make([]int, batch)}, nil
}

func (s *integers) fill() error {
	scalar := s.block.scalar
	size := scalar.Size()
	s.ready = s.room[:min(len(s.room), s.left)]
	if _, err := io.ReadFull(s, s.chunk[:len(s.ready)*size]); err != nil {
		return decode.InFile(s.block.src.Name, err)
	}
	isInt := scalar == elem.Int
	for i := range s.ready {
		switch value := s.chunk[i*size:]; {
		case isInt:
			s.ready[i] = int(int32(binary.LittleEndian.Uint32(value)))
		case size == 8:
			s.ready[i] = int(binary.LittleEndian.Uint64(value))
		default:
			s.ready[i] = int(scalar.Get(value))
		}
	}
	return nil
}

// next takes a number, of which one must be left.
func (s *integers) next() (int, error) {
	if len(s.ready) == 0 {
		if err := s.fill(); err != nil {
			return 0, err
		}
	}
	n := s.ready[0]
	s.ready = s.ready[1:]
	s.left--
	return n, nil
}

// take appends so many ids of points.
func (s *integers) take(ids []uint32, count int) ([]uint32, error) {
	for range count {
		id, err := s.next()
		if err != nil {
			return nil, err
		}
		if id < 0 || id > math.MaxUint32 {
			return nil, decode.RefuseLine(s.block.line, "%s uses point %d, which cannot exist", s.block.what, id).Try("Number the points from 0, or export the file again.")
		}
		ids = append(ids, uint32(id))
	}
	return ids, nil
}
