package data

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"tandem/internal/files/decode"
)

// These limit what a header of a few bytes can describe.
const (
	maxRecordBytes = 1 << 26
	maxFields      = 1 << 17
	maxNesting     = 32
	maxNameBytes   = 1 << 10
)

// dtype is the type of a structured array, or of one of its fields.
type dtype struct {
	name   string
	offset int     // It counts bytes from the start of the enclosing record.
	code   string  // This is NumPy's name for a plain type, such as <f4. A record has none.
	fields []dtype // These are a record's, without its padding.
	shape  []int   // The field is an array of this shape, if that has any axes.
	size   int     // This is the size of one element of that array.
}

// dtypeParser reads Python's notation. After its first error it gives only empty tokens.
type dtypeParser struct {
	tokens []string
	err    error
}

var (
	dtypeToken = regexp.MustCompile(`'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|\d+|[^\sLu]`) // Python 2 wrote 3L and u'x'.
	dtypeCode  = regexp.MustCompile(`^[<>|=]?([a-zA-Z])(\d+)(\[\w+\])?$`)
)

// parseDType reads the list of fields in a header.
func parseDType(descr string) (dtype, error) {
	if !utf8.ValidString(descr) { // Before version 3, a header is in Latin-1.
		var text strings.Builder
		for _, c := range []byte(descr) {
			text.WriteRune(rune(c))
		}
		descr = text.String()
	}
	p := &dtypeParser{tokens: dtypeToken.FindAllString(descr, -1)}
	if len(p.tokens) == 0 || p.tokens[0] != "[" {
		p.damaged()
	}
	t := p.dtype(0)
	if len(p.tokens) > 0 {
		p.damaged()
	}
	return t, p.err
}

func (p *dtypeParser) fail(err error) {
	if p.err == nil {
		p.err = err
	}
	p.tokens = nil
}

func (p *dtypeParser) damaged() {
	p.fail(decode.Refuse("the NumPy header is damaged: its list of fields goes wrong at %.40q", strings.Join(p.tokens, "")).Try(npyRemedy))
}

func tooLargeRecords() error {
	return decode.Refuse("the array's records are too large, or have too many fields").Try("Save the fields that you need as arrays of their own, with numpy.savez.")
}

// skip takes the next token if it is this one.
func (p *dtypeParser) skip(token string) bool {
	if len(p.tokens) == 0 || p.tokens[0] != token {
		return false
	}
	p.tokens = p.tokens[1:]
	return true
}

func (p *dtypeParser) need(token string) {
	if !p.skip(token) {
		p.damaged()
	}
}

// items has item read each one of a list, up to its closing bracket.
func (p *dtypeParser) items(closing string, item func()) {
	for p.err == nil && !p.skip(closing) {
		item()
		if !p.skip(",") {
			p.need(closing)
			return
		}
	}
}

// text reads a string in quotes.
func (p *dtypeParser) text() string {
	if len(p.tokens) == 0 || len(p.tokens[0]) < 2 || decode.IsDigit(p.tokens[0][0]) || p.tokens[0][0] >= utf8.RuneSelf {
		p.damaged()
		return ""
	}
	var text strings.Builder
	for rest := p.tokens[0][1 : len(p.tokens[0])-1]; rest != ""; {
		c, _, tail, err := strconv.UnquoteChar(rest, p.tokens[0][0])
		if err != nil {
			p.damaged()
			return ""
		}
		text.WriteRune(c)
		rest = tail
	}
	p.tokens = p.tokens[1:]
	return text.String()
}

func (p *dtypeParser) dtype(depth int) (t dtype) {
	switch {
	case depth > maxNesting:
		p.fail(tooLargeRecords())
	case p.skip("["):
		p.items("]", func() { p.addField(&t, depth) })
	case p.skip("("):
		t = p.shaped(depth)
	default:
		t.code = p.text()
		t.size = p.sizeOf(t.code)
	}
	return t
}

// shaped reads a type and perhaps a shape, and the bracket that closes them.
func (p *dtypeParser) shaped(depth int) dtype {
	t := p.dtype(depth + 1)
	var shape []int
	if p.skip(",") && p.skip("(") {
		p.items(")", func() { shape = append(shape, p.number()) })
		p.skip(",")
	}
	p.need(")")
	t.shape = append(shape, t.shape...)
	if len(t.shape) > maxNesting {
		p.fail(tooLargeRecords())
	}
	return t
}

func (p *dtypeParser) number() int {
	n, err := strconv.Atoi(strings.Join(p.tokens[:min(len(p.tokens), 1)], ""))
	if err != nil {
		p.damaged()
		return 0
	}
	p.tokens = p.tokens[1:]
	return n
}

func (p *dtypeParser) addField(record *dtype, depth int) {
	p.need("(")
	hasTitle := p.skip("(")
	name := p.text()
	if hasTitle {
		p.need(",")
		name = p.text()
		p.need(")")
	}
	p.need(",")
	f := p.shaped(depth)
	if f.size == 0 || slices.Contains(f.shape, 0) {
		return
	}
	if !decode.HasRoomFor(int64(maxRecordBytes-record.size), f.shape, f.size) || f.size > maxRecordBytes-record.size {
		p.fail(tooLargeRecords())
		return
	}
	f.name, f.offset = name, record.size
	record.size += decode.Count(f.shape) * f.size
	if name != "" { // NumPy lists padding as a field without a name.
		record.fields = append(record.fields, f)
	}
}

// sizeOf gives the bytes of any plain type, so that the fields after one that is no number can be found.
func (p *dtypeParser) sizeOf(code string) int {
	match := dtypeCode.FindStringSubmatch(code)
	if match == nil || match[1] == "O" {
		_, size, err := npyScalar(code)
		if err != nil {
			p.fail(err)
		}
		return size
	}
	size, err := strconv.Atoi(match[2])
	if err != nil || size > maxRecordBytes {
		p.fail(tooLargeRecords())
		return 0
	}
	if match[1] == "U" {
		return 4 * size
	}
	return size
}

// leaves returns the fields of a record that hold one value or one row of them, with their whole names
// and their offsets in the record. The names are as in C: pos, wheels[1].angle and matrix[2].
func (t dtype) leaves() (leaves []dtype, err error) {
	visited := 0
	var visit func(f dtype) bool
	visit = func(f dtype) bool {
		visited++
		ok := visited <= maxFields && len(f.name) <= maxNameBytes
		switch {
		case f.code != "" && len(f.shape) <= 1:
			leaves = append(leaves, f)
		case len(f.shape) > 0:
			for i := 0; ok && i < f.shape[0]; i++ {
				element := f
				element.name, element.shape = fmt.Sprintf("%s[%d]", f.name, i), f.shape[1:]
				element.offset += i * decode.Count(element.shape) * f.size
				ok = visit(element)
			}
		default:
			for _, part := range f.fields {
				if f.name != "" {
					part.name = f.name + "." + part.name
				}
				part.offset += f.offset
				ok = ok && visit(part)
			}
		}
		return ok
	}
	if !visit(t) {
		return nil, tooLargeRecords()
	}
	return leaves, nil
}
