package data

import "bytes"

// stlText reads ASCII STL by words, since writers differ in where they break lines.
// After an error its methods do nothing.
type stlText struct {
	lines *lines
	mesh  *builder
	err   error
}

func parseSTLText(m *builder, text *lines) error {
	if err := text.next(); err != nil && !ended(err) {
		return err
	}
	if !isKeyword(text.word(), "solid") {
		return refuse("this is not an STL file").Try(stlRemedy)
	}
	s := stlText{lines: text, mesh: m}
	// An assembly has a solid for each part.
	for s.solid(); s.err == nil; s.solid() {
		if s.err = text.next(); ended(s.err) {
			s.mesh.Triangles = unwelded(len(s.mesh.Positions) / 3)
			return nil
		}
		s.expect("solid")
	}
	if ended(s.err) {
		return refuseLine(text.number, "the file ends before endsolid").Try(cutShortRemedy)
	}
	return s.err
}

func isKeyword(word []byte, keyword string) bool { return bytes.EqualFold(word, []byte(keyword)) }

// solid reads from after the word solid to the word endsolid.
func (s *stlText) solid() {
	s.lines.rest = nil // the name
	for word := s.word(); !isKeyword(word, "endsolid") && s.err == nil; word = s.word() {
		if !isKeyword(word, "facet") {
			s.unexpected(word, "facet or endsolid")
		}
		s.facet()
	}
}

func (s *stlText) facet() {
	s.expect("normal")
	for range 3 {
		s.word() // not parsed: a sliver's normal may be written as -1.#IND
	}
	s.expect("outer", "loop")
	for range 3 {
		s.expect("vertex")
		if p := [3]float64{s.number(), s.number(), s.number()}; s.err == nil {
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
	v, ok := wordNumber(word)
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
