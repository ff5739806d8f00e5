package data

import (
	"errors"
	"io"
	"io/fs"

	"tandem/internal/fault"
)

const cutShortRemedy = "The file is cut short. Save or copy it again."

// Opener opens a file from its start. An Array calls it for the header, and again for each Read.
type Opener func() (fs.File, error)

// withFile keeps the file open while use runs, and adds the file's name to any error.
func withFile(name string, open Opener, use func(r io.Reader, size int64) error) error {
	f, err := open()
	if err != nil {
		return inFile(name, err)
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return inFile(name, err)
	}
	if !info.Mode().IsRegular() {
		return inFile(name, refuse("this is not a regular file").Try("Name a file, not a folder or a pipe."))
	}
	return inFile(name, use(f, info.Size()))
}

// refuse reports bad input. inFile adds the file's name later.
func refuse(format string, args ...any) *fault.Error {
	return refuseLine(0, format, args...)
}

// refuseLine reports bad input on a line. inFile adds the file's name later.
func refuseLine(line int, format string, args ...any) *fault.Error {
	return fault.Inputf(fault.Pos{Line: line}, format, args...)
}

// inFile turns err into an error for the user about the file called name.
func inFile(name string, err error) error {
	if err == nil {
		return nil
	}
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err
	}
	e, forUser := errors.AsType[*fault.Error](err)
	if isEOF(err) {
		e = refuse("the file ends too soon").Try("Save or copy it again.")
	} else if !forUser {
		e = refuse("cannot read the file: %v", err).Try("Check the path and its permissions.")
	}
	return fault.Locate(e, fault.Pos{File: name, Line: e.Pos.Line})
}

func isEOF(err error) bool { return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) }
