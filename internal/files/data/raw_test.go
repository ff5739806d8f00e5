package data

import (
	"testing"

	"tandem/internal/elem"
	"tandem/internal/files/decode"
)

func TestRawSizeMustBeExact(t *testing.T) {
	short := elem.Type{Scalar: elem.UShort, Width: 1}
	for want, o := range map[string]Options{
		"25 bytes are too few for (5, 3) of ushort": {Raw: short, RawShape: []int{3, 5}},
		"too few":         {Raw: short, RawShape: []int{1 << 40, 1 << 40, 1 << 40}},
		"read.skip = 13":  {Raw: short, RawShape: []int{2, 3}, Skip: 1},
		"leave 1 of its":  {Raw: short},
		"leaves no ushor": {Raw: short, Skip: 24},
	} {
		_, err := o.Open("a.raw", inMemory(make([]byte, 25)))
		wantRefusal(t, err, want)
	}
}

// FuzzRaw holds that what is accepted accounts for every byte, and reads or is refused by element.
func FuzzRaw(f *testing.F) {
	f.Add(make([]byte, 26), uint8(18), uint8(9), 2, 3, 2, 2, true)
	f.Add([]byte("twelve bytes"), uint8(56), uint8(2), 0, 0, 0, 0, false)
	types := elem.Types()
	f.Fuzz(func(t *testing.T, file []byte, from, to uint8, x, y, z, skip int, big bool) {
		o := Options{Raw: types[int(from)%len(types)], Skip: max(skip, 0), BigEndian: big}
		for _, n := range []int{z, y, x} {
			if n > 0 {
				o.RawShape = append(o.RawShape, n)
			}
		}
		a, err := o.Open("a.raw", inMemory(file))
		if err == nil {
			if o.Skip+decode.Count(a.Shape)*a.Scalar.Size() != len(file) {
				t.Fatalf("accepted %v of %s in %d bytes", a.Shape, a.Scalar, len(file))
			}
			layout := whole(types[int(to)%len(types)].Scalar, o.Raw.Width)
			err = a.Read(make([]byte, decode.Count(a.Shape)/o.Raw.Width*layout.Type.Size()), layout)
		}
		if err != nil {
			wantRefusal(t, err, "a.raw")
		}
	})
}
