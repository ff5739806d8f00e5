package data

import (
	"encoding/binary"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/files/decode"
)

const (
	npyMagic     = "\x93NUMPY"
	npyMaxHeader = 1 << 20
	npyRemedy    = "Write it with numpy.save."
)

// npyCode is NumPy's name for s, without the byte order.
func npyCode(s elem.Scalar) string {
	kind := "i"
	if s.Real() {
		kind = "f"
	} else if s.Unsigned() {
		kind = "u"
	}
	return kind + strconv.Itoa(s.Size())
}

// npyArray is what a header says.
type npyArray struct {
	descr   string // It is as the header has it: a name in quotes, or a list of fields.
	shape   []int
	fortran bool
	offset  int64 // The values start here.
}

func readNPYArray(r io.Reader, size int64) (npyArray, error) {
	header, offset, err := npyHeader(r, size)
	if err != nil {
		return npyArray{}, err
	}
	descr := npyField(header, "descr", `(['"][^'"]+['"]|\[.*\])`)
	rest := strings.Replace(header, descr, "", 1) // A struct's fields may have the names of the header's keys.
	shape, fortran, ok := npyLayout(rest)
	if descr == "" || !ok {
		return npyArray{}, damagedNPYHeader(header)
	}
	return npyArray{descr, shape, fortran, offset}, nil
}

func (a npyArray) isStructured() bool { return a.descr[0] == '[' }

func (a npyArray) equals(b npyArray) bool {
	return a.descr == b.descr && a.fortran == b.fortran && slices.Equal(a.shape, b.shape)
}

// checkSize refuses a file of size bytes that does not hold just the array, whose values have width bytes each.
func (a npyArray) checkSize(size int64, width int, what string) error {
	if !decode.HasRoomFor(size-a.offset, a.shape, width) {
		return decode.Refuse("the header promises %s %s, but only %s follow", Tuple(a.shape), what, fault.Bytes(size-a.offset)).
			Try(decode.CutShortRemedy)
	}
	if spare := size - a.offset - int64(decode.Count(a.shape)*width); spare >= 64 { // Fewer bytes may be padding.
		return decode.Refuse("%s follow the %s %s that the header counts", fault.Bytes(spare), Tuple(a.shape), what).
			Try("Save one array to a file. If it was appended to, its header must count the new rows.")
	}
	return nil
}

// inCOrder gives the values of width bytes that follow the header in r.
func (a npyArray) inCOrder(r io.Reader, width int) (io.Reader, error) {
	if !a.fortran || len(a.shape) < 2 {
		return r, nil
	}
	return transpose(r, a.offset, a.shape, width)
}

func parseNPY(r io.Reader, size int64) (contents, error) {
	a, err := readNPYArray(r, size)
	if err != nil {
		return contents{}, err
	}
	return a.plain(r, size)
}

// plain gives the contents of an array of numbers, whose header has been read from r.
func (a npyArray) plain(r io.Reader, size int64) (contents, error) {
	descr := a.descr[1 : len(a.descr)-1]
	scalar, width, err := npyScalar(descr)
	if err != nil {
		return contents{}, err
	}
	if err := a.checkSize(size, width, "values of "+string(scalar)); err != nil {
		return contents{}, err
	}
	values := func() (io.Reader, error) {
		stream, err := a.inCOrder(r, width)
		if err != nil {
			return nil, err
		}
		return npyScalars(stream, descr, decode.Count(a.shape))
	}
	return contents{Header: Header{Kind: NumPy, Shape: a.shape, Scalar: scalar}, values: values}, nil
}

// npyScalars turns so many numbers of one of NumPy's types into little-endian scalars.
func npyScalars(r io.Reader, descr string, n int) (io.Reader, error) {
	scalar, width, err := npyScalar(descr)
	if err != nil {
		return nil, err
	}
	if descr[0] == '>' {
		r = decode.Swapped(r, width)
	}
	if width > scalar.Size() {
		return narrowLongDoubles(r, n, width)
	}
	return r, nil
}

