package data

import (
	"bytes"
	"encoding/binary"
	"io"
	"math"

	"tandem/internal/fault"
	"tandem/internal/files/decode"
)

const (
	stlHeaderBytes = 84 // The header is free text, and then the number of triangles.
	stlFacetBytes  = 50 // A facet is a normal, three corners, and two bytes of no agreed meaning.
	stlRemedy      = "Export it again as STL."
)

// parseSTL tells binary from text by the file's size, since many binary files start with "solid" too.
func parseSTL(m *meshBuilder, r io.Reader, size int64) error {
	file := decode.NewLineReader(r, size)
	lead, err := file.Peek(int(min(size, stlHeaderBytes+stlFacetBytes)))
	if err != nil {
		return err
	}
	// A binary file of the wrong size should not be refused as bad text.
	leadText, err := io.ReadAll(decode.WithoutBOM(bytes.NewReader(lead)))
	if err != nil {
		return err
	}
	isText := bytes.IndexByte(leadText, 0) < 0
	if size < stlHeaderBytes {
		if isText {
			return parseSTLText(m, decode.NewLines(decode.WithoutBOM(file), size))
		}
		return io.ErrUnexpectedEOF
	}
	triangles := int64(binary.LittleEndian.Uint32(lead[stlHeaderBytes-4:]))
	switch spare := size - stlHeaderBytes - triangles*stlFacetBytes; {
	case spare != 0 && isText:
		return parseSTLText(m, decode.NewLines(decode.WithoutBOM(file), size))
	case spare < 0:
		return decode.Refuse("the header promises %d triangles, but only %s follow", triangles, fault.Bytes(size-stlHeaderBytes)).
			Try(decode.CutShortRemedy)
	case spare >= stlFacetBytes: // Fewer bytes may be padding.
		return decode.Refuse("the header counts %d triangles, but the file has room for %d", triangles, triangles+spare/stlFacetBytes).
			Try(stlRemedy)
	case 3*triangles > maxVertices:
		return tooManyVertices(3 * triangles)
	}
	return parseSTLBinary(m, file, int(triangles))
}

func parseSTLBinary(m *meshBuilder, r io.Reader, triangles int) error {
	if _, err := io.CopyN(io.Discard, r, stlHeaderBytes); err != nil {
		return err
	}
	m.Positions = make([][3]float32, 0, 3*triangles)
	facet := make([]byte, stlFacetBytes)
	for range triangles {
		if _, err := io.ReadFull(r, facet); err != nil {
			return err
		}
		for corner := 1; corner <= 3; corner++ {
			var p [3]float64
			for axis := range p {
				p[axis] = float64(math.Float32frombits(binary.LittleEndian.Uint32(facet[12*corner+4*axis:])))
			}
			if err := m.addVertex(p, 0); err != nil {
				return err
			}
		}
	}
	m.Triangles = separateTriangles(triangles)
	return nil
}

// separateTriangles makes a triangle of each three vertices in turn.
func separateTriangles(triangles int) [][3]uint32 {
	all := make([][3]uint32, triangles)
	for i := range all {
		first := uint32(3 * i)
		all[i] = [3]uint32{first, first + 1, first + 2}
	}
	return all
}
