// Package data reads arrays, tables, pictures and meshes from users' files, and writes buffers back.
package data

import (
	"io"
	"slices"
	"strings"
	"sync/atomic"

	"tandem/internal/elem"
	"tandem/internal/fault"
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

	name  string
	open  Opener
	parse parser
	fine  atomic.Pointer[bool] // It is nil until the values have been read; see IsFine.
}

// Header is what is known of a file without its values.
type Header struct {
	Kind    Kind
	Shape   []int       // The slowest axis is first. A single value has no axes.
	Scalar  elem.Scalar // It is double if the columns differ in type.
	Columns []string    // These are the columns' names, if the file has any.
	Default []int       // These are the columns of x, y and z, as far as the file has them.
	Text    []int       // These columns of a table hold no numbers.
	Faces   bool        // The file has faces, and so can be read as a mesh too.
	Grey    bool        // The file is a picture without colour.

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

// Open reads the header of a file that needs no options.
func Open(name string, open Opener) (*Array, error) { return Options{}.Open(name, open) }

// Open reads the header of the file called name, whose extension tells the format.
func (o Options) Open(name string, open Opener) (*Array, error) {
	return o.OpenPart(name, open, Part{})
}

func openWith(name string, open Opener, parse parser) (*Array, error) {
	a := &Array{name: name, open: open, parse: parse}
	err := a.withContents(func(c contents) error {
		a.Header = c.Header
		return nil
	})
	if err != nil {
		return nil, err
	}
	return a, nil
}

// otherFormats are refused by name. As tables they would be misread, or get a puzzling message.
const otherFormats = ".obj .off .gltf .glb .vtk .vti .vtp .vtu .msh .step .stp .pdb .gro .pgm .ppm .svg .json .xml .html .toml .cl " +
	".xls .xlsx .ods .parquet .h5 .hdf5 .nc .mat .fits .las .laz .nii .nrrd .dcm .tif .tiff .bmp .gif .webp .exr .gz .zip"

const formatsRemedy = "Tandem reads .npy, .ply, .stl, .png, .jpg, tables of text such as .csv, and raw binary."

// parser picks the format for an extension in lower case.
func (o Options) parser(extension string) parser {
	among := func(list string) bool { return slices.Contains(strings.Fields(list), extension) }
	switch {
	case among(".npy .npz"):
		return parseNPY
	case among(".ply"):
		return parsePLYTable
	case among(".stl"):
		return parseSTLTable
	case among(".png .jpg .jpeg"):
		return parsePicture
	case o.Raw.Width > 0 && !among(".csv .tsv .xyz .txt"):
		return o.parseRaw
	case among(otherFormats):
		return func(io.Reader, int64) (contents, error) {
			return contents{}, decode.Refuse("%s is not a format that Tandem reads", extension).Try("Export it as another. " + formatsRemedy)
		}
	}
	return o.parseTable(extension == ".tsv")
}

// withContents opens and parses the file, and keeps it open while use runs.
func (a *Array) withContents(use func(contents) error) error {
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

// count returns the number of scalars in an array of this shape.
func count(shape []int) int {
	n := 1
	for _, axis := range shape {
		n *= axis
	}
	return n
}
