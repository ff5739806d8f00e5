// Package output writes files whole or not at all.
package output

import (
	"bufio"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"tandem/internal/fault"
)

// Write puts what fill writes at path, creating missing folders and following a symbolic link.
// On failure the earlier file stays whole. A device, a pipe or the process's own standard
// output cannot be replaced, and is written directly. A *fault.Error from fill is returned as it is.
func Write(path string, fill func(io.Writer) error) error {
	t, err := locate(path)
	switch {
	case err != nil:
	case t.stream != nil:
		err = buffered(t.stream, fill)
	case t.special():
		err = overwrite(t.path, fill)
	default:
		err = replace(t, fill)
	}
	return explain(path, err)
}

// Check finds, before a long run, what would make Write fail at its end. It leaves nothing behind.
func Check(path string) error {
	t, err := locate(path)
	// Opening a pipe would block, and closing it would end its reader.
	if err != nil || t.stream != nil || t.special() {
		return explain(path, err)
	}
	f, err := createIn(nearestFolder(t.path))
	if err == nil {
		err = errors.Join(f.Close(), os.Remove(f.Name()))
	}
	return explain(path, err)
}

func buffered(f *os.File, fill func(io.Writer) error) error {
	w := bufio.NewWriterSize(f, 1<<16)
	if err := fill(w); err != nil {
		return err
	}
	return w.Flush()
}

func overwrite(path string, fill func(io.Writer) error) error {
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(buffered(f, fill), f.Close())
}

func replace(t target, fill func(io.Writer) error) error {
	dir := filepath.Dir(t.path)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	f, err := createIn(dir)
	if err != nil {
		return err
	}
	defer func() { // both do nothing after the rename
		_ = f.Close()
		_ = os.Remove(f.Name())
	}()
	if t.info != nil {
		_ = f.Chmod(t.info.Mode().Perm()) // some file systems have no modes
	}
	if err := buffered(f, fill); err != nil {
		return err
	}
	if err := errors.Join(f.Sync(), f.Close()); err != nil {
		return err
	}
	return os.Rename(f.Name(), t.path)
}

// createIn differs from os.CreateTemp in leaving the file's mode to the umask.
func createIn(dir string) (*os.File, error) {
	return os.OpenFile(filepath.Join(dir, ".tandem-"+rand.Text()+".tmp"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
}

// explain words err for the user, who knows path and not the temporary file.
func explain(path string, err error) error {
	if _, worded := errors.AsType[*fault.Error](err); worded || err == nil {
		return err
	}
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err
	} else if e, ok := errors.AsType[*os.LinkError](err); ok {
		err = e.Err
	}
	fix := "Choose another path."
	switch {
	case errors.Is(err, errFolder):
		fix = "Name a file inside it."
	case errors.Is(err, syscall.ENOTDIR):
		fix = "A part of the path is a file, not a folder. Choose another path."
	case errors.Is(err, fs.ErrPermission):
		fix = "Choose a place where you may write, or change the permissions."
	case errors.Is(err, syscall.ENOSPC):
		fix = "Free some space, or choose another disk."
	}
	return fault.Failedf("cannot write the file: %v", err).At(fault.Pos{File: path}).Try("%s", fix)
}
