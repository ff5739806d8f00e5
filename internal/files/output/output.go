// Package output writes files so that none is lost. A file appears whole or not at all, and an
// Owner decides which files may be written.
package output

import (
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
	_, err := write(path, fill, false)
	return err
}

// WriteAside is Write, except that a file that is there gets another name first.
func WriteAside(path string, fill func(io.Writer) error) (Earlier, error) {
	return write(path, fill, true)
}

func write(path string, fill func(io.Writer) error, keepEarlier bool) (Earlier, error) {
	f, err := Create(path)
	if err != nil {
		return Earlier{}, err
	}
	defer f.Discard()
	if err := fill(f); err != nil {
		return Earlier{}, Explain(path, err)
	}
	return f.commit(keepEarlier)
}

// Check finds, before a long run, what would make Write fail at its end. It leaves nothing behind.
func Check(path string) error {
	t, err := locate(path)
	// Opening a pipe would block, and closing it would end its reader.
	if err != nil || t.direct() {
		return Explain(path, err)
	}
	f, err := createIn(nearestFolder(t.path))
	if err == nil {
		err = errors.Join(f.Close(), os.Remove(f.Name()))
	}
	return Explain(path, err)
}

// createIn differs from os.CreateTemp in leaving the file's mode to the umask.
func createIn(dir string) (*os.File, error) {
	return os.OpenFile(temporaryIn(dir), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
}

func temporaryIn(dir string) string { return filepath.Join(dir, ".tandem-"+rand.Text()+".tmp") }

// Explain words an error in writing path for the user, who knows nothing of temporary files.
func Explain(path string, err error) error {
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
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		fix = "Free some space, or choose another disk."
	}
	return fault.Failedf("cannot write the file: %v", err).At(fault.Pos{File: path}).Try("%s", fix)
}