// npyHeader returns the header's Python dictionary, and where the values start.
func npyHeader(r io.Reader, size int64) (header string, offset int64, err error) {
	var lead [12]byte
	if _, err := io.ReadFull(r, lead[:min(size, 8)]); err != nil {
		return "", 0, err
	}
	switch version := lead[6]; {
	case string(lead[:6]) != npyMagic:
		return "", 0, decode.Refuse("this is not a NumPy file").Try(npyRemedy)
	case version == 1:
		offset = 10
	case version == 2 || version == 3:
		offset = 12
	default:
		return "", 0, decode.Refuse("NumPy format version %d is unknown", version).Try("Save it as version 1, 2 or 3.")
	}
	if _, err := io.ReadFull(r, lead[8:offset]); err != nil {
		return "", 0, err
	}
	length := int64(binary.LittleEndian.Uint32(lead[8:]))
	offset += length
	if offset > size {
		return "", 0, io.ErrUnexpectedEOF
	}
	if length > npyMaxHeader {
		return "", 0, decode.Refuse("the NumPy header is damaged: it claims %s", fault.Bytes(length)).Try(npyRemedy)
	}
	text := make([]byte, length)
	_, err = io.ReadFull(r, text)
	return string(text), offset, err
}

// npyField returns the value of a key in the header, or "". value is a pattern with one group.
// Writers differ in their quotes, their spaces and the order of the keys.
func npyField(header, key, value string) string {
	if m := regexp.MustCompile(`['"]` + key + `['"]\s*:\s*` + value).FindStringSubmatch(header); m != nil {
		return m[1]
	}
	return ""
}

// npyLayout reads a header's shape, and whether the values are in Fortran's order.
func npyLayout(header string) (shape []int, fortran, ok bool) {
	order := npyField(header, "fortran_order", `(True|False)`)
	shape, ok = npyShape(npyField(header, "shape", `(\([^()]*\))`))
	return shape, order == "True", ok && order != ""
}

func damagedNPYHeader(header string) error {
	return decode.Refuse("the NumPy header is damaged: %.100q", strings.TrimSpace(header)).Try(npyRemedy)
}

func npyShape(text string) (shape []int, ok bool) {
	for axis := range strings.FieldsSeq(strings.ReplaceAll(strings.Trim(text, "()"), ",", " ")) {
		n, err := strconv.Atoi(strings.TrimSuffix(axis, "L")) // Python 2 wrote 3L.
		if err != nil || n < 0 {
			return nil, false
		}
		shape = append(shape, n)
	}
	return shape, text != ""
}

// npyScalar returns the type that values are read as, and the size of one in the file.
func npyScalar(descr string) (elem.Scalar, int, error) {
	code := strings.TrimLeft(descr, "<>|=")
	for _, t := range elem.Types() {
		if npyCode(t.Scalar) == code {
			return t.Scalar, t.Scalar.Size(), nil
		}
	}
	switch {
	case code == "b1" || code == "?":
		return elem.UChar, 1, nil
	case code == "f12":
		return elem.Double, 12, nil
	case code == "f16":
		return elem.Double, 16, nil
	case strings.HasPrefix(code, "c"):
		return "", 0, decode.Refuse("the array holds complex numbers (%q)", descr).
			Try("Save the parts as two columns: numpy.stack([a.real, a.imag], axis=-1).")
	case strings.HasPrefix(code, "O"):
		return "", 0, decode.Refuse("the array holds pickled Python objects").Try("Save an array of numbers, with rows of equal length.")
	}
	return "", 0, decode.Refuse("the array's type %q is not a number", descr).Try("Save integers, floats or booleans.")
}

// Tuple prints a shape as Python does.
func Tuple(shape []int) string {
	axes := make([]string, len(shape))
	for i, n := range shape {
		axes[i] = strconv.Itoa(n)
	}
	if len(shape) == 1 {
		return "(" + axes[0] + ",)"
	}
	return "(" + strings.Join(axes, ", ") + ")"
}
