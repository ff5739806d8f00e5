package checkpoint

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"strings"

	"tandem/internal/fault"
	"tandem/internal/files/output"
)

// File is a checkpoint whose header is sound, and whose size is what the header says.
type File struct {
	Header
	io.Closer

	path    string
	source  io.ReaderAt
	offsets []int64 // Each buffer's contents start at one of these.
}

// Open reads the header of the checkpoint at path. The caller closes it.
func Open(path string) (*File, error) {
	f := &File{path: path}
	// Opening a pipe would block.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, f.refuse("this is not a plain file").Try("Name the file that --checkpoint wrote.")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, f.unreadable(err)
	}
	f.source, f.Closer = file, file
	info, err := file.Stat()
	if err == nil {
		err = f.parse(info.Size())
	}
	if err != nil {
		_ = file.Close()
		return nil, err
	}
	return f, nil
}

// ReadHeader is Open for the header alone.
func ReadHeader(path string) (*Header, error) {
	f, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return &f.Header, nil
}

func (f *File) parse(size int64) error {
	lead := make([]byte, min(size, int64(leadBytes)))
	if err := f.readAt(lead, 0); err != nil {
		return err
	}
	if !strings.HasPrefix(magic, string(lead[:min(len(lead), len(magic))])) {
		return f.refuse("this is not a checkpoint").Try("Name a file that --checkpoint wrote. To start a buffer from data, use --load NAME=FILE.")
	}
	if len(lead) < leadBytes {
		return f.short(size, "its header")
	}
	f.Format = int(binary.LittleEndian.Uint32(lead[len(magic):]))
	if f.Format < 1 || f.Format > format {
		return f.refuse("the checkpoint has format %d, and this Tandem reads formats 1 to %d", f.Format, format).Try("Update Tandem. If none newer wrote it, the file is damaged.")
	}
	length := int64(binary.LittleEndian.Uint32(lead[len(magic)+4:]))
	end := int64(leadBytes) + length
	switch {
	case length > maxHeader:
		return f.damaged("its header claims %s", fault.Bytes(length))
	case end+sumBytes > size:
		return f.short(size, "its header")
	}
	head := make([]byte, end+sumBytes)
	if err := f.readAt(head, 0); err != nil {
		return err
	}
	if crc32.ChecksumIEEE(head[:end]) != binary.LittleEndian.Uint32(head[end:]) {
		return f.damaged("its header fails its checksum")
	}
	if f.decode(head[leadBytes:end]) != nil || !f.plausible() {
		return f.damaged("its header makes no sense")
	}
	return f.locate(end+sumBytes, size)
}

// locate finds the buffers' contents, which must fill the rest of the file.
func (f *File) locate(offset, size int64) error {
	seen := map[string]bool{}
	for _, b := range f.Buffers {
		switch {
		case b.Bytes < 0 || seen[b.Name]:
			return f.damaged("its header makes no sense")
		case b.Bytes > size-offset-sumBytes:
			return f.short(size, "the buffer "+b.Name)
		}
		f.offsets = append(f.offsets, offset)
		seen[b.Name] = true
		offset += b.Bytes + sumBytes
	}
	if offset < size {
		return f.damaged("it goes on for %s past its end", fault.Count(int(size-offset), "byte"))
	}
	return nil
}

// Contents has use read all of a buffer. What it has read is good only if there is no error.
func (f *File) Contents(buffer int, use func(io.Reader) error) error {
	b, offset := f.Buffers[buffer], f.offsets[buffer]
	var t tally
	if err := use(io.TeeReader(io.NewSectionReader(f.source, offset, b.Bytes), &t)); err != nil {
		if _, ofFile := errors.AsType[*fs.PathError](err); ofFile || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
			return f.unreadable(err)
		}
		return err
	}
	sum, err := f.checksum(buffer)
	if err != nil {
		return err
	}
	if t.bytes != b.Bytes || t.sum != sum {
		return f.damaged("the buffer %s fails its checksum", b.Name)
	}
	return nil
}

// AsGiven reports whether a buffer still has the contents that the scene gave it.
func (f *File) AsGiven(buffer int) bool {
	given := f.Buffers[buffer].Given
	sum, err := f.checksum(buffer) // Contents meets the same error.
	return err == nil && given != nil && *given == sum
}

func (f *File) checksum(buffer int) (uint32, error) {
	var sum [sumBytes]byte
	err := f.readAt(sum[:], f.offsets[buffer]+f.Buffers[buffer].Bytes)
	return binary.LittleEndian.Uint32(sum[:]), err
}

func (f *File) readAt(p []byte, offset int64) error {
	if n, err := f.source.ReadAt(p, offset); n < len(p) {
		return f.unreadable(err)
	}
	return nil
}

func (f *File) refuse(format string, args ...any) *fault.Error {
	return fault.Inputf(fault.Pos{File: f.path}, format, args...)
}

const copyAgain = "If it is a copy, copy it again. Otherwise resume from an earlier one."

func (f *File) short(size int64, part string) error {
	return f.refuse("the checkpoint is cut short: it ends in %s, after %s", part, fault.Count(int(size), "byte")).Try(copyAgain)
}

func (f *File) damaged(format string, args ...any) error {
	return f.refuse("the checkpoint is damaged: "+format, args...).Try(copyAgain)
}

func (f *File) unreadable(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err
	}
	return f.refuse("cannot read the checkpoint: %v", err).Try("Check the path and its permissions.")
}

// Is reports whether a file starts as a checkpoint does.
func Is(path string) bool {
	if !output.IsFile(path) {
		return false
	}
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	start := make([]byte, len(output.CheckpointMagic))
	_, err = io.ReadFull(f, start)
	return err == nil && string(start) == output.CheckpointMagic
}
