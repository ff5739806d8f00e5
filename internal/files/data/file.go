package data

import (
	"io"
	"io/fs"

	"tandem/internal/files/decode"
)

// Opener opens a file from its start. An Array calls it for the header, and again for each Read.
type Opener func() (fs.File, error)

// withFile keeps the file open while use runs, and adds the file's name to any error.
func withFile(name string, open Opener, use func(r io.Reader, size int64) error) error {
	f, err := open()
	if err != nil {
		return decode.InFile(name, err)
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return decode.InFile(name, err)
	}
	if !info.Mode().IsRegular() {
		return decode.InFile(name, decode.Refuse("this is not a regular file").Try("Name a file, not a folder or a pipe."))
	}
	return decode.InFile(name, use(f, info.Size()))
}
