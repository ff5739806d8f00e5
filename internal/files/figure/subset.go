package figure

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/go-text/typesetting/font"

	"tandem/internal/ui/glyphs"
)

// subset is the glyphs that a file uses of one font. They are numbered from 1, in the order of their first use.
type subset struct {
	font    glyphs.Typeface
	glyphs  []glyphs.Placed
	numbers map[usage]int
}

// usage is a glyph with a meaning. One that shows two texts gets two numbers, so that each can be extracted.
type usage struct {
	id   font.GID
	text string
}

// subsets are those of a file, in the order of their first use.
type subsets []*subset

// add finds or adds a glyph, and returns the index of its subset and its number there.
// A glyph of a restricted font is blank, since its outline must be drawn as a shape.
func (all *subsets) add(g glyphs.Placed) (index, number int) {
	index = slices.IndexFunc(*all, func(s *subset) bool { return s.font == g.Font })
	if index < 0 {
		index = len(*all)
		*all = append(*all, &subset{font: g.Font, numbers: map[usage]int{}})
	}
	s, key := (*all)[index], usage{g.ID, g.Text}
	if s.numbers[key] == 0 {
		if g.Font.Restricted {
			g.Outline = nil
		}
		s.glyphs = append(s.glyphs, g)
		s.numbers[key] = len(s.glyphs)
	}
	return index, s.numbers[key]
}

var unsafeInFamily = regexp.MustCompile(`[^A-Za-z0-9 -]`)

// familyOf returns the name of a font's family, in characters that no format has to escape.
func familyOf(font glyphs.Typeface) string {
	if name := strings.TrimSpace(unsafeInFamily.ReplaceAllString(font.Family, "")); name != "" {
		return name
	}
	return "Unnamed"
}

// name returns the subset's PostScript name. Its first six letters tell it from other subsets of the font,
// as where a paper has several figures.
func (s *subset) name() string {
	hash := sha256.New()
	for _, g := range s.glyphs {
		fmt.Fprintf(hash, "%d %q", g.ID, g.Text)
	}
	tag := hash.Sum(nil)[:6]
	for i := range tag {
		tag[i] = 'A' + tag[i]%26
	}
	return string(tag) + "+" + strings.ReplaceAll(familyOf(s.font), " ", "")
}
