package output

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Earlier is a file or a folder that was renamed to make way for an output. The zero Earlier
// stands for none, and its methods do nothing.
type Earlier struct {
	Was, Is string
}

// SetAside renames what is at path, if anything is. The new name keeps the extension, so that
// the file still opens, and has a prefix, so that patterns such as run-*.checkpoint leave it out.
func SetAside(path string) (Earlier, error) {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return Earlier{}, nil
	}
	dir, name := filepath.Split(path)
	for n := 1; ; n++ {
		aside := fmt.Sprintf("%searlier-%d-%s", dir, n, name)
		if _, err := os.Lstat(aside); err == nil {
			continue
		}
		if err := os.Rename(path, aside); err != nil {
			return Earlier{}, Explain(path, err)
		}
		return Earlier{Was: path, Is: aside}, nil
	}
}

// Exists reports whether anything was set aside.
func (e Earlier) Exists() bool { return e.Is != "" }

// String tells the user where the file is.
func (e Earlier) String() string {
	return fmt.Sprintf("%s: the earlier file is kept as %s", e.Was, e.Is)
}

// Drop removes the earlier file, once the output has taken its place for good.
func (e Earlier) Drop() {
	if e.Exists() {
		_ = os.RemoveAll(e.Is) // A file that stays is no loss.
	}
}

// Keep leaves the earlier file where it is, and gives it back. If the new file starts with all
// of the earlier one, there is nothing to keep, and Keep gives the zero Earlier.
func (e Earlier) Keep() Earlier {
	if e.Exists() && startsWith(e.Was, e.Is) {
		e.Drop()
		return Earlier{}
	}
	return e
}

func (e Earlier) putBack() {
	if e.Exists() {
		_ = os.Rename(e.Is, e.Was) // At worst it keeps its new name.
	}
}

// startsWith reports whether the file at path starts with all the bytes of the file at prefix.
func startsWith(path, prefix string) bool {
	whole, err := os.Open(path)
	if err != nil {
		return false
	}
	defer whole.Close()
	start, err := os.Open(prefix)
	if err != nil {
		return false
	}
	defer start.Close()
	_, err = io.Copy(comparer{whole}, start)
	return err == nil
}

// comparer is a writer that accepts only the bytes that its reader gives.
type comparer struct{ expected io.Reader }

func (c comparer) Write(p []byte) (int, error) {
	expected := make([]byte, len(p))
	if _, err := io.ReadFull(c.expected, expected); err != nil {
		return 0, err
	}
	if !bytes.Equal(p, expected) {
		return 0, errors.New("the files differ")
	}
	return len(p), nil
}
