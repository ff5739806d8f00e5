package data

import (
	"encoding/binary"
	"fmt"
	"io"
	"slices"
	"strings"

	"tandem/internal/elem"
)

// WriteNPY writes the elements in src as a NumPy file. shape has their axes, slowest first.
// A vector adds an axis for its components, without the padding of a vector of 3.
func WriteNPY(w io.Writer, t elem.Type, shape []int, src []byte) error {
	if count(shape)*t.Size() != len(src) {
		return fmt.Errorf("data: %d bytes are not %s elements of %s", len(src), tuple(shape), t)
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
	for chunk := range slices.Chunk(src, chunkBytes) {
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
	_, err := w.Write(npyPreamble(t.Scalar, shape))
	return err
}

// npyPreamble returns a version 1 header, padded so that the values start at a multiple of 64 bytes.
func npyPreamble(s elem.Scalar, shape []int) []byte {
	order := "<"
	if s.Size() == 1 {
		order = "|"
	}
	header := fmt.Sprintf("{'descr': '%s%s', 'fortran_order': False, 'shape': %s, }", order, npyCode(s), tuple(shape))
	header += strings.Repeat(" ", 63-(10+len(header))%64) + "\n"
	lead := binary.LittleEndian.AppendUint16([]byte(npyMagic+"\x01\x00"), uint16(len(header)))
	return append(lead, header...)
}
