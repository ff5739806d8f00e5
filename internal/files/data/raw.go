package data

import (
	"fmt"
	"io"
	"slices"

	"tandem/internal/fault"
	"tandem/internal/files/decode"
)

// parseRaw requires the file's size to be exact, which is the only check that raw binary allows.
func (o Options) parseRaw(r io.Reader, size int64) (contents, error) {
	element, body := int64(o.Raw.Width*o.Raw.Scalar.Size()), size-int64(o.Skip)
	if body < element {
		return contents{}, decode.Refuse("the file has %s, which leaves no %s after the %d to skip", fault.Count(int(size), "byte"), o.Raw, o.Skip).Try(decode.CutShortRemedy)
	}
	shape := slices.Clone(o.RawShape)
	if shape == nil {
		shape = []int{int(body / element)}
	}
	fastestFirst := slices.Clone(shape) // A scene writes a size in this order.
	slices.Reverse(fastestFirst)
	asked := Tuple(fastestFirst)
	if !decode.HasRoomFor(body, shape, int(element)) {
		return contents{}, decode.Refuse("its %d bytes are too few for %s of %s", body, asked, o.Raw).Try("Check read.raw and read.size, and that the file is whole.")
	}
	if spare := body - int64(decode.Count(shape))*element; spare > 0 {
		return contents{}, decode.Refuse("%s of %s leave %d of its bytes over", asked, o.Raw, spare).
			Try("Check read.raw and read.size. If the file starts with a header, %s.", HowTo("skip", fmt.Sprint(int64(o.Skip)+spare)))
	}
	if o.Raw.Width > 1 {
		shape = append(shape, o.Raw.Width)
	}
	return contents{Header: Header{Kind: Raw, Shape: shape, Scalar: o.Raw.Scalar}, values: func() (io.Reader, error) {
		if _, err := io.CopyN(io.Discard, r, int64(o.Skip)); err != nil {
			return nil, err
		}
		if o.BigEndian {
			return decode.Swapped(r, o.Raw.Scalar.Size()), nil
		}
		return r, nil
	}}, nil
}
