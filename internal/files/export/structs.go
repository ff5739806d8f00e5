package export

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"tandem/internal/elem"
	"tandem/internal/files/data"
)

// Part returns the field that is one part of each of f's structs. It shares f's contents.
func (f Field) Part(part elem.Field) Field {
	f.stride = f.elementStride()
	f.Name, f.Type, f.lengths = part.Name, part.Type, part.Lengths
	f.offset += part.Offset
	if t, isValue := part.Value(); isValue {
		f.Type, f.lengths = t, nil
	}
	return f
}

// elementStride is the number of bytes from one element to the next.
func (f Field) elementStride() int {
	if f.stride != 0 {
		return f.stride
	}
	return f.Type.Size()
}

// element describes one of the field's elements.
func (f Field) element() elem.Field {
	return elem.Field{Name: f.Name, Type: f.Type, Lengths: f.lengths}
}

// isComposite reports whether an element is a struct or an array, and not one scalar or vector.
func (f Field) isComposite() bool { return f.Type.Struct != nil || f.lengths != nil }

// flattened replaces structs and arrays by the values in them, for a format that has only those.
// It leaves out a value that has been named before.
func flattened(fields []Field) (flat []Field) {
	named := map[string]bool{}
	for _, f := range fields {
		for value := range f.element().Values() {
			if named[value.Name] {
				continue
			}
			named[value.Name] = true
			if f.isComposite() {
				member := f.Part(value)
				member.isMember = true
				flat = append(flat, member)
			} else {
				flat = append(flat, f)
			}
		}
	}
	return flat
}

// span is some of the bytes of an element.
type span struct{ offset, size int }

// spans are the bytes of an element that are not padding.
func (f Field) spans() (spans []span) {
	for value := range f.element().Values() {
		t, _ := value.Value()
		next := span{f.offset + value.Offset, t.Width * t.Scalar.Size()}
		if last := len(spans) - 1; last >= 0 && spans[last].offset+spans[last].size == next.offset {
			spans[last].size += next.size
		} else {
			spans = append(spans, next)
		}
	}
	return spans
}

// writeRecords writes a .npy file of structs, or of a part of each. It leaves out all padding, whose
// bytes are arbitrary, so the file is the same for any compiler's layout.
func writeRecords(w io.Writer, f Field) error {
	element := f.element()
	if err := data.WriteNPYPreamble(w, numpyType(f.Type), slices.Concat(f.Axes, numpyShape(element))); err != nil {
		return err
	}
	spans := f.spans()
	const chunkBytes = 1 << 20
	stride := f.elementStride()
	var packed []byte
	for chunk := range slices.Chunk(f.Contents, max(chunkBytes/stride, 1)*stride) {
		packed = packed[:0]
		for record := range slices.Chunk(chunk, stride) {
			for _, s := range spans {
				packed = append(packed, record[s.offset:][:s.size]...)
			}
		}
		if _, err := w.Write(packed); err != nil {
			return err
		}
	}
	return nil
}

// numpyType writes a scalar's type, or a struct's list of fields, as a .npy header has it.
func numpyType(t elem.Type) string {
	if t.Struct == nil {
		return data.NPYType(t.Scalar)
	}
	var fields []string
	for _, f := range t.Struct.Fields {
		var shape strings.Builder
		for _, n := range numpyShape(f) {
			fmt.Fprintf(&shape, "%d, ", n)
		}
		fields = append(fields, fmt.Sprintf("(%s, %s, (%s))", strconv.QuoteToASCII(f.Name), numpyType(f.Type), &shape))
	}
	return "[" + strings.Join(fields, ", ") + "]"
}

// numpyShape gives the axes of a field's arrays, and one more for a vector's components.
func numpyShape(f elem.Field) []int {
	if f.Type.Width > 1 {
		return append(slices.Clone(f.Lengths), f.Type.Width)
	}
	return f.Lengths
}
