// Package glyphs shapes text, falling back from font to font, and rasterises it into an atlas at the size
// in pixels at which it is shown. It knows no GPU. A Shaper or an Atlas is for one thread at a time.
package glyphs

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-text/typesetting/bidi"
	"github.com/go-text/typesetting/di"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/language"
	"github.com/go-text/typesetting/segmenter"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/math/fixed"
)

// CapHeight is the height of a capital or a digit, as a share of the font's size.
const CapHeight = 0.69

// Line is a line of text as glyphs, from left to right. It serves for any size.
type Line struct {
	missing []rune // No font has these, so the line shows their numbers.
	glyphs  []shaped
	width   float64
	text    string // This is what the glyphs show, in the order of reading.
	turned  bool   // Some of it runs from right to left.
	asked   bool   // It has been asked for since the last Sweep.

	words, letters []string // These are found when the line first has to be broken.
}

// shaped is a glyph of a line. Its lengths are shares of the font's size.
type shaped struct {
	face    *font.Face
	id      font.GID
	advance float64
	x, y    float64 // These lead from the pen to the glyph's origin, with y upwards.
	joined  bool    // It belongs to the same letter as the glyph before, as an accent does.
	text    string  // The glyph and those joined to it show this. It is empty if the glyph is joined.
}

// Shaper turns text into lines, and remembers them, since a window shows the same ones in every frame.
type Shaper struct {
	lines     map[string]*Line
	faces     map[*source]*font.Face
	installed func() []*source

	harfbuzz  shaping.HarfbuzzShaper
	runs      shaping.Segmenter
	paragraph bidi.Paragraph
	breaks    segmenter.Segmenter
}

// NewShaper makes a shaper. It reads no font until some text needs one.
func NewShaper() *Shaper {
	return &Shaper{lines: map[string]*Line{}, faces: map[*source]*font.Face{}, installed: installed}
}

// Shape returns one line of text as glyphs.
func (s *Shaper) Shape(text string) *Line {
	line := s.lines[text]
	if line == nil {
		if strings.ContainsFunc(text, needsShaping) {
			line = s.shape(text)
		} else {
			line = s.lookUp(text)
		}
		s.lines[text] = line
	}
	line.asked = true
	return line
}

// Sweep forgets the lines that have not been asked for since the last call. The owner calls it once
// in each frame, or numbers that keep changing would fill the memory.
func (s *Shaper) Sweep() {
	for text, line := range s.lines {
		if !line.asked {
			delete(s.lines, text)
		}
		line.asked = false
	}
}

// Width returns the width of a line of text, as a multiple of its size.
func (s *Shaper) Width(text string) float64 { return s.Shape(text).width }

func needsShaping(r rune) bool { return (r < ' ' || r > '~') && r != '−' }

// lookUp gives what shape would, many times faster, for text such as the numbers that are new in each frame.
func (s *Shaper) lookUp(text string) *Line {
	face := s.face(embedded[0])
	line := &Line{text: text, glyphs: make([]shaped, 0, len(text))}
	for i, r := range text {
		id, _ := face.NominalGlyph(r)
		advance := float64(face.HorizontalAdvance(id)) / float64(face.Upem())
		line.glyphs = append(line.glyphs, shaped{face: face, id: id, advance: advance, text: text[i : i+utf8.RuneLen(r)]})
		line.width += advance
	}
	return line
}

// run is glyphs of one font and direction, from left to right, with their level in Unicode's
// bidirectional algorithm.
type run struct {
	glyphs []shaped
	level  bidi.Level
}

// oneFace keeps the segmenter from splitting by font, which it would do rune by rune.
type oneFace struct{ face *font.Face }

func (f oneFace) ResolveFace(rune) *font.Face { return f.face }

func (s *Shaper) shape(text string) *Line {
	runes, faces, missing := s.chooseFaces(text)
	line := &Line{text: string(runes), missing: missing}
	if len(runes) == 0 {
		return line
	}
	var runs []run
	levels := s.paragraph.Segment(runes, bidi.Neutral)
	for i := range levels.NumRuns() {
		span := levels.Run(i)
		for _, input := range s.runs.Split(shaping.Input{Text: runes, RunStart: span.Start, RunEnd: span.End}, oneFace{faces[0]}) {
			input.Direction = di.DirectionLTR
			if !span.IsLeftToRight() {
				input.Direction = di.DirectionRTL
				line.turned = true
			}
			for end := input.RunEnd; input.RunStart < end; input.RunStart = input.RunEnd {
				input.Face = faces[input.RunStart]
				input.RunEnd = input.RunStart + 1
				for input.RunEnd < end && faces[input.RunEnd] == input.Face {
					input.RunEnd++
				}
				runs = append(runs, run{s.shapeRun(input), span.Level})
			}
		}
	}
	reorder(runs)
	for _, r := range runs {
		for _, g := range r.glyphs {
			line.glyphs = append(line.glyphs, g)
			line.width += g.advance
		}
	}
	return line
}

