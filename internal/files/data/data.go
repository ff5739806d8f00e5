// Package data reads arrays, tables, pictures and meshes from users' files, and writes buffers back.
package data

import (
	"io"
	"path/filepath"
	"slices"
	"strings"

	"tandem/internal/elem"
	"tandem/internal/fault"
)

// Kind is the sort of thing that a file holds.
type Kind string

// The kinds, as messages name them.
const (
	NumPy    Kind = "a NumPy array"
	Raw      Kind = "raw binary"
	Table    Kind = "a table"
	Vertices Kind = "a PLY or STL file"
	Picture  Kind = "a picture"
)

// Options say what a file cannot say for itself. Each format ignores those of the others.
type Options struct {
	Raw       elem.Type // of raw binary's elements, which are packed
	RawShape  []int     // slowest axis first; nil for one list
	BigEndian bool
	Skip      int // bytes of raw binary, or lines of a table

	Separator, Decimal byte // of a table; 0 to find out. A blank stands for any run of blanks and tabs
	Fills              bool // Missing stands in for a table's empty cells
	Missing            float64
}

// Array is a data file whose header has been read.
type Array struct {
	Header
	// Warn, unless nil, is told what a Read leaves out or blurs.
	Warn func(*fault.Error)

	name  string
	open  Opener
	parse parser
}

// Header is what is known of a file without its values.
type Header struct {
	Kind    Kind
	Shape   []int       // slowest axis first; empty for a single value
	Scalar  elem.Scalar // double where the columns differ in type
	Columns []string    // the columns' names, where the file has them
	Default []int       // the columns of x, y and z, as far as it has them
	Text    []int       // the columns of a table that hold no numbers
	Faces   bool        // it is a mesh too
	Grey    bool        // a picture without colour

	doubt *fault.Error // why a table of two columns may be one
}

// contents is what a format makes of a file.
type contents struct {
	Header
	// mixed, unless nil, has each column's type, in which values gives it.
	mixed record
	// values gives the scalars, little-endian and in C order. It is called once at most.
	values func() (io.Reader, error)
	// pour, in place of values, is for a format that makes only the numbers that are wanted.
	pour func(*sink) error
}

// parser reads the header of a file of size bytes, and refuses one that promises more than that.
type parser func(r io.Reader, size int64) (contents, error)

// Open reads the header of a file that needs no options.
func Open(name string, open Opener) (*Array, error) { return Options{}.Open(name, open) }

// Open reads the header of the file called name, whose extension tells the format.
func (o Options) Open(name string, open Opener) (*Array, error) {
	a := &Array{name: name, open: open, parse: o.parser(strings.ToLower(filepath.Ext(name)))}
	err := a.visit(func(c contents) error {
		a.Header = c.Header
		return nil
	})
	if err != nil {
		return nil, err
	}
	return a, nil
}

// otherFormats would be misread as tables, or deserve a better word than that they are not text.
const otherFormats = ".obj .off .gltf .glb .vtk .vti .vtp .vtu .msh .step .stp .pdb .gro .pgm .ppm .svg .json .xml .html .toml .cl " +
	".xls .xlsx .ods .parquet .h5 .hdf5 .nc .mat .fits .las .laz .nii .nrrd .dcm .tif .tiff .bmp .gif .webp .exr .gz .zip"

const formatsRemedy = "Tandem reads .npy, .ply, .stl, .png, .jpg, tables of text such as .csv, and raw binary."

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
			return contents{}, refuse("%s is not a format that Tandem reads", extension).Try("Export it as another. " + formatsRemedy)
		}
	}
	return o.parseTable(extension == ".tsv")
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

func (a *Array) warn(e *fault.Error) {
	if a.Warn != nil {
		a.Warn(e.At(fault.Pos{File: a.name, Line: e.Pos.Line}))
	}
}

// count is the number of scalars in an array of this shape.
func count(shape []int) int {
	n := 1
	for _, axis := range shape {
		n *= axis
	}
	return n
}
