// Package dataset describes what a file of simulation data holds, whatever its format: frames of
// named arrays, on a grid, on points, or on the cells between them. Each subpackage reads one family
// of formats into this form, and package data takes it from there into buffers.
//
// A description holds no values and no open file. Any thread may use it, and several at once.
package dataset

import (
	"io"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/files/decode"
)

// Reader reads the headers of a file of one format. It allocates nothing whose size only a header vouches
// for, and refuses a header that claims more than the file can hold. Its errors need not name the file.
type Reader func(Source) (*File, error)

// File is a file whose frames have been counted.
type File struct {
	Frames   int       // There is one at least.
	Times    []float64 // Each frame has one, unless the file gives none.
	TimeUnit string    // It is empty unless the file states one.
	// Frame describes a frame, counted from 0.
	Frame func(number int) (*Frame, error)

	Others []Source       // These are further files that hold its values.
	Notes  []*fault.Error // These say what has been left out, such as a last frame that is still being written.
}

// Single is a file of one frame.
func Single(f *Frame) *File {
	return &File{Frames: 1, Frame: func(int) (*Frame, error) { return f, nil }}
}

// Frame is what a file holds at one time. It has Points, or arrays with a Grid, or plain arrays.
type Frame struct {
	// Points has the positions, of three components. Their Shape is a list, or a structured grid.
	Points *Array
	// Arrays are in the file's order, and their names differ.
	Arrays []*Array

	// Surface, unless nil, gives each polygon that can be seen from outside, with its cell: those of a
	// mesh, and the outer faces of solid cells. The corners are in range, turn anticlockwise as seen from
	// outside, and are valid during the call. Cells are numbered as the arrays on cells have them.
	Surface func(polygon func(cell int, corners []uint32) error) error
	// Lines, unless nil, gives each chain of segments in the same way.
	Lines func(chain func(cell int, corners []uint32) error) error

	Box   *Box // It is nil unless the file states one.
	Atoms bool // The points are atoms, with the array "type".
}

// Place says what an array has a value for.
type Place int

// These are the places of an array.
const (
	Free     Place = iota // It belongs to no points or cells, as an HDF5 dataset or VTK's field data.
	OnPoints              // These are Points, or the nodes of a grid.
	OnCells
)

// Array is one named array. A reader sets either Open or Scatter.
type Array struct {
	Name   string
	Place  Place
	Scalar elem.Scalar
	// Shape has the axes of the elements, slowest first.
	Shape []int
	// Components is the number of scalars in an element, which vary fastest. It is 0 if the format
	// does not say: the last axis of Shape may then hold components, as in a .npy file.
	Components int
	// ComponentNames, unless nil, are the file's own, such as vx, vy and vz.
	ComponentNames []string

	Grid   *Grid    // It is nil unless the file places the elements evenly in space.
	Unit   string   // It is empty unless the file states one.
	Labels []string // If set, the value n stands for Labels[n-1], as an atom's type stands for "Fe".
	Active bool     // The file marks it as the one to show.
	Minor  bool     // It only describes others, as coordinates, ids and normals do, so it is never the default.

	// Open returns a stream of all the scalars, little-endian and in C order. If the file has more of
	// them than its header says, the stream goes on or fails, and does not hide that.
	Open func() (io.ReadCloser, error)
	// Scatter gives each element once, in any order. The values are valid during the call.
	Scatter func(put func(element int, values []float64) error) error
	// Packed is the number of bytes that compressed values take in the file, and 0 for any others.
	// Before memory is set aside for far more than that, package data unpacks them once to see that they are there.
	Packed int64

	// Refusal is set by Unreadable.
	Refusal error
}

// Unreadable stands for an array that Tandem cannot read, in a file whose other arrays it can.
// Whoever chooses it gets the error.
func Unreadable(name string, why error) *Array {
	open := func() (io.ReadCloser, error) { return nil, why }
	return &Array{Name: name, Scalar: elem.UChar, Shape: []int{0}, Minor: true, Open: open, Refusal: why}
}

// Elements is the product of the Shape.
func (a *Array) Elements() int { return decode.Count(a.Shape) }

// Scalars is the number of values in the stream.
func (a *Array) Scalars() int { return a.Elements() * max(a.Components, 1) }

// Grid places the elements of an array in space.
type Grid struct {
	// Origin is where the first element's value lies: at a node, or in the middle of a cell or a voxel.
	Origin [3]float64
	// Steps lead from one element to the next, along the array's fastest axis first. They may be
	// negative or oblique. An axis that the array lacks has a step all the same.
	Steps [3][3]float64
	// Names, unless empty, are what the file calls the axes, fastest first, with any unit: "lon (degrees_east)".
	Names [3]string
	// Counted says that an axis has no even coordinates, and so counts its cells: upwards, or downwards if its own coordinates descend.
	Counted [3]bool
}

// Aligned returns a grid whose axes are x, y and z.
func Aligned(origin, spacing [3]float64) *Grid {
	return &Grid{Origin: origin, Steps: [3][3]float64{{spacing[0], 0, 0}, {0, spacing[1], 0}, {0, 0, spacing[2]}}}
}

// Box is the cell of a simulation, which may be skewed.
type Box struct {
	Corner [3]float64
	Edges  [3][3]float64 // These three start at the corner.
}

// At returns one of the eight corners. Each of the number's three bits stands for one edge.
func (b *Box) At(corner int) [3]float64 {
	at := b.Corner
	for i, edge := range b.Edges {
		for axis := range at {
			at[axis] += float64(corner>>i&1) * edge[axis]
		}
	}
	return at
}

// Bounds are the lower and the upper corner of the upright box that holds this one.
func (b *Box) Bounds() (low, high [3]float64) {
	low, high = b.Corner, b.Corner
	for corner := range 8 {
		for axis, at := range b.At(corner) {
			low[axis], high[axis] = min(low[axis], at), max(high[axis], at)
		}
	}
	return low, high
}
