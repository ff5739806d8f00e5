package data

import (
	"bufio"
	"io"
	"slices"
	"strconv"
	"strings"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/files/decode"
)

const (
	plyMaxHeader = 1 << 20
	plyRemedy    = "Correct the header, or export the file again as PLY."

	plyASCII  = "ascii"
	plyLittle = "binary_little_endian"
	plyBig    = "binary_big_endian"
)

// plyFile is a PLY file whose header has been read.
type plyFile struct {
	format   string
	elements []*plyElement
	lines    *decode.Lines
	size     int64
	arrays   map[string][]string // See ArrayComment.
}

type plyElement struct {
	name       string
	rows, line int
	properties []plyProperty
	// columns names the properties that are not lists, and record lays out a row of only those.
	columns []string
	record  record
}

type plyProperty struct {
	name       string
	scalar     elem.Scalar
	lengthType elem.Scalar // This is the type of a list's length. It is empty if the property is no list.
}

// openPLY reads the header, and refuses one that promises more than size bytes.
func openPLY(r io.Reader, size int64) (*plyFile, error) {
	f := &plyFile{lines: decode.NewLines(r, size), size: size, arrays: map[string][]string{}}
	if !startsWithPLY(f.lines.R) {
		// Only text has a byte order mark before the word, so a binary body never passes through the decoder.
		f.lines = decode.NewLines(decode.WithoutBOM(f.lines.R), size)
	}
	if _, err := f.lines.R.Peek(1); err != nil && !decode.IsEOF(err) {
		return nil, err
	}
	if !startsWithPLY(f.lines.R) {
		return nil, decode.Refuse("this is not a PLY file").Try("Export it again as PLY.")
	}
	// The first line shows how lines end, since a binary body may hold any number of line feeds.
	if start, _ := f.lines.R.Peek(len("ply\r\n")); len(start) == 5 && start[3] == '\r' && start[4] > ' ' {
		f.lines.LineEnd = '\r'
	}
	err := f.readHeader()
	if decode.IsEOF(err) {
		return nil, decode.RefuseLine(f.lines.Number, "the file ends before end_header").Try(decode.CutShortRemedy)
	}
	if err != nil {
		return nil, err
	}
	return f, f.checkHeader()
}

// readHeader reads the lines from "ply" to "end_header".
func (f *plyFile) readHeader() error {
	if err := f.lines.Next(); err != nil {
		return err
	}
	for {
		if err := f.lines.Next(); err != nil {
			return err
		}
		if f.lines.Offset > plyMaxHeader {
			return f.badHeader("the header is longer than %s", fault.Bytes(plyMaxHeader))
		}
		keyword := string(f.lines.Word())
		if keyword == "end_header" {
			return nil
		}
		if err := f.declare(keyword, strings.Fields(string(f.lines.Rest))); err != nil {
			return err
		}
	}
}

func startsWithPLY(r *bufio.Reader) bool {
	start, _ := r.Peek(len("ply")) // A failure leaves it short.
	return strings.EqualFold(string(start), "ply")
}

func (f *plyFile) badHeader(format string, args ...any) error {
	return decode.RefuseLine(f.lines.Number, format, args...).Try(plyRemedy)
}

func (f *plyFile) declare(keyword string, words []string) error {
	switch keyword {
	case "comment", "obj_info":
		if len(words) > 3 && strings.Join(words[:2], " ") == ArrayComment {
			f.arrays[words[2]] = words[3:]
		}
		return nil
	case "format":
		if len(words) == 0 || !slices.Contains([]string{plyASCII, plyLittle, plyBig}, words[0]) {
			return f.badHeader("the format must be %s, %s or %s", plyASCII, plyLittle, plyBig)
		}
		f.format = words[0]
		return nil
	case "element":
		return f.declareElement(words)
	case "property":
		return f.declareProperty(words)
	}
	return f.badHeader("expected element, property, comment or end_header, not %.40q", keyword)
}

func (f *plyFile) declareElement(words []string) error {
	if len(words) != 2 {
		return f.badHeader(`expected "element NAME COUNT"`)
	}
	rows, err := strconv.Atoi(words[1])
	if err != nil || rows < 0 {
		return f.badHeader("%.40q is not a count", words[1])
	}
	f.elements = append(f.elements, &plyElement{name: words[0], rows: rows, line: f.lines.Number})
	return nil
}

func (f *plyFile) declareProperty(words []string) error {
	if len(f.elements) == 0 {
		return f.badHeader("a property comes before any element")
	}
	isList := len(words) == 4 && words[0] == "list"
	if isList {
		words = words[1:]
	} else if len(words) != 2 {
		return f.badHeader(`expected "property TYPE NAME" or "property list TYPE TYPE NAME"`)
	}
	var types []elem.Scalar
	for _, name := range words[:len(words)-1] {
		scalar := plyScalar(name)
		if scalar == "" {
			return f.badHeader("%.40q is not a PLY type", name)
		}
		types = append(types, scalar)
	}
	p := plyProperty{name: words[len(words)-1], scalar: types[len(types)-1]}
	if isList {
		p.lengthType = types[0]
	}
	if f.format == plyASCII && p.scalar == elem.Float { // Text may have more digits than a float, as map coordinates do.
		p.scalar = elem.Double
	}
	e := f.elements[len(f.elements)-1]
	e.properties = append(e.properties, p)
	if !isList {
		e.columns = append(e.columns, p.name)
		e.record = append(e.record, field{p.scalar, e.record.size()})
	}
	return nil
}

// plyScalar returns the type with this name, or "". The 64-bit integers are not standard, but some
// programs write them.
func plyScalar(name string) elem.Scalar {
	switch name {
	case "char", "int8":
		return elem.Char
	case "uchar", "uint8":
		return elem.UChar
	case "short", "int16":
		return elem.Short
	case "ushort", "uint16":
		return elem.UShort
	case "int", "int32":
		return elem.Int
	case "uint", "uint32":
		return elem.UInt
	case "int64":
		return elem.Long
	case "uint64":
		return elem.ULong
	case "float", "float32":
		return elem.Float
	case "double", "float64":
		return elem.Double
	}
	return ""
}

// checkHeader bounds every count by the file's size, so that counts are safe to allocate.
func (f *plyFile) checkHeader() error {
	if f.format == "" {
		return f.badHeader("the header has no format line")
	}
	body := f.size - f.lines.Offset
	room := body
	if f.format == plyASCII {
		room++ // The last line may lack its line end.
	}
	for _, e := range f.elements {
		least := f.leastRowBytes(e)
		if least > 0 && int64(e.rows) > room/least {
			return decode.RefuseLine(e.line, "the header promises %d of element %.40s, but only %s follow", e.rows, e.name, fault.Bytes(body)).
				Try(decode.CutShortRemedy)
		}
		room -= int64(e.rows) * least
	}
	return nil
}

func (f *plyFile) leastRowBytes(e *plyElement) int64 {
	if f.format == plyASCII {
		return 2 * int64(len(e.properties)) // Each value takes a digit and a blank.
	}
	n := e.record.size()
	for _, p := range e.properties {
		if p.lengthType != "" {
			n += p.lengthType.Size()
		}
	}
	return int64(n)
}

// element returns the first element with this name, or nil.
func (f *plyFile) element(name string) *plyElement {
	for _, e := range f.elements {
		if strings.EqualFold(e.name, name) {
			return e
		}
	}
	return nil
}

// find returns the columns with these names, up to the first that is missing.
func (e *plyElement) find(names ...string) []int { return Header{Columns: e.columns}.findAll(names...) }

func (e *plyElement) hasLists() bool { return len(e.properties) > len(e.record) }
