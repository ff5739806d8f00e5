package vtkxml

import (
	"bufio"
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"strings"

	"tandem/internal/fault"
	"tandem/internal/files/decode"
)

const (
	maxTag   = 1 << 20 // A tag has at most this many bytes.
	maxDepth = 64      // VTK nests elements about 8 deep.
)

// scanner finds the tags of a file and the places of the text between them. It hands only the tags
// to encoding/xml, which would hold a text whole, and would stop at raw appended data.
type scanner struct {
	r      *bufio.Reader
	offset int64
	line   int
	tag    []byte
	open   []*element // These elements have not ended. The first stands for the file.
}

// scan reads the elements of a file, up to its appended data, and returns the outermost. A file
// that ends too soon is no error here: its last elements are not closed, and there may be none.
func scan(file *io.SectionReader) (root *element, appended int64, err error) {
	top := &element{}
	s := scanner{r: bufio.NewReaderSize(file, int(min(file.Size(), 1<<16))), line: 1, open: []*element{top}}
	appended, err = s.run()
	if err != nil && !decode.IsEOF(err) {
		return nil, 0, err
	}
	if len(top.children) == 0 {
		return nil, 0, cutShort("the file ends before its VTKFile element")
	}
	return top.children[0], appended, nil
}

// run returns the byte at which the appended data starts, or 0 if there is none.
func (s *scanner) run() (appended int64, err error) {
	for {
		if err := s.skipText(); err != nil {
			return 0, err
		}
		line := s.line
		if err := s.readTag(); err != nil {
			return 0, err
		}
		if s.tag[1] == '?' || s.tag[1] == '!' {
			continue
		}
		if err := s.addTag(line); err != nil {
			return 0, err
		}
		if len(s.open) == 1 {
			return 0, nil
		}
		if s.current().name == "AppendedData" {
			return s.skipUnderscore()
		}
	}
}

func (s *scanner) current() *element { return s.open[len(s.open)-1] }

// skipText moves past the next "<", and records the place of any text before it.
func (s *scanner) skipText() error {
	e, start := s.current(), s.offset
	isASCII, isBlank, afterBlank := e.isASCII(), true, true
	for {
		text, err := s.r.ReadSlice('<')
		s.offset += int64(len(text))
		s.line += bytes.Count(text, []byte("\n"))
		if err == nil {
			text = text[:len(text)-1]
		}
		isBlank = isBlank && len(bytes.TrimSpace(text)) == 0
		if isASCII {
			e.words += countWords(text, afterBlank)
			afterBlank = len(text) == 0 || text[len(text)-1] <= ' '
		}
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		if err == nil && !isBlank {
			e.text = append(e.text, span{start, s.offset - 1 - start})
		}
		return err
	}
}

// countWords counts the words that start in text. It has no branch that the data makes unpredictable.
func countWords(text []byte, afterBlank bool) (words int64) {
	var before int64
	if !afterBlank {
		before = 1
	}
	for _, c := range text {
		inWord := (' ' - int64(c)) >> 63 & 1
		words += inWord &^ before
		before = inWord
	}
	return words
}

// readTag reads a tag or a comment whose "<" has been read.
func (s *scanner) readTag() error {
	s.tag = append(s.tag[:0], '<')
	line := s.line
	var quote byte
	for len(s.tag) < maxTag {
		c, err := s.readByte()
		if err != nil {
			return err
		}
		s.tag = append(s.tag, c)
		switch {
		case bytes.HasPrefix(s.tag, []byte("<!--")):
			return s.skipComment()
		case bytes.HasPrefix(s.tag, []byte("<![")):
			return decode.RefuseLine(line, "Tandem does not read CDATA sections").Try(resaveRemedy)
		case c == quote && quote != 0:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote == 0 && c == '>':
			return nil
		}
	}
	return decode.RefuseLine(line, "the tag is longer than %s", fault.Bytes(maxTag)).Try(damagedRemedy)
}

func (s *scanner) skipComment() error {
	for dashes := 0; ; {
		c, err := s.readByte()
		switch {
		case err != nil || c == '>' && dashes >= 2:
			return err
		case c == '-':
			dashes++
		default:
			dashes = 0
		}
	}
}

func (s *scanner) readByte() (byte, error) {
	c, err := s.r.ReadByte()
	s.offset++
	if c == '\n' {
		s.line++
	}
	return c, err
}

// addTag starts or ends an element.
func (s *scanner) addTag(line int) error {
	// Names in Latin-1 and bare ampersands are wrong XML, but they say nothing about the values.
	decoder := xml.NewDecoder(strings.NewReader(strings.ToValidUTF8(string(s.tag), "\uFFFD")))
	decoder.Strict = false
	token, _ := decoder.RawToken() // There is no token if it fails.
	parent := s.current()
	switch tag := token.(type) {
	case xml.StartElement:
		if len(s.open) > maxDepth {
			return decode.RefuseLine(line, "the elements are nested more than %d deep", maxDepth).Try(damagedRemedy)
		}
		e := &element{name: tag.Name.Local, attributes: tag.Attr, line: line, closed: bytes.HasSuffix(s.tag, []byte("/>"))}
		parent.children = append(parent.children, e)
		if !e.closed {
			s.open = append(s.open, e)
		}
	case xml.EndElement:
		if tag.Name.Local != parent.name {
			return decode.RefuseLine(line, "the tag %.40q does not end the open element, %.40q", s.tag, parent.name).Try(damagedRemedy)
		}
		parent.closed = true
		s.open = s.open[:len(s.open)-1]
	default:
		return decode.RefuseLine(line, "the tag %.40q is not XML", s.tag).Try(damagedRemedy)
	}
	return nil
}

// skipUnderscore moves past the mark before the appended data, which an empty section may lack.
func (s *scanner) skipUnderscore() (appended int64, err error) {
	for {
		c, err := s.readByte()
		switch {
		case err != nil || c == '<':
			return 0, err
		case c == '_':
			return s.offset, nil
		case c > ' ':
			return 0, decode.RefuseLine(s.line, "the appended data does not start with an underscore").Try(damagedRemedy)
		}
	}
}
