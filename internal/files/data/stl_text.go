package data

import "bytes"

// stlText reads ASCII STL by words, since writers differ in where they break lines.
// It keeps the first error in err, and after that its methods do nothing.
type stlText struct {
	lines *lines
	mesh  *meshBuilder
	err   error
}

func parseSTLText(m *meshBuilder, text *lines) error {
	if err := text.next(); err != nil && !isEOF(err) {
		return err
	}
	if !isKeyword(text.word(), "solid") {
		return refuse("this is not an STL file").Try(stlRemedy)
	}
	s := stlText{lines: text, mesh: m}
	// An assembly has a solid for each part.
	s.solid()
	for s.err == nil {
		s.err = text.next()
		if isEOF(s.err) {
			m.Triangles = separateTriangles(len(m.Positions) / 3)
			return nil
		}
		s.expect("solid")
		s.solid()
	}
	if isEOF(s.err) {
		return refuseLine(text.number, "the file ends before endsolid").Try(cutShortRemedy)
	}
	return s.err
}

func isKeyword(word []byte, keyword string) bool { return bytes.EqualFold(word, []byte(keyword)) }

// solid reads from after the word solid to the word endsolid.
func (s *stlText) solid() {
	s.lines.rest = nil // The rest of the line is the solid's name.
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
			s.err = s.mesh.addVertex(p, s.lines.number)
		}
	}
	s.expect("endloop", "endfacet")
	if n := int64(len(s.mesh.Positions)); n > maxVertices {
		s.err = tooManyVertices(n)
	}
}

func (s *stlText) word() []byte {
	if s.err == nil && !s.lines.more() {
		s.err = s.lines.next()
	}
	if s.err != nil {
		return nil
	}
	return s.lines.word()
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
		s.err = refuseLine(s.lines.number, "expected %s, not %.40q", want, word).
			Try("The file is damaged or cut short. " + stlRemedy)
	}
}
