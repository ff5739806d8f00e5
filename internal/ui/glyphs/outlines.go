package glyphs

import (
	"unicode/utf8"

	"github.com/go-text/typesetting/font"
)

// Outlines is a line of text for a vector file. It shares nothing that changes with its shaper, so any
// thread may read it.
type Outlines struct {
	Glyphs []Placed // They go from left to right.
	Text   string   // This is what they show, in the order of reading.
	Width  float64  // It is a share of the text's size.

	// Plain says that each glyph is its font's usual one for one character, and that they read from
	// left to right. A program that is given the characters and their places draws the same.
	Plain bool
}

// Placed is a glyph of a line.
type Placed struct {
	Font    Typeface
	ID      font.GID
	Outline []font.Segment // It is in the font's units, with y upwards.
	Advance float64        // This is the font's own, in its units.

	// X and Y lead from the line's start to the glyph's origin, as shares of the text's size.
	X, Y float64
	// Text is what the glyph shows. Of several that make one letter, the first has all of it.
	Text string
}

// Typeface describes a font. Those of two fonts are never equal.
type Typeface struct {
	Family     string
	Units      int  // So many of its units make the size of the text.
	Restricted bool // Its licence forbids documents to embed it.

	source *source
}

// Outlines returns the glyphs that Shape chooses, at places that are not rounded to pixels.
func (s *Shaper) Outlines(text string) Outlines {
	line := s.Shape(text)
	all := Outlines{Text: line.text, Plain: !line.turned}
	for _, g := range line.glyphs {
		outline, _ := g.face.GlyphDataOutline(g.id) // Without one, the glyph is blank.
		all.Glyphs = append(all.Glyphs, Placed{
			Font: s.typeface(g.face), ID: g.id, Outline: outline.Segments, Advance: float64(g.face.HorizontalAdvance(g.id)),
			X: all.Width + g.x, Y: g.y, Text: g.text,
		})
		all.Width += g.advance
		all.Plain = all.Plain && g.isPlain()
	}
	return all
}

func (g shaped) isPlain() bool {
	r, length := utf8.DecodeRuneInString(g.text)
	usual, found := g.face.NominalGlyph(r)
	return !g.joined && length == len(g.text) && found && usual == g.id && g.y == 0
}

func (s *Shaper) typeface(face *font.Face) Typeface {
	t := Typeface{Family: face.Describe().Family, Units: int(face.Upem())}
	for of, its := range s.faces {
		if its == face {
			t.source = of
			t.Restricted = of.restricted
		}
	}
	return t
}
