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
	nameless bool // The file is in no folder yet, so a kill leaves nothing behind.
	adopted  bool
}

// Create starts a file. The caller calls Commit, CommitAside or Discard.
func Create(path string) (*File, error) {
	t, err := locate(path)
	if err != nil {
		return nil, Explain(path, err)
	}
	f := &File{path: path, target: t}
	switch {
	case t.stream != nil:
		f.file = t.stream
	case t.special():
		f.file, err = os.OpenFile(t.path, os.O_WRONLY, 0)
	default:
		err = f.createBeside()
	}
	if err != nil {
		return nil, Explain(path, err)
	}
	f.buffer = bufio.NewWriterSize(f.file, 1<<16)
	return f, nil
}

// Adopt is Create for contents that another program has written to a temporary file, on the disk
// of the path's target. If the commit fails, the temporary file stays.
func Adopt(temporary, path string) (*File, error) {
	t, err := locate(path)
	if err != nil {
		return nil, Explain(path, err)
	}
	file, err := os.OpenFile(temporary, os.O_WRONLY, 0)
	if err != nil {
		return nil, Explain(path, err)
	}
	return &File{path: path, target: t, file: file, buffer: bufio.NewWriter(file), adopted: true}, nil
}

func (f *File) createBeside() (err error) {
	dir := filepath.Dir(f.target.path)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	f.file = createNameless(dir)
	f.nameless = f.file != nil
	if !f.nameless {
		f.file, err = createIn(dir)
	}
	return err
}

func (f *File) Write(p []byte) (int, error) {
	n, err := f.buffer.Write(p)
	return n, Explain(f.path, err)
}

// Commit puts the file in its place, over any file that is there.
func (f *File) Commit() error {
	_, err := f.commit(false)
	return err
}

// CommitAside is Commit, except that a file that is there gets another name first.
func (f *File) CommitAside() (Earlier, error) { return f.commit(true) }

func (f *File) commit(keepEarlier bool) (earlier Earlier, err error) {
	defer f.Discard()
	if err := f.buffer.Flush(); err != nil || f.target.direct() {
		return earlier, Explain(f.path, err)
	}
	name, err := f.seal()
	if err == nil && keepEarlier {
		earlier, err = SetAside(f.target.path)
	}
	if err == nil {
		err = os.Rename(name, f.target.path)
	}
	if err != nil {
		if f.nameless {
			_ = os.Remove(name) // It may not have got that far.
		}
		earlier.putBack()
		return Earlier{}, Explain(f.path, err)
	}
	return earlier, nil
}

// seal closes the file, once it is on the disk under a temporary name.
func (f *File) seal() (name string, err error) {
	if f.target.info != nil {
		_ = f.file.Chmod(f.target.info.Mode().Perm()) // Some file systems have no modes.
	}
	name = f.file.Name()
	err = f.file.Sync()
	if f.nameless {
		name = temporaryIn(filepath.Dir(f.target.path))
		if err == nil {
			err = giveName(f.file, name)
		}
	}
	return name, errors.Join(err, f.file.Close())
}

// Discard drops what has been written. After Commit it does nothing.
func (f *File) Discard() {
	if f.target.stream == nil {
		_ = f.file.Close()
	}
	if !f.target.direct() && !f.nameless && !f.adopted {
		_ = os.Remove(f.file.Name())
	}
}
