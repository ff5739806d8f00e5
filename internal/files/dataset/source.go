package dataset

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"tandem/internal/files/decode"
)

// Source is a file that can be opened any number of times.
type Source struct {
	Name string // It is the path, for messages and for libraries that open files themselves.
	Open func() (fs.File, error)
}

// OnDisk is the file at a path.
func OnDisk(path string) Source {
	return Source{Name: path, Open: func() (fs.File, error) { return os.Open(path) }}
}

// Beside resolves a path that is written in the file.
func (s Source) Beside(path string) Source {
	if filepath.IsAbs(path) {
		return OnDisk(path)
	}
	return OnDisk(filepath.Join(filepath.Dir(s.Name), filepath.FromSlash(path)))
}

// Section is a part of an open file.
type Section struct {
	*io.SectionReader
	io.Closer
}

// From opens the file from a byte on. The errors of opening name the file.
func (s Source) From(offset int64) (Section, error) {
	f, err := s.Open()
	if err != nil {
		return Section{}, decode.InFile(s.Name, err)
	}
	info, err := f.Stat()
	at, canSeek := f.(io.ReaderAt)
	if err == nil && (!canSeek || !info.Mode().IsRegular()) {
		err = decode.Refuse("this is not a regular file").Try("Name a file, not a folder or a pipe.")
	}
	if err != nil {
		_ = f.Close() // Nothing was written.
		return Section{}, decode.InFile(s.Name, err)
	}
	return Section{io.NewSectionReader(at, offset, max(info.Size()-offset, 0)), f}, nil
}

// Stream is for an Array's Open. It opens the file from a byte on, and has decoder make a stream of that.
// Closing the stream closes the file.
func (s Source) Stream(offset int64, decoder func(*io.SectionReader) (io.Reader, error)) (io.ReadCloser, error) {
	section, err := s.From(offset)
	if err != nil {
		return nil, err
	}
	r, err := decoder(section.SectionReader)
	if err != nil {
		_ = section.Close() // Nothing was written.
		return nil, err
	}
	return struct {
		io.Reader
		io.Closer
	}{r, section}, nil
}
