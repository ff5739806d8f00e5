package glyphs

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/harfbuzz"
)

// face returns the shaper's own face of a font, since a face has caches. It is nil for a broken font.
func (s *Shaper) face(of *source) *font.Face {
	if s.faces[of] == nil && of.load() != nil {
		s.faces[of] = font.NewFace(of.load())
	}
	return s.faces[of]
}

// draws reports whether a font has an outline for each rune. Fonts of coloured emoji have only pictures.
func (s *Shaper) draws(of *source, runes []rune) bool {
	for _, r := range runes {
		if harfbuzz.IsDefaultIgnorable(r) {
			continue
		}
		if of.runes != nil && !of.runes.Contains(r) || s.face(of) == nil {
			return false
		}
		id, found := s.face(of).NominalGlyph(r)
		if !found {
			return false
		}
		if of.runes != nil {
			if outline, _ := s.face(of).GlyphDataOutline(id); len(outline.Segments) == 0 && !unicode.IsSpace(r) {
				return false
			}
		}
	}
	return true
}

// faceAmong returns the face of the first font that draws all the runes, or nil.
func (s *Shaper) faceAmong(fonts []*source, runes []rune) *font.Face {
	for _, of := range fonts {
		if s.draws(of, runes) {
			return s.face(of)
		}
	}
	return nil
}

// faceFor returns the face for one rune, or nil if no font has it.
func (s *Shaper) faceFor(r rune) *font.Face {
	if unicode.IsControl(r) {
		return nil
	}
	if face := s.faceAmong(embedded, []rune{r}); face != nil {
		return face
	}
	if unicode.IsSpace(r) { // The shaper knows how wide each kind of space is.
		return s.face(embedded[0])
	}
	return s.faceAmong(s.installed(), []rune{r})
}

// The first font lacks the rare superscripts, or spaces them badly. A line with any of those takes all
// its superscripts from the second, so that they match in size and height.
const (
	rareSuperscripts = "⁰⁶⁹⁺⁻⁼⁽⁾ⁱ"
	superscripts     = "¹²³⁴⁵⁷⁸ⁿ" + rareSuperscripts
)

// The first font makes each subscript as wide as a digit. A line with two in a row takes all its subscripts
// from the second.
var subscriptRun = regexp.MustCompile(`[₀-₎]{2}`)

func isSubscript(r rune) bool { return r >= '₀' && r <= '₎' }

// Missing returns the characters of some lines of text that no font has.
func (s *Shaper) Missing(text string) (missing []rune) {
	for line := range strings.SplitSeq(text, "\n") {
		if strings.ContainsFunc(line, needsShaping) {
			missing = append(missing, s.Shape(line).missing...)
		}
	}
	return missing
}

// chooseFaces returns the runes to shape, and a face for each. A character that no font has is spelled out
// by its number, as in [U+4E2D], and is listed in missing.
func (s *Shaper) chooseFaces(text string) (runes []rune, faces []*font.Face, missing []rune) {
	add := func(face *font.Face, group ...rune) {
		runes = append(runes, group...)
		faces = append(faces, slices.Repeat([]*font.Face{face}, len(group))...)
	}
	rest := []rune(strings.ReplaceAll(strings.TrimSuffix(text, "\r"), "\t", "  "))
	rare := strings.ContainsAny(text, rareSuperscripts)
	spaced := subscriptRun.MatchString(text)
	for len(rest) > 0 {
		n := 1 // A letter and its marks come from one font, since that knows how they fit together.
		for n < len(rest) && (unicode.IsMark(rest[n]) || harfbuzz.IsDefaultIgnorable(rest[n])) {
			n++
		}
		group := rest[:n]
		rest = rest[n:]
		face := s.faceFor(group[0])
		if n == 1 && (rare && strings.ContainsRune(superscripts, group[0]) || spaced && isSubscript(group[0])) {
			face = s.face(embedded[1])
		}
		if face != nil && n > 1 {
			face = s.faceAmong(embedded, group)
			if face == nil {
				face = s.faceAmong(s.installed(), group)
			}
		}
		if face != nil {
			add(face, group...)
			continue
		}
		for _, r := range group {
			if face := s.faceFor(r); face != nil {
				add(face, r)
				continue
			}
			add(s.face(embedded[0]), []rune(fmt.Sprintf("[%U]", r))...)
			missing = append(missing, r)
		}
	}
	return runes, faces, missing
}
