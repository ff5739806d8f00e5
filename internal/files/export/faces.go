package export

import (
	"encoding/binary"
	"io"
	"math"
	"slices"

	"tandem/internal/elem"
	"tandem/internal/fault"
)

// Faces joins positions into triangles, as a mesh layer does.
type Faces struct {
	// Indices has three integers for each triangle, as vectors or one by one. Without it, positions of two
	// axes are a sheet, and in any others every three are a triangle.
	Indices *Field
	// Count is how many of the triangles are in use, from the first on. It may be more than there are.
	Count int
}

// HoldsTriples reports whether each element is three integers, as a triangle's indices are.
func (f Field) HoldsTriples() bool {
	return !f.isComposite() && f.Type.Width == 3 && !f.Type.Scalar.Real()
}

// Total is the number of triangles, in use or not.
func (m Faces) Total(positions Field) int {
	switch {
	case m.Indices != nil:
		return max(m.Indices.Planes, 1) * m.Indices.count() * m.Indices.Type.Width / 3
	case len(positions.Axes) == 2:
		return 2 * (positions.Axes[0] - 1) * (positions.Axes[1] - 1)
	}
	return positions.count() / 3
}

// corners returns a function that gives a triangle's vertices. They need not exist.
func (m Faces) corners(positions Field) func(triangle int) [3]int {
	switch {
	case m.Indices != nil:
		return m.Indices.triples()
	case len(positions.Axes) == 2:
		return sheetCorners(positions.Axes[1])
	}
	return func(triangle int) [3]int { return [3]int{3 * triangle, 3*triangle + 1, 3*triangle + 2} }
}

// sheetCorners cuts each square as stitch in kernels/engine/mesh.cl does.
func sheetCorners(width int) func(triangle int) [3]int {
	return func(triangle int) [3]int {
		square := triangle / 2
		first := square/(width-1)*width + square%(width-1)
		if triangle%2 == 0 {
			return [3]int{first, first + 1, first + width}
		}
		return [3]int{first + width, first + 1, first + width + 1}
	}
}

// triples returns a function that gives three of a field's integers. One that is too large for an index is negative.
func (f Field) triples() func(triangle int) [3]int {
	perCorner, perTriangle := f.Type.Scalar.Size(), f.elementStride()
	if f.Type.Width == 1 {
		perCorner, perTriangle = f.elementStride(), 3*f.elementStride()
	}
	index := func(src []byte) int { return int(f.Type.Scalar.Get(src)) }
	if f.Type.Scalar.Size() == 8 {
		index = func(src []byte) int { return int(binary.LittleEndian.Uint64(src)) }
	}
	return func(triangle int) [3]int {
		src := f.Contents[f.offset+triangle*perTriangle:]
		return [3]int{index(src), index(src[perCorner:]), index(src[2*perCorner:])}
	}
}

// triangles are those of a mesh that go into a file.
type triangles struct {
	corners func(triangle int) [3]int
	kept    []bool // It says of each triangle in use whether it is written.
	count   int    // So many are.
}

// trianglesOf leaves out what a mesh layer does not draw: a triangle with an index out of range, on
// which other programs crash, or with a corner that is not finite.
func trianglesOf(positions Field) triangles {
	faces := positions.Faces
	t := triangles{corners: faces.corners(positions), kept: make([]bool, min(faces.Count, faces.Total(positions)))}
	finite := finitePoints(positions)
	exists := func(vertex int) bool { return vertex >= 0 && vertex < len(finite) && finite[vertex] }
	for i := range t.kept {
		c := t.corners(i)
		if exists(c[0]) && exists(c[1]) && exists(c[2]) {
			t.kept[i] = true
			t.count++
		}
	}
	return t
}

func finitePoints(positions Field) []bool {
	finite := slices.Repeat([]bool{true}, positions.count())
	for _, c := range asXYZ(arraysOf([]Field{positions})[0].columns) {
		for i := range finite {
			finite[i] = finite[i] && math.Abs(c.scalar.Get(c.from[i*c.stride:])) < math.Inf(1)
		}
	}
	return finite
}

// write writes each triangle as prefix and three indices, of the type int or long.
func (t triangles) write(w io.Writer, prefix []byte, index elem.Scalar) error {
	size := index.Size()
	var chunk []byte
	for first := 0; first < len(t.kept); first += chunkRows {
		chunk = chunk[:0]
		for i := first; i < min(first+chunkRows, len(t.kept)); i++ {
			if !t.kept[i] {
				continue
			}
			chunk = append(chunk, prefix...)
			for _, vertex := range t.corners(i) {
				chunk = appendIndex(chunk, vertex, size)
			}
		}
		if _, err := w.Write(chunk); err != nil {
			return err
		}
	}
	return nil
}

// appendIndex appends an integer of size bytes. A little-endian int is the start of a long.
func appendIndex(to []byte, index, size int) []byte {
	return binary.LittleEndian.AppendUint64(to, uint64(index))[:len(to)+size]
}

// splitCells parts a mesh's fields into those of its vertices and those of its triangles.
// A field that could be either is the vertices'.
func splitCells(fields []Field) (points, cells []Field) {
	positions := fields[0]
	for _, f := range fields {
		if positions.Faces != nil && !slices.Equal(f.Axes, positions.Axes) && f.count() == positions.Faces.Total(positions) {
			cells = append(cells, f)
		} else {
			points = append(points, f)
		}
	}
	return points, cells
}

// checkMeshSizes refuses a field that is neither the vertices' nor the triangles'.
func checkMeshSizes(fields []Field) *fault.Error {
	positions := fields[0]
	points, _ := splitCells(fields)
	err := checkSameSize(points)
	if err != nil && positions.Faces != nil {
		return err.Try("Beside a mesh's positions, name buffers of their size or, in a .vtp file, with an element for each of its %s.",
			fault.Count(positions.Faces.Total(positions), "triangle"))
	}
	return err
}
