package vtkxml

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/files/dataset"
	"tandem/internal/files/decode"
)

// format is the way in which one array is stored.
type format int

const (
	asText format = iota
	asBase64
	asRaw
)

// dataArray is a DataArray element whose values are known to be in the file.
type dataArray struct {
	src        dataset.Source
	encoding   encoding
	line       int
	what       string // Messages call it this.
	scalar     elem.Scalar
	isBits     bool // Eight values share a byte, the first in its highest bit.
	components int
	format     format
	spans      []span
	values     int
	packed     int64
}

func scalarNamed(name string) (scalar elem.Scalar, known bool) {
	scalar, known = map[string]elem.Scalar{
		"Int8": elem.Char, "Int16": elem.Short, "Int32": elem.Int, "Int64": elem.Long,
		"UInt8": elem.UChar, "UInt16": elem.UShort, "UInt32": elem.UInt, "UInt64": elem.ULong,
		"Float32": elem.Float, "Float64": elem.Double, "Bit": elem.UChar,
	}[name]
	return scalar, known
}

// dataArray finds the values of an element, and counts them.
func (d *document) dataArray(e *element) (*dataArray, error) {
	a := &dataArray{src: d.src, encoding: d.encoding, line: e.line, spans: e.text, what: "the unnamed array"}
	if name := e.attribute("Name"); name != "" {
		a.what = fmt.Sprintf("the array %.40q", name)
	}
	var known bool
	a.scalar, known = scalarNamed(e.keyword("type"))
	if !known {
		return nil, e.refuse("Tandem does not know the type %.40q of %s", e.keyword("type"), a.what).Try(resaveRemedy)
	}
	var err error
	a.components, err = e.count("NumberOfComponents", 1)
	if err != nil {
		return nil, err
	}
	a.components = max(a.components, 1) // VTK takes 0 for 1, and deal.II and FEniCS have relied on that.
	switch name := e.keyword("format"); strings.ToLower(name) {
	case "ascii":
		a.values = int(e.words)
		return a, nil
	case "binary":
		a.format = asBase64
	case "appended":
		if err := d.findAppended(e, a); err != nil {
			return nil, err
		}
	default:
		return nil, e.refuse("the format of %s is %.40q, and not ascii, binary or appended", a.what, name)
	}
	a.isBits = e.keyword("type") == "Bit"
	return a, a.measure(d.file)
}

func (d *document) findAppended(e *element, a *dataArray) error {
	offset, err := e.count("offset", -1)
	if err != nil {
		return err
	}
	if offset < 0 {
		return e.refuse("%s is appended, and has no offset", a.what)
	}
	if d.appended == 0 {
		return cutShort("the file ends before the appended values of %s", a.what)
	}
	start := d.appended + int64(offset)
	a.spans = []span{{start, max(d.file.Size()-start, 0)}}
	switch section := d.root.child("AppendedData"); section.keyword("encoding") {
	case "raw":
		a.format = asRaw
	case "base64":
		a.format = asBase64
	default:
		return e.refuse("the encoding of the appended data is %.40q, and not raw or base64", section.keyword("encoding"))
	}
	return nil
}

// measure reads the header of a binary array, and sees that the file has room for what that claims.
func (a *dataArray) measure(file io.ReaderAt) error {
	if len(a.spans) == 0 {
		return nil // deal.II writes no header for an empty array.
	}
	const chunk = 512
	h, length, err := a.encoding.readHeader(bufio.NewReaderSize(a.bytes(file, chunk), chunk))
	if decode.IsEOF(err) {
		return cutShort("%s ends before its values start", a.what).At(fault.Pos{Line: a.line})
	}
	if err != nil {
		return a.explain(err)
	}
	room := a.spanBytes()
	if a.format == asBase64 {
		room = room / 4 * 3
	}
	if room -= length; h.stored > room {
		return cutShort("%s ends after %d of its %d bytes", a.what, max(room, 0), h.stored).At(fault.Pos{Line: a.line})
	}
	size := int64(a.scalar.Size())
	if h.size%size != 0 {
		return a.refuse("%s has %d bytes, which is no whole number of %s values", a.what, h.size, a.scalar)
	}
	a.values = int(h.size / size)
	if a.isBits {
		a.values *= 8
	}
	if a.encoding.codec != nil {
		a.packed = h.stored
	}
	return nil
}

// expect sees that the array has so many tuples.
func (a *dataArray) expect(tuples int) error {
	if decode.HasRoomFor(int64(a.values), []int{tuples, a.components}, 1) {
		if excess := a.values - tuples*a.components; excess == 0 || a.isBits && excess < 8 {
			a.values -= excess
			return nil
		}
	}
	return a.refuse("%s has %s, and needs %s of %s", a.what, fault.Count(a.values, "value"), fault.Count(tuples, "tuple"), fault.Count(a.components, "component"))
}

func (a *dataArray) spanBytes() (n int64) {
	for _, s := range a.spans {
		n += s.length
	}
	return n
}

func (a *dataArray) refuse(format string, args ...any) error {
	return decode.InFile(a.src.Name, decode.RefuseLine(a.line, format, args...).Try(damagedRemedy))
}

// explain words an error of a decoder for the user. It names the file, which may be one piece of many.
func (a *dataArray) explain(err error) error {
	_, ofSystem := errors.AsType[*fs.PathError](err)
	_, forUser := errors.AsType[*fault.Error](err)
	if ofSystem || forUser {
		return decode.InFile(a.src.Name, err)
	}
	return a.refuse("%s is damaged: %v", a.what, err)
}
