package export

import (
	"io"
	"math"
	"regexp"
	"slices"

	"tandem/internal/elem"
	"tandem/internal/files/data"
)

// Bytes is the size of a whole buffer's contents.
func (f Field) Bytes() int64 {
	return int64(max(f.Planes, 1)) * int64(f.count()) * int64(f.Type.Size())
}

// Shape is that of a whole buffer's .npy file.
func (f Field) Shape() []int {
	shape := slices.Concat(f.Axes, numpyShape(f.element()))
	if f.Planes > 0 {
		return slices.Insert(shape, 0, f.Planes)
	}
	return shape
}

// DType is the type of a whole buffer's .npy file: NumPy's name, or for a struct a list of each field's name, type and shape.
// With an origin, the file may have another of 8 bytes.
func (f Field) DType() any {
	switch {
	case f.shifted() && !f.Type.Scalar.Real() && f.Unit <= 1:
		return data.NPYName(elem.Long)
	case f.shifted():
		return data.NPYName(elem.Double)
	}
	return dtypeOf(f.Type)
}

func dtypeOf(t elem.Type) any {
	if t.Struct == nil {
		return data.NPYName(t.Scalar)
	}
	var fields []any
	for _, f := range t.Struct.Fields {
		fields = append(fields, []any{f.Name, dtypeOf(f.Type), append([]int{}, numpyShape(f)...)})
	}
	return fields
}

// typeWords matches all that tells two of NumPy's types apart, however a writer spells them.
var typeWords = regexp.MustCompile(`[\pL\pN_<>]+|[\[\]]`)

func sameType(a, b string) bool {
	return slices.Equal(typeWords.FindAllString(a, -1), typeWords.FindAllString(b, -1))
}

// ReadNPY is the inverse of writing a whole buffer to a .npy file. It reads such a file from r, and writes the
// contents to w, a part at a time. It refuses any other type or shape, since it converts nothing.
func (f Field) ReadNPY(w io.Writer, r io.Reader) error {
	array, err := data.OpenNPYStream(r)
	if err != nil {
		return err
	}
	if !slices.Equal(array.Shape, f.Shape()) {
		return refuse("%s has the shape %s, and the array has %s", f.Name, data.Tuple(f.Shape()), data.Tuple(array.Shape)).
			Try("Give every element, with the slowest axis first and a vector's components last.")
	}
	size, unpack, err := f.unpacker(array.Type)
	if err != nil {
		return err
	}
	values, err := array.Values(size / f.valuesInElement())
	if err != nil {
		return err
	}
	const chunkBytes = 1 << 18
	perChunk := max(1, chunkBytes/size)
	left := max(f.Planes, 1) * f.count()
	packed := make([]byte, min(left, perChunk)*size)
	for ; left > 0; left -= perChunk {
		chunk := packed[:min(left, perChunk)*size]
		if _, err := io.ReadFull(values, chunk); err != nil {
			return data.StreamError(err)
		}
		stored, err := unpack(chunk)
		if err != nil {
			return err
		}
		if _, err := w.Write(stored); err != nil {
			return err
		}
	}
	return array.End()
}

// valuesInElement is how many of an array's values make one element.
func (f Field) valuesInElement() int { return max(f.Type.Width, 1) }

// unpacker takes the type of an array, as its header has it. It gives the size of an element there, and a function
// that turns such elements into stored ones. What that gives is valid until its next call.
func (f Field) unpacker(given string) (size int, unpack func(packed []byte) ([]byte, error), err error) {
	if f.shifted() {
		return f.unshifter(given)
	}
	if want := numpyType(f.Type); !sameType(given, want) {
		return 0, nil, refuse("%s holds %s, and the array's type is %.200s", f.Name, f.Type, given).Try("Convert it first: a.astype(%s).", want)
	}
	spans := f.spans()
	for _, s := range spans {
		size += s.size
	}
	stride := f.Type.Size()
	if size == stride {
		return size, func(packed []byte) ([]byte, error) { return packed, nil }, nil
	}
	var stored []byte
	return size, func(packed []byte) ([]byte, error) {
		bytes := len(packed) / size * stride
		stored = slices.Grow(stored[:0], bytes)[:bytes]
		for element := range slices.Chunk(stored, stride) {
			for _, s := range spans {
				packed = packed[copy(element[s.offset:][:s.size], packed):]
			}
		}
		return stored, nil
	}, nil
}

// unshifter is unpacker for a field with an origin, which it subtracts.
func (f Field) unshifter(given string) (size int, unpack func(packed []byte) ([]byte, error), err error) {
	wide := []elem.Scalar{elem.Double, elem.Long, elem.ULong}
	i := slices.IndexFunc(wide, func(s elem.Scalar) bool { return sameType(given, data.NPYType(s)) })
	if i < 0 {
		return 0, nil, refuse("%s has an origin, so its values take 8 bytes, and the array's type is %.200s", f.Name, given).Try("Convert it first: a.astype('%s').", f.DType())
	}
	from, to := wide[i], f.Type.Scalar
	size = f.Type.Width * from.Size()
	return size, func(packed []byte) ([]byte, error) {
		stored := make([]byte, len(packed)/size*f.Type.Size())
		for element := range slices.Chunk(stored, f.Type.Size()) {
			for c := range f.Type.Width {
				origin := f.Origin.Of(c)
				n := data.Sum(from.GetNumber(packed), elem.Number{-origin[0], -origin[1]})
				if f.Unit > 1 {
					n = elem.FromFloat(math.Round(n.Float() * f.Unit))
				}
				if err := to.PutNumber(element[c*to.Size():], n); err != nil {
					return nil, refuse("%s, less its origin %s: %v", f.Name, data.List(f.Origin.At), err).Try("Give values that the buffer's type can hold.")
				}
				packed = packed[from.Size():]
			}
		}
		return stored, nil
	}, nil
}
