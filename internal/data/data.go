// Package data reads arrays from users' files into the bytes of buffers, and writes them back.
package data

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"tandem/internal/elem"
	"tandem/internal/fault"
)

// Opener opens a file from its start. It is called for the header, and again for each Read.
type Opener func() (fs.File, error)

// Array is a data file whose header has been read.
type Array struct {
	Shape   []int // slowest axis first; empty for a single value
	Scalar  elem.Scalar
	Columns []string // the columns' names, where the format has them

	name  string
	open  Opener
	parse parser
}

// contents is what a format makes of a file.
type contents struct {
	shape   []int
	scalar  elem.Scalar
	columns []string
	// values gives the scalars, little-endian and in C order. It is called once at most.
	values func() (io.Reader, error)
}

// parser reads the header of a file of size bytes, and refuses one that promises more than that.
type parser func(r io.Reader, size int64) (contents, error)

// formats has the parser for each extension.
func formats() map[string]parser {
	return map[string]parser{".npy": parseNPY}
}

// Open reads the header of the file called name, whose extension tells the format.
func Open(name string, open Opener) (*Array, error) {
	a := &Array{name: name, open: open, parse: formats()[strings.ToLower(filepath.Ext(name))]}
	if a.parse == nil {
		known := strings.Join(slices.Sorted(maps.Keys(formats())), ", ")
		return nil, a.blame(refuse("cannot tell the format from the extension %q", filepath.Ext(name)).
			Try("The data formats are: %s.", known))
	}
	err := a.visit(func(c contents) error {
		a.Shape, a.Scalar, a.Columns = c.shape, c.scalar, c.columns
		return nil
	})
	if err != nil {
		return nil, err
	}
	return a, nil
}

// visit keeps the file open while use runs.
func (a *Array) visit(use func(contents) error) error {
	f, err := a.open()
	if err != nil {
		return a.blame(err)
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return a.blame(err)
	}
	if !info.Mode().IsRegular() {
		return a.blame(refuse("this is not a regular file").Try("Name a file, not a folder or a pipe."))
	}
	c, err := a.parse(f, info.Size())
	if err != nil {
		return a.blame(err)
	}
	return a.blame(use(c))
}

// refuse reports bad input, for blame to place.
func refuse(format string, args ...any) *fault.Error {
	return fault.Inputf(fault.Pos{}, format, args...)
}

// blame makes err an error about the file.
func (a *Array) blame(err error) error {
	if err == nil {
		return nil
	}
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = refuse("the file ends too soon").Try("Save or copy it again.")
	} else if _, worded := errors.AsType[*fault.Error](err); !worded {
		err = refuse("cannot read the file: %v", err).Try("Check the path and its permissions.")
	}
	return fault.Locate(err, fault.Pos{File: a.name})
}

// count is the number of scalars in an array of this shape.
func count(shape []int) int {
	n := 1
	for _, axis := range shape {
		n *= axis
	}
	return n
}
