// Package data reads users' files into buffers. A path is a Series of frames, and a Selection of one frame
// is an Array. Tables, pictures, .npy, PLY and STL are parsed here, and the formats of named arrays under package dataset.
package data

import (
	"io"
	"sync/atomic"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/files/dataset"
	"tandem/internal/files/decode"
)

// Kind is the sort of thing that a file holds.
type Kind string

// The values of the kinds are the words that messages use for them.
const (
	NumPy     Kind = "a NumPy array"
	Raw       Kind = "raw binary"
	Table     Kind = "a table"
	Vertices  Kind = "a PLY or STL file"
	Triangles Kind = "the faces of a mesh"
	Picture   Kind = "a picture"
	Stored    Kind = "an array"               // It is one of several in an archive, and is like a NumPy array.
	Arrays    Kind = "a file of named arrays" // Their components are its columns, along a last axis.
)

// Options say what a file cannot say for itself. Each format ignores the options of the others.
type Options struct {
	// Raw is the type of the elements of raw binary, which have no padding.
	Raw elem.Type
	// RawShape has the axes of raw binary, slowest first. If it is nil, the file is one list.
	RawShape  []int
	BigEndian bool
	// Skip is the number of bytes of raw binary, or of lines of a table, to pass over.
	Skip int

	// Separator and Decimal are a table's marks, or 0 to detect them. A blank as the separator
	// stands for any run of blanks and tabs.
	Separator, Decimal byte
	// If Fills is set, a table's empty cells get the value Missing.
	Fills   bool
	Missing float64
}

// Array is a data file whose header has been read.
type Array struct {
	Header
	// Warn, unless nil, is called when a Read leaves values out or rounds them noticeably.
	Warn func(*fault.Error)
	// Round makes rounding that spoils the values a warning, and no error.
	Round bool

	name string
	// A file of one array has these, and is parsed whenever it is read.
	open       Opener
	parse      parser
	meshParser meshParser
	// Any other has these.
	described *contents
	reader    *frameReader

	fine atomic.Pointer[bool] // It is nil until the values have been read; see IsFine.
}

// Header is what is known of a file without its values.
type Header struct {
	Kind    Kind
	Shape   []int       // The slowest axis is first. A single value has no axes.
	Scalar  elem.Scalar // It is double if the columns differ in type.
	Columns []string    // These are the columns' names, if the file has any.
	Default []int       // These are the columns of x, y and z, as far as the file has them.
	Text    []int       // These columns of a table hold no numbers.
	Grey    bool        // The file is a picture without colour.

	// These are for one of a file's named arrays.
	Name      string
	Planes    [][]int // These are the columns of each plane, if the buffer has some and the file has an array for each.
	Placement *Placement
	Box       *dataset.Box

	hasFaces func() bool
	// arrays has the names of the columns of each array that a PLY file's comments list.
	arrays map[string][]string
	tagged bool // The first column only marks the rows as points.
	// withUnits are the columns in Text whose cells are numbers with a unit, such as "2 kg".
	withUnits []int
	// ambiguity, unless nil, says why a table of two columns may be one column with decimal commas.
	ambiguity *fault.Error
}

// contents is an open file's header, and the way to its values. A format sets values or readInto.
type contents struct {
	Header
	// values returns a stream of all the scalars, little-endian and in C order. It is called once at most.
	values func() (io.Reader, error)
	// mixed is set if the columns differ in type. It describes each row of the stream.
	mixed record
	// readInto decodes only the columns that a sink wants, and stores them in it.
	readInto func(*sink) error
}

// parser reads the header of a file of size bytes, and refuses one that promises more than that.
type parser func(r io.Reader, size int64) (contents, error)

// Open reads the header of the first frame of a file that needs no options.
func Open(name string, open Opener) (*Array, error) { return Options{}.Open(name, open) }

// Open reads the header of the first frame of the file called name.
func (o Options) Open(name string, open Opener) (*Array, error) {
	series, err := OpenSeries(Request{Source: dataset.Source{Name: name, Open: open}, Options: o})
	if err != nil {
		return nil, err
	}
	return series.Open(Selection{})
}

// HasFaces reports whether the rows are the vertices of a mesh, as which the file can be read too.
func (h Header) HasFaces() bool { return h.hasFaces != nil && h.hasFaces() }

// IsBare reports whether the file is an array that names nothing, so that its last axis may be one of
// space or may hold components.
func (h Header) IsBare() bool { return h.Kind == NumPy || h.Kind == Raw || h.Kind == Stored }

// withContents opens and parses the file, and keeps it open while use runs.
func (a *Array) withContents(use func(contents) error) error {
	if a.described != nil {
		return decode.InFile(a.name, use(*a.described))
	}
	return withFile(a.name, a.open, func(r io.Reader, size int64) error {
		c, err := a.parse(r, size)
		if err != nil {
			return err
		}
		return use(c)
	})
}

func (a *Array) warn(e *fault.Error) {
	if a.Warn != nil {
		a.Warn(e.At(fault.Pos{File: a.name, Line: e.Pos.Line}))
	}
}
