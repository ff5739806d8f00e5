// Package data reads arrays and meshes from users' files, and writes buffers back as arrays.
package data

import (
	"io"

	"tandem/internal/elem"
)

// Array is a data file whose header has been read.
type Array struct {
	Shape   []int       // slowest axis first; empty for a single value
	Scalar  elem.Scalar // double where the columns differ in type
	Columns []string    // the columns' names, where the format has them
	Default []int       // the columns to take when the user picks none; nil for all

	name  string
	open  Opener
	parse parser
}

// contents is what a format makes of a file.
type contents struct {
	shape    []int
	scalar   elem.Scalar
	columns  []string
	defaults []int
	// mixed, unless nil, has each column's type, in which values gives it.
	mixed record
	// values gives the scalars, little-endian and in C order. It is called once at most.
	values func() (io.Reader, error)
}

// parser reads the header of a file of size bytes, and refuses one that promises more than that.
type parser func(r io.Reader, size int64) (contents, error)

// Open reads the header of the file called name, whose extension tells the format.
func Open(name string, open Opener) (*Array, error) {
	parse, err := byExtension(name, "data", map[string]parser{".npy": parseNPY, ".ply": parsePLYTable})
	if err != nil {
		return nil, err
	}
	a := &Array{name: name, open: open, parse: parse}
	err = a.visit(func(c contents) error {
		a.Shape, a.Scalar, a.Columns, a.Default = c.shape, c.scalar, c.columns, c.defaults
		return nil
	})
	if err != nil {
		return nil, err
	}
	return a, nil
}

// visit keeps the file open while use runs.
func (a *Array) visit(use func(contents) error) error {
	return withFile(a.name, a.open, func(r io.Reader, size int64) error {
		c, err := a.parse(r, size)
		if err != nil {
			return err
		}
		return use(c)
	})
}

// count is the number of scalars in an array of this shape.
func count(shape []int) int {
	n := 1
	for _, axis := range shape {
		n *= axis
	}
	return n
}
