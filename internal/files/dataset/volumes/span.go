package volumes

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"

	"tandem/internal/fault"
	"tandem/internal/files/dataset"
	"tandem/internal/files/decode"
)

// span reads a run of the stored scalars, little-endian. It has one file open at a time.
type span struct {
	io.Reader
	voxels    *voxels
	next, end int64 // These count the decoded bytes of all the parts.

	file    io.Closer // It is nil between parts.
	decoded io.Reader
	words   *wordCounter // It is nil unless the encoding is text.
}

// span returns a reader of so many scalars, from the first on.
func (v *voxels) span(first, count int) *span {
	size := v.scalar.Size()
	s := &span{voxels: v, next: int64(first) * int64(size), end: int64(first+count) * int64(size)}
	s.Reader = readerFunc(s.readStored)
	if v.bigEndian && v.encoding != textEncoding {
		s.Reader = decode.Swapped(s.Reader, size)
	}
	return s
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

// readStored reads the decoded bytes in the file's own byte order.
func (s *span) readStored(p []byte) (int, error) {
	if s.next == s.end {
		return 0, io.EOF
	}
	share := s.voxels.shareBytes()
	current, at := s.voxels.parts[s.next/share], s.next%share
	left := min(share-at, s.end-s.next)
	if s.file == nil {
		if err := s.openPart(current, at, at+left); err != nil {
			s.close()
			return 0, decode.InFile(current.src.Name, err)
		}
	}
	p = p[:min(int64(len(p)), left)]
	n, err := io.ReadFull(s.decoded, p)
	at += int64(n)
	if err != nil {
		err = s.voxels.explain(err, at)
	} else if at == share {
		err = s.checkEnd()
		s.close()
	}
	if err != nil {
		return 0, decode.InFile(current.src.Name, err) // With a full p, io.ReadFull would drop the error.
	}
	s.next += int64(n)
	return n, nil
}

// openPart gets ready to read a part's decoded bytes between two offsets.
func (s *span) openPart(p part, from, to int64) error {
	v := s.voxels
	file, err := p.src.From(p.offset)
	if err != nil {
		return err
	}
	s.file = file
	switch v.encoding {
	case rawEncoding:
		s.decoded = io.NewSectionReader(file, from, to-from)
		return nil
	case textEncoding:
		s.words = &wordCounter{r: afterBOM(file)}
		s.decoded = decode.Words(s.words, v.scalar, int(to)/v.scalar.Size(), "the volume")
	case hexEncoding:
		s.decoded, err = v.encoding.decoder(afterBOM(file))
	default:
		s.decoded, err = v.encoding.decoder(file)
	}
	if err == nil {
		_, err = io.CopyN(io.Discard, s.decoded, p.lead)
	}
	if err != nil {
		return v.explain(err, 0)
	}
	if skipped, err := io.CopyN(io.Discard, s.decoded, from); err != nil {
		return v.explain(err, skipped)
	}
	return nil
}

func afterBOM(file dataset.Section) io.Reader {
	var head [len(bom)]byte
	if n, _ := file.ReadAt(head[:], 0); bytes.Equal(head[:n], []byte(bom)) { // If reading fails, it fails again for the values.
		return io.NewSectionReader(file, int64(n), file.Size())
	}
	return file
}

// checkEnd reads on after a part's last voxel, which checks a checksum and finds any surplus.
func (s *span) checkEnd() error {
	var hasMore bool
	var err error
	if s.words != nil {
		hasMore, err = s.words.exceeds(s.voxels.share)
	} else {
		_, err = io.ReadFull(s.decoded, make([]byte, 1))
		hasMore = err == nil
	}
	switch {
	case hasMore:
		return decode.Refuse("the volume has more than the %d values that its header accounts for", s.voxels.share).Try(surplusRemedy)
	case decode.IsEOF(err) || errors.Is(err, gzip.ErrHeader): // Padding after gzip data looks like a bad second member.
		return nil
	}
	return s.voxels.explain(err, s.voxels.shareBytes())
}

func (s *span) close() {
	if s.file != nil {
		_ = s.file.Close() // Nothing was written.
		s.file = nil
	}
}

// explain words an error that came after so many decoded bytes of a part.
func (v *voxels) explain(err error, done int64) error {
	_, isWorded := errors.AsType[*fault.Error](err)
	_, isOfDisk := errors.AsType[*fs.PathError](err)
	switch {
	case isWorded || isOfDisk:
		return err
	case decode.IsEOF(err):
		return cutShort(done, v.shareBytes())
	}
	return decode.Refuse("the volume's %s data is damaged: %v", v.encoding, err).Try("Check the encoding in the header, or save or copy the file again.")
}
