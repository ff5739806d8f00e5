package data

import (
	"bytes"

	"tandem/internal/files/decode"
)

// stlText reads ASCII STL by words, since writers differ in where they break lines.
// It keeps the first error in err, and after that its methods do nothing.
type stlText struct {
	lines *decode.Lines
	mesh  *meshBuilder
	err   error
}

func parseSTLText(m *meshBuilder, text *decode.Lines) error {
	if err := text.Next(); err != nil && !decode.IsEOF(err) {
		return err
	}
	if !isKeyword(text.Word(), "solid") {
		return decode.Refuse("this is not an STL file").Try(stlRemedy)
	}
	s := stlText{lines: text, mesh: m}
	// An assembly has a solid for each part.
	s.solid()
	for s.err == nil {
		s.err = text.Next()
		if decode.IsEOF(s.err) {
			m.Triangles = separateTriangles(len(m.Positions) / 3)
			return nil
		}
		s.expect("solid")
		s.solid()
	}
	if decode.IsEOF(s.err) {
		return decode.RefuseLine(text.Number, "the file ends before endsolid").Try(decode.CutShortRemedy)
	}
	return s.err
}

func isKeyword(word []byte, keyword string) bool { return bytes.EqualFold(word, []byte(keyword)) }

// solid reads from after the word solid to the word endsolid.
func (s *stlText) solid() {
	s.lines.Rest = nil // The rest of the line is the solid's name.
	for {
		word := s.word()
		if s.err != nil || isKeyword(word, "endsolid") {
			return
		}
		if !isKeyword(word, "facet") {
			s.unexpected(word, "facet or endsolid")
		}
		s.facet()
	}
}

func (s *stlText) facet() {
	s.expect("normal")
	for range 3 {
		s.word() // The normal is not parsed, since a sliver's may be written as -1.#IND.
	}
	s.expect("outer", "loop")
	for range 3 {
		s.expect("vertex")
		p := [3]float64{s.number(), s.number(), s.number()}
		if s.err == nil {
			s.err = s.mesh.addVertex(p, s.lines.Number)
		}
	}
	s.expect("endloop", "endfacet")
	if n := int64(len(s.mesh.Positions)); n > maxVertices {
		s.err = tooManyVertices(n)
	}
}

func (s *stlText) word() []byte {
	if s.err == nil && !s.lines.More() {
		s.err = s.lines.Next()
	}
	if s.err != nil {
		return nil
	}
	return s.lines.Word()
}

func (s *stlText) expect(keywords ...string) {
	for _, keyword := range keywords {
		if word := s.word(); !isKeyword(word, keyword) {
			s.unexpected(word, keyword)
		}
	}
}

func (s *stlText) number() float64 {
	word := s.word()
	v, ok := parseWord(word)
	if !ok {
		s.unexpected(word, "a number")
	}
	return v
}

func (s *stlText) unexpected(word []byte, want string) {
	if s.err == nil {
		s.err = decode.RefuseLine(s.lines.Number, "expected %s, not %.40q", want, word).
			Try("The file is damaged or cut short. " + stlRemedy)
	}
}
