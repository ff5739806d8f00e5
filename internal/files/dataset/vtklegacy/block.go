package vtklegacy

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"math/bits"
	"net/url"
	"slices"
	"strings"

	"tandem/internal/elem"
	"tandem/internal/files/dataset"
	"tandem/internal/files/decode"
)

// encoding says how a block's values are written.
type encoding int

const (
	text       encoding = iota
	bigEndian           // This is how all binary numbers are written.
	packedBits          // Eight values share a byte, with the first in its highest bit.
	fractions           // Colours in text run from 0 to 1, and stand for bytes.
)

// block is a run of values in the file.
type block struct {
	src            dataset.Source
	what           string // Messages call it this.
	scalar         elem.Scalar
	encoding       encoding
	count          int
	offset, length int64
	line           int // That of its header is 0 in a binary file.
}

// scalars has VTK's types in lower case. A vtkIdType is always written in 32 bits.
var scalars = map[string]elem.Scalar{
	"bit": elem.UChar, "char": elem.Char, "signed_char": elem.Char, "unsigned_char": elem.UChar,
	"short": elem.Short, "unsigned_short": elem.UShort, "int": elem.Int, "unsigned_int": elem.UInt,
	"long": elem.Long, "unsigned_long": elem.ULong, "float": elem.Float, "double": elem.Double, "vtkidtype": elem.Int,
	"vtktypeint8": elem.Char, "vtktypeuint8": elem.UChar, "vtktypeint16": elem.Short, "vtktypeuint16": elem.UShort,
	"vtktypeint32": elem.Int, "vtktypeuint32": elem.UInt, "vtktypeint64": elem.Long, "vtktypeuint64": elem.ULong,
	"vtktypefloat32": elem.Float, "vtktypefloat64": elem.Double,
	// VTK looks only at the start of a type's name, so these have come into use.
	"integer": elem.Int, "int32": elem.Int, "float32": elem.Float, "double_precision": elem.Double,
}

// readBlock steps over the values that follow a header. It returns nil if they are strings, or after an error.
func (p *parser) readBlock(what, typeName string, tuples, components int) *block {
	if !decode.HasRoomFor(math.MaxInt, []int{tuples, components}, 8) {
		p.refuse("%s claims %d times %d values, which no file can hold", what, tuples, components).Try(exportAgain)
	}
	if p.err != nil {
		return nil
	}
	count, lowerType := tuples*components, strings.ToLower(typeName)
	if lowerType == "string" || lowerType == "utf8_string" || lowerType == "variant" {
		p.skipStrings(what, count, p.isBinary && lowerType != "variant")
		return nil
	}
	scalar, isKnown := scalars[lowerType]
	if !isKnown {
		p.refuse("%s has the type %.40q, which VTK does not have", what, typeName).
			Try("Use a type such as float, double or int, and write any blank in a name as %%20.")
		return nil
	}

	b := &block{src: p.src, what: what, scalar: scalar, count: count, line: p.lineNumber()}
	if p.isBinary {
		p.restOfLine()
		b.encoding, b.offset, b.length = bigEndian, p.offset, int64(count*scalar.Size())
		if lowerType == "bit" {
			b.encoding, b.length = packedBits, int64(count+7)/8
		}
		if b.length > p.left() {
			p.refuse("%s ends after %d of its %d bytes", what, p.left(), b.length).Try(decode.CutShortRemedy)
			return nil
		}
		p.offset += b.length
	} else {
		b.offset = p.offset
		if found := p.skipNumbers(count); found < count {
			p.refuseShort(what, found, count)
			return nil
		}
		b.length = p.offset - b.offset
	}
	p.last = b
	return b
}

func (p *parser) refuseShort(what string, found, count int) {
	before := p.position
	if next := p.word(); next != "" {
		p.refuse("%s has %.40q after %d of its %d values", what, next, found, count).Try("Correct the values or their count, or export the file again.")
		return
	}
	p.position = before
	p.refuse("%s ends after %d of its %d values", what, found, count).Try(decode.CutShortRemedy)
}

