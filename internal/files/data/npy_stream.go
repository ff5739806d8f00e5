package data

import (
	"io"
	"math"

	"tandem/internal/fault"
	"tandem/internal/files/decode"
)

// NPYStream is a .npy file that can be read only once, such as the body of a request.
type NPYStream struct {
	Type  string // It is as the header has it: a name in quotes, or a list of fields.
	Shape []int

	r     io.Reader
	array npyArray
}

// OpenNPYStream reads the header. Its errors have no place.
func OpenNPYStream(r io.Reader) (*NPYStream, error) {
	a, err := readNPYArray(r, math.MaxInt64)
	if err != nil {
		return nil, StreamError(err)
	}
	return &NPYStream{Type: a.descr, Shape: a.shape, r: r, array: a}, nil
}

// Values gives them in C order. Each has so many bytes. The caller has checked that the shape fits in memory.
func (s *NPYStream) Values(size int) (io.Reader, error) {
	values, err := s.array.inCOrder(struct{ io.Reader }{s.r}, size)
	return values, StreamError(err)
}

// End refuses a stream that goes on after its values.
func (s *NPYStream) End() error {
	if n, err := io.CopyN(io.Discard, s.r, 1); n == 0 && decode.IsEOF(err) {
		return nil
	} else if err != nil {
		return err
	}
	return decode.Refuse("more bytes follow the %s values that the header counts", Tuple(s.Shape)).Try("Send one array.")
}

// StreamError words an end that has come too soon. Any other error stays as it is.
func StreamError(err error) error {
	if decode.IsEOF(err) {
		return fault.Inputf(fault.Pos{}, "the array ends too soon").Try("Send all the bytes that numpy.save writes.")
	}
	return err
}
