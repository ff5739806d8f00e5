package output

import (
	"bufio"
	"errors"
	"os"
	"path/filepath"
)

// File is an output that is being written. Its path shows nothing of it before Commit.
type File struct {
	path     string
	target   target
	file     *os.File
	buffer   *bufio.Writer
	nameless bool // it is in no folder yet, so a kill leaves nothing behind
}

// Create is Write for an output that grows during a run. The caller calls Commit or Discard.
func Create(path string) (*File, error) {
	t, err := locate(path)
	f := &File{path: path, target: t, file: t.stream}
	switch {
	case err != nil || t.stream != nil:
	case t.special():
		f.file, err = os.OpenFile(t.path, os.O_WRONLY, 0)
	default:
		err = f.createBeside()
	}
	if err != nil {
		return nil, explain(path, err)
	}
	f.buffer = bufio.NewWriterSize(f.file, 1<<16)
	return f, nil
}

func (f *File) createBeside() (err error) {
	dir := filepath.Dir(f.target.path)
	if err = os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	f.file = createNameless(dir)
	if f.nameless = f.file != nil; !f.nameless {
		f.file, err = createIn(dir)
	}
	if err == nil && f.target.info != nil {
		_ = f.file.Chmod(f.target.info.Mode().Perm()) // some file systems have no modes
	}
	return err
}

// Direct reports whether the path is a device, a pipe or a standard stream, which gets each write as it comes.
func (f *File) Direct() bool { return f.target.stream != nil || f.target.special() }

// Name is a path by which another program can write the contents in this one's place.
func (f *File) Name() string { return f.file.Name() }

func (f *File) Write(p []byte) (int, error) {
	n, err := f.buffer.Write(p)
	return n, explain(f.path, err)
}

// Commit puts the file in its place.
func (f *File) Commit() error {
	defer f.Discard()
	err := f.buffer.Flush()
	if err != nil || f.Direct() {
		return explain(f.path, err)
	}
	name := f.file.Name()
	if err = f.file.Sync(); err == nil && f.nameless {
		name = temporaryIn(filepath.Dir(f.target.path))
		err = giveName(f.file, name)
	}
	if err = errors.Join(err, f.file.Close()); err == nil {
		err = os.Rename(name, f.target.path)
	}
	if err != nil && f.nameless {
		_ = os.Remove(name) // if it got that far
	}
	return explain(f.path, err)
}

// Discard drops what has been written. After Commit it does nothing.
func (f *File) Discard() {
	if f.target.stream == nil {
		_ = f.file.Close()
	}
	if !f.Direct() && !f.nameless {
		_ = os.Remove(f.file.Name())
	}
}