// skipStrings steps over strings that have a line each, or that each start with their length.
func (p *parser) skipStrings(what string, count int, haveLengths bool) {
	p.restOfLine()
	for done := range count {
		next := p.ahead()
		var length uint64
		if haveLengths && len(next) > 0 {
			// The two highest bits say whether the length itself takes 8, 4, 2 or 1 bytes.
			var head [8]byte
			copy(head[:], next)
			size := 8 >> (next[0] >> 6)
			head[0] &= 0x3f
			length = uint64(size) + binary.BigEndian.Uint64(head[:])>>(64-8*size)
		}
		if len(next) == 0 || length > uint64(p.left()) {
			p.refuse("%s ends after %d of its %d strings", what, done, count).Try(decode.CutShortRemedy)
			return
		}
		if haveLengths {
			p.offset += int64(length)
		} else {
			p.restOfLine()
		}
	}
}

// readMetadata reads the METADATA that may follow values, up to a blank line. It returns the names of
// the components if all have one.
func (p *parser) readMetadata(components int) (names []string, unit string) {
	if p.err != nil || !p.accept("METADATA") {
		return nil, ""
	}
	p.last = nil
	p.restOfLine()
	for line := p.restOfLine(); line != ""; line = p.restOfLine() {
		switch {
		case strings.EqualFold(line, "COMPONENT_NAMES"):
			names = nil
			for len(names) < components && len(p.ahead()) > 0 {
				names = append(names, unescape(p.restOfLine()))
			}
		case strings.HasPrefix(line, "NAME UNITS_LABEL ") && p.accept("DATA"):
			unit = unescape(p.restOfLine())
		}
	}
	if len(names) < components || slices.Contains(names, "") {
		names = nil
	}
	return names, unit
}

// unescape turns %20 and its like into bytes. A name with a stray % stays as it is.
func unescape(name string) string {
	if plain, err := url.PathUnescape(name); err == nil {
		return plain
	}
	return name
}

// open returns the values as a little-endian stream.
func (b *block) open() (io.ReadCloser, error) {
	return b.src.Stream(b.offset, func(rest *io.SectionReader) (io.Reader, error) {
		r := io.NewSectionReader(rest, 0, b.length)
		what := fmt.Sprintf("%s (from line %d)", b.what, b.line)
		switch b.encoding {
		case bigEndian:
			return decode.Swapped(r, b.scalar.Size()), nil
		case packedBits:
			return unpackBits(r, b.count), nil
		case fractions:
			return fractionsToBytes(decode.Words(r, elem.Float, b.count, what), b.count, what), nil
		}
		return decode.Words(r, b.scalar, b.count, what), nil
	})
}

func unpackBits(r io.Reader, count int) io.Reader {
	packed := make([]byte, (min(count, decode.ChunkBytes)+7)/8)
	// Every batch but the last is a whole chunk, so each starts at a byte.
	return decode.NewBatches(count, 1, func(batch []byte) error {
		if _, err := io.ReadFull(r, packed[:(len(batch)+7)/8]); err != nil {
			return err
		}
		for i := range batch {
			batch[i] = bits.Reverse8(packed[i/8]) >> (i % 8) & 1
		}
		return nil
	})
}

func fractionsToBytes(floats io.Reader, count int, what string) io.Reader {
	var one [4]byte
	return decode.NewBatches(count, 1, func(batch []byte) error {
		for i := range batch {
			if _, err := io.ReadFull(floats, one[:]); err != nil {
				return err
			}
			v := elem.Float.Get(one[:])
			level := math.Floor(255*v + 0.5)
			if level < 0 || level > 255 || math.IsNaN(v) {
				return decode.Refuse("%s has the colour %g, which is not between 0 and 1", what, float32(v)).Try("Divide the colours by 255, or write them as SCALARS.")
			}
			batch[i] = byte(level)
		}
		return nil
	})
}

// floats reads all of a short block.
func (b *block) floats() ([]float64, error) {
	r, err := b.open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	size := b.scalar.Size()
	stream := make([]byte, b.count*size)
	if _, err := io.ReadFull(r, stream); err != nil {
		return nil, decode.InFile(b.src.Name, err)
	}
	values := make([]float64, b.count)
	for i := range values {
		values[i] = b.scalar.Get(stream[i*size:])
	}
	return values, nil
}
