package figure

import (
	"math"
	"slices"
	"testing"

	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"github.com/go-text/typesetting/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"

	"tandem/internal/ui/glyphs"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Package sfnt, which neither makes the subset nor shapes the text, reads both fonts.
func TestSubsetHasTheGlyphsOfItsFont(t *testing.T) {
	const text = "gé8 ωЖ−%"
	var fonts subsets
	for _, g := range glyphs.NewShaper().Outlines(text + text).Glyphs {
		fonts.add(g)
	}
	whole, part := must(sfnt.Parse(liberationsansregular.TTF)), must(sfnt.Parse(fonts[0].trueType()))
	if got, want := part.NumGlyphs(), 1+len([]rune(text)); len(fonts) != 1 || got != want {
		t.Fatalf("%d fonts, and %d glyphs in the first; want 1 and %d", len(fonts), got, want)
	}
	if family := must(part.Name(nil, sfnt.NameIDFamily)); family != "Liberation Sans" {
		t.Errorf("the family is %q", family)
	}
	size := fixed.I(int(whole.UnitsPerEm()))
	read := func(f *sfnt.Font, r rune) (sfnt.Segments, fixed.Int26_6) {
		id := must(f.GlyphIndex(nil, r))
		return must(f.LoadGlyph(nil, id, size, nil)), must(f.GlyphAdvance(nil, id, size, 0))
	}
	// A point midway between two of the font's own is rounded to its grid.
	same := func(a, b sfnt.Segment) bool {
		points := 1
		if a.Op == sfnt.SegmentOpQuadTo {
			points = 2
		}
		return a.Op == b.Op && slices.EqualFunc(a.Args[:points], b.Args[:points], func(p, q fixed.Point26_6) bool {
			return max(p.X-q.X, q.X-p.X, p.Y-q.Y, q.Y-p.Y) <= fixed.I(1)
		})
	}
	for _, r := range text {
		want, wantAdvance := read(whole, r)
		got, advance := read(part, r)
		if advance != wantAdvance || !slices.EqualFunc(got, want, same) {
			t.Errorf("%q is %v wide with the outline\n%v\nwant %v and\n%v", r, advance, got, wantAdvance, want)
		}
	}
}

func TestCubicOutlinesStayRound(t *testing.T) {
	// This is a quarter of a circle as large as an O, to within 0.1 units.
	const radius, reach = 350, 350 * 0.5523
	start := font.SegmentPoint{X: radius}
	for _, curve := range quadraticsOf([4]font.SegmentPoint{start, {X: radius, Y: reach}, {X: reach, Y: radius}, {Y: radius}}) {
		for s := float32(0); s <= 1; s += 0.125 {
			along := func(a, b, c float32) float64 { return float64((1-s)*(1-s)*a + 2*s*(1-s)*b + s*s*c) }
			if r := math.Hypot(along(start.X, curve[0].X, curve[1].X), along(start.Y, curve[0].Y, curve[1].Y)); !(math.Abs(r-radius) < 0.5) {
				t.Errorf("a point is %g from the middle, want %d", r, radius)
			}
		}
		start = curve[1]
	}
	if start != (font.SegmentPoint{Y: radius}) {
		t.Errorf("the curves end at %v", start)
	}
}
