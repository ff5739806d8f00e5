package data

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"tandem/internal/elem"
	"tandem/internal/files/decode"
)

// WriteNPY writes the elements in src as a NumPy file. shape has their axes, slowest first.
// A vector adds an axis for its components, without the padding of a vector of 3.
func WriteNPY(w io.Writer, t elem.Type, shape []int, src []byte) error {
	if decode.Count(shape)*t.Size() != len(src) {
		return fmt.Errorf("data: %d bytes are not %s elements of %s", len(src), Tuple(shape), t)
	}
	if err := WriteNPYHeader(w, t, shape); err != nil {
		return err
	}
	if t.Width == t.Lanes() {
		_, err := w.Write(src)
		return err
	}
	used := t.Width * t.Scalar.Size()
	var packed []byte
	for chunk := range slices.Chunk(src, decode.ChunkBytes) {
		packed = packed[:0]
		for element := range slices.Chunk(chunk, t.Size()) {
			packed = append(packed, element[:used]...)
		}
		if _, err := w.Write(packed); err != nil {
			return err
		}
	}
	return nil
}

// WriteNPYHeader writes what comes before the elements, which must follow without padding.
func WriteNPYHeader(w io.Writer, t elem.Type, shape []int) error {
	if t.Width > 1 {
		shape = append(slices.Clone(shape), t.Width)
	}
	return WriteNPYPreamble(w, NPYType(t.Scalar), shape)
}

// NPYName is NumPy's name for a scalar's type, with the byte order.
func NPYName(s elem.Scalar) string {
	if s.Size() == 1 {
		return "|" + npyCode(s)
	}
	return "<" + npyCode(s)
}

// NPYType is a scalar's type as a .npy header has it, with its quotes.
func NPYType(s elem.Scalar) string { return "'" + NPYName(s) + "'" }

// WriteNPYPreamble writes a header for any type of NumPy's, padded so that the values start at a
// multiple of 64 bytes. It has version 1 unless it is too long for that.
func WriteNPYPreamble(w io.Writer, descr string, shape []int) error {
	header := fmt.Sprintf("{'descr': %s, 'fortran_order': False, 'shape': %s, }", descr, Tuple(shape))
	version, lengthBytes := byte(1), 2
	if len(header) > math.MaxUint16-64 {
		version, lengthBytes = 2, 4
	}
	lead := append([]byte(npyMagic), version, 0)
	header += strings.Repeat(" ", 63-(len(lead)+lengthBytes+len(header))%64) + "\n"
	lead = append(lead, binary.LittleEndian.AppendUint32(nil, uint32(len(header)))[:lengthBytes]...)
	_, err := w.Write(append(lead, header...))
	return err
}