func (s *Shaper) shapeRun(input shaping.Input) []shaped {
	const size = 2048 // The embedded fonts are drawn on a grid of this size, so nothing is rounded.
	input.Size = fixed.I(size)
	if input.Face == s.face(embedded[0]) {
		// Without kerning all digits are equally wide, so a changing number stands still. And the
		// pictures that users have stored of plain text have neither kerning nor ligatures.
		input.FontFeatures = []shaping.FontFeature{{Tag: opentype.MustNewTag("kern")}, {Tag: opentype.MustNewTag("liga")}}
	}
	share := func(length fixed.Int26_6) float64 { return float64(length) / 64 / size }
	output := s.harfbuzz.ShapeNoExtents(input).Glyphs
	glyphs := make([]shaped, len(output))
	for i, g := range output {
		glyphs[i] = shaped{face: input.Face, id: g.GlyphID, advance: share(g.Advance), x: share(g.XOffset), y: share(g.YOffset)}
		glyphs[i].joined = i > 0 && g.TextIndex() == output[i-1].TextIndex()
		if !glyphs[i].joined {
			glyphs[i].text = string(input.Text[g.TextIndex():][:g.RunesCount()])
		}
	}
	if input.Direction == di.DirectionLTR && input.Face == s.face(embedded[0]) || input.Script == language.Greek {
		placeLooseMarks(glyphs)
	}
	return glyphs
}

// placeLooseMarks centres on its letter each mark that the font left at the pen, and lifts one that belongs
// above clear of what is under it. Fonts say where accents go on Latin letters, but seldom on Greek ones.
func placeLooseMarks(glyphs []shaped) {
	const gap = 0.06
	var middle, top float64 // These are of the letter so far, from the pen.
	for i := range glyphs {
		g := &glyphs[i]
		extents, _ := g.face.GlyphExtents(g.id)
		share := func(length float32) float64 { return float64(length) / float64(g.face.Upem()) }
		ownMiddle, ownTop, ownBottom := share(extents.XBearing+extents.Width/2), share(extents.YBearing), share(extents.YBearing+extents.Height)
		if !g.joined || g.advance != 0 {
			middle, top = ownMiddle-g.advance, ownTop
			continue
		}
		if g.x == 0 && g.y == 0 {
			g.x = middle - ownMiddle
			if isAbove := ownBottom > CapHeight/2; isAbove {
				g.y = max(0, top+gap-ownBottom)
			}
		}
		top = max(top, ownTop+g.y)
	}
}

// reorder puts runs from the order in which they are read into that from left to right. From the highest
// level down, it reverses each sequence of runs of at least that level.
func reorder(runs []run) {
	var highest bidi.Level
	for _, r := range runs {
		highest = max(highest, r.level)
	}
	for level := highest; level > 0; level-- {
		start := 0
		for end := range len(runs) + 1 {
			if end == len(runs) || runs[end].level < level {
				slices.Reverse(runs[start:end])
				start = end + 1
			}
		}
	}
}

// Largest is the greatest size of a glyph in the atlas.
const Largest = Side / 2

// Pixels is the size at which text of a wanted size is rasterised.
func Pixels(size float64) int { return int(math.Round(max(1, min(size, Largest)))) }

// toPixels scales a share of the font's size, to the 64th of a pixel as is usual for fonts.
func toPixels(share float64, size int) float64 { return math.Round(share*float64(size)*64) / 64 }

// Width returns the line's width in pixels, at a size in pixels.
func (l *Line) Width(size int) (width float64) {
	for i := range l.glyphs {
		width += toPixels(l.glyphs[i].advance, size)
	}
	return width
}

// Place calls put for each glyph at a size, with the pixel of its origin from the line's start, with y upwards.
// Each letter starts on a whole pixel, so that it is sharp, and its accents keep their exact places on it.
func (l *Line) Place(size int, put func(key Key, x, y float64)) {
	var pen, rounding float64
	for i := range l.glyphs {
		g := &l.glyphs[i]
		if !g.joined {
			rounding = math.Round(pen) - pen
		}
		quarters := int(math.Round(4 * (pen + rounding + g.x*float64(size))))
		put(Key{face: g.face, id: g.id, size: int16(size), shift: int16(quarters & 3)}, float64(quarters>>2), math.Round(g.y*float64(size)))
		pen += toPixels(g.advance, size)
	}
}
