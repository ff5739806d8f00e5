package starter

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"tandem/internal/fault"
)

// create makes a new folder whole or not at all, by filling a hidden one and renaming that.
func create(dir string, files map[string][]byte) error {
	pos, parent := fault.Pos{File: dir}, filepath.Dir(dir)
	if _, err := os.Lstat(dir); err == nil {
		return fault.Inputf(pos, "this exists already").Try("Choose another name, or move it away.")
	}
	draft := filepath.Join(parent, ".tandem-"+rand.Text()+".tmp")
	err := os.Mkdir(draft, 0o777)
	if errors.Is(err, fs.ErrNotExist) {
		return fault.Inputf(pos, "there is no folder %s", parent).Try("Make it first, or choose another place.")
	}
	if err != nil {
		return cannotWrite(dir, err)
	}
	defer func() { _ = os.RemoveAll(draft) }() // After the rename there is nothing left to remove.
	if err := fill(draft, files); err != nil {
		return cannotWrite(dir, err)
	}
	// Rename refuses to replace a folder that has appeared meanwhile.
	if err := os.Rename(draft, dir); err != nil {
		return cannotWrite(dir, err)
	}
	return nil
}

func cannotWrite(dir string, err error) error {
	if cause := errors.Unwrap(err); cause != nil {
		err = cause // The outer error names the hidden folder.
	}
	return fault.Failedf("cannot write the folder: %v", err).At(fault.Pos{File: dir}).Try("Choose a place where you may write, and that has room.")
}

func fill(dir string, files map[string][]byte) error {
	for name, contents := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(path, contents, 0o666); err != nil {
			return err
		}
	}
	return nil
}
